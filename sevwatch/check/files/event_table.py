"""A table whose rows are events: `type`, `ticket_id`, `at` and the other keys as columns."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, get_args

from sevwatch.check.files.cells import BadRow, filled, read_id, read_number
from sevwatch.check.files.columns import field_name
from sevwatch.check.files.helpdesks import PLAIN
from sevwatch.check.files.json_events import TIME_KEYS, loaded
from sevwatch.check.files.mapping import ColumnMapping
from sevwatch.check.files.options import ReadOptions
from sevwatch.check.files.priorities import Priorities
from sevwatch.check.files.rows import EventFile, FileTable, Row, column_key, shown
from sevwatch.check.files.source import Source
from sevwatch.check.files.times import DateEvidence, TimeReader
from sevwatch.model.decoding import InvalidEvent, parse_event
from sevwatch.model.events import Event

EVENT_KEYS = {column_key(key): key for event in get_args(Event) for key in event.model_fields}
EVENT_KEYS |= {"eventtype": "type", "event": "type", "timestamp": "at", "time": "at", "priority": "severity"}
_LISTS = ("policy_tags", "secondary_families", "failed_objects", "relations", "methods")


def is_event_table(table: FileTable) -> bool:
    at = table.column("type", "event_type", "event")
    return at is not None and any(
        not error and cells[at].strip().lower().startswith(("ticket.", "agent."))
        for _, cells, error in islice(table.records(), 200)
    )


def read_events(source: Source, table: FileTable, mapping: ColumnMapping, options: ReadOptions) -> EventFile:
    keys = _keys(table.header)
    dates = DateEvidence()
    priorities = Priorities(PLAIN, options, mapping.priorities, source.notes)
    for number, cells, error in table.records():
        for key, cell in zip(keys, () if error else cells, strict=False):
            if key in TIME_KEYS:
                dates.see(number, cell)
            elif key == "severity" and (text := filled(cell)):
                priorities.see(number, text)
    priorities.settle(table.name)
    times = TimeReader(options.date_order or dates.order(table.name, source.notes), options)

    def rows() -> Iterator[Row]:
        for number, cells, error in table.records():
            try:
                if error:
                    raise BadRow(error)
                data = _event(dict(zip(keys, map(filled, cells), strict=True)), times, priorities)
                if options.agent_id:
                    data.setdefault("agent_id", options.agent_id)
                row = Row(number, (parse_event(data, options.latest),))
            except (BadRow, InvalidEvent) as problem:
                row = Row(number, (), str(problem))
            yield row
        source.notes.extend(times.notes())

    return EventFile(table.name, "table of events", source.notes, None, source.progress, rows)


def _keys(header: list[str]) -> list[str]:
    """For each column an event's key, `annotation.<key>` or `fields.<name>`."""
    exact = {column_key(title) for title in header}
    keys = []
    for title in header:
        key = EVENT_KEYS.get(column_key(title))
        if key and (column_key(key) == column_key(title) or column_key(key) not in exact):
            keys.append(key)
        elif title.lower().startswith("annotation."):
            keys.append(title.lower())
        else:
            keys.append(f"fields.{field_name(title)}")
    return keys


def _event(cells: dict[str, str], times: TimeReader, priorities: Priorities) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, text in cells.items():
        group, _, inner = key.partition(".")
        if not text or key == "fields.":
            continue
        if inner:
            listed = group == "annotation" and inner in _LISTS
            data.setdefault(group, {})[inner] = text.replace(",", " ").split() if listed else text
        elif key in ("fields", "annotation"):
            data.setdefault(key, {}).update(_object(key, text))
        elif key in TIME_KEYS:
            try:
                data[key] = times.read(text)
            except ValueError as error:
                raise BadRow(f"{key}: {shown(text)} {error}") from None
        elif key in ("confidence", "audit_probability"):
            data[key] = text if (number := read_number(text)) is None else number
        elif key == "severity":
            data[key] = priorities.read(text) or None
        else:
            data[key] = read_id(text) if key in ("ticket_id", "into") else text
    return data


def _object(key: str, text: str) -> dict[str, Any]:
    if not isinstance(data := loaded(text), dict):
        raise BadRow(f"{key}: the cell must hold a JSON object")
    return data
