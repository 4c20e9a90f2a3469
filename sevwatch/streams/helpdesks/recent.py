"""A helpdesk's recent tickets as rows for `check`. Nothing is stored, so nobody is paged."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from sevwatch.check.files import Row
from sevwatch.failures.repairs import GaveUp, attempt
from sevwatch.model.time import MINUTE, Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.helpdesks.base import Connector, Login
from sevwatch.streams.helpdesks.polling import Round
from sevwatch.streams.payloads import UNUSABLE, Raw, admitted, instant

T = TypeVar("T")

_FAILURES_IN_A_ROW = 3
_LONG_WAIT = 5.0
"""Longer than any back-off, so the helpdesk has asked for it."""


class RecentTickets:
    """The steps of `sevwatch connect`. Each raises `GaveUp` when the helpdesk cannot be read."""

    def __init__(
        self, connector: Connector[Any], since: Instant, on_long_wait: Callable[[float], object]
    ) -> None:
        self.name = connector.name.title()
        self.notes: list[str] = []
        self.setters: Counter[tuple[str, bool]] = Counter()
        """Tickets by who first set their priority, and whether that is taken for the agent."""
        self._connector, self._since, self._listed = connector, since, 0
        self._on_long_wait = on_long_wait
        self._round = Round(connector, since, deque(maxlen=connector.listings_per_minute))

    def sign_in(self) -> Login:
        return self._step(self._round.sign_in)

    def list_tickets(self) -> int:
        while self._round.listing:
            self._step(self._round.list_more)
        self._listed = len(self._round.waiting)
        return self._listed

    @property
    def least_time(self) -> float:
        """How long reading the listed tickets takes within the rate limit."""
        return self._listed // (self._connector.asked_at.maxlen or 1) * MINUTE

    def progress(self) -> float:
        return 1 - len(self._round.waiting) / max(self._listed, 1)

    def rows(self, reader: Reader) -> Iterator[Row]:
        """One for each ticket opened in the period, and one for each thing that could not be read."""
        waiting, failures = self._round.waiting, 0
        while waiting:
            ticket, number = waiting.pop(), self._listed - len(waiting)
            try:
                events, failures = self._step(partial(self._round.history, ticket)), 0
            except KeyboardInterrupt:
                self.notes.append(f"Stopped early: only the {number - 1:,} latest tickets were read.")
                return
            except GaveUp as gave_up:
                failures += 1
                if failures == _FAILURES_IN_A_ROW or gave_up.escalation.kind == "authorization":
                    raise
                yield Row(number, (), f"ticket {ticket.id}: {gave_up.escalation.cause}")
                continue
            if any(map(self._is_older, events)):
                continue
            self._count_setter(events)
            incoming = admitted(events, self._connector.name, reader, self._connector.wall())
            yield Row(number, [each for each in incoming if not isinstance(each, DeadLetter)])
            for letter in incoming:
                if isinstance(letter, DeadLetter):
                    yield Row(number, (), f"ticket {ticket.id}: {letter.reason}")

    def _is_older(self, event: Raw) -> bool:
        return event["type"] != UNUSABLE and instant(event["at"]) < self._since

    def _count_setter(self, events: list[Raw]) -> None:
        for event in events:
            if event["type"] in ("ticket.classified", "ticket.reviewed"):
                name = event.get("agent_id") or event["reviewer"].removeprefix(f"{self._connector.name}:")
                self.setters[name, "agent_id" in event] += 1
                return

    def _step(self, work: Callable[[], T]) -> T:
        time.sleep(self._round.rest())
        return attempt(work, self.name, sleep=self._wait)

    def _wait(self, seconds: float) -> None:
        if seconds > _LONG_WAIT:
            self._on_long_wait(seconds)
        time.sleep(seconds)
