"""Intake on one machine: requests that wait together share a batch, and so a single write to disk."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from sevwatch.failures.repairs import isolating
from sevwatch.model.decoding import encode_event
from sevwatch.model.time import Instant
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import Incoming, Overloaded, Result, set_aside
from sevwatch.streams.loop import Clock, Loop, stopped_at

MAX_WAITING = 50_000
_BATCH = 2000


class _Request(NamedTuple):
    incoming: Sequence[Incoming]
    since: Instant
    results: Future[list[Result]]


class LocalIntake:
    """Whichever caller gets the lock applies what is waiting, its own events and others'."""

    def __init__(self, loop: Loop, max_waiting: int = MAX_WAITING) -> None:
        self._loop = loop
        self._max_waiting = max_waiting
        self._waiting: deque[_Request] = deque()
        self._queue = threading.Lock()
        self.turn = threading.Lock()
        """Held while tickets are changed. Timers take it too, which spares both sides their conflicts."""

    def clock(self) -> Instant:
        """The wall time up to which all input is applied."""
        with self._queue:
            return self._waiting[0].since if self._waiting else self._loop.wall()

    def submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        request = _Request(incoming, self._loop.wall(), Future())
        with self._queue:
            if sum(len(other.incoming) for other in self._waiting) + len(incoming) > self._max_waiting:
                raise Overloaded
            self._waiting.append(request)
        while not request.results.done():
            with self.turn:
                if not request.results.done():
                    self._apply_some()
        return request.results.result()

    def _apply_some(self) -> None:
        requests: list[_Request] = []
        incoming: list[Incoming] = []
        with self._queue:
            for request in self._waiting:
                if len(incoming) < _BATCH:
                    requests.append(request)
                    incoming += request.incoming
        try:
            results = iter(self._apply(incoming, stopped_at(requests[-1].since)))
            for request in requests:
                request.results.set_result([next(results) for _ in request.incoming])
        except BaseException as error:
            for request in requests:
                request.results.set_exception(error)
            raise
        finally:
            with self._queue:
                for _ in requests:
                    self._waiting.popleft()

    def _apply(self, incoming: Sequence[Incoming], clock: Clock) -> list[Result]:
        def keep(item: Incoming, error: Exception) -> list[Result]:
            if isinstance(item, DeadLetter):
                raise error
            return self._loop.apply([set_aside(encode_event(item), "local", error, self._loop.wall())], clock)

        return isolating(incoming, lambda some: self._loop.apply(some, clock), keep)
