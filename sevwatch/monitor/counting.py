"""What one ticket adds to the counts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sevwatch.detectors.mismatch import raised_by_review
from sevwatch.detectors.sla import Clock
from sevwatch.model.counts import (
    MICRO,
    SLOT,
    SPEED_BOUNDS,
    Audited,
    Called,
    Changed,
    Clocked,
    Confident,
    Ended,
    Found,
    Increment,
    MissCause,
    Paired,
    Ruled,
    Served,
    Shadowed,
)
from sevwatch.model.facts import Classified
from sevwatch.model.findings import Finding
from sevwatch.model.severity import most_severe
from sevwatch.model.ticket import Draw
from sevwatch.model.time import NEVER, day_of
from sevwatch.monitor.machine import TicketState


def increments_of(state: TicketState, findings: Sequence[Finding], draw: Draw | None) -> list[Increment]:
    if state.synthetic:
        return []
    increments = _call_increments(state, state.first_call) if state.first_call else []
    for clock in state.clocks:
        if clock.missed or (clock.met_at != NEVER and state.measures(clock)):
            increments.append(_clock_increment(clock))
    if draw and draw.drawn:
        increments += audit_increments(state, draw.probability)
    if state.panel:
        for first, second in state.panel.blind_pairs():
            increments.append(
                Increment(day_of(max(first.at, second.at)), Paired(first.severity, second.severity))
            )
    if state.case.shadow:
        increments += _shadow_increments(state)
    if findings:
        increments += _finding_increments(state, findings)
    return increments


def audit_increments(state: TicketState, probability: float) -> list[Increment]:
    """The increment of a ticket that was drawn for audit."""
    if state.first_call is None or state.stratum is None or state.synthetic:
        return []
    cell = Audited(state.first_call.version, state.stratum, probability, state.audited)
    return [Increment(day_of(state.first_call.at), cell)]


def confidence_band(confidence: float | None) -> int | None:
    return None if confidence is None else min(int(confidence * 10), 9)


def _call_increments(state: TicketState, call: Classified) -> list[Increment]:
    assert state.stratum is not None
    day, case, version = day_of(call.at), state.case, call.version
    band = confidence_band(call.confidence)
    confidence = round((call.confidence or 0) * MICRO)
    called = Called(
        version, state.stratum, band, state.first_floor, bool(call.invalid), bool(case.unreadable)
    )
    increments = [Increment(day, called, confidence)]
    if version.model or version.prompt:
        increments.append(Increment(day, Served(version), int(call.at - day)))
    if band is not None:
        increments.append(Increment(int(call.at // SLOT) * SLOT, Confident(version.agent), confidence))
    if state.changes:
        was, now = state.changes[0]
        increments.append(Increment(day, Changed(version, now < was)))
    ruling = state.deserved
    if ruling:
        increments.append(
            Increment(day, Ruled(version, call.severity, ruling, state.overridden, band), confidence)
        )

    has_outcome = ruling or state.closed_by or state.cycle > 1 or state.clock.handovers
    duplicate = state.outcome == "duplicate" or state.merged_into is not None
    if has_outcome and not duplicate and call.severity in ("P1", "P4"):
        called_again = None if state.changes else (state.call or call).severity
        final = most_severe(ruling or called_again, state.escalated_to) or call.severity
        no_action = None if state.outcome is None else state.outcome == "no_action"
        increments.append(
            Increment(day, Ended(version.agent, call.severity, final < call.severity, no_action))
        )
    return increments


def _finding_increments(state: TicketState, findings: Sequence[Finding]) -> Iterator[Increment]:
    critical = [finding for finding in findings if finding.kind == "critical_underclassified"]
    critical.sort(key=lambda f: (f.expert_review_status == "dismissed", f.after_new_facts, f.at))
    for finding in findings:
        for rule in ("", *finding.rules):
            cell = Found(finding.kind, finding.lane, finding.status, rule, finding.expert_review_status)
            if not rule and finding.kind == "critical_underclassified":
                cell = replace(
                    cell,
                    cause=_cause(finding) if finding is critical[0] else "repeat",
                    version=state.first_call.version if state.first_call else None,
                    speed=bisect_left(SPEED_BOUNDS, finding.at - state.received),
                )
            yield Increment(day_of(finding.at), cell)


def _cause(critical: Finding) -> MissCause:
    if raised_by_review(critical):
        return "review_of_new_facts" if critical.after_new_facts else "review"
    return "new_facts" if critical.after_new_facts else "rule"


def _clock_increment(clock: Clock) -> Increment:
    severity = clock.missed or clock.severity
    assert severity is not None
    day = day_of(clock.start)
    if clock.met_at == NEVER:
        return Increment(day, Clocked(severity, False, None))
    took = clock.met_at - clock.start
    return Increment(day, Clocked(severity, not clock.missed, bisect_left(SPEED_BOUNDS, took)), round(took))


def _shadow_increments(state: TicketState) -> Iterator[Increment]:
    assigned = state.first_call.severity if state.first_call else None
    for rule, digest in state.case.shadow:
        confirmed = state.upheld <= rule.severity if state.upheld else None
        cell = Shadowed(rule.id, rule.severity < (assigned or "P3"), confirmed, digest)
        yield Increment(day_of(state.received), cell)
