"""What became of each row of the input."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_SHOWN = 20
_ROW_BITS = 32
_ROW_MASK = (1 << _ROW_BITS) - 1
NO_ROW = -1
"""The place of an event that does not decide whether its row is a duplicate."""


class Unused(NamedTuple):
    file: str
    row: int
    result: Literal["duplicate", "rejected"]
    reason: str


@dataclass
class FileAccount:
    name: str
    format: str
    times_escalations: bool
    first: int
    """How many rows were read before this file."""
    notes: list[str] = field(default_factory=list)


class Accounts:
    """A row's place is one number: its position in the whole input, then its number in its file."""

    def __init__(self, on_unused: Callable[[Unused], object] | None = None) -> None:
        self.files: list[FileAccount] = []
        self.read = 0
        self.unused: Counter[str] = Counter()
        self.first_rejected: list[Unused] = []
        self._on_unused = on_unused

    def next_place(self, number: int) -> int:
        self.read += 1
        return (self.read - 1) << _ROW_BITS | number & _ROW_MASK

    def file_of(self, place: int) -> FileAccount:
        return self.files[bisect_right(self.files, place >> _ROW_BITS, key=lambda file: file.first) - 1]

    def reject(self, place: int, reason: str) -> None:
        row = self._set_aside(place, "rejected", reason)
        if len(self.first_rejected) < _SHOWN:
            self.first_rejected.append(row)

    def repeat(self, place: int) -> None:
        self._set_aside(place, "duplicate", "repeats an earlier row")

    def totals(self) -> dict[str, int]:
        duplicate, rejected = self.unused["duplicate"], self.unused["rejected"]
        accepted = self.read - duplicate - rejected
        return {"read": self.read, "accepted": accepted, "duplicate": duplicate, "rejected": rejected}

    def _set_aside(self, place: int, result: Literal["duplicate", "rejected"], reason: str) -> Unused:
        row = Unused(self.file_of(place).name, place & _ROW_MASK, result, reason)
        self.unused[result] += 1
        if self._on_unused:
            self._on_unused(row)
        return row
