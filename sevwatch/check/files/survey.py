"""A first pass over a table of tickets, for what only the whole file shows."""

import re
from dataclasses import dataclass, field

from sevwatch.check.files.cells import filled, read_number
from sevwatch.check.files.columns import TIME_ROLES, Columns
from sevwatch.check.files.comments import read_changelog
from sevwatch.check.files.priorities import Priorities
from sevwatch.check.files.rows import FileTable
from sevwatch.check.files.times import DateEvidence

_FLAGS = frozenset(("true", "false", "yes", "no", "y", "n", "0", "1"))
_DECIMAL = re.compile(r"\D{0,4}\d[\d.,]{0,20}?([.,])\d\d?\D{0,4}")
_MARKS_WITHIN = 1000
"""Rows in which to look for each field's decimal mark."""
_TIME_TITLE = re.compile(
    r"(?:\b|_)(?:at|on|date|time|created|updated|closed|resolved)$|^(?:fecha|dat[ae]) |datum$", re.IGNORECASE
)


@dataclass
class Survey:
    dates: DateEvidence
    filled_times: set[int]
    """The time columns that hold anything but yes and no."""
    rows: int = 0
    is_log: bool = False
    """Some ticket has rows for different updates."""
    shares: int = 0
    percentages: int = 0
    """Confidences up to 1, and from there to 100."""
    decimal_marks: dict[str, set[str]] = field(default_factory=dict)
    """For each field, the marks seen before one or two last digits."""


def survey(table: FileTable, columns: Columns, priorities: Priorities, look_at_dates: bool) -> Survey:
    found = Survey(DateEvidence(), set())
    of = columns.of
    times = [of[role] for role in TIME_ROLES if role in of]
    # A column that is not read, such as a due date, may be the one to prove the order of day and month.
    witnesses = [at for at, title in enumerate(table.header) if at not in times and _TIME_TITLE.search(title)]
    levels = [of[role] for role in ("priority", "final_priority") if role in of]
    stamps = [of[role] for role in ("updated", "update_count") if role in of and "id" in of]
    updates: dict[int, int] = {}
    above = [""] * len(table.header)
    for number, cells, error in table.records():
        found.rows += 1
        if error:
            continue
        if look_at_dates and not found.dates.proven:
            for at in witnesses:
                found.dates.see_other(number, cells[at])
        for at in times:
            if cells[at] == above[at]:
                continue
            if look_at_dates:
                found.dates.see(number, cells[at])
            if at not in found.filled_times and (text := filled(cells[at])) and text.lower() not in _FLAGS:
                found.filled_times.add(at)
        if found.rows <= _MARKS_WITHIN:
            for name, (at, *_) in columns.fields.items():
                if decimal := _DECIMAL.fullmatch(cells[at]):
                    found.decimal_marks.setdefault(name, set()).add(decimal[1])
        for at in levels:
            if text := filled(cells[at]):
                priorities.see(number, text)
        if "changelog" in of:
            for change in read_changelog(cells[of["changelog"]])[0]:
                for text in filter(None, (change.before, change.after)) if change.field == "priority" else ():
                    priorities.see(number, text)
        if "confidence" in of and (confidence := read_number(filled(cells[of["confidence"]]))) is not None:
            found.shares += confidence <= 1
            found.percentages += 1 < confidence <= 100
        if stamps and not found.is_log and (ticket := filled(cells[of["id"]])):
            update = hash(tuple(filled(cells[at]) for at in stamps))
            found.is_log = updates.setdefault(hash(ticket), update) != update
        above = cells
    return found
