"""Intake on one machine: requests that wait together share a batch, and so a single write to disk.

Each request reads its own text before it joins a batch, so a page does not wait for an import to be read.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from sevwatch.failures.repairs import isolating
from sevwatch.model.decoding import encode_event
from sevwatch.model.time import Instant
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import Incoming, Overloaded, Result, set_aside
from sevwatch.streams.loop import Arrival, Clock, Loop, Ready, stopped_at

MAX_WAITING = 50_000
_BATCH = 2000


@dataclass(eq=False)
class _Request:
    size: int
    since: Instant
    ready: list[Ready] | None = None
    results: Future[list[Result]] = field(default_factory=Future)


class LocalIntake:
    """Whichever caller gets the lock applies what is waiting, its own events and others'."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._waiting: list[_Request] = []
        self._queue = threading.Lock()
        self.turn = threading.Lock()
        """Held while tickets are changed. Timers take it too, which spares both sides their conflicts."""

    def clock(self) -> Instant:
        """The wall time up to which all input is applied."""
        with self._queue:
            return self._waiting[0].since if self._waiting else self._loop.wall()

    def submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        with self._queue:
            if sum(other.size for other in self._waiting) + len(incoming) > MAX_WAITING:
                raise Overloaded
            self._waiting.append(request := _Request(len(incoming), self._loop.wall()))
        try:
            request.ready = self._loop.read(incoming)
        except BaseException:
            self._forget([request])
            raise
        while not request.results.done():
            with self.turn:
                if not request.results.done():
                    self._apply_some()
        return request.results.result()

    def _apply_some(self) -> None:
        requests: list[_Request] = []
        ready: list[Ready] = []
        with self._queue:
            for request in self._waiting:
                if request.ready is not None and len(ready) < _BATCH:
                    requests.append(request)
                    ready += request.ready
            now = min([requests[-1].since, *(each.since for each in self._waiting if each not in requests)])
        try:
            results = iter(self._apply(ready, stopped_at(now)))
            for request in requests:
                request.results.set_result([next(results) for _ in range(request.size)])
        except BaseException as error:
            for request in requests:
                request.results.set_exception(error)
            raise
        finally:
            self._forget(requests)

    def _forget(self, requests: Sequence[_Request]) -> None:
        with self._queue:
            self._waiting = [request for request in self._waiting if request not in requests]

    def _apply(self, ready: Sequence[Ready], clock: Clock) -> list[Result]:
        def keep(item: Ready, error: Exception) -> list[Result]:
            if isinstance(item, DeadLetter):
                raise error
            raw = encode_event(item.event if isinstance(item, Arrival) else item)
            return self._loop.apply([set_aside(raw, "local", error, self._loop.wall())], clock)

        return isolating(ready, lambda some: self._loop.apply(some, clock), keep)
