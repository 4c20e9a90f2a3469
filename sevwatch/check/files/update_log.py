"""A log with one row per update. Its rows are put in order on disk, then read as changes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

from msgspec import msgpack

from sevwatch.check.files.cells import BadRow, read_number
from sevwatch.check.files.rows import FileTable, Row, shown
from sevwatch.check.files.tickets import HANDLING_ROLES, TableReading, TicketRow
from sevwatch.model.errors import UserError
from sevwatch.model.events import Event, Status
from sevwatch.model.severity import SEVERITIES

_IN_ORDER = "SELECT ticket, count, at, number, cells FROM updates ORDER BY ticket, count, at, number"


def update_log_rows(table: FileTable, reading: TableReading) -> Iterator[Row]:
    """Rejected rows first, then each ticket's rows in the order of its updates."""
    try:
        # The empty name is a private file that SQLite unlinks at once.
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE updates (ticket, count, at, number, cells)")
            yield from _load(table, reading, database)
            yield from _replay(reading, database)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"{table.name}: cannot sort the log ({error}); set TMPDIR to a disk with room"
        ) from None


def _load(table: FileTable, reading: TableReading, database: sqlite3.Connection) -> Iterator[Row]:
    for number, cells, error in table.records():
        try:
            if error:
                raise BadRow(error)
            row = TicketRow(reading, number, cells)
            at = row.required_time("updated") if "updated" in reading.columns.of else row.created
            update = (row.id, _count(row, reading), at.timestamp(), number, msgpack.encode(cells))
        except BadRow as problem:
            yield Row(number, (), str(problem))
        else:
            database.execute("INSERT INTO updates VALUES (?, ?, ?, ?, ?)", update)


def _count(row: TicketRow, reading: TableReading) -> int:
    if "update_count" not in reading.columns.of:
        return 0
    text = row.required("update_count")
    if text.isdecimal() and len(text) < 10:
        return int(text)
    count = read_number(text)
    if count is None or not count.is_integer() or not 0 <= count < 2**31:
        raise BadRow(f"{shown(reading.columns.title('update_count'))}: {shown(text)} is not a count")
    return int(count)


def _replay(reading: TableReading, database: sqlite3.Connection) -> Iterator[Row]:
    has_handling = not reading.columns.of.keys().isdisjoint(HANDLING_ROLES)
    for _, updates in groupby(database.execute(_IN_ORDER), itemgetter(0)):
        ticket = _TicketSoFar(has_handling)
        seen: set[int] = set()
        # Each row is held back until the next, since only a ticket's last row can tell of its end.
        held: tuple[TicketRow, list[Event]] | None = None
        for _, count, at, number, packed in updates:
            if (mark := hash(packed)) in seen:
                yield Row(number, (), duplicate=True)
                continue
            seen.add(mark)
            if held:
                yield Row(held[0].number, held[1])
            row = TicketRow(reading, number, msgpack.decode(packed))
            held = row, list(ticket.changes(row, count, datetime.fromtimestamp(at, UTC)))
        if held:
            yield Row(held[0].number, held[1] + ticket.ending(held[0]))


class _TicketSoFar:
    """What the rows so far have said about one ticket."""

    def __init__(self, has_handling: bool) -> None:
        self._has_handling = has_handling
        self._at: datetime | None = None
        self._seq = -1
        self._severity: str | None = None
        self._status: Status | None = None
        self._told: set[Event] = set()

    def changes(self, row: TicketRow, count: int, at: datetime) -> Iterator[Event]:
        first = self._at is None
        # Neither time nor seq may run backwards, or the monitor would see the updates in another order.
        self._at = at = max(at, self._at or row.created)
        self._seq = seq = max(count, self._seq + 1)
        severity = row.severity()
        if first or (severity and self._severity is None):
            yield row.opening(severity, None if first else at, seq)
            self._severity = severity
        elif severity and severity != self._severity:
            yield from row.ruling(severity, row.name("updated_by"), at, seq)
            self._severity = severity if severity in SEVERITIES else self._severity
        for event in row.handling(seq) if self._has_handling else ():
            if (timeless := event.model_copy(update={"seq": 0})) not in self._told:
                self._told.add(timeless)
                yield event
        if status := row.status():
            if status != (self._status or "open"):
                resolved = row.time("resolved") if first and status == "resolved" else None
                yield row.changed_to(status, min(at, resolved or at), seq)
            self._status = status
        elif text := row.text("status"):
            row.skip("status", f"{shown(text)} is not a known status; give its meaning with --mapping")

    def ending(self, last: TicketRow) -> list[Event]:
        """A log may repeat the final resolution time on every row, so it counts only where no state does."""
        resolution = None if self._status else last.resolution(self._seq + 1)
        return [resolution] if resolution else []
