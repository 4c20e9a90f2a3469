"""The store protocol: records, sorted indexes and counters, changed together by one conditional commit."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from sevwatch.failures.repairs import Failure
from sevwatch.model.errors import UserError

T = TypeVar("T")

FORMAT = 2
"""The version of everything stored. A store written by a later one is refused."""

STAMP_BYTES = 8
"""Every record starts with a random stamp, new with each commit. It is the record's version."""

Place = tuple[str, float]
"""A member of an index, and its score."""


class Entry(NamedTuple):
    """What a search finds a key by."""

    at: float
    terms: str
    """With spaces between them. Of ASCII they have only small letters, digits and `_`."""


class Conflict(Failure):
    """A record changed between being read and the commit. Nothing was written."""

    def __init__(self, table: str) -> None:
        super().__init__("stale_state", f"a record in {table} was changed by someone else")


class UnusableStore(UserError):
    """The store cannot be opened as it is: it is damaged, not ours, or of a newer format."""


@dataclass(slots=True)
class Commit:
    expected: dict[str, dict[str, bytes]] = field(default_factory=dict)
    """By table and key, the stamp a record must still have; empty for a record that must not exist."""
    records: dict[str, dict[str, bytes | None]] = field(default_factory=dict)
    """By table and key, the new record, stamp included; None deletes."""
    scores: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """By index and member, the new score; None removes."""
    increments: dict[str, dict[str, int]] = field(default_factory=dict)
    """By counter group and name, what to add. A counter that reaches zero is removed."""
    dropped: list[str] = field(default_factory=list)
    """Counter groups to remove whole, before the increments."""
    entries: dict[str, Entry | None] = field(default_factory=dict)
    """By key, the new entry in the search index; None removes."""


class Store(Protocol):
    """Safe to share between threads. A server that is down or slow raises `Failure`."""

    def read(self, table: str, keys: Sequence[str]) -> list[bytes | None]: ...

    def scan(
        self,
        index: str,
        low: float,
        high: float,
        limit: int,
        after: Place | None = None,
        reverse: bool = False,
    ) -> list[Place]:
        """Members with low <= score <= high, by score and then by the member's UTF-8 bytes.

        With `after`, only those that follow that place, whether or not its member is still there.
        """
        ...

    def size(self, index: str, low: float = -math.inf, high: float = math.inf) -> int: ...

    def entries(self, keys: Sequence[str]) -> dict[str, Entry]: ...

    def search(
        self, terms: Sequence[str], low: float, high: float, limit: int, after: Place | None = None
    ) -> list[Place]:
        """Keys of entries, the latest second first: all in that time that have every term, and maybe others.

        A term that ends in `*` stands for any that starts so.
        """
        ...

    def purge(self) -> bool:
        """A short step towards a search index without the terms of removed entries. True if more are due."""
        ...

    def counters(self, groups: Sequence[str]) -> list[dict[str, int]]: ...

    def commit(self, commit: Commit) -> None:
        """Apply all of it durably, or raise `Conflict` and apply none."""
        ...

    def probe(self) -> None:
        """Raise `Failure` unless a write commits."""
        ...

    def examine(self) -> list[str]:
        """For a service that starts. Raises `UnusableStore` if it must not, and returns lesser risks."""
        ...

    def compact(self) -> None:
        """Rewrite the store's files so that deleted records can no longer be found in them."""
        ...

    def close(self) -> None: ...


def probe_write(size: int) -> Commit:
    """A write of about `size` bytes that nothing reads."""
    return Commit(records={"probes": {"only": os.urandom(STAMP_BYTES) + bytes(size)}})


def check_format(found: int, where: str) -> None:
    if found > FORMAT:
        raise UnusableStore(
            f"{where} holds format {found}, and this sevwatch reads up to {FORMAT}; upgrade sevwatch"
        )


def slices(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """For whatever is too much to read or write in one call."""
    return (items[start : start + size] for start in range(0, len(items), size))
