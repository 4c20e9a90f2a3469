"""Single cells: what counts as empty, numbers, ids, and a tally of those that could not be read."""

import math
import re
import unicodedata
from collections import Counter

from sevwatch.check.files.rows import shown

_EMPTY = frozenset(
    spelling
    for word in ("", "?", "-", "--", "–", "—", "null", "none", "n/a", "#n/a", "na", "nan", "nat", "\\n")
    for spelling in (word, word.upper(), word.title())
) | {"NaN", "NaT", "<NA>", "(null)", "(empty)", "0000-00-00 00:00:00"}
_PADDING = "\u200b\ufeff" + "".join(filter(str.isspace, map(chr, range(0x3001))))
_PROTECTED_ID = re.compile(r"=\"\s*(\S.*?)\"|'(\d+)|(\d+)\.0")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class BadRow(ValueError):
    """A row that cannot be used. The message names the column and the cause."""


def filled(cell: str) -> str:
    """A cell without its padding; "" for the usual ways of writing nothing."""
    cell = cell.strip() if cell.isascii() else cell.strip(_PADDING)
    return "" if cell in _EMPTY else cell


def read_number(text: str) -> float | None:
    """A confidence or a share: `0.96`, `0,96` or `96%`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return round(number / 100, 12) if text.endswith("%") else number


def read_id(text: str) -> str:
    """An id, without what spreadsheets and data frames do to one that looks like a number."""
    if "+" in text and _ROUNDED_ID.fullmatch(text):
        raise BadRow(f"the id {shown(text)} was rounded by a spreadsheet; export it again as text")
    if len(text) > 256:
        raise BadRow(f"the id {shown(text)} is longer than 256 characters")
    protected = _PROTECTED_ID.fullmatch(text)
    return protected[protected.lastindex or 0] if protected else text


class Skipped:
    """Optional cells that were left out of rows that were kept, by column."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, tuple[int, str]] = {}

    def add(self, title: str, number: int, problem: str) -> None:
        self._counts[title] += 1
        self._first[title] = min(self._first.get(title, (number, problem)), (number, problem))

    def notes(self) -> list[str]:
        return [
            f"{shown(title)} was left out of {self._counts[title]:,} row(s) that were otherwise read. "
            f"Row {number}: {problem}."
            for title, (number, problem) in self._first.items()
        ]
