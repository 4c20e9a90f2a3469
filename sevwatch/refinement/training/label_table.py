"""A table with one ticket a row and its right severity in a column."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sevwatch.check.files import FileTable, ReadOptions
from sevwatch.check.files.cells import filled
from sevwatch.check.files.columns import Columns, find_columns, list_titles
from sevwatch.check.files.mapping import Role, load_mapping
from sevwatch.check.files.priorities import Priorities
from sevwatch.check.files.rows import shown
from sevwatch.check.files.survey import survey
from sevwatch.model.errors import UserError
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.rules.labelled import LabelledMessage, LabelledTicket
from sevwatch.rules.spec import suggestion
from sevwatch.rules.values import parse_flag

LABEL_COLUMNS = (
    "label",
    "expected",
    "expected_severity",
    "expected_priority",
    "truth",
    "ground_truth",
    "gold",
)
_NOT_P1: Severity = "P3"


class Labelling(NamedTuple):
    """What the user says about a table's labels."""

    column: str | None = None
    p1: tuple[str, ...] = ()
    """The values that mean P1, where the labels are not severities."""


def labelled_columns(table: FileTable, labelling: Labelling, options: ReadOptions) -> Columns | None:
    """The table's columns, with the labels in the role of `final_priority` unless `priority` holds them.

    None for a log with a row for each update, where a change of priority is the review.
    """
    mapping = load_mapping(options.mapping)
    roles = dict(mapping.columns)
    if labelling.column is not None:
        if table.column(labelling.column) is None:
            raise UserError(
                f"{table.name}: --label names the column {labelling.column!r}; "
                f"the header has {list_titles(table.header)}"
            )
        roles["final_priority"] = labelling.column
    elif "final_priority" not in roles and (at := table.column(*LABEL_COLUMNS)) is not None:
        roles["final_priority"] = table.header[at]
    columns = find_columns(table, mapping.model_copy(update={"columns": roles, "default_priority": _NOT_P1}))
    if not {"final_priority", "priority"} & columns.of.keys():
        raise UserError(
            f"{table.name}: no column holds the right severity; the header has {list_titles(table.header)}. "
            "Name one `label`, or say which it is with --label"
        )
    if labelling.column is None and "id" in columns.of and {"updated", "update_count"} & columns.of.keys():
        unused = Priorities(columns.helpdesk, options, {}, [])
        if survey(table, columns, unused, look_at_dates=False).is_log:
            return None
    return columns


def table_tickets(
    table: FileTable, columns: Columns, labelling: Labelling, options: ReadOptions, notes: list[str]
) -> Iterator[LabelledTicket]:
    role: Role = "final_priority" if "final_priority" in columns.of else "priority"
    if not ({"subject", "body"} & columns.of.keys()):
        notes.append("No column is named subject, body or text, so only rules on fields can fire.")
    notes.append(f"The column {shown(columns.title(role))} was taken as the right severity.")
    read = _label_reader(table, columns, role, labelling, options, notes)
    left_out: Counter[str] = Counter()
    first: dict[str, str] = {}
    rows: set[int] = set()
    for number, cells, error in table.records():
        cell = {name: columns.text(name, cells) for name in columns.of} if not error else {}
        severity = None if error or not cell[role] else read(cell[role])
        if severity is None or (cell.get("id") and hash(tuple(cells)) in rows):
            why = (
                "cannot be read"
                if error
                else "repeat another"
                if severity
                else "have a blank or unknown label"
            )
            left_out[why] += 1
            first.setdefault(why, f"row {number}" + (f": {error}" if error else ""))
            continue
        rows.add(hash(tuple(cells)))
        fields = columns.field_values(cells)
        message = LabelledMessage(cell.get("subject") or None, cell.get("body") or None, fields or None)
        yield LabelledTicket(cell.get("id") or f"row {number}", severity, (message,))
    notes += [f"Left out: {count:,} row(s) that {why} ({first[why]})." for why, count in left_out.items()]


def _label_reader(
    table: FileTable,
    columns: Columns,
    role: Role,
    labelling: Labelling,
    options: ReadOptions,
    notes: list[str],
) -> Callable[[str], Severity | None]:
    at = columns.of[role]
    labels = [
        (number, label)
        for number, cells, error in table.records()
        if not error and (label := filled(cells[at]))
    ]
    values = {label.casefold() for _, label in labels}
    place = f"{table.name}: the column {shown(columns.title(role))}"
    if labelling.p1:
        critical = {value.strip().casefold() for value in labelling.p1}
        if not critical <= values:
            absent = min(critical - values)
            problem = f"never holds {shown(absent)}; {suggestion(absent, sorted(values)[:1000])[:300]}"
            if critical.isdisjoint(values):
                raise UserError(f"{place} {problem}")
            notes.append(f"The column {problem}")
        notes.append(f"Labels not given with --p1 were read as {_NOT_P1}.")
        return lambda label: "P1" if label.casefold() in critical else _NOT_P1
    mapping = load_mapping(options.mapping)
    priorities = Priorities(columns.helpdesk, options, mapping.priorities, notes)
    for number, label in labels:
        priorities.see(number, label)
    yes_or_no = all(parse_flag(value) is not None for value in values) and not mapping.priorities
    if not yes_or_no:
        priorities.settle(table.name)
    known: dict[str, Severity] = {severity: severity for severity in SEVERITIES}
    if labels and (
        yes_or_no or sum(priorities.read(label) in known for _, label in labels) * 2 < len(labels)
    ):
        raise UserError(
            f"{place} holds labels such as {', '.join(map(shown, sorted(values)[:3]))}, which are not "
            "severities; say which of them mean P1 with --p1, or name another column with --label"
        )
    return lambda label: known.get(priorities.read(label))
