"""From a grid of cells to a table: find the header, and leave out what is not data."""

from collections.abc import Callable, Collection, Iterable, Iterator

from sevwatch.check.files.rows import Record, Table, column_key

HEADER_WITHIN = 50
"""Rows in which to look for the header."""


def find_header(rows: Iterable[Record], names: Collection[str]) -> tuple[int, Record] | None:
    """The first row with the most of the expected column names, and how many it has."""
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        return None
    scored = [
        (len({column_key(cell[:100]) for cell in row.cells}.intersection(names)), row) for row in filled
    ]
    score, header = max(scored, key=lambda pair: pair[0])
    if not score:
        header = max(filled, key=lambda row: sum(map(bool, row.cells)))
    return score, header


def table_below(name: str, header: Record, grid: Callable[[], Iterator[Record]]) -> Table:
    titles = _titles(header.cells)
    width = len(titles)
    named = max(position for position, title in enumerate(titles, 1) if title or position == 1)

    def records() -> Iterator[Record]:
        for record in grid():
            number, cells, error = record
            if number <= header.number:
                continue
            if error:
                yield record
            elif not any(map(str.strip, cells)) or (titles[0] in cells[0] and _titles(cells) == titles):
                continue
            elif len(cells) == width:
                yield record
            elif any(map(str.strip, cells[width:])):
                problem = f"{len(cells)} cells under {named} columns; quote text that holds the separator"
                yield Record(number, cells, problem)
            else:
                yield Record(number, (cells + [""] * width)[:width])

    return Table(name, titles, records)


def _titles(cells: list[str]) -> list[str]:
    return [" ".join(cell.replace("\ufeff", "").split()).strip('"') for cell in cells]
