"""The five metrics, each with what is known about it and how it stands against its target."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sevwatch.detectors.estimates.alarms import MISCLASSIFICATION, P1_MISCLASSIFICATION, sequential_alarm
from sevwatch.detectors.estimates.error_rates import (
    RateEstimate,
    confirmed_misses,
    estimate_p1_misses,
    estimate_share,
    is_over,
    is_under,
)
from sevwatch.detectors.estimates.intervals import TWO_SIDED, proportion_interval, upper_bound
from sevwatch.detectors.estimates.samples import Answer, AuditTally, Ledger, Sample, Slice, pooled, weigh
from sevwatch.model.counts import MICRO, Called, Clocked, Counts, Paired
from sevwatch.model.policy import Policy, Targets
from sevwatch.model.severity import SEVERITIES, Severity

State = Literal["on_target", "off_target", "alert", "insufficient", "not_measured"]

MIN_PAIRS = 20
"""With fewer pairs of reviews, agreement is judged only where its upper bound is already too low."""


class Metric(Struct, frozen=True, omit_defaults=True):
    """In percent, confidence aside. `low` and `high` are a 95% interval; a full count has none."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    state: State
    target: float | None = None
    effective_n: float | None = None
    audits_drawn: int | None = None
    audits_answered_percent: float | None = None
    under_percent: float | None = None
    over_percent: float | None = None
    """With `under_percent` and the unusable calls, this makes up `value`."""
    confirmed_misses: int | None = None
    floor_percent: float | None = None
    """The least the P1 rate can be, given the confirmed misses."""
    missed: int | None = None
    by_severity: "dict[Severity, Metric] | None" = None
    without_confidence: int | None = None

    @property
    def floor_says_more(self) -> bool:
        """Whether confirmed misses prove a higher rate than the audits estimate. Only one is shown."""
        return self.floor_percent is not None and (self.value is None or self.value < self.floor_percent)


_NOT_MEASURED = Metric(None, None, None, 0, "not_measured")


def percent(share: float) -> float:
    return round(100 * share, 6)


def five_metrics(
    counts: Counts, policy: Policy, *, agent: str | None = None, model: str | None = None
) -> dict[str, Metric]:
    """Agreement and escalation speed are the team's, so `agent` and `model` do not narrow them."""
    part = Slice(agent, model)
    days = list(Ledger(counts).daily(part).values())
    targets = policy.targets
    return {
        "severity_misclassification_rate_percent": misclassification(days, targets),
        "p1_misclassification_rate_percent": p1_misclassification(days, targets),
        "reviewer_agreement_rate_percent": reviewer_agreement(counts, targets),
        "escalation_speed_by_severity_sla_met_percent": _sla_met(counts),
        "severity_classification_confidence_avg": _confidence(counts, part, policy),
    }


def misclassification(days: Sequence[AuditTally], targets: Targets) -> Metric:
    sample = weigh(pooled(days))
    metric = _audited(estimate_share(sample), sample, sample.answered, targets.misclassification)
    if sequential_alarm(days, MISCLASSIFICATION, targets.misclassification_alert).state == "raised":
        metric = replace(metric, state="alert")
    return replace(metric, under_percent=_part(sample, is_under), over_percent=_part(sample, is_over))


def p1_misclassification(days: Sequence[AuditTally], targets: Targets) -> Metric:
    tally, level = pooled(days), targets.p1_misclassification
    sample = weigh(tally)
    critical = sum(answer.n for answer in sample.answers if answer.truth == "P1")
    metric = _audited(estimate_p1_misses(sample), sample, critical, level)
    confirmed = confirmed_misses(tally, sample)
    if confirmed.reaches(level) or sequential_alarm(days, P1_MISCLASSIFICATION, level).state == "raised":
        metric = replace(metric, state="alert")
    floor = percent(confirmed.floor) if confirmed.missed else None
    return replace(metric, confirmed_misses=confirmed.missed, floor_percent=floor)


def _part(sample: Sample, counted: Callable[[Answer], bool]) -> float | None:
    estimate = estimate_share(sample, counted)
    return percent(estimate.value) if estimate else None


def _audited(estimate: RateEstimate | None, sample: Sample, n: int, target: float) -> Metric:
    metric = replace(
        _NOT_MEASURED,
        state="insufficient" if sample.answers else "not_measured",
        target=percent(target),
        audits_drawn=sample.drawn,
        audits_answered_percent=percent(sample.answered / sample.drawn) if sample.drawn else None,
    )
    if estimate is None:
        return metric
    if estimate.upper() < target:
        metric = replace(metric, state="on_target")
    elif estimate.lower() > target:
        metric = replace(metric, state="off_target")
    return replace(
        metric,
        value=percent(estimate.value),
        low=percent(estimate.lower(TWO_SIDED)),
        high=percent(estimate.upper(TWO_SIDED)),
        n=n,
        effective_n=round(estimate.effective_n, 1),
    )


def agreement_state(share: float, n: int, target: float, enough: int = MIN_PAIRS) -> State:
    """Of a share seen in `n` independent comparisons. Exactly on the target is off it, but no alert."""
    if n < enough and upper_bound(share * n, n) >= target:
        return "insufficient"
    return "on_target" if share > target else "alert" if share < target else "off_target"


def agreeing_pairs(counts: Counts) -> tuple[int, int]:
    """The pairs of blind reviews that agree, and all pairs."""
    pairs = counts.summed(Paired)
    agreed = sum(amount.n for pair, amount in pairs.items() if pair.first == pair.second)
    return agreed, sum(amount.n for amount in pairs.values())


def reviewer_agreement(counts: Counts, targets: Targets) -> Metric:
    agreed, pairs = agreeing_pairs(counts)
    target = targets.reviewer_agreement
    if not pairs:
        return replace(_NOT_MEASURED, target=percent(target))
    low, high = proportion_interval(agreed, pairs)
    state = agreement_state(agreed / pairs, pairs, target)
    return Metric(percent(agreed / pairs), percent(low), percent(high), pairs, state, percent(target))


def _sla_met(counts: Counts) -> Metric:
    clocks = counts.summed(Clocked)

    def over(*severities: Severity) -> Metric:
        chosen = [(clock.met, amount.n) for clock, amount in clocks.items() if clock.severity in severities]
        n, missed = sum(n for _, n in chosen), sum(n for met, n in chosen if not met)
        if not n:
            return replace(_NOT_MEASURED, target=100.0)
        state: State = "alert" if missed else "on_target"
        return Metric(percent((n - missed) / n), None, None, n, state, 100.0, missed=missed)

    return replace(over(*SEVERITIES), by_severity={severity: over(severity) for severity in SEVERITIES})


def _confidence(counts: Counts, part: Slice, policy: Policy) -> Metric:
    n = total = without = 0
    for _, cell, amount in counts.dated(Called):
        if not part.holds(cell.version):
            continue
        if cell.band is None:
            without += amount.n
        else:
            n += amount.n
            total += amount.total
    target = policy.targets.confidence
    if not n:
        return replace(_NOT_MEASURED, target=target, without_confidence=without)
    mean = total / (n * MICRO)
    state: State = "on_target" if mean > target else "off_target"
    if mean < policy.thresholds.mean_confidence:
        state = "alert"
    return Metric(round(mean, 6), None, None, n, state, target, without_confidence=without)
