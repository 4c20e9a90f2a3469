"""Keeping users' text as text where it would otherwise be obeyed: in terminals and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable

# Control characters, and the marks that make the rest of a line run right to left.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
FOR_EXCEL = "utf-8-sig"
"""Without a byte order mark, Excel reads a CSV in the local code page. With one, most programs misread it."""


def one_line(text: str, most: int = 200) -> str:
    line = _ACTIVE.sub("\ufffd", " ".join(text.split()))
    return line if len(line) <= most else line[: most - 1] + "…"


def csv_row(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_cell, cells))
    return line.getvalue()


def _csv_cell(value: object) -> object:
    """A cell that no spreadsheet takes for a formula."""
    if isinstance(value, str) and (
        value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value[:1] in ("\t", "\r")
    ):
        return "'" + value
    return value
