"""The table in an Excel workbook."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from functools import partial
from itertools import islice
from typing import Any

from sevwatch.errors import UserError
from sevwatch.streams.files.grid import HEADER_WITHIN, find_header, table_below
from sevwatch.streams.files.rows import Record, Table
from sevwatch.streams.files.source import DAMAGE, Source

# openpyxl has no error of its own for a malformed workbook. XML errors are SyntaxErrors.
_MALFORMED = (*DAMAGE, SyntaxError, LookupError, ValueError, TypeError, AttributeError, RuntimeError)


def read_workbook(source: Source, names: Collection[str], sheet: str | None, stack: ExitStack) -> Table:
    """The named sheet, or else the first of those whose header has the most of `names`."""
    import openpyxl

    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="openpyxl")
    with _readable(source):
        book = openpyxl.load_workbook(source.file, read_only=True, data_only=True)
    stack.callback(book.close)
    sheets = [each for each in book.worksheets if sheet is None or each.title.casefold() == sheet.casefold()]
    if sheet is not None and not sheets:
        raise UserError(f"{source.name}: has no sheet {sheet!r}; set --sheet to one of {book.sheetnames}")
    found = [
        (scored[0], each, scored[1])
        for each in sheets
        if (scored := find_header(islice(_grid(source, each), HEADER_WITHIN), names))
    ]
    if not found:
        raise UserError(f"{source.name}: has no rows")
    _, chosen, header = max(found, key=lambda each: (each[1].sheet_state == "visible", each[0]))
    if others := [each.title for _, each, _ in found if each is not chosen]:
        source.note(f"Read the sheet {chosen.title!r} and not {others}; set --sheet to read another.")
    # A sheet's rows end at their last filled cell, so one may well be longer than the header.
    return table_below(source.name, header, partial(_grid, source, chosen, len(header.cells)))


def _grid(source: Source, sheet: Any, width: int | None = None) -> Iterator[Record]:
    # Many exporters state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    with _readable(source):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Record(number, [_text(value) for value in values[:width]])


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("_x000D_", "")


@contextmanager
def _readable(source: Source) -> Iterator[None]:
    try:
        yield
    except _MALFORMED as error:
        raise UserError(
            f"{source.name}: the workbook is damaged ({error}); save it again, or as CSV"
        ) from None
