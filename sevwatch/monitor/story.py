"""One ticket's facts, replayed in order. This is the whole of a ticket's state machine.

Before each fact, `advance` lets time pass up to it, as far as the clock has got. The fact then
updates the evidence, the call, the reviews or the status, and two things follow from those:
`_compare` raises mismatches, and `_retime` sets the severity of the escalation clock.
"""

import math

from sevwatch.detectors.evidence import Case
from sevwatch.detectors.mismatch import MISMATCH, UNDER, Mismatch, mismatches
from sevwatch.detectors.sla import Clock
from sevwatch.model import facts
from sevwatch.model.counts import Stratum
from sevwatch.model.events import Author, Outcome
from sevwatch.model.findings import TicketKind, finding_id
from sevwatch.model.severity import Severity, most_severe
from sevwatch.model.time import NEVER, Instant, spell_duration
from sevwatch.monitor import drafts
from sevwatch.monitor.book import Book, resolve
from sevwatch.reviews.consensus import Panel, Ruling
from sevwatch.rules import Rubric

_ABOUT_THE_CALL: tuple[TicketKind, ...] = ("low_confidence", "invalid_classification", "unclassified")


class Story:
    # Class-level defaults, so that a routine ticket sets only what happens to it.
    cycle = 1
    synthetic = False
    first_call: facts.Classified | None = None
    call: facts.Classified | None = None
    stratum: Stratum | None = None
    call_due = NEVER
    """When the lack of a call starts to count."""
    opened = False
    overdue = False
    panel: Panel | None = None
    ruling: Severity | None = None
    """The ruling in force. A new call supersedes one from an earlier cycle."""
    ruling_cycle = 0
    overridden = False
    inherited: Severity | None = None
    """The severity of tickets merged in since the last ruling."""
    merged_into: str | None = None
    escalated_to: Severity | None = None
    closed_by: Author | None = None
    outcome: Outcome | None = None
    wake_at = NEVER
    """When time alone will next change the findings."""

    def __init__(self, ticket_id: str, received: Instant, rubric: Rubric, now: Instant, timed: bool) -> None:
        self.ticket_id = ticket_id
        self.received = received
        self.now = now
        self.timed = timed
        """False where the source records no escalations, so that no clock can be judged."""
        self.rubric = rubric
        self.case = Case()
        self.book = Book()
        self.clock = Clock(received, rubric)
        self.clocks = [self.clock]

    @property
    def done(self) -> bool:
        """Resolved. A bot or a customer closing an urgent ticket does not count."""
        return self.closed_by is not None and (self.closed_by == "staff" or self.clock.met_at != NEVER)

    @property
    def proposed(self) -> Severity | None:
        return self.panel.proposed if self.panel else None

    @property
    def tracked(self) -> bool:
        track = self.clock.rubric.policy.sla.track
        if track == "flagged":
            flags = (f for f in self.book.values() if f.kind in UNDER)
            return self.timed and any(f.expert_review_status != "dismissed" for f in flags)
        return self.timed and track == "all"

    def tell(self, fact: facts.Fact, rubric: Rubric, ticket_id: str) -> None:
        """Take the next fact. `ticket_id` is where it was sent, which after a merge is not this ticket."""
        if self.call_due < fact.at or self.clock.warn_at < fact.at:
            self.advance(fact.at)
        self.rubric = rubric
        if fact.synthetic:
            self.synthetic = True
        if type(fact) is facts.Classified:
            self._classified(fact, ticket_id)
        elif type(fact) is facts.StatusChanged:
            self._status(fact)
        elif type(fact) is facts.Message:
            self._message(fact, ticket_id)
        elif type(fact) is facts.Opened:
            self.opened = True
            self._await_call(fact.at)
            self._read(fact, ticket_id)
        elif type(fact) is facts.Escalated:
            self.escalated_to = most_severe(self.escalated_to, fact.severity)
            self.clock.hand_over(fact.at)
            self.book.resolve(MISMATCH, fact.at)
        elif type(fact) is facts.Reviewed:
            self._reviewed(fact, ticket_id)
        if self.book:
            self.book.settle(self.clock, fact.at)

    def advance(self, until: Instant) -> None:
        if self.call_due < until and self._reached(math.nextafter(self.call_due, NEVER)):
            self._call_overdue()
        clock = self.clock
        unmet_until = until if until < clock.met_at else clock.met_at
        if clock.warn_at < unmet_until and self.tracked:
            if self._reached(clock.warn_at):
                self._report("sla_warning", clock.warn_at)
            if clock.due < unmet_until and self._reached(math.nextafter(clock.due, NEVER)):
                self._report("sla_missed", clock.due)

    def absorb(self, other: "Story", at: Instant) -> None:
        """`other` is merged into this ticket."""
        self.advance(at)
        other.advance(at)
        other.merged_into, other.call_due = self.ticket_id, NEVER
        other.book.resolve(_ABOUT_THE_CALL, at)
        self.book.update(other.book)
        other.book.clear()
        if self.clock.absorb(other.clock, at):
            other.clocks.pop()
        if self.clock.severity == other.clock.severity:
            self.inherited = self.clock.severity
        other.clock = Clock(at, other.rubric)
        if other.call is None:
            self.case.absorb(other.case)
            self._compare(at)
        self.book.settle(self.clock, at)

    def end(self) -> None:
        self.advance(NEVER)
        if self.book:
            self.book.hold_pages(self.rubric.policy.reviews.consensus_before_paging, self._reached)

    def _reached(self, instant: Instant) -> bool:
        """Whether the clock has got there. If not, that is when to look again."""
        if instant > self.now:
            self.wake_at = min(self.wake_at, instant)
        return instant <= self.now

    # Evidence and calls

    def _read(self, fact: facts.Opened | facts.Message, ticket_id: str) -> None:
        if fact.reading is None:
            return
        new_words = isinstance(fact, facts.Message) and fact.author == "customer"
        suspected = self.case.demand(enforced=False) if self.case.unseen else None
        brought = self.case.take(fact.reading, self.rubric, ticket_id, fact.id, new_words=new_words)
        if new_words and brought:
            if self.done:
                self._reopen(fact.at)
            for rule, enforced in brought:
                if enforced or rule.severity != suspected:
                    self.clock.first_seen(rule.severity, fact.at)
        self._compare(fact.at, {rule.severity for rule, _ in brought})
        self._retime(fact.at)

    def _message(self, fact: facts.Message, ticket_id: str) -> None:
        if fact.author == "staff":
            self.clock.reply(fact.at)
        elif fact.author == "customer":
            self._await_call(fact.at)
        self._read(fact, ticket_id)

    def _await_call(self, at: Instant) -> None:
        if self.call is None and not self.overdue and self.call_due == NEVER:
            self.call_due = at + self.rubric.policy.thresholds.classify_within

    def _call_overdue(self) -> None:
        at, self.call_due, self.overdue = self.call_due, NEVER, True
        if self.opened and not self.done:
            within = spell_duration(self.rubric.policy.thresholds.classify_within)
            self.book.enter(
                drafts.finding(self, "unclassified", at, f"Not classified within {within} of opening.")
            )
        self._compare(at)

    def _classified(self, fact: facts.Classified, ticket_id: str) -> None:
        self.call, self.call_due = fact, NEVER
        if self.ruling_cycle < self.cycle:
            self.ruling = None
        if fact.opened_at is not None and self.cycle == 1 and fact.opened_at < self.clock.received:
            self.received = fact.opened_at
            self.clock.received_earlier(fact.opened_at)
        self.case.take(fact.reading, self.rubric, ticket_id, fact.id, new_words=False)
        unsure = self._unsure()
        if self.book or unsure or fact.invalid:
            self._check_call(fact, unsure)
        self._compare(fact.at)
        self._retime(fact.at)
        if self.first_call is None:
            flagged = bool(self.book) and any(finding.kind in UNDER for finding in self.book.values())
            self.first_call, self.stratum = fact, Stratum(fact.severity, flagged, unsure, self.case.unchecked)

    def _unsure(self) -> bool:
        confidence = self.call.confidence if self.call else None
        return confidence is not None and confidence < self.rubric.policy.thresholds.low_confidence

    def _check_call(self, fact: facts.Classified, unsure: bool) -> None:
        book, at = self.book, fact.at
        book.resolve(("unclassified",), at)
        if fact.severity:
            book.reclassified(fact.severity, at)
        if fact.invalid:
            summary = f"The agent gave no usable {' or '.join(fact.invalid)}."
            book.enter(
                drafts.finding(
                    self, "invalid_classification", at, summary, details={"invalid": list(fact.invalid)}
                )
            )
        else:
            book.resolve(("invalid_classification",), at)
        if unsure:
            summary = f"Filed {fact.severity or 'unusably'} with a confidence of {fact.confidence:.2f}."
            book.enter(drafts.finding(self, "low_confidence", at, summary, expert_review_status="pending"))
        else:
            book.resolve(("low_confidence",), at)
        if self.done:
            book.resolve(_ABOUT_THE_CALL, at)

    def _compare(self, at: Instant, fresh: set[Severity] | None = None) -> None:
        """Raise mismatches. After a message, `fresh` has the severities of the rules it brought up."""
        if self.call is None and not self.overdue:
            return
        assigned = self.call.severity if self.call else None
        found = list(mismatches(self.case, assigned, self.ruling, self.proposed))
        if self.book and not any(mismatch.kind == "overclassified" for mismatch in found) and not self.ruling:
            self.book.resolve(("overclassified",), at)
        for mismatch in found:
            if fresh is None or mismatch.expected in fresh or not self._told(mismatch):
                self._raise(mismatch, at)

    def _told(self, mismatch: Mismatch) -> bool:
        return any(f.kind == mismatch.kind and f.expected == mismatch.expected for f in self.book.values())

    def _raise(self, mismatch: Mismatch, at: Instant) -> None:
        kind, expected = mismatch.kind, mismatch.expected
        handed_over_at = self.clock.handed_over_at(expected)
        settled = self.done or handed_over_at is not None
        if settled and finding_id(kind, self.ticket_id, self.cycle, expected) in self.book:
            return
        finding = drafts.mismatch(self, mismatch, at)
        if self.book.enter_mismatch(finding) and settled:
            resolve(finding, at)

    # Reviews

    def _reviewed(self, fact: facts.Reviewed, ticket_id: str) -> None:
        panel = self.panel = self.panel or Panel()
        high_risk = set(self.rubric.policy.reviews.high_risk_categories)
        needs_two = (
            self._unsure()
            or any(high_risk.intersection(rule.categories) for rule, _ in self.case.held)
            or (self.case.floor == "P1" and fact.severity != "P1")
        )
        ruling = panel.hear(fact, needs_two=needs_two)
        if fact.purpose == "calibration":
            return
        if ruling:
            self._ruled(ruling, ticket_id)
        if panel.disputed:
            opinions = " and ".join(sorted(review.severity for review in panel.opinions.values()))
            summary = f"Reviewers differ ({opinions}). An expert or a third reviewer decides."
            self.book.enter(drafts.finding(self, "review_disagreement", fact.at, summary))
        self._compare(fact.at, {fact.severity})
        if not ruling:
            self.book.reviewed("disputed" if panel.disputed else "pending", self.cycle)
        self._retime(fact.at)

    def _ruled(self, ruling: Ruling, ticket_id: str) -> None:
        severity, at = ruling.severity, ruling.at
        changed = severity != self.ruling
        self.ruling, self.ruling_cycle, self.inherited = severity, self.cycle, None
        self.book.ruled(severity, self.cycle, at)
        self.book.resolve(("invalid_classification", "unclassified"), at)
        if changed:
            self.book.resolve(("override",), at)
        if changed and self.call and severity != self.call.severity:
            self.overridden = True
            override = drafts.override(self, self.call.severity, ruling, ticket_id)
            self.book.enter(override)
            if self.done:
                resolve(override, at)
        self.case.ruled()

    # Status and the clock

    def _status(self, fact: facts.StatusChanged) -> None:
        at = fact.at
        if fact.status != "resolved" and self.done:
            self._reopen(at)
        if fact.status == "pending":
            self.clock.pause(at)
        else:
            self.clock.resume(at)
        if fact.status != "resolved":
            self.closed_by = self.outcome = None
            return
        self.closed_by = "staff" if self.closed_by == "staff" else fact.author
        self.outcome = fact.outcome or self.outcome
        if fact.author == "staff":
            self.clock.hand_over(at)
            self.book.resolve(MISMATCH, at)
        else:
            self.clock.reply(at)
        if self.book and self.done:
            self.book.resolve((*_ABOUT_THE_CALL, "override"), at)

    def _reopen(self, at: Instant) -> None:
        self.cycle += 1
        self.closed_by = self.outcome = self.inherited = None
        self.clock = Clock(at, self.rubric)
        self.clocks.append(self.clock)
        self._retime(at)

    def _retime(self, at: Instant) -> None:
        if self.closed_by is not None and self.done and self.clock.severity is not None:
            return
        severity = self.ruling or (self.call.severity if self.call else None)
        if self.case.unseen or self.panel or self.inherited:
            severity = most_severe(severity, self.case.demand(enforced=True), self.proposed, self.inherited)
        if severity is not None:
            self.clock.run_at(severity, at, self.rubric)

    def _report(self, kind: TicketKind, at: Instant) -> None:
        clock = self.clock
        severity = clock.severity
        if severity is None:
            return
        if kind == "sla_missed":
            clock.missed = most_severe(clock.missed, severity)
        if (kind, severity) in clock.reported or clock.due == NEVER:
            return
        clock.reported += ((kind, severity),)
        self.book.enter(drafts.deadline(self, kind, at, severity))
        self.book.settle(self.clock, at)
