"""The figures of some counts, and their charts. The overview and the report of `check` both show them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from sevwatch.detectors.estimates import figures
from sevwatch.detectors.estimates.audit_plan import expected_interval
from sevwatch.detectors.estimates.countable import COUNTABLES
from sevwatch.detectors.estimates.figures import MatrixRow, Overrides, Ratio, ReliabilityPoint, TrendDay
from sevwatch.detectors.estimates.headline import is_attributed, miss_trend, usual_delay
from sevwatch.detectors.estimates.metrics import Metric, five_metrics
from sevwatch.detectors.estimates.samples import EVERYONE, Slice
from sevwatch.detectors.estimates.wording import METRIC_NAMES
from sevwatch.model.counts import Counts, days
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, rfc3339
from sevwatch.store.base import Store
from sevwatch.store.transaction import read_counts
from sevwatch.web.console.charts import Behind, Chart, Point, daily, reliability, totals
from sevwatch.web.console.rendering import percent, url

_MOST_MODELS = 4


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


class Period(NamedTuple):
    """Some days' counts for one agent or model, as a page shows them. Each number comes with its list."""

    counts: Counts
    part: Slice = EVERYONE
    first: int = 0
    last: int = 0
    console: str | None = None
    """What comes before `/tickets` in a link. None where there is no console to link to."""

    def __call__(self, name: str) -> Behind:
        return Behind(COUNTABLES[name].total(self.counts, self.part), self.address(name))

    def address(self, name: str) -> str | None:
        if self.console is None:
            return None
        agent, model = EVERYONE if COUNTABLES[name].of_the_team else self.part
        first, last = rfc3339(self.first)[:10], rfc3339(self.last)[:10]
        path = f"{self.console}/tickets"
        return url(path, figure=name, first_day=first, last_day=last, agent=agent, model=model)

    def between(self, first: int, last: int) -> "Period":
        return self._replace(counts=self.counts.within(days(first, last)), first=first, last=last)

    def everyone(self) -> "Period":
        return self._replace(part=EVERYONE)


def read_period(store: Store, part: Slice, last: int, length: int, console: str | None) -> Period:
    """So many days up to `last`, and at least the two weeks that the trend compares."""
    first = last - (max(length, 14) - 1) * DAY
    return Period(read_counts(store, days(first, last)), part, first, last, console)


def for_template(measured: Figures, policy: Policy, period: Period) -> dict[str, Any]:
    """What templates/figures.html needs."""
    return {
        "figures": measured,
        "period": period,
        "metric_names": METRIC_NAMES,
        "charts": [chart for chart in _charts(measured.trends, policy, period) if chart.svg],
        "reliability_chart": reliability(measured.reliability, lambda band: period(f"band_{band}")),
    }


def headline(known: Period, period: Period, policy: Policy) -> dict[str, Any]:
    """What templates/headline.html needs. `known` holds `period`, and the two weeks that end with it."""
    week = known.between(period.last - 6 * DAY, period.last)
    before = known.between(period.last - 13 * DAY, period.last - 7 * DAY)
    targets, budget = policy.targets, policy.reviews.audits_per_day
    return {
        "delay": usual_delay(period.counts, period.part),
        "trend": miss_trend(week.counts, before.counts, period.part),
        "week": week,
        "week_before": before,
        "models": _busiest_models(period),
        "policy": policy,
        "precision": {
            a_day: expected_interval(a_day * targets.window_days, targets.misclassification)
            for a_day in sorted({5, 20, 50, 200, budget})
        },
    }


def bars(title: str, name: str, period: Period, on: Iterable[int]) -> Chart:
    by_day = {day: period.between(day, day)(name).n for day in on}
    return totals(title, by_day, lambda first, last: period.between(first, last).address(name))


def _busiest_models(period: Period) -> dict[str, Period]:
    """Empty where an earlier release did not note whose misses they were."""
    seen = figures.models_by_volume(period.counts, period.part)[:_MOST_MODELS]
    each = {model: period._replace(part=Slice(period.part.agent, model)) for model in seen}
    return {model: own for model, own in each.items() if is_attributed(own.counts, own.part)}


def _charts(trends: list[TrendDay], policy: Policy, period: Period) -> list[Chart]:
    def point(day: int, value: float | None, name: str, note: str) -> Point:
        behind = period.between(day, day)(name)
        return Point(day, value, note=f"({behind.n:,} {note})", behind=behind)

    def shares(pick: Callable[[TrendDay], Ratio], name: str, said: str) -> list[Point]:
        return [point(d.day, pick(d).percent, name, f"{said}of {pick(d).of:,}") for d in trends]

    targets, on = policy.targets, [d.day for d in trends]
    errors = [
        point(d.day, d.misclassification_percent, "audited", "audits")._replace(
            low=d.misclassification_low, high=d.misclassification_high
        )
        for d in trends
    ]
    mismatches = shares(lambda d: d.rule_mismatches, "below_rule", "") if period("below_rule").n else []
    confidence = [point(d.day, d.confidence, "with_confidence", "calls") for d in trends]
    in_time = shares(lambda d: d.sla_met, "late", "late ")
    agreement = shares(lambda d: d.agreement, "pairs_differing", "differ ")
    return [
        # An earlier release did not note whose miss it was, and its days must not read as none.
        bars("Missed P1s caught", "caught", period, on if is_attributed(period.counts, period.part) else ()),
        daily("Filed below a rule", "share of all calls", mismatches, percent),
        daily("Escalated in time", "deadlines met or missed", in_time, percent, top=100),
        daily(
            "Misclassified, by audit",
            "weighted, with 95% intervals",
            errors,
            percent,
            target=100 * targets.misclassification,
        ),
        daily("Mean confidence", "as stated", confidence, "{:.2f}".format, target=targets.confidence, top=1),
        daily(
            "Reviewers agree",
            "pairs of blind reviews",
            agreement,
            percent,
            target=100 * targets.reviewer_agreement,
            top=100,
        ),
        bars("Tickets classified", "classified", period, on),
    ]
