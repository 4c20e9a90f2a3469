"""What became of each row of the input."""

from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sevwatch.model.time import NEVER, Instant

ROW_BITS = 32
"""A row's place is one number: its position in the whole input, then these bits of its number in its file."""
NO_ROW = -1
"""The place of an event that does not decide whether its row is a duplicate."""
REPEAT = "repeats an earlier row"

_SHOWN = 20


class Unused(NamedTuple):
    file: str
    row: int
    result: Literal["duplicate", "rejected"]
    reason: str


@dataclass
class FileAccount:
    name: str
    format: str
    timed_from: Instant | None
    """From when the file shows how its tickets are handled. None where its events decide."""
    first: int
    """How many rows were read before this file."""
    notes: list[str] = field(default_factory=list)


class Accounts:
    def __init__(self, on_unused: Callable[[Unused], object] | None = None) -> None:
        self.files: list[FileAccount] = []
        self.read = 0
        self.fields: set[str] = set()
        """The names of those that events carried."""
        self.text_checked = False
        """Whether any customer's words came before the rules, in a language that they cover."""
        self.timed_from: Instant = NEVER
        """The time of the first escalation, status or staff message in any file."""
        self.unused: Counter[str] = Counter()
        self._first_rejected: list[tuple[int, Unused]] = []
        self._on_unused = on_unused

    @property
    def first_rejected(self) -> list[Unused]:
        return [row for _, row in self._first_rejected]

    def file_of(self, place: int) -> FileAccount:
        return self.files[bisect_right(self.files, place >> ROW_BITS, key=lambda file: file.first) - 1]

    def timed_from_of(self, file: FileAccount) -> Instant:
        return self.timed_from if file.timed_from is None else file.timed_from

    def set_aside(self, place: int, reason: str) -> None:
        """Count a row as rejected or, if the reason is `REPEAT`, as a duplicate."""
        number = place % (1 << ROW_BITS)
        row = Unused(
            self.file_of(place).name, number, "duplicate" if reason == REPEAT else "rejected", reason
        )
        self.unused[row.result] += 1
        if row.result == "rejected":
            insort(self._first_rejected, (place, row))
            del self._first_rejected[_SHOWN:]
        if self._on_unused:
            self._on_unused(row)

    def totals(self) -> dict[str, int]:
        duplicate, rejected = self.unused["duplicate"], self.unused["rejected"]
        accepted = self.read - duplicate - rejected
        return {"read": self.read, "accepted": accepted, "duplicate": duplicate, "rejected": rejected}
