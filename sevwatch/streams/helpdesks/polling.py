"""Polling a helpdesk, so that what its webhooks dropped is caught up, and so that webhooks are optional.

A round lists the tickets that changed since the cursor, reads each one's history, and hands the events in
as a webhook would. Only then does the cursor move, and never past a ticket that could not be read. A process
that dies repeats the round, whose events are then duplicates.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from sevwatch.failures.repairs import Failure, RepairStep, decide, describe_bug, escalation
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY, MINUTE, Instant, rfc3339
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.helpdesks.base import Connector, Listed, Login, NotFound
from sevwatch.streams.helpdesks.outline import outline
from sevwatch.streams.helpdesks.settings import HELPDESKS, HelpdeskSettings, variable
from sevwatch.streams.intake import Overloaded
from sevwatch.streams.live import Live
from sevwatch.streams.payloads import UNUSABLE, Raw, admitted, instant, unusable

OVERLAP = 10 * MINUTE
"""Searches lag, Zendesk's export leaves out the latest minute, and clocks differ."""

_SETTLED = 5.0
"""A ticket that is read this soon after a change may change again without its time showing it."""
_REMIND_EVERY = 10 * MINUTE


class Cursor(Struct, frozen=True):
    started: Instant
    """Nothing older is handed in but an outline, so that a helpdesk's past pages nobody."""
    read_until: Instant


CURSORS = Table("helpdesk_cursors", Cursor)


class Round:
    """One reading of all that has changed since a time. A step that fails can be taken again."""

    def __init__(self, helpdesk: Connector[Any], since: Instant, listed_at: deque[Instant]) -> None:
        self.began = helpdesk.wall()
        self.listing = True
        self.waiting: list[Listed] = []
        """Complete once `listing` is over. The latest change stands last, and is read first."""
        self._helpdesk, self._since, self._listed_at = helpdesk, since, listed_at
        self._found: dict[str, Listed] = {}
        self._token: str | None = None

    def rest(self) -> float:
        """How long the next step must wait, to stay within the helpdesk's rate limits."""
        limits = (self._helpdesk.asked_at, *([self._listed_at] if self.listing else []))
        free_at = max((times[0] + MINUTE for times in limits if len(times) == times.maxlen), default=0.0)
        return max(0.0, free_at - self._helpdesk.wall())

    def sign_in(self) -> Login:
        with self._at_right_address():
            return self._helpdesk.identify()

    def list_more(self) -> None:
        if (token := self._token) is None:
            self.sign_in()
        self._listed_at.append(self._helpdesk.wall())
        try:
            with self._at_right_address():
                tickets, next_token = self._helpdesk.changed(self._since, token)
            if token and next_token == token:
                raise Failure("malformed_output", "the list of tickets does not move on")
        except Failure as failure:
            # The token may have expired. After a long wait, a list that is relative to now has moved.
            if failure.kind != "timeout" or (failure.retry_after or 0) > OVERLAP / 2:
                self._token = None
            raise
        self._found |= {ticket.id: ticket for ticket in tickets}
        self._token, self.listing = next_token, next_token is not None
        if not self.listing:
            self.waiting = sorted(self._found.values(), key=lambda ticket: ticket.updated)

    def history(self, ticket: Listed) -> list[Raw]:
        if not self._helpdesk.ticket_ids.fullmatch(ticket.id):
            return [unusable(None, f"id: not one of {self._helpdesk.name.title()}'s", ticket.data)]
        try:
            return self._helpdesk.history(ticket)
        except NotFound:
            return []
        except UserError as error:
            return [unusable(ticket.id, str(error), ticket.data)]

    @contextmanager
    def _at_right_address(self) -> Iterator[None]:
        try:
            yield
        except NotFound:
            setting = variable(f"{self._helpdesk.name}_url")
            raise Failure("authorization", f"HTTP 404; the API is not at {setting}") from None


class Poller:
    """It waits by returning, so a job's lease is never held through a back-off."""

    def __init__(self, deployment: Live[HelpdeskSettings], helpdesk: Connector[Any]) -> None:
        self._deployment, self._helpdesk, self._wall = deployment, helpdesk, deployment.loop.wall
        self.origin = f"polling {helpdesk.name}"
        self._round: Round | None = None
        self._cursor = Cursor(0.0, 0.0)
        self._listed_at = deque[Instant](maxlen=helpdesk.listings_per_minute)
        self._read: dict[str, Instant] = {}
        """The change at which each ticket in the overlap was last read."""
        self._unread: list[Instant] = []
        """When each ticket that failed in this round was changed."""
        self._trace: tuple[RepairStep, ...] = ()
        self._not_before = self._reported_at = 0.0

    def run(self) -> bool:
        """Take one step. True if the next may follow at once."""
        now = self._wall()
        if now < self._not_before or not self._deployment.settled():
            return False
        under_way = self._round = self._round or self._begin(now)
        try:
            if under_way.rest():
                return False
            if under_way.listing:
                under_way.list_more()
                under_way.waiting = list(filter(self._is_news, under_way.waiting))
            elif under_way.waiting:
                self._read_next(under_way)
        except Overloaded:
            return False
        except Failure as failure:
            self._failed(failure, under_way)
            return True
        if not (under_way.listing or under_way.waiting):
            self._finish(under_way)
        return True

    def _begin(self, now: Instant) -> Round:
        def load(tx: Transaction) -> Cursor:
            if (cursor := tx.get(CURSORS, self._helpdesk.name)) is None:
                tx.put(CURSORS, self._helpdesk.name, cursor := self._first_cursor(now))
            return cursor

        self._cursor, self._unread = transact(self._deployment.store, self.origin, load), []
        since = self._cursor.read_until - OVERLAP
        self._read = {ticket_id: at for ticket_id, at in self._read.items() if at >= since - OVERLAP}
        return Round(self._helpdesk, since, self._listed_at)

    def _first_cursor(self, now: Instant) -> Cursor:
        """A store that was rebuilt from Kafka has the tickets and no cursor, so it goes on from those."""
        heard = self._helpdesk.stored.last_heard(self._helpdesk.event_prefix)
        start = now if heard is None else max(min(heard, now) - OVERLAP, now - DAY)
        return Cursor(start // 1, start // 1)

    def _is_news(self, ticket: Listed) -> bool:
        return ticket.updated >= self._cursor.started and self._read.get(ticket.id) != ticket.updated

    def _read_next(self, under_way: Round) -> None:
        ticket, now = under_way.waiting[-1], self._wall()
        try:
            new = self._new(ticket.id, under_way.history(ticket))
        except Exception as error:  # noqa: BLE001
            failure = error if isinstance(error, Failure) else Failure("bug", describe_bug(error))
            if not (failure.symptom == "rate_limit" or failure.expired):
                # One ticket must not hold up the rest. The cursor stays before it, so it is tried again.
                self._unread.append(under_way.waiting.pop().updated)
            raise failure from None
        if new:
            loop = self._deployment.loop
            self._deployment.intake.submit(admitted(new, self._helpdesk.name, loop.reader(), now))
        under_way.waiting.pop()
        if now - ticket.updated > _SETTLED:
            self._read[ticket.id] = ticket.updated
        if not self._unread:
            self._trace = ()

    def _new(self, ticket_id: str, events: list[Raw]) -> list[Raw]:
        """The events to hand in. Those far behind the cursor were read before, even if they have expired."""
        stored = self._helpdesk.stored.ticket(ticket_id)
        had = {fact.id for fact in stored.facts}
        oldest = max(self._cursor.started, self._cursor.read_until - DAY)

        def is_new(event: Raw) -> bool:
            if event["type"] == UNUSABLE:
                return True
            if event["type"] != "ticket.erased":
                return event["id"] not in had and instant(event["at"]) >= oldest
            owed = not stored.erased and event.get("redacts") not in stored.redacted
            return owed and (bool(had) or instant(event["at"]) >= oldest)

        earlier = [] if self._helpdesk.stored.describing(ticket_id) else outline(events, oldest)
        return [*(event for event in earlier if event["id"] not in had), *filter(is_new, events)]

    def _finish(self, done: Round) -> None:
        until = min([done.began, *self._unread])

        def move(tx: Transaction) -> None:
            cursor = tx.get(CURSORS, self._helpdesk.name) or self._cursor
            tx.put(CURSORS, self._helpdesk.name, Cursor(cursor.started, max(cursor.read_until, until)))

        transact(self._deployment.store, self.origin, move)
        self._round, self._not_before = None, done.began + self._deployment.settings.poll_every
        if not self._unread:
            self._trace = ()

    def _failed(self, failure: Failure, under_way: Round) -> None:
        now = self._wall()
        step = decide(failure, self._trace, now)
        self._trace, self._not_before = (*self._trace, step), now + step.wait
        if not step.terminal:
            return
        if now - self._reported_at >= _REMIND_EVERY:
            state = f"changes since {rfc3339(int(self._cursor.read_until))} are read once this is mended"
            self._deployment.escalations.report(escalation(self.origin, state, self._trace))
            self._reported_at = now
        self._trace = ()
        if under_way.listing or failure.expired:
            self._round, self._not_before = None, now + max(step.wait, self._deployment.settings.poll_every)


def polled(settings: HelpdeskSettings) -> list[str]:
    return [name for name, kind in HELPDESKS.items() if kind(settings).polled]


def lagging(store: Store, settings: HelpdeskSettings, before: Instant) -> list[str]:
    """The polled helpdesks that have not been read since this time."""
    cursors = CURSORS.get_many(store, polled(settings))
    return [name for name, cursor in cursors.items() if cursor.read_until + settings.poll_every < before]
