"""What judged tickets add up to. Processes that share the tickets each keep a tally, and add them up."""

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sevwatch.history.tickets import Past
from sevwatch.model.counts import Counts
from sevwatch.model.facts import Text
from sevwatch.model.findings import Finding, Kind, Lane, TextKey, quote
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.counting import audit_increments, increments_of

MOST_LISTED = 500
Texts = Mapping[TextKey, Text]
_Heading = tuple[str | None, str | None]
"""A ticket's subject and link."""


class Miss(NamedTuple):
    """A likely missed P1."""

    finding: Finding
    subject: str | None
    url: str | None
    sentence: str | None
    waited: float
    """Seconds from the start of its clock to its escalation or resolution, or to the final clock."""
    waiting: bool


@dataclass(kw_only=True)
class Tally:
    tickets: int = 0
    counts: Counts = field(default_factory=Counts)
    findings: Counter[Kind] = field(default_factory=Counter)
    lanes: Counter[Lane] = field(default_factory=Counter)
    misses: list[Miss] = field(default_factory=list)
    """The first `MOST_LISTED`: rules and rulings before suspicions, then the longest still waiting."""
    likely_misses: int = 0
    suspected_misses: int = 0
    paged_by_review: int = 0
    """Critical findings that no rule stands behind."""
    untimed: int = 0
    """Tickets whose clock is not measured."""
    unreadable: Counter[str] = field(default_factory=Counter)
    """By field, the tickets on which its value made no sense."""
    audited: Counter[bool] = field(default_factory=Counter)
    """Tickets with an audit, by whether it states its probability."""

    def take(self, past: Past) -> None:
        state = past.state
        self.tickets += 1
        self.counts.apply(increments_of(state, past.findings, None))
        if state.hindsight.timed_from and state.clock.severity:
            self.untimed += not state.measures(state.clock)
        if state.case.unreadable:
            self.unreadable.update(state.case.unreadable)
        if state.panel and state.panel.audits:
            if probability := stated_probability(past):
                self.counts.apply(audit_increments(state, probability))
            self.audited[bool(probability)] += 1

    def count(self, finding: Finding) -> None:
        self.findings[finding.kind] += 1
        self.lanes[finding.lane] += 1

    def take_findings(self, past: Past, texts: Texts, now: Instant) -> None:
        heading = _heading(past)
        for finding in past.findings:
            self.count(finding)
            critical = finding.kind == "critical_underclassified"
            weaker = finding.kind in ("suspected_underclassified", "underclassified")
            self.paged_by_review += critical and finding.lane == "page" and not finding.rules
            if (
                (critical or weaker)
                and finding.expected == "P1"
                and finding.expert_review_status != "dismissed"
                and not (finding.after_new_facts and any(now == "P1" for _, now in past.state.changes))
            ):
                self.likely_misses += critical
                self.suspected_misses += weaker
                self.misses.append(_miss(finding, past, heading, texts, now))
        if len(self.misses) > 4 * MOST_LISTED:
            self.misses = _first(self.misses)

    def add(self, other: "Tally") -> None:
        self.tickets += other.tickets
        self.untimed += other.untimed
        self.counts.update(other.counts)
        self.findings += other.findings
        self.lanes += other.lanes
        self.misses = _first(self.misses + other.misses)
        self.likely_misses += other.likely_misses
        self.suspected_misses += other.suspected_misses
        self.paged_by_review += other.paged_by_review
        self.unreadable += other.unreadable
        self.audited += other.audited


def stated_probability(past: Past) -> float | None:
    audits = past.state.panel.audits if past.state.panel else []
    return next((review.audit_probability for review in audits if review.audit_probability), None)


def _heading(past: Past) -> _Heading:
    own = [past.texts[fact.id] for fact in past.ticket.facts if fact.id in past.texts]
    subject = next((text.subject for text in own if text.subject), None)
    return subject, next((text.url for text in own if text.url), None)


def _miss(finding: Finding, past: Past, heading: _Heading, texts: Texts, now: Instant) -> Miss:
    state = past.state
    begun = bisect_right(state.clocks, finding.at, key=lambda clock: clock.received)
    clock = state.clocks[begun - 1] if begun else state.clock
    start = min(clock.start, finding.at)
    end = next((at for at in clock.handovers if at >= start), finding.resolved_at or NEVER)
    return Miss(
        finding,
        *heading,
        next(filter(None, (quote(seen, texts) for seen in finding.evidence)), None),
        min(end, now) - start,
        end == NEVER,
    )


def _first(misses: list[Miss]) -> list[Miss]:
    return heapq.nsmallest(
        MOST_LISTED,
        misses,
        key=lambda m: (m.finding.kind != "critical_underclassified", not m.waiting, -m.waited, m.finding.id),
    )
