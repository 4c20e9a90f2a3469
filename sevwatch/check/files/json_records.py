"""JSON objects that are tickets, not events: they are read as the rows of a table."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from sevwatch.check.files.columns import NAMES
from sevwatch.check.files.helpdesks import VOCABULARY
from sevwatch.check.files.json_events import load_item
from sevwatch.check.files.json_items import MAX_ITEM_BYTES, Item
from sevwatch.check.files.rows import FileTable, TableRow, column_key
from sevwatch.check.files.source import Source
from sevwatch.model.decoding import InvalidEvent
from sevwatch.model.errors import UserError

MAX_COLUMNS = 2000
_KEYS = VOCABULARY.json
_ORGANIZATION_ID = "organization_id"


def holds_events(source: Source, items: Iterator[Item]) -> bool:
    """Whether the first items are events. Where none is a readable object, they are rejected as events."""
    objects = [data for _, data in islice(_objects(source, items), 200) if isinstance(data, dict)]
    return not objects or any(
        "specversion" in data
        or str(data.get("type")).lower().startswith(("ticket.", "agent."))
        or {"type", "at"} <= data.keys()
        for data in objects
    )


def read_records(source: Source, items: Callable[[], Iterator[Item]]) -> FileTable:
    """A table with a column for every key of any object. A nested key is `outer.inner`."""
    columns: dict[str, None] = {}
    titles: dict[str, str] = {}
    organizations: dict[str, str] = {}

    def learn_names(page: dict[str, Any]) -> None:
        """Beside its tickets, a page may name their custom fields and organisations."""
        if isinstance(names := page.get("names"), dict):
            titles.update((key, str(name)) for key, name in names.items() if key.startswith("customfield"))
        for field in objects_in(page.get("ticket_fields")):
            titles[f"customfield_{field.get('id')}"] = str(field.get("title"))
        for each in objects_in(page.get("organizations")):
            organizations[str(each.get("id"))] = _text(each.get("name"))

    def learn_from_wrapper() -> None:
        wrapper, source.wrapper = source.wrapper, None
        for _, page in _objects(source, iter([(0, wrapper)])) if wrapper else ():
            learn_names(page if isinstance(page, dict) else {})

    for number, data in _objects(source, items()):
        if isinstance(data, dict):
            learn_from_wrapper()
            learn_names(data)
            columns.update((key, None) for key, _ in _cells(data))
            if len(columns) > MAX_COLUMNS:
                raise UserError(f"{source.name} line {number}: more than {MAX_COLUMNS:,} different keys")
    learn_from_wrapper()
    if organizations and _ORGANIZATION_ID in columns:
        columns["organization_name"] = None

    def records() -> Iterator[TableRow]:
        for number, data in _objects(source, items()):
            if isinstance(data, dict):
                cells = dict(_cells(data))
                cells.setdefault("organization_name", organizations.get(cells.get(_ORGANIZATION_ID, ""), ""))
                yield TableRow(number, [cells.get(column, "") for column in columns])
            else:
                yield TableRow(number, [], data)

    header = [f"Custom field ({titles[key]})" if key in titles else key for key in columns]
    return FileTable(source.name, header, records)


def objects_in(listed: object) -> list[dict[str, Any]]:
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def first_of(data: dict[str, Any], keys: Iterable[str]) -> Any:
    return next((data[key] for key in keys if data.get(key) not in (None, "")), None)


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
        if key in _KEYS.custom_lists and isinstance(value, list):
            for field in objects_in(value):
                title = first_of(field, ("title", "name", "Name"))
                column = f"Custom field ({title})" if title else f"customfield_{field.get('id')}"
                yield column, _text(first_of(field, ("value", "Value")))
        elif isinstance(value, list) and column_key(key) in NAMES["tags"]:
            # The comma at the end keeps a lone tag with a space in it from being read as two.
            yield prefix + key, _text(value) + "," * (len(value) == 1 and " " in _text(value))
        elif not isinstance(value, dict) or key in NAMES["changelog"]:
            yield prefix + key, _text(value)
        elif key in _KEYS.groups and not prefix:
            yield from ((f"{key}.{inner}" if inner in data else inner, text) for inner, text in _cells(value))
        elif value.get("type") == "doc":
            yield prefix + key, document_text(value).strip()
        elif key == "names":
            continue
        elif not key.endswith("_attributes") and any(label in value for label in _KEYS.labels):
            yield prefix + key, _text(first_of(value, _KEYS.labels))
            if key in _KEYS.people and (person := first_of(value, ("id", "accountId"))):
                yield f"{prefix}{key}_id", _text(person)
        else:
            yield from _cells(value, f"{prefix}{key}.")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        labels = [_label(each) for each in value]
        if all(isinstance(label, str) for label in labels):
            return ", ".join(labels)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _label(item: Any) -> Any:
    """What a tag or an option in a list is called. A comment is neither."""
    is_named = isinstance(item, dict) and not first_of(item, _KEYS.comment_body)
    return first_of(item, _KEYS.labels) if is_named else item


def document_text(node: object) -> str:
    """The words of an Atlassian document."""
    if not isinstance(node, dict):
        return ""
    if isinstance(content := node.get("content"), list):
        return "".join(map(document_text, content)) + "\n"
    return "\n" if node.get("type") == "hardBreak" else str(node.get("text", ""))
