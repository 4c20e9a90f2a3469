"""CSV and its relatives, as spreadsheets, databases and people write them."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from sevwatch.check.files.grid import HEADER_WITHIN, find_header, table_below
from sevwatch.check.files.rows import FileTable, TableRow
from sevwatch.check.files.source import Source
from sevwatch.model.errors import UserError

MAX_ROW_CHARS = 8_000_000
_DELIMITERS = ",;\t|"
_MAX_REREAD_CHARS = 20 * MAX_ROW_CHARS
_UNCLOSED = "a quote opens on this row and is not closed; close it, or double a quote that is text"
_CUT = "the file is cut off in this row"
_ID = re.compile(r"([^\s\d]*)\d+")


class _Dialect(NamedTuple):
    delimiter: str
    quotechar: str = '"'
    escapechar: str | None = None

    def read(self, lines: Iterator[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, strict=strict, skipinitialspace=True, **self._asdict())


class _RowTooLong(Exception):
    pass


class _Lines:
    """A source's lines, remembering those of the row being read so that they can be read again."""

    def __init__(self, source: Source) -> None:
        self.row: list[str] = []
        self.again: deque[str] = deque()
        self._source = source
        self._readline = source.text().readline

    def __iter__(self) -> Iterator[str]:
        chars = 0
        while line := self.again.popleft() if self.again else self._readline(MAX_ROW_CHARS + 1):
            chars = chars + len(line) if self.row else len(line)
            if not line.isascii():
                line = self._source.mend(line).removeprefix("\ufeff")
            self.row.append(line)
            if chars > MAX_ROW_CHARS:
                while len(line) >= MAX_ROW_CHARS and not line.endswith("\n"):
                    line = self._readline(MAX_ROW_CHARS)
                raise _RowTooLong
            yield line


def read_delimited(source: Source, names: Collection[str]) -> FileTable:
    """The table in a text file. `names` are the keys of columns that mark its header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    sample = source.sample()
    found = []
    for dialect in _dialects(sample):
        rows = islice(_grid(source, dialect, 0), HEADER_WITHIN)
        if scored := find_header(rows, names):
            found.append((scored[0], len(scored[1].cells), dialect, scored[1]))
            if scored[0] >= 3:
                break
    if not found:
        raise UserError(f"{source.name}: has no header row")
    _, width, dialect, header = max(found, key=lambda candidate: candidate[:2])
    return table_below(source.name, header, lambda: _grid(source, dialect, width))


def _dialects(sample: str) -> Iterator[_Dialect]:
    declared = re.match(r'"?sep=(.)"?[,;]*\n', sample, re.IGNORECASE)
    for delimiter in declared[1] if declared and declared[1] not in "\"' \\" else _DELIMITERS:
        between = re.escape(delimiter)
        single = re.match(f"\\s*'[^'\n]*'{between} ?'", sample[:2000])
        plain = _Dialect(delimiter, "'" if single else '"')
        escaped = plain._replace(escapechar="\\")
        backslashed = '\\"' in sample and _faults(sample, escaped) < _faults(sample, plain)
        yield escaped if backslashed else plain


def _faults(sample: str, dialect: _Dialect) -> int:
    reader, faults = dialect.read(io.StringIO(sample), strict=True), 0
    while True:
        try:
            deque(reader, maxlen=0)
        except csv.Error as error:
            # A sample ends anywhere, within quotes too.
            faults += "end of data" not in str(error)
        else:
            return faults


def _grid(source: Source, dialect: _Dialect, width: int) -> Iterator[TableRow]:
    """Every row. A quote left open costs its own row: any rows that it took in are read again."""
    lines = _Lines(source)
    number = reread = 0
    above: list[str] = []
    while True:
        try:
            for cells in dialect.read(iter(lines), strict=True):
                if len(lines.row) > 1 and _swallowed_rows(lines.row, cells, dialect, width):
                    break
                number += 1
                # Some writers leave out empty cells at the end of a row, but then not of the last row alone.
                short = 0 < len(cells) < width == len(above) and number > 2
                cut = (source.damaged or short) and not lines.row[-1].endswith("\n")
                lines.row.clear()
                above = cells
                yield TableRow(number, cells, _CUT if cut else None)
            else:
                return
            record = TableRow(number + 1, [], _UNCLOSED)
        except _RowTooLong:
            too_long = f"the row is longer than {MAX_ROW_CHARS:,} characters"
            record = TableRow(number + 1, [], _UNCLOSED if len(lines.row) > 1 else too_long)
        except csv.Error as error:
            if "end of data" in str(error) and not _are_rows(lines.row, above, dialect, width):
                taken = f"a quote opens here and runs through the last {len(lines.row):,} line(s)"
                yield TableRow(number + 1, [], f"{_CUT}: {taken}")
                return
            loose = _with_stray_quotes(lines.row[0], dialect)
            record = TableRow(number + 1, loose, None if loose else _UNCLOSED)
        number += 1
        reread += sum(map(len, lines.row[1:])) + 20 * len(lines.row)
        if reread > _MAX_REREAD_CHARS:
            raise UserError(f"{source.name}: too many unclosed quotes by row {number}; export the file again")
        lines.again.extendleft(reversed(lines.row[1:]))
        lines.row.clear()
        yield record


def _are_rows(lines: list[str], above: list[str], dialect: _Dialect, width: int) -> bool:
    """Whether the lines below a quote that never closes are rows like the one above, and not a cut text."""
    opening, *below = (next(dialect.read(iter([line]), strict=False)) for line in lines if line.strip())
    ids = (
        (at, found[1])
        for row in (opening[:-1], above)
        for at, cell in enumerate(row)
        if (found := _ID.fullmatch(cell))
    )
    at, prefix = next(ids, (0, None))

    def is_row(cells: list[str]) -> bool:
        if len(cells) != width or prefix is None or at >= width:
            return len(cells) == width
        return (found := _ID.fullmatch(cells[at])) is not None and found[1] == prefix

    # Before the header is found there is no width, and an open quote in a title must not hide it.
    return not width or (lines[-1].endswith("\n") and sum(map(is_row, below)) >= 0.9 * len(below))


def _with_stray_quotes(line: str, dialect: _Dialect) -> list[str]:
    """The cells of a line such as `7,"Help" she said,P3`; none where its last quote stays open."""
    cells = next(dialect.read(iter([line.rstrip("\n") + "\n"]), strict=False))
    return [] if cells and cells[-1].endswith("\n") else cells


def _swallowed_rows(lines: list[str], cells: list[str], dialect: _Dialect, width: int) -> bool:
    """Whether a cell of several lines is really an open quote that a later row happened to close."""
    if width < 3 or len(cells) == width:
        return False
    return all(line.count(dialect.delimiter) >= width - 1 for line in lines if line.strip())
