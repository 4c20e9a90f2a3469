"""JSON items that are events already."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sevwatch.model.decoding import (
    MAX_EVENT_BYTES,
    InvalidEvent,
    check_nesting,
    decode_event,
    load_json,
    parse_event,
)
from sevwatch.model.events import Event
from sevwatch.streams.files.json_items import Item
from sevwatch.streams.files.options import ReadOptions
from sevwatch.streams.files.rows import Row
from sevwatch.streams.files.source import Source
from sevwatch.streams.files.times import zone_named

TOO_LARGE = f"the event is over the limit of {MAX_EVENT_BYTES:,} bytes"
TIME_KEYS = ("at", "started_at", "opened_at")


def event_rows(source: Source, items: Iterator[Item], options: ReadOptions) -> Iterator[Row]:
    latest = options.latest
    for number, raw in items:
        if raw is None:
            yield Row(number, (), TOO_LARGE)
            continue
        try:
            row = Row(number, (decode_event(raw, latest),))
        except InvalidEvent:
            try:
                row = Row(number, (_second_look(source, raw, options),))
            except InvalidEvent as error:
                hint = ", or set --timezone" if "no time zone" in str(error) else ""
                row = Row(number, (), f"{error}{hint}")
        yield row


def load_item(source: Source, raw: bytes) -> Any:
    """Parse an item, forgiving what a file adds: another encoding, a comma at the end of the line."""
    check_nesting(raw)
    return load_json(source.mend(raw.decode(errors="surrogateescape")).strip(" \t\r\n,\x1a\x1e").encode())


def _second_look(source: Source, raw: bytes, options: ReadOptions) -> Event:
    if len(raw) > MAX_EVENT_BYTES:
        raise InvalidEvent(TOO_LARGE)
    data = load_item(source, raw)
    if options.timezone and isinstance(data, dict):
        for key in TIME_KEYS:
            try:
                time = datetime.fromisoformat(data[key])
            except (KeyError, TypeError, ValueError):
                continue
            data[key] = time if time.tzinfo else time.replace(tzinfo=zone_named(options.timezone))
    return parse_event(data, options.latest)
