"""The one loop that changes tickets. `serve` and every worker go through it.

A batch takes these steps, in this order:

1. Read each event's text into a fact. Nothing is stored yet, so callers do this before they take a lock.
2. Check that the batch starts at the input's stored position, if it has one.
3. Load the tickets, add the facts, and step each ticket once.
4. Commit tickets, texts, timers, counts, findings, audit entries, outbox and position together. If
   anything read in 2 or 3 has changed, nothing is written and the batch starts again from 2.
5. Return. Only now may the caller acknowledge its input.

Callers set aside an event that trips a bug, and a timer that does is put off. Neither is stored if an
ordinary event fails too: then the fault is general, and input must stay with its sender.
"""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from sevwatch.failures.repairs import FORESEEN, GaveUp, describe_bug, isolating, unrepairable
from sevwatch.model.decoding import InvalidEvent, decode_event, encode_event
from sevwatch.model.events import Erasure, TicketClassified, TicketEvent, TicketMessage, TicketOpened
from sevwatch.model.facts import Acted, Fact, Judged, Reviewed, Text
from sevwatch.model.ticket import TICKET_IS_FULL
from sevwatch.model.time import MINUTE, Instant, rfc3339
from sevwatch.monitor.arrival import Reader, read_action
from sevwatch.reading.encoder.supply import Supply
from sevwatch.rules import Rubric
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.store.audit_log import record_batch
from sevwatch.store.base import Store
from sevwatch.store.escalations import report_bug, report_put_off
from sevwatch.store.outbox import Announcement, Outbox
from sevwatch.store.rubrics import StoredRubrics
from sevwatch.store.tables import FEED, ONLY, DeadLetter
from sevwatch.store.transaction import Transaction, first_members, transact
from sevwatch.streams.batch import Batch
from sevwatch.streams.intake import Incoming, Result, dead_letter
from sevwatch.streams.suspects import Powers

T = TypeVar("T")

Fence = Callable[[Transaction], int]
"""Reads and advances the input's stored position. It raises if the batch does not start there.

It returns how many of the batch's events have overtaken it. They were counted then, and are no duplicates.
"""

Clock = Callable[[Transaction], Instant]
"""The time up to which all input is applied. It is asked anew in each try, since a cluster stores it."""

TIMERS_PER_BATCH = 500
_ORDINARY = {"type": "ticket.classified", "severity": "P4", "body": "Please send me a copy of my invoice."}


def stopped_at(instant: Instant) -> Clock:
    return lambda _: instant


class Arrival(NamedTuple):
    event: TicketEvent
    fact: Fact
    text: Text | None


Ready = Incoming | Arrival
_Prepared = Arrival | Acted | Erasure | DeadLetter


class Loop:
    def __init__(
        self,
        store: Store,
        rubric: Rubric,
        *,
        encoder: Supply | None = None,
        opinion: SecondOpinion | None = None,
        outboxes: Sequence[Outbox[Announcement]] = (),
        audit_key: bytes = b"",
        judge: Powers | None = None,
        wall: Callable[[], Instant] = time.time,
    ) -> None:
        """`rubric` is put in force only if the store has none."""
        self.store = store
        self.encoder = encoder or Supply()
        self.rubrics = StoredRubrics(store, self.encoder)
        self.wall = wall
        self.given_rubric = self._last_rubric = rubric.reading_with(self.encoder)
        self._opinion, self._judge = opinion, judge
        self._outboxes, self._audit_key = outboxes, audit_key

    def rubric(self) -> Rubric:
        """The rubric in force. It is looked up for each batch, so every worker follows a change."""
        rubric = self.rubrics.in_force()
        if rubric is None:
            self.rubrics.adopt_file(self._last_rubric, "sevwatch", self.wall())
        self._last_rubric = rubric or self._last_rubric
        return self._last_rubric

    def reader(self) -> Reader:
        return Reader(self.rubric(), self._opinion)

    def read(self, incoming: Sequence[Ready]) -> list[Ready]:
        """The slow step, for callers to take early. What cannot be read is left for `apply` to deal with."""
        reader, ready = self.reader(), list(incoming)
        for at, item in enumerate(incoming):
            if type(item) is TicketOpened or type(item) is TicketClassified or type(item) is TicketMessage:
                with suppress(Exception):
                    ready[at] = Arrival(item, *reader.read(item))
        return ready

    def apply(
        self, incoming: Sequence[Ready], clock: Clock, *, source: str = "local", fence: Fence | None = None
    ) -> list[Result]:
        """Apply a batch once. `source` names its partition. May raise `GaveUp`."""
        reader = self.reader()
        prepared = [self._prepare(item, reader, source) for item in incoming]
        arrivals = [item for item in prepared if type(item) is Arrival]
        if bugs := {item.bug: item for item in prepared if type(item) is DeadLetter and item.bug}:
            self._try_ordinary_event(source)
            for bug, letter in bugs.items():
                state = f"dead letter {letter.id} keeps the event, and any that fails alike has its own"
                report_bug(self.store, bug, "input", state)

        def work(batch: Batch) -> list[Result]:
            overtook = fence(batch.tx) if fence else 0
            batch.load(item.event.ticket_id for item in arrivals)
            batch.load_customers(a.text.customer_id for a in arrivals if a.text and a.text.customer_id)
            results = [self._add(batch, item, source) for item in prepared]
            for result, n in (Counter(results) - Counter({"duplicate": overtook})).items():
                batch.tx.tally("events", result, n=n)
            if any(not fact.synthetic and type(fact) not in (Reviewed, Judged) for _, fact in batch.added):
                batch.tx.rank(FEED, ONLY, batch.wall)
            return results

        return self.change(work, clock, source)

    def fire_timers(self, clock: Clock) -> bool:
        """Judge some tickets whose time has come. True if more may be waiting."""

        def judge(batch: Batch, due: Sequence[str]) -> list[None]:
            batch.load(due)
            for ticket in map(batch.ticket, due):
                if (wake_at := ticket.listed.get("timers")) is not None and wake_at <= batch.now:
                    batch.touch(ticket)
                else:
                    batch.tx.rank("timers", ticket.id, wake_at)
            return []

        def put_off(ticket_id: str, error: Exception) -> list[None]:
            self._try_ordinary_event("timers")
            report_put_off(self.store, error, "timers", f"the deadline of ticket {ticket_id}", self.wall())
            transact(self.store, "timers", lambda tx: tx.rank("timers", ticket_id, now + MINUTE))
            return []

        now = clock(Transaction(self.store))
        if due := first_members(self.store, "timers", TIMERS_PER_BATCH, now):
            isolating(
                due, lambda some: self.change(lambda batch: judge(batch, some), clock, "timers"), put_off
            )
        return len(due) == TIMERS_PER_BATCH

    def change(self, work: Callable[[Batch], T], clock: Clock, source: str) -> T:
        """Run `work` on a batch, step the tickets it changed, and commit. On a conflict it runs again."""
        rubric = self.rubric()

        return transact(self.store, source, lambda tx: self._run(tx, rubric, work, clock, source))

    def _run(
        self, tx: Transaction, rubric: Rubric, work: Callable[[Batch], T], clock: Clock, source: str
    ) -> T:
        batch = Batch(tx, rubric, self.rubrics, self._audit_key, self.wall(), clock(tx), self._judge)
        result = work(batch)
        batch.finish(self._outboxes)
        record_batch(tx, batch.wall, source, batch.added)
        return result

    def _try_ordinary_event(self, source: str) -> None:
        """Raise `GaveUp` if a made-up ticket fails too. Its transaction is never committed."""
        wall = self.wall()
        raw = json.dumps(_ORDINARY | {"ticket_id": os.urandom(16).hex(), "at": rfc3339(int(wall))}).encode()
        try:
            reader = self.reader()
            event = decode_event(raw, wall)
            reader.check(event)
            item = self._prepare(event, reader, source)
            tx, clock = Transaction(self.store), stopped_at(wall)
            self._run(tx, reader.rubric, lambda batch: self._add(batch, item, source), clock, source)
        except FORESEEN:
            raise
        except Exception as error:  # noqa: BLE001
            state = "unrelated events fail too, so no input is taken"
            raise GaveUp(unrepairable("bug", describe_bug(error), source, state, wall)) from None

    def _prepare(self, item: Ready, reader: Reader, source: str) -> _Prepared:
        if isinstance(item, Arrival | DeadLetter):
            return item
        if item.type == "agent.action":
            return read_action(item)
        if item.type == "ticket.erased" or item.type == "customer.erased":
            return item
        try:
            return Arrival(item, *reader.read(item))
        except InvalidEvent as error:
            return dead_letter(encode_event(item), source, str(error), self.wall())

    def _add(self, batch: Batch, item: _Prepared, source: str) -> Result:
        if isinstance(item, Acted):
            return "accepted" if batch.add_action(item) else "duplicate"
        if isinstance(item, Arrival):
            ticket = batch.ticket(item.event.ticket_id)
            if (admitted := batch.admit(ticket, item.fact, item.text)) != "full":
                return admitted
            item = dead_letter(encode_event(item.event), source, TICKET_IS_FULL, batch.wall)
        if not isinstance(item, DeadLetter):
            return "accepted" if _erase(batch, item, item.by or source) else "duplicate"
        batch.add_dead_letter(item)
        return "set_aside" if item.bug else "rejected"


def _erase(batch: Batch, erasure: Erasure, by: str) -> bool:
    if erasure.type == "ticket.erased" and erasure.redacts:
        return batch.redact(batch.ticket(erasure.ticket_id), erasure.redacts, by)
    if erasure.type == "ticket.erased":
        return batch.erase(batch.ticket(erasure.ticket_id), by)
    return batch.erase_customer(erasure.customer_id, erasure.at.timestamp(), by)
