"""One person's view of the tickets. All that keeps reviews blind goes through here.

- Another's answer is hidden until it is part of a ruling. The ticket is judged again without it, so
  neither a finding nor a deadline gives it away. An expert sees the answers once they differ.
- Audits and calibration show a ticket's words without its id. Whoever opens the ticket itself sees the
  agent's call, and is no longer asked for a blind answer on it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from sevwatch.history.tickets import stored_family
from sevwatch.model.errors import UserError
from sevwatch.model.events import TicketReviewed
from sevwatch.model.facts import Fact, Reviewed, Text, in_order
from sevwatch.model.findings import Finding, TextKey, as_json
from sevwatch.model.identity import identity
from sevwatch.model.ticket import TICKET_IS_FULL, Ticket
from sevwatch.model.time import Instant
from sevwatch.monitor.arrival import event_id
from sevwatch.monitor.corrections import corrected
from sevwatch.monitor.family import carry_over, findings_of, judge_corrected
from sevwatch.monitor.machine import TicketState
from sevwatch.monitor.step import Listing
from sevwatch.reviews.attention import ATTENTION, Attention, note_seen, note_sent
from sevwatch.reviews.session_tables import Calibration, open_calibration
from sevwatch.store.base import Place
from sevwatch.store.feed import timed_from
from sevwatch.store.findings import with_text
from sevwatch.store.tables import TICKETS, read_texts
from sevwatch.store.transaction import pages, transact
from sevwatch.streams.intake import Intake, unless_set_aside
from sevwatch.streams.loop import Loop


class Person(NamedTuple):
    name: str
    reviews: bool = True
    expert: bool = False
    operator: bool = False
    """Runs the deployment, so lists and the feed of findings hold nothing back."""

    def is_(self, name: str) -> bool:
        return identity(name) == identity(self.name)


class Shown(NamedTuple):
    """A ticket as one person may see it."""

    ticket: Ticket
    """Without slips and hidden reviews. Its stored findings and increments reflect those: show neither."""
    state: TicketState
    findings: list[Finding]
    texts: Mapping[TextKey, Text]
    """Its own, and those of tickets merged with it."""
    pending: int
    """How many people's answers wait for a ruling, hidden or not."""
    hidden: bool
    stored: Ticket
    """With every fact, to send a review on."""


class ReviewerView:
    def __init__(self, loop: Loop, intake: Intake, now: Instant, person: Person) -> None:
        self.loop, self.store, self.now, self.person = loop, loop.store, now, person
        self._intake = intake

    @cached_property
    def calibration(self) -> Calibration | None:
        return open_calibration(self.store)

    @cached_property
    def _timed_from(self) -> Instant:
        return timed_from(self.store)

    def tickets(self, ticket_ids: Iterable[str]) -> list[tuple[Ticket, Attention]]:
        """Those that have a state. A bare tombstone has none; the survivor of a merge may have no fact."""
        found = {key: t for key, t in TICKETS.get_many(self.store, ticket_ids).items() if t.facts or t.links}
        attention = ATTENTION.get_many(self.store, found)
        return [(ticket, attention.get(ticket.id) or Attention()) for ticket in found.values()]

    def listed(
        self, index: Listing, after: Place | None = None, *, reverse: bool = False
    ) -> Iterator[tuple[Place, Ticket, Attention]]:
        for page in map(dict, pages(self.store, index, after=after, reverse=reverse, size=100)):
            for ticket, attention in self.tickets(page):
                yield (ticket.id, page[ticket.id]), ticket, attention

    def show(self, ticket: Ticket) -> Shown | None:
        """None if all that is known of it is hidden."""
        family = stored_family(self.store, ticket)
        now = max(self.now, ticket.judged_at)
        carry_over(family, self.loop.rubrics)
        family = [corrected(member, family) for member in family]
        states = judge_corrected(family, self.loop.rubrics, now, self._timed_from)
        panel = states[ticket.id].panel if ticket.id in states else None
        hidden = set(self._pending(family, states.values()))
        family = [
            replace(member, facts=[f for f in member.facts if f not in hidden and not self._sealed(f)])
            for member in family
        ]
        if hidden:
            states = judge_corrected(family, self.loop.rubrics, now, self._timed_from)
        if ticket.id not in states:
            return None
        texts = read_texts(self.store, ((member.id, fact.id) for member in family for fact in member.facts))
        pending = panel.waiting if panel else 0
        findings = findings_of(ticket.id, states)
        return Shown(family[0], states[ticket.id], findings, texts, pending, bool(hidden), ticket)

    def open(self, ticket_id: str) -> Shown | None:
        """Show a ticket with the agent's call, and remember who saw it if that matters."""
        for ticket, attention in self.tickets([ticket_id]):
            self.sees(ticket, attention)
            return self.show(ticket)
        return None

    def sees(self, ticket: Ticket, attention: Attention) -> None:
        # After a merge, a ticket's page also quotes the tickets that it is linked to.
        for each, attended in [(ticket, attention), *self.tickets(ticket.links)]:
            if self.awaited(each, attended):
                person, wall = identity(self.person.name), self.loop.wall()
                transact(
                    self.store, "review", partial(note_seen, ticket_id=each.id, person=person, wall=wall)
                )

    def has_seen(self, attention: Attention) -> bool:
        return identity(self.person.name) in attention.seen_by

    def may_audit(self, ticket: Ticket, attention: Attention) -> bool:
        reviewed = any(type(fact) is Reviewed and self.person.is_(fact.reviewer) for fact in ticket.facts)
        return "audits" in ticket.listed and not reviewed and not self.has_seen(attention)

    def may_label(self, ticket_id: str, attention: Attention) -> bool:
        if self.calibration is None or ticket_id not in self.calibration.session.tickets:
            return False
        labels = self.calibration.session.labels
        labelled = any(label.ticket_id == ticket_id and self.person.is_(label.reviewer) for label in labels)
        return not labelled and not self.has_seen(attention)

    def awaited(self, ticket: Ticket, attention: Attention) -> bool:
        """Whether this person may yet be asked for a blind answer on the ticket."""
        return self.person.reviews and (
            self.may_audit(ticket, attention) or self.may_label(ticket.id, attention)
        )

    def withholds(self, ticket: Ticket, attention: Attention) -> bool:
        """Whether a list that shows the agent's call must leave out the ticket's words."""
        return not self.person.operator and self.awaited(ticket, attention)

    def hiding(self, ticket_ids: Iterable[str]) -> dict[str, Shown]:
        """Those of the tickets whose stored findings and alerts would give this person a hidden answer."""
        if self.person.operator or not self.person.reviews:
            return {}
        tickets = TICKETS.get_many(self.store, dict.fromkeys(ticket_ids)).values()
        reviewed = (t for t in tickets if t.links or any(type(fact) is Reviewed for fact in t.facts))
        return {shown.ticket.id: shown for shown in map(self.show, reviewed) if shown and shown.hidden}

    def feed(self, findings: Sequence[Finding]) -> list[dict[str, Any]]:
        """Stored findings in their published form, without what would unblind this person."""
        if self.person.operator or not self.person.reviews:
            return with_text(self.store, findings)
        about = {finding.ticket_id for finding in findings if finding.ticket_id}
        wordless = {
            ticket.id for ticket, attention in self.tickets(about) if self.withholds(ticket, attention)
        }
        visible: dict[str, Finding | None] = {}
        for shown in self.hiding(about).values():
            visible |= dict.fromkeys(f.id for f in shown.ticket.findings) | {f.id: f for f in shown.findings}
        kept = [seen for finding in findings if (seen := visible.get(finding.id, finding))]
        texts = read_texts(self.store, (k for f in kept for k in f.text_keys() if k[0] not in wordless))
        return [as_json(finding, texts) for finding in kept]

    def send(self, ticket: Ticket, **review: Any) -> None:
        """Send a review in this person's name. It is dated after every fact, since it has seen them."""
        wall = self.loop.wall()
        at, seq, _ = in_order(ticket.facts[-1]) if ticket.facts else (wall, 0, "")
        event = TicketReviewed(
            ticket_id=ticket.id,
            at=datetime.fromtimestamp(max(wall, at), UTC),
            seq=min(seq + 1, 2**63 - 1),
            reviewer=self.person.name,
            role="expert" if self.person.expert else "reviewer",
            **review,
        )
        if unless_set_aside(self._intake.submit([event])) == ["rejected"]:
            raise UserError(TICKET_IS_FULL)
        sent, stored = event_id(event), TICKETS.get(self.store, ticket.id) or ticket
        if event.purpose != "calibration" and all(fact.id != sent for fact in stored.facts):
            transact(self.store, "review", lambda tx: note_sent(tx, ticket.id, sent, wall))

    def _pending(self, family: Sequence[Ticket], states: Iterable[TicketState]) -> Iterator[Fact]:
        """Other people's answers since the last ruling, those they have since changed too."""
        for panel in (state.panel for state in states if state.panel and self.person.reviews):
            undecided = panel.waiting or (panel.challenge and not panel.rulings)
            if undecided and not (self.person.expert and (panel.disputed or panel.challenge)):
                ruled = max(map(in_order, panel.rulings[-1].reviews)) if panel.rulings else (0.0, 0, "")
                for fact in (fact for member in family for fact in member.facts if type(fact) is Reviewed):
                    waiting = fact.purpose != "calibration" and in_order(fact) > ruled
                    if waiting and not self.person.is_(fact.reviewer):
                        yield fact

    def _sealed(self, fact: Fact) -> bool:
        """Another's label in the open session. It moves no clock, so nobody needs it before the close."""
        if type(fact) is not Reviewed or self.calibration is None:
            return False
        return fact.session == self.calibration.session.id and not self.person.is_(fact.reviewer)
