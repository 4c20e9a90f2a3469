"""JSON items that are events already."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec

from sevwatch.check.files.json_items import Item
from sevwatch.check.files.options import ReadOptions
from sevwatch.check.files.rows import Row
from sevwatch.check.files.source import Source
from sevwatch.check.files.times import zone_named
from sevwatch.model.decoding import (
    MAX_EVENT_BYTES,
    InvalidEvent,
    check_nesting,
    decode_event,
    load_json,
    parse_event,
)
from sevwatch.model.events import Event, TicketClassified

TOO_LARGE = f"the event is over the limit of {MAX_EVENT_BYTES:,} bytes"
TIME_KEYS = ("at", "started_at", "opened_at")

_NO_BODY = "No event has a body: rules see only subjects and fields."
_NO_CONFIDENCE = "No event has a confidence, so confidence is not checked."
ABSENCES = (_NO_BODY, _NO_CONFIDENCE)
"""The notes that hold for a file only if they hold for every share of its rows."""
_LAST_COMMA = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[}\]])', re.DOTALL)
_new_row = tuple.__new__
"""Row's own constructor is a Python function, which shows on the path that every line takes."""


def event_rows(source: Source, items: Iterator[Item], options: ReadOptions) -> Iterator[Row]:
    latest = options.latest
    kinds: set[type[Event]] = set()
    has_body = has_confidence = False
    some = options.rows or slice(None)
    for number, raw in islice(items, some.start, some.stop, some.step):
        if raw is None:
            yield Row(number, (), TOO_LARGE)
            continue
        try:
            event = decode_event(raw, latest)
        except InvalidEvent:
            try:
                event = _second_look(source, raw, options)
            except InvalidEvent as error:
                hint = ", or set --timezone" if "no time zone" in str(error) else ""
                yield Row(number, (), f"{error}{hint}")
                continue
        kinds.add(type(event))
        has_body = has_body or event.__dict__.get("body") is not None
        has_confidence = has_confidence or event.__dict__.get("confidence") is not None
        yield _new_row(Row, (number, (event,), None, False))
    if TicketClassified in kinds:
        if not has_body:
            source.note(_NO_BODY)
        if not has_confidence:
            source.note(_NO_CONFIDENCE)


def load_item(source: Source, raw: bytes) -> Any:
    """Parse an item, forgiving what a file adds: another encoding, a comma after the last value."""
    raw = source.mend(raw.decode(errors="surrogateescape")).strip(" \t\r\n,\x1a\x1e").encode()
    try:
        return load_checked(raw)
    except InvalidEvent:
        return load_checked(_LAST_COMMA.sub(rb"\1", raw))


def load_checked(raw: bytes) -> Any:
    """Parse JSON within the limit on nesting. Only what the quick, strict parser refuses is tidied."""
    check_nesting(raw)
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return load_json(raw)


def loaded(cell: str) -> Any:
    """The JSON in a cell; None where it holds none."""
    try:
        return load_checked(cell.encode())
    except InvalidEvent:
        return None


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
