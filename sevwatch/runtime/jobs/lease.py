"""Leases: one process at a time does a job, and another takes over when it dies.

A lease spares duplicate work and proves nothing. A process that was frozen, or cut off from the store, may
finish a run after losing it, so whatever a job commits must still be compared and set.
"""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from sevwatch.failures.repairs import Failure
from sevwatch.model.time import MINUTE, Instant
from sevwatch.store.base import Conflict, Store, UnusableStore
from sevwatch.store.transaction import Table, Transaction

_LONGEST_RUN = 15 * MINUTE
"""A run that takes longer has hung, and its lease is left to lapse."""


class _Holder(Struct):
    name: str
    until: Instant


_LEASES = Table("leases", _Holder)


class Leases:
    """The leases of one process. Until it is closed, a thread renews those whose job is in a run."""

    def __init__(self, store: Store, seconds: float = 6.0) -> None:
        self._store, self._seconds = store, seconds
        self._name = f"{socket.gethostname()}/{os.getpid()}/{os.urandom(4).hex()}"
        self._until: dict[str, Instant] = {}
        self._running_since: dict[str, Instant] = {}
        self._writing = threading.Lock()
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="leases", daemon=True)
        self._keeper.start()

    @contextmanager
    def holding(self, job: str) -> Iterator[bool]:
        """Whether the job is this process's. If so, it stays so for as long as the block runs."""
        if mine := self._take(job):
            self._running_since[job] = time.time()
        try:
            yield mine
        finally:
            self._running_since.pop(job, None)

    def release(self, job: str) -> None:
        with self._writing:
            if self._until.pop(job, 0.0) > time.time():
                self._write(job, 0.0)

    def close(self) -> None:
        self._closed.set()
        self._keeper.join()

    def _take(self, job: str) -> bool:
        """If True, the lease holds for at least two thirds of its length."""
        if self._until.get(job, 0.0) - time.time() > self._seconds * 2 / 3:
            return True
        with self._writing:
            until = time.time() + self._seconds
            self._until[job] = until if self._write(job, until) else 0.0
            return self._until[job] > time.time()

    def _keep(self) -> None:
        while not self._closed.wait(self._seconds / 6):
            for job, since in self._running_since.copy().items():
                # The job meets the same trouble with the store, and reports it.
                with suppress(Failure, UnusableStore):
                    if time.time() - since < _LONGEST_RUN and job in self._running_since:
                        self._take(job)

    def _write(self, job: str, until: Instant) -> bool:
        tx = Transaction(self._store)
        holder = tx.get(_LEASES, job)
        if holder and holder.name != self._name and holder.until > time.time():
            return False
        tx.put(_LEASES, job, _Holder(self._name, until))
        try:
            tx.commit()
        except Conflict:
            return False
        return True
