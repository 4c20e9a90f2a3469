"""One batch inside one transaction: load tickets, add facts, step, and write every consequence."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import structs

from sevwatch.detectors.estimates.audit_plan import AuditPlan, draw
from sevwatch.history.index import customer_index, forget_words, index_tickets
from sevwatch.model.counts import MICRO, Clocked, Counts, Increment, Stratum
from sevwatch.model.facts import Acted, Classified, Fact, Judged, Merged, Message, Text
from sevwatch.model.findings import Finding, TextKey
from sevwatch.model.ticket import Draw, Ticket
from sevwatch.model.time import NEVER, Instant, day_of
from sevwatch.monitor.admission import Admission, add_fact, admission, note_skew
from sevwatch.monitor.counting import confidence_band
from sevwatch.monitor.erasure import reaches
from sevwatch.monitor.family import Rubrics, carry_over, family_of, shows_handling
from sevwatch.monitor.machine import TicketState
from sevwatch.monitor.sampling import plan_for, revised, week_before
from sevwatch.monitor.step import Difference, step
from sevwatch.rules import Rubric
from sevwatch.store.audit_log import record, record_action
from sevwatch.store.feed import TIMED_FROM, note_fields, timed_from
from sevwatch.store.findings import put_finding
from sevwatch.store.outbox import Announcement, Outbox
from sevwatch.store.tables import (
    ACTIONS,
    AUDIT_PLANS,
    DEAD_LETTERS,
    ONLY,
    TEXTS,
    TICKETS,
    DeadLetter,
    text_key,
)
from sevwatch.store.tombstones import SWEEPS, Sweep, bury_customer, erased_letters, erased_until, text_keys
from sevwatch.store.transaction import Transaction, read_counts
from sevwatch.streams import pacing
from sevwatch.streams.suspects import Powers, Suspects, in_time

_BEHIND = 5.0
"""A clock that is this many seconds behind the wall is catching up, and a timer could be long in coming."""


class Batch:
    def __init__(
        self,
        tx: Transaction,
        rubric: Rubric,
        rubrics: Rubrics,
        audit_key: bytes,
        wall: Instant,
        now: Instant,
        judge: Powers | None = None,
    ) -> None:
        self.tx = tx
        self.wall = wall
        self.now = now
        """The monitor's clock. It is behind the wall while input is waiting."""
        self.announcement = Announcement()
        self.added: list[tuple[str, Fact]] = []
        """The facts that were new, with their tickets' ids."""
        self._rubric, self._rubrics, self._audit_key = rubric, rubrics, audit_key
        self._suspects = Suspects(tx, rubric, judge, wall) if judge else None
        self._tickets: dict[str, Ticket] = {}
        self._changed: dict[str, Ticket] = {}
        self._touched: set[str] = set()
        self._fact_ids: dict[str, set[str]] = {}
        self._waiting: dict[str, Ticket] = {}
        """For each ticket whose merge may wait, the survivor."""
        self._plans: dict[int, AuditPlan] = {}
        self._draws: Counter[int] = Counter()
        self._weeks: dict[int, Counts] = {}
        self._erased_customers: dict[str, Instant] = {}
        self._sweep: Sweep | None = None
        self._fields: set[str] = set()
        self._texts: dict[TextKey, Text | None] = {}
        self._judged: dict[str, tuple[Ticket, TicketState | None]] = {}

    def load(self, ticket_ids: Iterable[str]) -> None:
        """Read tickets, and all that merges link them to, in as few calls as possible."""
        wanted = [ticket_id for ticket_id in dict.fromkeys(ticket_ids) if ticket_id not in self._tickets]
        loaded: list[Ticket] = []
        while wanted:
            found = self.tx.get_many(TICKETS, wanted)
            for ticket_id in wanted:
                self._tickets[ticket_id] = found.get(ticket_id) or Ticket(ticket_id)
            loaded += found.values()
            links = {link for ticket in found.values() for link in ticket.links}
            wanted = [link for link in links if link not in self._tickets]
        for ticket in loaded:
            if ticket.untimed_until is None:
                carry_over(family_of(ticket, self.ticket), self._rubrics)

    def load_customers(self, customer_ids: Iterable[str]) -> None:
        """Look up which of the customers that facts will name are erased."""
        self._erased_customers |= erased_until(self.tx, customer_ids)

    def ticket(self, ticket_id: str) -> Ticket:
        if ticket_id not in self._tickets:
            self.load([ticket_id])
        return self._tickets[ticket_id]

    def touch(self, ticket: Ticket) -> None:
        """Have a ticket judged again and written."""
        self._touched.add(ticket.id)
        self._changed[ticket.id] = ticket

    def admit(self, ticket: Ticket, fact: Fact, text: Text | None) -> Admission:
        """Add a fact that came from outside, if the ticket takes it."""
        admitted = admission(self._ids_in(ticket), ticket.overflow, fact)
        if admitted == "accepted":
            self.add(ticket, fact, text)
        return admitted

    def add(self, ticket: Ticket, fact: Fact, text: Text | None) -> bool:
        """False if the ticket has this fact already."""
        if fact.id in self._ids_in(ticket):
            return False
        if type(fact) is Message:
            family = family_of(ticket, self.ticket)
            changed = any(member.id in self._changed for member in family)
            known_at = self.now if changed else pacing.arrived_by(family, self.now)
            fact = note_skew(fact, (known for member in family for known in member.facts), known_at)
        elif type(fact) is Judged:
            fact = in_time(ticket, fact, self.wall)
            self.tx.tally("judge_verdicts", "held" if fact.holds_page else fact.verdict)
        add_fact(ticket.facts, fact)
        self._ids_in(ticket).add(fact.id)
        self._changed[ticket.id] = ticket
        self.added.append((ticket.id, fact))
        if text and fact.id in ticket.redacted:
            text = text.redacted()
        self._texts[ticket.id, fact.id] = text
        if text is not None:
            self._keep(ticket, fact, text)
            self._fields.update(text.fields or ())
        if type(fact) is Merged and fact.into != ticket.id:
            self._link(ticket, fact.into)
        return True

    def add_action(self, action: Acted) -> bool:
        key = f"{action.agent}:{action.id}"
        if (kept := action.on_top_of(self.tx.get(ACTIONS, key))) is None:
            return False
        self.tx.put_listed(ACTIONS, key, kept, kept.at)
        record_action(self.tx, self.wall, kept)
        return True

    def erase(self, ticket: Ticket, by: str) -> bool:
        """Delete a ticket's text for good. False if that was done before."""
        self._sweep = self._sweep or Sweep()
        if ticket.erased:
            return False
        ticket.erased = True
        forget_words(self.tx, ticket)
        for key in text_keys(ticket):
            self.tx.put(TEXTS, key, None)
        record(self.tx, self.wall, by, "ticket.erased", ticket.id)
        return True

    def redact(self, ticket: Ticket, fact_id: str, by: str) -> bool:
        """Delete one event's words for good. False if that was done before."""
        if ticket.erased or fact_id in ticket.redacted:
            return False
        ticket.redacted += (fact_id,)
        self._sweep = self._sweep or Sweep()
        if text := self.tx.get(TEXTS, key := text_key((ticket.id, fact_id))):
            self.tx.put(TEXTS, key, text := text.redacted())
            record(self.tx, self.wall, by, "ticket.redacted", ticket.id)
            if (ticket.id, fact_id) in self._texts:
                self._texts[ticket.id, fact_id] = text
        left = self.tx.get_many(TEXTS, (text_key((ticket.id, fact.id)) for fact in ticket.facts))
        forget_words(self.tx, ticket, left.values())
        return True

    def erase_customer(self, customer_id: str, until: Instant, by: str) -> bool:
        """Their stored tickets are found by a sweep, since they may be too many for one commit."""
        earlier = self._sweep.indexes if self._sweep else ()
        self._sweep = Sweep(customers=True, indexes=(*earlier, customer_index(customer_id)))
        if not bury_customer(self.tx, customer_id, until):
            return False
        self._erased_customers[customer_id] = until
        record(self.tx, self.wall, by, "customer.erased")
        return True

    def add_dead_letter(self, letter: DeadLetter) -> None:
        if self.tx.get(DEAD_LETTERS, letter.id) is None:
            if erased_letters(self.tx, [letter]):
                letter = structs.replace(letter, raw=b"", truncated=True, named=None)
            self.tx.put_listed(DEAD_LETTERS, letter.id, letter, letter.at)
            self.tx.tally("dead_letters")
            self.announcement.dead_letters.append(letter.id)

    def tell(self, before: Finding | None, finding: Finding) -> None:
        """Store a new or changed finding, and announce it."""
        put_finding(self.tx, finding)
        self.announcement.findings.append(finding)
        if before is None and not finding.synthetic:
            self.tx.tally("findings", finding.kind, finding.lane)
            if finding.kind == "override" and finding.expected:
                lowered = finding.assigned is not None and finding.assigned < finding.expected
                self.tx.tally("overrides", "lowered" if lowered else "raised")

    def finish(self, outboxes: Sequence[Outbox[Announcement]]) -> None:
        """Step each changed ticket, with its family, once, in the order they came."""
        arrived = {ticket_id for ticket_id, _ in self.added}
        merged = {ticket_id for ticket_id, fact in self.added if type(fact) is Merged}
        timed = self._note_handling() if self._changed else NEVER
        for survivor in {into.id: into for into in self._waiting.values()}.values():
            self.tx.put(TICKETS, survivor.id, survivor)
        for ticket_id in list(self._changed):
            if (ticket := self._changed.pop(ticket_id, None)) is None:
                continue
            if self._merge_can_wait(ticket):
                self._step_up_to_merge(ticket, timed)
            else:
                self._step_family(ticket, timed, arrived, merged)
        if self._judged:
            index_tickets(self.tx, list(self._judged.values()), self._texts)
        self._tally_calls()
        note_fields(self.tx, self._fields, self._rubric.ruleset.uses)
        if self._sweep:
            SWEEPS.put(self.tx, self._sweep, self.wall)
        if self.announcement.findings or self.announcement.dead_letters or self.announcement.merged:
            for outbox in outboxes:
                outbox.put(self.tx, self.announcement, self.wall)

    def _ids_in(self, ticket: Ticket) -> set[str]:
        if ticket.id not in self._fact_ids:
            self._fact_ids[ticket.id] = {fact.id for fact in ticket.facts}
        return self._fact_ids[ticket.id]

    def _link(self, ticket: Ticket, into_id: str) -> None:
        """A large family is not loaded for the sake of one more member."""
        into = self._tickets.get(into_id) or self.tx.get(TICKETS, into_id)
        if into and len(into.links) >= pacing.LARGE and into.untimed_until is not None:
            self._waiting[ticket.id] = into
        else:
            into = self.ticket(into_id)
        if into.id not in ticket.links:
            insort(ticket.links, into.id)
            insort(into.links, ticket.id)

    def _merge_can_wait(self, ticket: Ticket) -> bool:
        """It can if the family is not at hand, and the merge is all that the ticket has to tell it."""
        into = self._waiting.get(ticket.id)
        if into is None or into.id in self._tickets:
            return False
        return ticket.links == [into.id] and type(ticket.facts[-1]) is Merged

    def _step_up_to_merge(self, ticket: Ticket, timed: Instant) -> None:
        """Its own pages go at once. Its timer, for its deadline at the latest, has the family judged."""
        [difference] = step([ticket], self._rubrics, min(self.now, ticket.facts[-1].at), timed, self._draw)
        wait = pacing.wait_for(len(self._waiting[ticket.id].links))
        ticket.listed["timers"] = min(self.now + wait, ticket.listed.get("timers", NEVER))
        ticket.merge_waits = True
        self._write(difference, day_of(self.wall))

    def _step_family(self, ticket: Ticket, timed: Instant, arrived: set[str], merged: set[str]) -> None:
        family = family_of(ticket, self.ticket) if ticket.links else [ticket]
        if (ticket.links or len(ticket.facts) >= pacing.LARGE) and self._rests(family):
            return
        joined = {member.id for member in family if member.merge_waits or member.id in merged}
        # Merged tickets are judged together, so they must expire together.
        fresh = any(member.id in arrived for member in family)
        arrived_on = day_of(self.wall) if fresh else max(member.arrived_on for member in family)
        for member in family:
            member.merge_waits = False
            self._changed.pop(member.id, None)
        for difference in step(family, self._rubrics, self.now, timed, self._draw):
            member, state = difference.ticket, difference.state
            self._write(self._suspects.screen(difference) if self._suspects else difference, arrived_on)
            if joined and state and (state.merged_into is None or member.id in joined):
                self.announcement.merged += (
                    finding for finding in member.findings if finding.status == "open"
                )

    def _rests(self, family: Sequence[Ticket]) -> bool:
        """If so, its new facts are stored, and a timer has it judged."""
        ids = {member.id for member in family}
        new = [(ticket_id, fact) for ticket_id, fact in self.added if ticket_id in ids]
        until = pacing.rests_until(family, [fact for _, fact in new], self.now)
        if until is None or self.wall - self.now > _BEHIND or not self._touched.isdisjoint(ids):
            return False
        for member in map(self.ticket, dict(new)):
            self._changed.pop(member.id, None)
            listed, member.listed = member.listed, member.listed | {"timers": until}
            self._write(Difference(member, [], member.increments, listed, None), day_of(self.wall))
        return True

    def _note_handling(self) -> Instant:
        """Since when the feed shows how tickets are handled, this batch included."""
        stored = self.tx.get(TIMED_FROM, ONLY)
        shown = (min(fact.at, self.wall) for _, fact in self.added if shows_handling(fact))
        since = min(timed_from(self.tx.store) if stored is None else stored, min(shown, default=NEVER))
        if since != stored:
            self.tx.put(TIMED_FROM, ONLY, since)
        return since

    def _keep(self, ticket: Ticket, fact: Fact, text: Text) -> None:
        if ticket.erased:
            return
        if text.customer_id and fact.at > self.wall:
            text.arrived_at = self.wall
        until = self._erased_customers.get(text.customer_id or "")
        if until and reaches(until, fact.at, self.wall):
            self.erase(ticket, "sevwatch")
        else:
            self.tx.put(TEXTS, text_key((ticket.id, fact.id)), text)

    def _write(self, difference: Difference, arrived_on: int) -> None:
        tx, (ticket, findings, old_increments, old_listed, state) = self.tx, difference
        self._judged[ticket.id] = ticket, state
        if ticket.arrived_on != arrived_on:
            ticket.arrived_on = arrived_on
            tx.rank(TICKETS.name, ticket.id, arrived_on)
        tx.put(TICKETS, ticket.id, ticket)
        if ticket.listed != old_listed:
            for index in old_listed.keys() | ticket.listed.keys():
                if (score := ticket.listed.get(index)) != old_listed.get(index):
                    tx.rank(index, ticket.id, score)
        if ticket.increments != old_increments:
            tx.counts.apply(old_increments, -1)
            tx.counts.apply(ticket.increments)
            for cell, took in _met_clocks(ticket.increments)[len(_met_clocks(old_increments)) :]:
                tx.tally("escalations", cell.severity, str(cell.speed), total=took)
        for before, finding in findings:
            self.tell(before, finding)

    def _tally_calls(self) -> None:
        calls = Counter(
            (fact.severity, fact.confidence)
            for _, fact in self.added
            if type(fact) is Classified and not fact.synthetic
        )
        for (severity, confidence), n in calls.items():
            labels = (severity or "invalid", "" if confidence is None else str(confidence_band(confidence)))
            self.tx.tally("classifications", *labels, n=n, total=n * round((confidence or 0) * MICRO))

    def _draw(self, ticket_id: str, stratum: Stratum, at: Instant) -> Draw:
        day, reviews = day_of(at), self._rubric.policy.reviews
        plan = stored = self._plans.get(day) or self.tx.get(AUDIT_PLANS, str(day))
        if plan is None:
            plan = plan_for(day, self._week_before(day), reviews)
        elif day < day_of(self.wall) and self._draws[day].bit_count() <= 1:
            # Looked at again each time the batch's tickets of that day double.
            plan = revised(plan, day, self._week_before(day), reviews)
        if plan != stored:
            self.tx.put(AUDIT_PLANS, str(day), plan)
        self._plans[day] = plan
        self._draws[day] += 1
        return draw(plan, self._audit_key, ticket_id, stratum)

    def _week_before(self, day: int) -> Counts:
        """The stored counts, and those of the tickets that this batch has judged so far."""
        week = week_before(day)
        if day not in self._weeks:
            self._weeks[day] = read_counts(self.tx.store, week)
        counts = Counts()
        counts.update(self._weeks[day])
        counts.update(self.tx.counts.within(week))
        return counts


def _met_clocks(increments: list[Increment]) -> list[tuple[Clocked, int]]:
    return [(m.cell, m.total) for m in increments if type(m.cell) is Clocked and m.cell.speed is not None]
