"""From a grid of cells to a table: find the header, and leave out what is not data."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from sevwatch.check.files.columns import unwrapped_key
from sevwatch.check.files.helpdesks import VOCABULARY
from sevwatch.check.files.rows import FileTable, TableRow, column_key

HEADER_WITHIN = 50
"""Rows in which to look for the header."""
_FILLER = re.compile(r"\s*+(?:[-–—=_]*+|```\w*)\s*")
_UNIT = re.compile(r"[-–—]?|[(\[].{1,12}[)\]]")
_TOTALS = frozenset(VOCABULARY.totals)


def find_header(rows: Iterable[TableRow], names: Collection[str]) -> tuple[int, TableRow] | None:
    """The first row with the most of the expected column names, and how many it has."""
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        return None
    score, header = max(((_named(row, names), row) for row in filled), key=lambda pair: pair[0])
    if not score:
        header = max(filled, key=lambda row: sum(map(bool, row.cells)))
    return score, header


def _named(row: TableRow, names: Collection[str]) -> int:
    keys = {key(cell[:100]) for cell in row.cells for key in (column_key, unwrapped_key)}
    return len(keys.intersection(names))


def table_below(name: str, header: TableRow, grid: Callable[[], Iterator[TableRow]]) -> FileTable:
    titles = _titles(header.cells)
    width = len(titles)
    named = max(position for position, title in enumerate(titles, 1) if title or position == 1)

    def records() -> Iterator[TableRow]:
        for record in grid():
            number, cells, error = record
            if number <= header.number:
                continue
            if error:
                yield record
            elif _is_layout(cells, number == header.number + 1) or (
                titles[0] in cells[0] and _titles(cells) == titles
            ):
                continue
            elif len(cells) == width:
                yield record
            elif any(map(str.strip, cells[width:])):
                problem = f"{len(cells)} cells under {named} columns; quote text that holds the separator"
                yield TableRow(number, cells, problem)
            else:
                yield TableRow(number, (cells + [""] * width)[:width])

    return FileTable(name, titles, records)


def _is_layout(cells: list[str], below_header: bool) -> bool:
    """Whether a row is blank, a rule, a line of units or a total."""
    if all(map(_FILLER.fullmatch, cells)) or (
        below_header and len(cells) > 2 and all(map(_UNIT.fullmatch, cells))
    ):
        return True
    return (
        cells[0].lower().strip(" :") in _TOTALS
        and "" in cells
        and not re.search(r"[^\W\d]", "".join(cells[1:]))
    )


def _titles(cells: list[str]) -> list[str]:
    return [" ".join(cell.replace("\ufeff", "").split()).strip('"') for cell in cells]
