"""Typed reads and writes. A transaction commits only if every record it read is unchanged."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Generic, TypeVar

import msgspec

from sevwatch.failures.repairs import attempt
from sevwatch.model.counts import ALL_TIME, Bucket, Cell, Counts, Total
from sevwatch.store.base import STAMP_BYTES, Commit, Entry, Place, Store

T = TypeVar("T")

BUCKETS = "buckets"
"""An index of the count buckets in use, scored by the wall time of their last change."""

_PAGE = 500
_MOST_LOOKED_AT = 5000
_encode = msgspec.msgpack.Encoder().encode
_cell_decoder: msgspec.json.Decoder[Cell] = msgspec.json.Decoder(Cell)


class Page(list[T]):
    """A part of a list."""

    next: Place | None = None
    """The place after which the list goes on, if it does."""


def page_of(
    placed: Iterable[tuple[Place, T]], limit: int, wanted: Callable[[T], object] = lambda _: True
) -> Page[T]:
    """Where few are wanted, a page may be short and still have a next one."""
    page: Page[T] = Page()
    last = None
    for looked_at, (place, item) in enumerate(placed):
        if len(page) == limit or looked_at == max(limit, _MOST_LOOKED_AT):
            page.next = last
            break
        if wanted(item):
            page.append(item)
        last = place
    return page


class Table(Generic[T]):
    """Records of one msgspec type. Reads made here are not checked by any commit."""

    def __init__(self, name: str, record: type[T]) -> None:
        self.name = name
        self._decode = msgspec.msgpack.Decoder(record).decode

    def decode(self, stored: bytes) -> T:
        return self._decode(stored[STAMP_BYTES:])

    def get(self, store: Store, key: str) -> T | None:
        return self.get_many(store, [key]).get(key)

    def get_many(self, store: Store, keys: Iterable[str]) -> dict[str, T]:
        """The records that exist, in the order asked for."""
        wanted = list(keys)
        found = store.read(self.name, wanted)
        return {key: self.decode(stored) for key, stored in zip(wanted, found, strict=True) if stored}

    def listed(self, store: Store, index: str, low: float = -math.inf, high: float = math.inf) -> Iterator[T]:
        """Every record whose key is in an index, by rising score, fetched a page at a time."""
        return (record for _, record in self.placed(store, pages(store, index, low, high)))

    def placed(self, store: Store, pages: Iterable[list[Place]]) -> Iterator[tuple[Place, T]]:
        """The records that exist at these places of an index."""
        for page in pages:
            found = self.get_many(store, dict(page))
            yield from ((place, found[place[0]]) for place in page if place[0] in found)

    def page(
        self, store: Store, index: str, limit: int, after: Place | None = None, *, reverse: bool = True
    ) -> Page[T]:
        return page_of(
            self.placed(store, pages(store, index, after=after, reverse=reverse, size=limit + 1)), limit
        )


def pages(
    store: Store,
    index: str,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    after: Place | None = None,
    reverse: bool = False,
    size: int = _PAGE,
) -> Iterator[list[Place]]:
    """An index by rising score. Each member that keeps its score comes once, whatever the others do."""
    while page := store.scan(index, low, high, size, after, reverse):
        yield page
        after = page[-1]


def members(store: Store, index: str, low: float = -math.inf, high: float = math.inf) -> Iterator[str]:
    return (member for page in pages(store, index, low, high) for member, _ in page)


def first_members(store: Store, index: str, limit: int, high: float = math.inf) -> list[str]:
    return [member for member, _ in store.scan(index, -math.inf, high, limit)]


class Transaction:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.counts = Counts()
        """Changes to add to the stored counts."""
        self._stamp = os.urandom(STAMP_BYTES)
        self._commit = Commit()
        self._seen: dict[str, dict[str, Any]] = {}

    def get(self, table: Table[T], key: str) -> T | None:
        return self.get_many(table, [key]).get(key)

    def get_many(self, table: Table[T], keys: Iterable[str]) -> dict[str, T]:
        """The records that exist, as this transaction has left them. Absence is checked at commit too."""
        seen = self._seen.setdefault(table.name, {})
        wanted = dict.fromkeys(keys)
        if missing := [key for key in wanted if key not in seen]:
            expected = self._commit.expected.setdefault(table.name, {})
            for key, stored in zip(missing, self.store.read(table.name, missing), strict=True):
                expected[key] = stored[:STAMP_BYTES] if stored else b""
                seen[key] = table.decode(stored) if stored else None
        return {key: seen[key] for key in wanted if seen[key] is not None}

    def put(self, table: Table[T], key: str, record: T | None) -> None:
        """Write a record, or delete it with None."""
        self._seen.setdefault(table.name, {})[key] = record
        stored = None if record is None else self._stamp + _encode(record)
        self._commit.records.setdefault(table.name, {})[key] = stored

    def rank(self, index: str, member: str, score: float | None) -> None:
        """Put a member in an index, or take it out with None."""
        self._commit.scores.setdefault(index, {})[member] = score

    def put_listed(self, table: Table[T], key: str, record: T, score: float) -> None:
        """Write a record, and list it in the index of the table's name."""
        self.put(table, key, record)
        self.rank(table.name, key, score)

    def delete_listed(self, table: Table[T], *keys: str) -> None:
        for key in keys:
            self.put(table, key, None)
            self.rank(table.name, key, None)

    def entries(self, keys: Iterable[str]) -> dict[str, Entry]:
        """Those in the search index, as this transaction has left them. The commit does not check them."""
        wanted = list(keys)
        found = self.store.entries(wanted)
        return {key: entry for key in wanted if (entry := self._commit.entries.get(key, found.get(key)))}

    def put_entry(self, key: str, entry: Entry | None) -> None:
        self._commit.entries[key] = entry

    def tally(self, name: str, *labels: str, n: int = 1, total: int = 0) -> None:
        """Add to a counter that only grows."""
        self.counts.add(ALL_TIME, Total(name, labels), n, total)

    def drop_bucket(self, bucket: Bucket) -> None:
        self._commit.dropped.append(_group(bucket))
        self.rank(BUCKETS, _group(bucket), None)

    def commit(self) -> None:
        commit = self._commit
        for bucket, cells in self.counts.buckets.items():
            changes = {}
            for cell, amount in cells.items():
                if amount.n:
                    changes["n" + _cell_name(cell)] = amount.n
                if amount.total:
                    changes["t" + _cell_name(cell)] = amount.total
            if changes:
                commit.increments[_group(bucket)] = changes
                if bucket != ALL_TIME:
                    self.rank(BUCKETS, _group(bucket), time.time())
        if commit.records or commit.scores or commit.increments or commit.entries:
            self.store.commit(commit)


def transact(store: Store, origin: str, work: Callable[[Transaction], T]) -> T:
    """Run `work` and commit what it did. On a conflict it runs again, so it must do nothing else."""

    def once() -> T:
        transaction = Transaction(store)
        result = work(transaction)
        transaction.commit()
        return result

    return attempt(once, origin, "the change is not known to be stored")


def read_counts(store: Store, buckets: Iterable[Bucket]) -> Counts:
    counts = Counts()
    wanted = list(buckets)
    for bucket, counters in zip(wanted, store.counters([_group(b) for b in wanted]), strict=True):
        for name, value in counters.items():
            is_n = name[0] == "n"
            counts.add(bucket, _cell(name[1:]), value if is_n else 0, 0 if is_n else value)
    return counts


def stored_buckets(store: Store, changed_before: float = math.inf) -> list[Bucket]:
    """The day and slot buckets that hold counts."""
    names = (name.split(":") for name in members(store, BUCKETS, high=changed_before))
    return sorted(Bucket("day" if span == "day" else "slot", int(start)) for span, start in names)


def _group(bucket: Bucket) -> str:
    return f"{bucket.span}:{bucket.start}"


@lru_cache(maxsize=8192)
def _cell_name(cell: Cell) -> str:
    return msgspec.json.encode(cell).decode()


@lru_cache(maxsize=8192)
def _cell(name: str) -> Cell:
    return _cell_decoder.decode(name)
