"""A table of tickets as events: settle how to read it, say what it cannot show, then read it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from sevwatch.check.files.cells import BadRow
from sevwatch.check.files.changelog import changelog_events
from sevwatch.check.files.columns import TIME_ROLES, ZONE_IN_TITLE, Columns, find_columns
from sevwatch.check.files.helpdesks import PLAIN
from sevwatch.check.files.mapping import ColumnMapping
from sevwatch.check.files.options import ReadOptions
from sevwatch.check.files.priorities import Priorities
from sevwatch.check.files.rows import EventFile, FileTable, Row, shown
from sevwatch.check.files.source import Source
from sevwatch.check.files.survey import Survey, survey
from sevwatch.check.files.tickets import UNDATED, TableReading, TicketRow, known_statuses
from sevwatch.check.files.times import TimeReader
from sevwatch.check.files.update_log import update_log_rows


def read_tickets(source: Source, table: FileTable, mapping: ColumnMapping, options: ReadOptions) -> EventFile:
    notes = source.notes
    columns = find_columns(table, mapping)
    if "created" in columns.of and (zone := ZONE_IN_TITLE.search(columns.title("created"))):
        options = replace(options, timezone=options.timezone or zone[1])
    priorities = Priorities(columns.helpdesk, options, mapping.priorities, notes)
    found = survey(table, columns, priorities, look_at_dates=options.date_order is None)
    priorities.settle(table.name)
    columns = _without_unusable(columns, found)
    order = options.date_order or found.dates.order(table.name, notes)
    percent = found.percentages > found.shares
    if percent:
        notes.append("Confidences were read as percentages, since most are above 1.")
    notes.extend(_limits(columns, found.is_log))
    if found.rows == columns.helpdesk.export_limit:
        notes.append(
            f"There are exactly {found.rows:,} rows, where {columns.helpdesk.name} often stops an export: "
            "tickets may be missing."
        )
    reading = TableReading(
        columns=columns,
        mapping=mapping,
        priorities=priorities,
        times=TimeReader(order, options),
        statuses=known_statuses(columns, mapping),
        id_prefix=f"{PurePath(table.name).name.encode(errors='replace').decode()[-200:]}:",
        confidence_unit=100 if percent else 1,
        decimal_commas=[name for name, marks in found.decimal_marks.items() if marks == {","}],
        agent_id=(options.agent_id or "").strip()[:256] or None,
    )

    def rows() -> Iterator[Row]:
        yield from update_log_rows(table, reading) if found.is_log else _snapshot_rows(table, reading)
        notes.extend([*reading.times.notes(), *reading.skipped.notes()])

    if found.is_log:
        kind = f"{columns.helpdesk.name} update log".strip()
    else:
        kind = "table of tickets" if columns.helpdesk is PLAIN else f"{columns.helpdesk.name} export"
    return EventFile(table.name, kind, notes, "escalated" in columns.of, source.progress, rows)


def _snapshot_rows(table: FileTable, reading: TableReading) -> Iterator[Row]:
    for number, cells, error in table.records():
        try:
            if error:
                raise BadRow(error)
            row = TicketRow(reading, number, cells)
        except BadRow as problem:
            yield Row(number, (), str(problem))
            continue
        yield Row(number, list(changelog_events(row, reading)))


def _without_unusable(columns: Columns, found: Survey) -> Columns:
    """Yes and no under `escalated` are not times, nor is High a confidence: such columns are fields."""
    of, fields = dict(columns.of), dict(columns.fields)
    unusable = [role for role in TIME_ROLES[1:] if role in of and of[role] not in found.filled_times]
    if "confidence" in of and not found.shares + found.percentages:
        unusable.append("confidence")
    for role in unusable:
        if role != "escalated" or not columns.title(role).lower().endswith(("at", "time", "date", "on")):
            fields[role] = [of.pop(role)]
    return replace(columns, of=of, fields=fields)


def _limits(columns: Columns, is_log: bool) -> Iterator[str]:
    of = columns.of
    if columns.doubt:
        yield columns.doubt
    if "id" not in of:
        yield "No column holds an id, so tickets are named for their rows."
    if "created" not in of:
        yield (
            f"No column holds the time of creation, so every ticket is dated {UNDATED:%Y-%m-%d} and figures "
            "about time mean nothing. If there is one, name it with --mapping."
        )
    if not {"body", "comments"} & of.keys() and "subject" in of:
        yield "There is no description: rules see only the subject, and miss what customers wrote below it."
    elif not {"body", "comments"} & of.keys():
        yield "There is no ticket text, so only rules on fields can fire."
    for first, *others in (columns.groups[role] for role in ("subject", "body") if role in of):
        for other in others:
            spare, read = shown(columns.header[other[0]]), shown(columns.header[first[0]])
            yield f"{spare} was read as text only where {read} is empty; choose otherwise with --mapping."
    if "comments" in of and not {"reporter", "customer_id"} & of.keys():
        yield "No column names the reporter, so a comment is the customer's only if it says so itself."
    if "confidence" not in of:
        yield "There is no confidence as a number, so confidence is not checked."
    if "escalated" not in of:
        yield "There is no escalation time, so the SLA is not measured."
    if "final_priority" in of and "priority" in of:
        call, final = shown(columns.title("priority")), shown(columns.title("final_priority"))
        yield f"{call} was taken as the agent's call and {final} as the ruling on it."
    elif "changelog" in of:
        yield "The changelog's first priority was taken as the agent's call, and changes by staff as rulings."
    elif not is_log:
        yield "Each ticket has one priority, taken as the agent's call: overrides cannot be seen."
