"""Alerts on the audited error rates and on reviewer agreement."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import to_builtins

from sevwatch.detectors.estimates.alarms import (
    MISCLASSIFICATION,
    P1_MISCLASSIFICATION,
    Alarm,
    AlarmState,
    Rate,
    sequential_alarm,
)
from sevwatch.detectors.estimates.error_rates import confirmed_misses
from sevwatch.detectors.estimates.intervals import ONE_SIDED, TWO_SIDED, lower_bound
from sevwatch.detectors.estimates.metrics import agreeing_pairs, percent, reviewer_agreement
from sevwatch.detectors.estimates.samples import EVERYONE, AuditTally, Ledger, Slice, pooled, weigh
from sevwatch.detectors.trends import Condition
from sevwatch.model.counts import Counts
from sevwatch.model.findings import TrendKind
from sevwatch.model.policy import Policy, Targets


class _RateState(NamedTuple):
    state: AlarmState
    summary: str
    details: dict[str, Any]


_Reader = Callable[[Sequence[AuditTally], Targets, int], _RateState]


def rate_conditions(counts: Counts, policy: Policy) -> list[Condition]:
    """The two error rates for everyone, each agent and each model (in `scope`), then agreement."""
    ledger = Ledger(counts)
    slices = _slices(ledger)
    tested = {part: list(ledger.daily(part).values()) for part, same_as in slices.items() if part == same_as}
    conditions = []
    for kind, read in _READERS.items():
        readings = {
            part: read(days, policy.targets, 1 if part == EVERYONE else len(tested) - 1)
            for part, days in tested.items()
        }
        for part, same_as in slices.items():
            state, summary, details = readings[same_as]
            # A slice that is all of a wider one never repeats its alarm, but can still clear its own.
            if state == "raised" and part != same_as:
                state = "unknown"
            conditions.append(
                Condition(kind, state, _named(part) + summary, part.agent, part.model or "", details)
            )
    return [*conditions, _agreement(counts, policy.targets)]


def _slices(ledger: Ledger) -> dict[Slice, Slice]:
    """Each slice, with the widest slice that holds the same tickets."""
    models: defaultdict[str, set[str]] = defaultdict(set)
    for version in sorted(ledger.versions()):
        models[version.agent].add(version.model)
    slices = {EVERYONE: EVERYONE}
    for agent, named in models.items():
        whole = slices[Slice(agent)] = Slice(agent) if len(models) > 1 else EVERYONE
        for model in sorted(named - {""}):
            slices[Slice(agent, model)] = Slice(agent, model) if len(named) > 1 else whole
    return slices


def _named(part: Slice) -> str:
    if part.agent is None:
        return ""
    return f"{part.agent} on {part.model}: " if part.model else f"{part.agent}: "


def _audit_reading(
    days: Sequence[AuditTally], alarm: Alarm, rate: Rate, level: float, subject: str
) -> _RateState:
    limit = f"{percent(level):g}%"
    details: dict[str, Any] = {"threshold_percent": percent(level)}
    if alarm.state == "clear":
        return _RateState("clear", f"Recent audits put the share of {subject} under {limit}.", details)
    sample = weigh(pooled(days[-alarm.days :] if alarm.state == "raised" else []))
    estimate = rate.estimate(sample)
    if estimate is None:
        return _RateState(
            "unknown", f"Audits cannot yet place the share of {subject} against {limit}.", details
        )
    value, low, high = map(percent, (estimate.value, estimate.lower(TWO_SIDED), estimate.upper(TWO_SIDED)))
    summary = (
        f"Audits put the share of {subject} over {limit}: {value:.1f}% "
        f"(95% interval {low:.1f} to {high:.1f}) in the last {sample.answered:,} audits."
    )
    return _RateState(
        "raised", summary, details | {"value": value, "low": low, "high": high, "n": sample.answered}
    )


def _misclassification(days: Sequence[AuditTally], targets: Targets, among: int) -> _RateState:
    level = targets.misclassification_alert
    alarm = sequential_alarm(days, MISCLASSIFICATION, level, among=among)
    return _audit_reading(days, alarm, MISCLASSIFICATION, level, "misclassified tickets")


def _p1_misclassification(days: Sequence[AuditTally], targets: Targets, among: int) -> _RateState:
    level, tally = targets.p1_misclassification, pooled(days)
    sample = weigh(tally)
    confirmed = confirmed_misses(tally, sample)
    details = {
        "threshold_percent": percent(level),
        "confirmed_misses": confirmed.missed,
        "floor_percent": percent(confirmed.floor),
    }
    counted = f"{confirmed.missed:,} confirmed missed, {confirmed.caught_at_most:,.0f} filed as P1"
    # Among many small slices one miss will always land somewhere, so a slice must stand out.
    stands_out = among == 1 or lower_bound(confirmed.missed, confirmed.total, ONE_SIDED / among) >= level
    if confirmed.reaches(level) and stands_out:
        summary = f"At least {confirmed.floor:.1%} of true P1s were filed lower: {counted}."
        return _RateState("raised", summary, details)

    alarm = sequential_alarm(days, P1_MISCLASSIFICATION, level, among=among)
    estimate = P1_MISCLASSIFICATION.estimate(sample)
    # Audits alone would need tens of thousands of answers to clear this, so the floor may clear it too,
    # once there are enough P1s that one more miss would not raise it again.
    has_room = (confirmed.missed + 1) / (confirmed.total + 1) < level
    if alarm.state == "unknown" and has_room and (estimate is None or estimate.value < level):
        return _RateState("clear", f"Confirmed misses are under {percent(level):g}%: {counted}.", details)
    return _audit_reading(days, alarm, P1_MISCLASSIFICATION, level, "true P1s filed lower")


_READERS: dict[TrendKind, _Reader] = {
    "misclassification_rate": _misclassification,
    "p1_misclassification_rate": _p1_misclassification,
}


def _agreement(counts: Counts, targets: Targets) -> Condition:
    metric = reviewer_agreement(counts, targets)
    agreed, pairs = agreeing_pairs(counts)
    summary = f"{agreed:,} of {pairs:,} pairs of blind reviews agree; the target is over {metric.target:g}%."
    state: AlarmState = "unknown"
    if metric.state == "alert":
        state = "raised"
        summary += " Go through the disagreements, then retrain the rubric and the team."
    elif metric.state == "on_target" and agreed / (pairs + 1) >= targets.reviewer_agreement:
        # The margin of one disagreement keeps a share that hovers at the target from flapping.
        state = "clear"
    return Condition("low_reviewer_agreement", state, summary, details=to_builtins(metric))
