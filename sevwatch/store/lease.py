"""Leases: one process at a time does a job, and another takes over when it dies."""

import os
import socket

from msgspec import Struct

from sevwatch.model.time import Instant
from sevwatch.store.base import Conflict, Store
from sevwatch.store.transaction import Table, Transaction


class _Holder(Struct):
    name: str
    until: Instant


_LEASES = Table("leases", _Holder)


class Lease:
    """It spares duplicate work and proves nothing: a holder that stalls may act once after losing it."""

    def __init__(self, store: Store, job: str, seconds: float = 10.0) -> None:
        self._store, self._job, self._seconds = store, job, seconds
        self._name = f"{socket.gethostname()}/{os.getpid()}/{os.urandom(4).hex()}"
        self._until = 0.0

    def held(self, now: Instant) -> bool:
        """Take or renew the lease. If True, it holds for at least two thirds of its length."""
        if self._until - now < self._seconds * 2 / 3:
            self._write(now, now + self._seconds)
        return self._until > now

    def release(self, now: Instant) -> None:
        if self._until > now:
            self._write(now, 0.0)

    def _write(self, now: Instant, until: Instant) -> None:
        self._until = 0.0
        tx = Transaction(self._store)
        holder = tx.get(_LEASES, self._job)
        if holder is None or holder.name == self._name or holder.until <= now:
            tx.put(_LEASES, self._job, _Holder(self._name, until))
            try:
                tx.commit()
            except Conflict:
                return
            self._until = until
