"""Outboxes. All that leaves the process is first put in one, by the commit that caused it."""

import itertools
import math
import os
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

from sevwatch.model.findings import Finding
from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, first_members

T = TypeVar("T")

_MOST_ENTRIES, _ENOUGH_ITEMS = 20, 1000
_sequence = itertools.count()


class Outbox(Generic[T]):
    """Entries in the order they fall due. One stays until its reader removes it."""

    def __init__(self, name: str, entry: type[T]) -> None:
        self.name = f"outbox:{name}"
        self.table = Table(self.name, entry)

    def put(self, tx: Transaction, entry: T, due: Instant, key: str | None = None) -> str:
        """Add an entry, or with `key` replace one. Entries of one process due together keep their order."""
        key = key or f"{time.time_ns():016x}{next(_sequence) % 0x10000:04x}{os.urandom(4).hex()}"
        tx.put_listed(self.table, key, entry, due)
        return key

    def due(self, tx: Transaction, now: Instant, limit: int) -> dict[str, T]:
        """Entries by key, oldest first. The commit fails if someone else has taken one meanwhile."""
        return tx.get_many(self.table, first_members(tx.store, self.name, limit, now))

    def portion(self, tx: Transaction, items: Callable[[T], int]) -> tuple[dict[str, T], bool]:
        """The oldest entries, and whether more may be waiting. For entries that each hold a whole batch."""
        entries: dict[str, T] = {}
        oldest = tx.store.scan(self.name, -math.inf, math.inf, _MOST_ENTRIES)
        for key, _ in oldest:
            entries |= tx.get_many(self.table, [key])
            if sum(map(items, entries.values())) >= _ENOUGH_ITEMS:
                return entries, True
        return entries, len(oldest) == _MOST_ENTRIES

    def remove(self, tx: Transaction, *keys: str) -> None:
        tx.delete_listed(self.table, *keys)

    def depth(self, store: Store) -> int:
        return store.size(self.name)

    def oldest(self, store: Store) -> Instant | None:
        return next((due for _, due in store.scan(self.name, -math.inf, math.inf, 1)), None)


class Announcement(Struct):
    """What one commit has to tell."""

    findings: list[Finding] = []
    """Each finding that is new or changed in any way, as it now stands."""
    dead_letters: list[str] = []
    """Ids in `tables.DEAD_LETTERS`."""
    merged: list[Finding] = []
    """Open findings, changed or not, that speak for one more ticket since a merge."""


FOR_ALERTS = Outbox("alerts", Announcement)
FOR_TOPICS = Outbox("topics", Announcement)
