"""The table in an Excel workbook."""

import gc
import tempfile
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from functools import partial
from itertools import islice
from typing import IO, Any

import msgspec

from sevwatch.check.files.grid import HEADER_WITHIN, find_header, table_below
from sevwatch.check.files.rows import FileTable, TableRow
from sevwatch.check.files.source import DAMAGE, Source
from sevwatch.model.errors import UserError

MAX_TEXT_BYTES = 275_000_000
"""A workbook keeps its texts in one table, which must be held whole while the sheet is copied out."""
_MAX_ROWS = 1_048_576

# openpyxl has no error of its own for a malformed workbook. XML errors are SyntaxErrors.
_MALFORMED = (*DAMAGE, SyntaxError, LookupError, ValueError, TypeError, AttributeError, RuntimeError)


def read_workbook(source: Source, names: Collection[str], sheet: str | None, stack: ExitStack) -> FileTable:
    """The named sheet, or else the first of those whose header has the most of `names`."""
    # A sheet is slow to parse and a table is read twice, so its rows are copied out once.
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        header = _copy_sheet(source, names, sheet, copy)
    # The workbook's objects refer to each other, and would keep its texts in memory.
    gc.collect()
    source.replace(copy)
    return table_below(source.name, header, partial(_copied_rows, copy))


def _copy_sheet(source: Source, names: Collection[str], sheet: str | None, copy: IO[bytes]) -> TableRow:
    import openpyxl

    with _readable(source):
        parts = zipfile.ZipFile(source.file).infolist()
        if sum(part.file_size for part in parts if "/worksheets/" not in part.filename) > MAX_TEXT_BYTES:
            raise UserError(f"{source.name}: holds over {MAX_TEXT_BYTES:,} bytes of text; save it as CSV")
        book = openpyxl.load_workbook(source.file, read_only=True, data_only=True, keep_links=False)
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
    for record in _grid(source, chosen, len(header.cells)):
        copy.write(msgspec.json.encode(record.cells) + b"\n")
    return header


def _copied_rows(copy: IO[bytes]) -> Iterator[TableRow]:
    copy.seek(0)
    for number, line in enumerate(copy, 1):
        yield TableRow(number, msgspec.json.decode(line))


def _grid(source: Source, sheet: Any, width: int | None = None) -> Iterator[TableRow]:
    # Many exporters state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    with _readable(source):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_ROWS:
                raise ValueError(f"it has more than {_MAX_ROWS:,} rows")
            yield TableRow(number, [_text(value) for value in values[:width]])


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
