"""The figures of some counts, and their charts. The overview and the report of `check` both show them."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from sevwatch.detectors.estimates import figures
from sevwatch.detectors.estimates.figures import MatrixRow, Overrides, Ratio, ReliabilityPoint, TrendDay
from sevwatch.detectors.estimates.metrics import Metric, five_metrics
from sevwatch.detectors.estimates.samples import EVERYONE, Slice
from sevwatch.detectors.estimates.wording import METRIC_NAMES
from sevwatch.model.counts import Counts
from sevwatch.model.policy import Policy
from sevwatch.web.console.charts import Chart, Point, daily, reliability, totals
from sevwatch.web.console.rendering import percent


class Figures(Struct, frozen=True):
    metrics: dict[str, Metric]
    rule_mismatches: Ratio
    overridden_of_ruled: Ratio
    overrides: Overrides
    severity_changes: figures.SeverityChanges
    trends: list[TrendDay]
    matrix: list[MatrixRow]
    reliability: list[ReliabilityPoint]


def measure(counts: Counts, policy: Policy, part: Slice = EVERYONE) -> Figures:
    return Figures(
        five_metrics(counts, policy, agent=part.agent, model=part.model),
        figures.rule_mismatch_rate(counts, part),
        figures.override_rate(counts, part),
        figures.overrides(counts, part),
        figures.severity_changes(counts, part),
        figures.daily_trends(counts, part),
        figures.ruling_matrix(counts, part),
        figures.reliability_curve(counts, part),
    )


def for_template(measured: Figures, policy: Policy) -> dict[str, Any]:
    """What templates/figures.html needs."""
    return {
        "figures": measured,
        "metric_names": METRIC_NAMES,
        "charts": [chart for chart in _charts(measured.trends, policy) if chart.svg],
        "reliability_chart": reliability(measured.reliability),
    }


def _charts(days: list[TrendDay], policy: Policy) -> list[Chart]:
    def shares(pick: Callable[[TrendDay], Ratio]) -> list[Point]:
        return [Point(d.day, pick(d).percent, note=f"({pick(d).count:,} of {pick(d).of:,})") for d in days]

    targets = policy.targets
    errors = [
        Point(
            d.day,
            d.misclassification_percent,
            d.misclassification_low,
            d.misclassification_high,
            f"(n = {d.audits:,})",
        )
        for d in days
    ]
    mismatches = shares(lambda d: d.rule_mismatches) if any(d.rule_mismatches.count for d in days) else []
    confidence = [Point(d.day, d.confidence) for d in days]
    return [
        daily(
            "Misclassified, by audit",
            "with 95% intervals",
            errors,
            percent,
            target=100 * targets.misclassification,
        ),
        daily("Filed below a rule", "share of all calls", mismatches, percent),
        daily("Escalated in time", "clocks met or due", shares(lambda d: d.sla_met), percent, top=100),
        daily("Mean confidence", "as stated", confidence, "{:.2f}".format, target=targets.confidence, top=1),
        daily(
            "Reviewers agree",
            "pairs of blind reviews",
            shares(lambda d: d.agreement),
            percent,
            target=100 * targets.reviewer_agreement,
            top=100,
        ),
        totals("Tickets classified", {d.day: d.tickets for d in days}),
    ]
