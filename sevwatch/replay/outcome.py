"""Judging a gathered history, and what comes of it."""

import heapq
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sevwatch.model.counts import Counts
from sevwatch.model.facts import Text
from sevwatch.model.findings import Finding, Kind, Lane, TextKey, quote
from sevwatch.model.time import NEVER, Instant, day_of
from sevwatch.monitor.marks import audit_marks, marks_of
from sevwatch.monitor.sampling import plan_for
from sevwatch.refinement.versions import list_open_tickets
from sevwatch.replay.accounts import Accounts
from sevwatch.replay.gathering import FileHistory, Progress
from sevwatch.replay.sweep import trend_findings
from sevwatch.reviews.audits import AuditPlan, draw
from sevwatch.rules import Rubric
from sevwatch.streams.history import Past

Sink = Callable[[Finding, Mapping[TextKey, Text]], object]

MOST_LISTED = 500
_TICKETS_PER_PROGRESS = 5000


class Miss(NamedTuple):
    """A likely missed P1."""

    finding: Finding
    subject: str | None
    url: str | None
    sentence: str | None
    waited: float
    """Seconds from the start of its clock to its escalation or resolution, or to the final clock."""
    waiting: bool


@dataclass
class Outcome:
    rubric: Rubric
    accounts: Accounts
    first_at: Instant
    """`NEVER` if there was no event."""
    now: Instant
    too_late: int
    tickets: int = 0
    counts: Counts = field(default_factory=Counts)
    findings: Counter[Kind] = field(default_factory=Counter)
    lanes: Counter[Lane] = field(default_factory=Counter)
    trends: list[Finding] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    """The first `MOST_LISTED`: rules and rulings before suspicions, then the longest still waiting."""
    likely_misses: int = 0
    suspected_misses: int = 0
    paged_by_review: int = 0
    """Critical findings that no rule stands behind."""
    unreadable: Counter[str] = field(default_factory=Counter)
    """By field, the tickets on which its value made no sense."""


def conclude(
    history: FileHistory, audit_key: bytes = b"", sink: Sink | None = None, progress: Progress | None = None
) -> Outcome:
    """Judge every ticket. `sink` gets each finding, in no useful order."""
    outcome = Outcome(history.rubric, history.accounts, history.first_at, history.now, history.too_late)
    stated = unstated = 0
    for past in history.tickets():
        story = past.story
        outcome.tickets += 1
        if progress and not outcome.tickets % _TICKETS_PER_PROGRESS:
            progress(f"Judged {outcome.tickets:,} tickets", None)
        outcome.counts.mark(marks_of(story, past.findings, None))
        if story.case.unreadable:
            outcome.unreadable.update(story.case.unreadable)
        if story.panel and story.panel.audits:
            if probability := _stated_probability(past):
                outcome.counts.mark(audit_marks(story, probability))
            stated, unstated = stated + bool(probability), unstated + (not probability)
        if past.findings:
            _take_findings(outcome, past, history.merged_texts, sink)
    if unstated:
        _draw_audits(history, outcome.counts, audit_key, unanswered_too=not stated)
    if outcome.tickets:
        outcome.trends = trend_findings(outcome.counts, history.rubric, history.last_at, history.now)
    list_open_tickets(outcome.trends, history)
    for finding in outcome.trends:
        _count(outcome, finding, {}, sink)
    _keep_first(outcome.misses)
    return outcome


def _take_findings(outcome: Outcome, past: Past, merged: Mapping[TextKey, Text], sink: Sink | None) -> None:
    texts = merged if past.ticket.links else {(past.ticket.id, key): text for key, text in past.texts.items()}
    for finding in past.findings:
        _count(outcome, finding, texts, sink)
        critical = finding.kind == "critical_underclassified"
        suspected = (
            finding.kind in ("suspected_underclassified", "underclassified") and finding.expected == "P1"
        )
        outcome.paged_by_review += critical and finding.lane == "page" and not finding.rules
        if (critical or suspected) and finding.expert_review_status != "dismissed":
            outcome.likely_misses += critical
            outcome.suspected_misses += suspected
            outcome.misses.append(_miss(finding, past, texts, outcome.now))
    if len(outcome.misses) > 4 * MOST_LISTED:
        _keep_first(outcome.misses)


def _count(outcome: Outcome, finding: Finding, texts: Mapping[TextKey, Text], sink: Sink | None) -> None:
    outcome.findings[finding.kind] += 1
    outcome.lanes[finding.lane] += 1
    if sink:
        sink(finding, texts)


def _miss(finding: Finding, past: Past, texts: Mapping[TextKey, Text], now: Instant) -> Miss:
    story, own = past.story, past.texts.values()
    clock = next((clock for clock in reversed(story.clocks) if clock.received <= finding.at), story.clock)
    start = min(clock.start, finding.at)
    end = next((at for at in clock.handovers if at >= start), finding.resolved_at or NEVER)
    return Miss(
        finding,
        next((text.subject for text in own if text.subject), None),
        next((text.url for text in own if text.url), None),
        next(filter(None, (quote(seen, texts) for seen in finding.evidence)), None),
        min(end, now) - start,
        end == NEVER,
    )


def _keep_first(misses: list[Miss]) -> None:
    misses[:] = heapq.nsmallest(
        MOST_LISTED,
        misses,
        key=lambda m: (m.finding.kind != "critical_underclassified", not m.waiting, -m.waited, m.finding.id),
    )


def _stated_probability(past: Past) -> float | None:
    audits = past.story.panel.audits if past.story.panel else []
    return next((review.audit_probability for review in audits if review.audit_probability), None)


def _draw_audits(history: FileHistory, counts: Counts, key: bytes, *, unanswered_too: bool) -> None:
    """Make the service's draw. Where the file states probabilities, it came from another draw than ours."""
    plans: dict[int, AuditPlan] = {}
    for past in history.tickets():
        story = past.story
        answered = bool(story.panel and story.panel.audits)
        if (
            story.first_call
            and story.stratum
            and (answered or unanswered_too)
            and not _stated_probability(past)
        ):
            day = day_of(story.first_call.at)
            if day not in plans:
                plans[day] = plan_for(day, counts, history.rubric.policy.reviews)
            place = draw(plans[day], key, past.ticket.id, story.stratum)
            if place.drawn:
                counts.mark(audit_marks(story, place.probability))
