"""What one ticket adds to the counts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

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
    Mark,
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
from sevwatch.monitor.machine import Story


def marks_of(story: Story, findings: Sequence[Finding], draw: Draw | None) -> list[Mark]:
    if story.synthetic:
        return []
    marks = _call_marks(story, story.first_call) if story.first_call else []
    for clock in story.clocks:
        if clock.missed or (clock.met_at != NEVER and story.measures(clock)):
            marks.append(_clock_mark(clock))
    if draw and draw.drawn:
        marks += audit_marks(story, draw.probability)
    if story.panel:
        for first, second in story.panel.blind_pairs():
            marks.append(Mark(day_of(max(first.at, second.at)), Paired(first.severity, second.severity)))
    if story.case.shadow:
        marks += _shadow_marks(story)
    for finding in findings:
        for rule in ("", *finding.rules):
            cell = Found(finding.kind, finding.lane, finding.status, rule, finding.expert_review_status)
            marks.append(Mark(day_of(finding.at), cell))
    return marks


def audit_marks(story: Story, probability: float) -> list[Mark]:
    """The mark of a ticket that was drawn for audit."""
    if story.first_call is None or story.stratum is None or story.synthetic:
        return []
    cell = Audited(story.first_call.version, story.stratum, probability, story.audited)
    return [Mark(day_of(story.first_call.at), cell)]


def confidence_band(confidence: float | None) -> int | None:
    return None if confidence is None else min(int(confidence * 10), 9)


def _call_marks(story: Story, call: Classified) -> list[Mark]:
    assert story.stratum is not None
    day, case, version = day_of(call.at), story.case, call.version
    band = confidence_band(call.confidence)
    confidence = round((call.confidence or 0) * MICRO)
    called = Called(
        version, story.stratum, band, story.first_floor, bool(call.invalid), bool(case.unreadable)
    )
    marks = [Mark(day, called, confidence)]
    if version.model or version.prompt:
        marks.append(Mark(day, Served(version), int(call.at - day)))
    if band is not None:
        marks.append(Mark(int(call.at // SLOT) * SLOT, Confident(version.agent), confidence))
    if story.changes:
        was, now = story.changes[0]
        marks.append(Mark(day, Changed(version, now < was)))
    ruling = story.deserved
    if ruling:
        marks.append(Mark(day, Ruled(version, call.severity, ruling, story.overridden, band), confidence))

    has_outcome = ruling or story.closed_by or story.cycle > 1 or story.clock.handovers
    duplicate = story.outcome == "duplicate" or story.merged_into is not None
    if has_outcome and not duplicate and call.severity in ("P1", "P4"):
        called_again = None if story.changes else (story.call or call).severity
        final = most_severe(ruling or called_again, story.escalated_to) or call.severity
        no_action = None if story.outcome is None else story.outcome == "no_action"
        marks.append(Mark(day, Ended(version.agent, call.severity, final < call.severity, no_action)))
    return marks


def _clock_mark(clock: Clock) -> Mark:
    severity = clock.missed or clock.severity
    assert severity is not None
    day = day_of(clock.start)
    if clock.met_at == NEVER:
        return Mark(day, Clocked(severity, False, None))
    took = clock.met_at - clock.start
    return Mark(day, Clocked(severity, not clock.missed, bisect_left(SPEED_BOUNDS, took)), round(took))


def _shadow_marks(story: Story) -> Iterator[Mark]:
    assigned = story.first_call.severity if story.first_call else None
    for rule in story.case.shadow:
        confirmed = story.upheld <= rule.severity if story.upheld else None
        cell = Shadowed(rule.id, rule.severity < (assigned or "P3"), confirmed)
        yield Mark(day_of(story.received), cell)
