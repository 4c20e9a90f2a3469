"""One ticket's facts, replayed in order. This is a ticket's state machine.

Before each fact, `advance` lets time pass up to it, as far as the clock has got. The fact then goes to
the module of its subject, which moves the `State` on:

- `calls`: the evidence, the agent's calls and the mismatches between them.
- `rulings`: reviews.
- `suspicions`: what the optional judge said.
- `clocks`: the status, and the escalation clock.

They ask `changes` whether a new severity is the agent's error, and take their wording from `drafts`.
"""

import math

from sevwatch.detectors.sla import Clock
from sevwatch.model import facts
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor import calls, clocks, rulings, suspicions
from sevwatch.monitor.findings import ABOUT_THE_CALL, TicketFindings
from sevwatch.monitor.state import State
from sevwatch.rules import Rubric


class TicketState(State):
    def apply(self, fact: facts.Fact, rubric: Rubric, ticket_id: str) -> None:
        """Take the next fact. `ticket_id` is where it was sent, which after a merge is not this ticket."""
        if self.call_due < fact.at or self.clock.warn_at < fact.at:
            self.advance(fact.at)
        self.rubric = rubric
        if fact.synthetic:
            self.synthetic = True
        if type(fact) is facts.Classified:
            calls.classified(self, fact, ticket_id)
        elif type(fact) is facts.StatusChanged:
            clocks.status_changed(self, fact)
        elif type(fact) is facts.Message:
            calls.message(self, fact, ticket_id)
        elif type(fact) is facts.Opened:
            calls.opened(self, fact, ticket_id)
        elif type(fact) is facts.Escalated:
            clocks.escalated(self, fact)
        elif type(fact) is facts.Reviewed:
            calls.take_default(self, fact.at)
            rulings.reviewed(self, fact, ticket_id)
        elif type(fact) is facts.Judged:
            suspicions.judged(self, fact)
        if self.case.signals or self.case.held:
            suspicions.follow(self, fact, ticket_id)
        if self.findings:
            self.findings.settle(self.clock, fact.at)

    def advance(self, until: Instant) -> None:
        if self.call_due < until and self.reached(math.nextafter(self.call_due, NEVER)):
            calls.call_overdue(self)
        clocks.run_until(self, until)

    def absorb(self, other: "TicketState", at: Instant) -> None:
        """`other` is merged into this ticket."""
        self.advance(at)
        other.advance(at)
        other.merged_into = other.lives_in = self.ticket_id
        other.call_due = NEVER
        other.findings.resolve(ABOUT_THE_CALL, at)
        if other.clock.severity and other.clock.met_at == NEVER and not other.reopening:
            clocks.urgent_again(self, at)
        self.findings, other.findings = self.findings.joined(other.findings), TicketFindings()
        if self.clock.absorb(other.clock, at):
            other.clocks.pop()
        if self.clock.severity == other.clock.severity:
            self.inherited = self.clock.severity
        other.clock = Clock(at, other.rubric)
        self.case.known |= other.case.known
        if other.call is None:
            self.case.absorb(other.case)
            calls.compare(self, at)
        self.findings.settle(self.clock, at)

    def end(self) -> None:
        self.advance(NEVER)
        if self.findings:
            self.findings.hold_pages(self.rubric.policy.reviews.consensus_before_paging, self.reached)
