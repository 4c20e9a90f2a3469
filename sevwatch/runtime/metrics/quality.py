"""The five metrics over the rubric's window, and the rates beside them."""

from typing import NamedTuple, get_args

from sevwatch.detectors.estimates.figures import override_rate, rule_mismatch_rate
from sevwatch.detectors.estimates.metrics import Metric, State, five_metrics
from sevwatch.model.counts import Counts, days
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, Instant
from sevwatch.runtime.metrics.gauges import Gauges
from sevwatch.runtime.metrics.slices import Slices


class Published(NamedTuple):
    key: str
    """Its `metric` label."""
    meaning: str
    counted: str
    sliced_as: str | None = None
    """Its name by agent and by model. The team's own metrics have none."""


FIVE = {
    "severity_misclassification_rate_percent": Published(
        "misclassification",
        "Tickets filed at the wrong severity, estimated from random audits.",
        "Answered audits.",
        "misclassification_percent",
    ),
    "p1_misclassification_rate_percent": Published(
        "p1_misclassification",
        "True P1s that were filed lower, estimated from random audits.",
        "Audited true P1s.",
        "p1_misclassification_percent",
    ),
    "reviewer_agreement_rate_percent": Published(
        "agreement", "Pairs of blind reviews of one ticket that agree.", "Pairs of blind reviews."
    ),
    "escalation_speed_by_severity_sla_met_percent": Published(
        "sla_met", "Escalation clocks that were met in time.", "Clocks met or due."
    ),
    "severity_classification_confidence_avg": Published(
        "confidence",
        "The mean confidence of first calls.",
        "First calls with a confidence.",
        "confidence_avg",
    ),
}


def quality_metrics(counts: Counts, slices: Slices, policy: Policy, now: Instant) -> Gauges:
    gauges = Gauges()
    five = five_metrics(counts, policy)
    for name, metric in five.items():
        published = FIVE[name]
        for severity, own in (metric.by_severity or {}).items():
            _measure(gauges, name, published, own, severity=severity)
        if metric.by_severity is None:
            _measure(gauges, name, published, metric)
        for state in get_args(State):
            gauges.set(
                "sevwatch_metric_state",
                "1 for how each of the five metrics stands against its target.",
                metric.state == state,
                metric=published.key,
                state=state,
            )
    _levels(gauges, policy)
    _audits(gauges, five["severity_misclassification_rate_percent"])
    _unaudited_rates(gauges, "sevwatch", counts, now)
    if slices.counts:
        _confirmed_misses(gauges, five["p1_misclassification_rate_percent"])

    for part, own_counts in slices.counts.items():
        labels = {"agent": part.agent or ""} | ({"model": part.model} if part.model else {})
        prefix = "sevwatch_model" if part.model else "sevwatch_agent"
        _unaudited_rates(gauges, prefix, own_counts, now, **labels)
        for name, metric in five_metrics(own_counts, policy).items():
            if FIVE[name].sliced_as:
                _measure(gauges, f"{prefix}_{FIVE[name].sliced_as}", FIVE[name], metric, **labels)
    for label, omitted in (("agent", slices.omitted_agents), ("model", slices.omitted_models)):
        gauges.set(
            "sevwatch_omitted_names",
            "Names past the 10 busiest agents and 20 of their models. They count in overall figures.",
            omitted,
            label=label,
        )
    return gauges


def _measure(gauges: Gauges, name: str, published: Published, metric: Metric, /, **labels: str) -> None:
    if metric.value is not None:
        gauges.set(name, published.meaning, metric.value, **labels)
        gauges.set(f"{name}_low", "The low end of the 95% interval.", metric.low, **labels)
        gauges.set(f"{name}_high", "The high end of the 95% interval.", metric.high, **labels)
        gauges.set(f"{name}_n", published.counted, metric.n, **labels)


def _levels(gauges: Gauges, policy: Policy) -> None:
    targets = policy.targets
    for key, target, alert in (
        ("misclassification", targets.misclassification, targets.misclassification_alert),
        ("p1_misclassification", targets.p1_misclassification, targets.p1_misclassification),
        ("agreement", targets.reviewer_agreement, targets.reviewer_agreement),
        ("sla_met", 1.0, 1.0),
        ("confidence", targets.confidence, policy.thresholds.mean_confidence),
    ):
        gauges.set("sevwatch_target_ratio", "The rubric's target, from 0 to 1.", target, metric=key)
        gauges.set("sevwatch_alert_level_ratio", "The rubric's alert level, from 0 to 1.", alert, metric=key)
    gauges.set("sevwatch_window_seconds", "The window of the five metrics.", targets.window_days * DAY)


def _audits(gauges: Gauges, metric: Metric) -> None:
    for name, meaning, value in (
        ("underclassified_percent", "Tickets filed too low, from random audits.", metric.under_percent),
        ("overclassified_percent", "Tickets filed too high, from random audits.", metric.over_percent),
        ("audits_drawn", "Tickets drawn for audit.", metric.audits_drawn),
        ("audits_answered_percent", "Drawn audits that have an answer.", metric.audits_answered_percent),
        ("audits_effective_n", "The unweighted audits that the sample is worth.", metric.effective_n),
    ):
        gauges.set(f"sevwatch_{name}", meaning, value)


def _confirmed_misses(gauges: Gauges, metric: Metric) -> None:
    gauges.set("sevwatch_confirmed_p1_misses", "Tickets filed lower and ruled P1.", metric.confirmed_misses)
    gauges.set("sevwatch_p1_miss_floor_percent", "The least the P1 rate can be.", metric.floor_percent)


def _unaudited_rates(gauges: Gauges, prefix: str, counts: Counts, now: Instant, /, **labels: str) -> None:
    for span, within in (("window", counts), ("today", counts.within(days(now, now)))):
        for name, meaning, counted, ratio in (
            (
                "rule_mismatch",
                "First calls below an enforced rule.",
                "First calls.",
                rule_mismatch_rate(within),
            ),
            ("override", "Ruled tickets that were overridden.", "Ruled tickets.", override_rate(within)),
        ):
            name = f"{prefix}_{name}_percent"
            gauges.set(
                name, f"{meaning} Not an error rate. Days are UTC.", ratio.percent, **labels, span=span
            )
            gauges.set(f"{name}_n", counted, ratio.of or None, **labels, span=span)
