"""JSON objects that are tickets, not events: they are read as the rows of a table."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from sevwatch.check.files.json_events import load_item
from sevwatch.check.files.json_items import MAX_ITEM_BYTES, Item
from sevwatch.check.files.rows import Record, Table
from sevwatch.check.files.source import Source
from sevwatch.model.decoding import InvalidEvent
from sevwatch.model.errors import UserError

MAX_COLUMNS = 2000
_GROUPS = ("ticket", "issue", "fields", "custom_fields")
_PEOPLE = ("requester", "reporter")
_LABELS = ("display_value", "name", "displayName", "value")


def holds_events(source: Source, items: Iterator[Item]) -> bool:
    """Whether the first items are events. Where none is a readable object, they are rejected as events."""
    objects = [data for _, data in islice(_objects(source, items), 200) if isinstance(data, dict)]
    return not objects or any(
        "specversion" in data
        or str(data.get("type")).lower().startswith(("ticket.", "agent."))
        or {"type", "at"} <= data.keys()
        for data in objects
    )


def read_records(source: Source, items: Callable[[], Iterator[Item]]) -> Table:
    """A table with a column for every key of any object. A nested key is `outer.inner`."""
    columns: dict[str, None] = {}
    for number, data in _objects(source, items()):
        if isinstance(data, dict):
            columns.update((key, None) for key, _ in _cells(data))
            if len(columns) > MAX_COLUMNS:
                raise UserError(f"{source.name} line {number}: more than {MAX_COLUMNS:,} different keys")

    def records() -> Iterator[Record]:
        for number, data in _objects(source, items()):
            if isinstance(data, dict):
                cells = dict(_cells(data))
                yield Record(number, [cells.get(column, "") for column in columns])
            else:
                yield Record(number, [], data)

    return Table(source.name, list(columns), records)


def _objects(source: Source, items: Iterator[Item]) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Each item as an object, or the reason why it is not one."""
    for number, raw in items:
        try:
            data = None if raw is None else load_item(source, raw)
        except InvalidEvent as error:
            yield number, str(error)
            continue
        problem = f"over the limit of {MAX_ITEM_BYTES:,} bytes" if raw is None else "not a JSON object"
        yield number, data if isinstance(data, dict) else problem


def _cells(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if not isinstance(value, dict):
            yield prefix + key, _text(value)
        elif key in _GROUPS and not prefix:
            yield from _cells(value)
        elif value.get("type") == "doc":
            yield prefix + key, document_text(value).strip()
        elif label := next((label for label in _LABELS if label in value), None):
            yield prefix + key, _text(value[label])
            if key in _PEOPLE and "id" in value:
                yield f"{prefix}{key}_id", _text(value["id"])
        else:
            yield from _cells(value, f"{prefix}{key}.")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def document_text(node: object) -> str:
    """The words of an Atlassian document."""
    if not isinstance(node, dict):
        return ""
    if isinstance(content := node.get("content"), list):
        return "".join(map(document_text, content)) + "\n"
    return "\n" if node.get("type") == "hardBreak" else str(node.get("text", ""))
