"""What readers hand on: rows of events, and the tables they come from."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sevwatch.model.events import Event
from sevwatch.model.masking import without_secrets

_LINKING_WORD = re.compile(r"(?<=[\W_])(?:de[lrs]?|d[aou]?|la?)(?=[\W_]+[^\W_])")
_ACCENT = re.compile("[\u0300-\u036f]")


class Row(NamedTuple):
    """One data row or non-blank line. Without an error it is accepted, even if it gives no event."""

    number: int
    events: Sequence[Event]
    error: str | None = None
    duplicate: bool = False


@dataclass(frozen=True)
class EventFile:
    name: str
    format: str
    notes: list[str]
    """Assumptions made and checks the file cannot support. Complete once `rows` is exhausted."""
    times_escalations: bool | None
    """Whether a table of tickets has escalation times. None for events, which show that themselves."""
    progress: Callable[[], float | None]
    rows: Callable[[], Iterator[Row]]
    divisible: bool = False
    """No row depends on another."""


class TableRow(NamedTuple):
    """A table's row, numbered as a spreadsheet shows it. Unless it has an error, it has a cell per column."""

    number: int
    cells: list[str]
    error: str | None = None


@dataclass(frozen=True)
class FileTable:
    name: str
    header: list[str]
    records: Callable[[], Iterator[TableRow]]
    """Each call starts again from the first row. Blank rows and repeated headers are left out."""

    def column(self, *names: str) -> int | None:
        """The position of the first of these names that is a column, whatever its case and spacing."""
        keys = [column_key(title) for title in self.header]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def column_key(title: str) -> str:
    """`Created At` and `createdAt` are one name, as are `Fecha de creación` and `fecha_creacion`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unaccented(title).strip()).casefold()
    return re.sub(r"[\W_]+", "", _LINKING_WORD.sub("", words))


def shown(value: str) -> str:
    """A cell for a message: short, without secrets, and with control characters escaped."""
    value = without_secrets(value[:200])
    return repr(value if len(value) <= 40 else value[:40] + "…")
