"""Bytes to events, within stated limits. A clean event takes one pydantic call; the rest are tidied first."""

import base64
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, TypeAdapter, ValidationError

from sevwatch.model.events import Event
from sevwatch.model.time import DAY, Instant, rfc3339

MAX_EVENT_BYTES = 1_000_000
MAX_NESTING = 32
MAX_AHEAD = DAY
"""How far ahead of the wall clock a live event may be dated: enough for a wrong time zone."""

EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
_TYPES = [event.model_fields["type"].default for event in get_args(Event)]
_validate_json = EVENT.validator.validate_json
_EARLIEST = 365 * DAY
_KEYWORDS = ("type", "author", "status", "outcome", "purpose", "role", "action", "cause", "verdict")
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
# The value of a key in JSON, or in the single-quoted form that a careless producer prints.
_ID_AFTER_KEY = (
    rb"""\b%s["']?\s{0,9}:\s{0,9}(?:"((?:[^"\\]|\\.){1,1536})"|'([^'"\\]{1,1024})'|(-?\d{1,256}))"""
)


class InvalidEvent(ValueError):
    """An event that cannot be used. The message names the cause and quotes none of the customer's text."""


def decode_event(raw: bytes, latest: Instant) -> Event:
    """Read one JSON event, bare or in a CloudEvents envelope, dated no later than `latest`."""
    if len(raw) > MAX_EVENT_BYTES:
        raise InvalidEvent(f"the event is {len(raw):,} bytes; the limit is {MAX_EVENT_BYTES:,}")
    check_nesting(raw)
    try:
        event: Event = _validate_json(raw)
    except ValidationError:
        return parse_event(load_json(raw), latest)
    return _dated(event, latest)


def parse_event(data: object, latest: Instant) -> Event:
    """Read an event from parsed JSON. Null and empty values are absent; keywords ignore case."""
    if not isinstance(data, Mapping):
        raise InvalidEvent("an event must be a JSON object")
    if "specversion" in data:
        data = _unwrap(data)
    tidy = {key: value for key, value in data.items() if value is not None and (value != "" or key == "body")}
    for key in _KEYWORDS:
        if isinstance(tidy.get(key), str):
            tidy[key] = tidy[key].strip().lower()
    try:
        return _dated(EVENT.validate_python(tidy), latest)
    except ValidationError as error:
        raise InvalidEvent(_describe(error)) from None


def encode_event(event: Event) -> bytes:
    return event.model_dump_json(exclude_none=True).encode()


def load_json(raw: bytes, deepest: int = MAX_NESTING) -> Any:
    """Parse JSON as senders really write it: with a BOM, raw control characters or an emoji cut in half."""
    check_nesting(raw, deepest)
    try:
        data = json.loads(raw.decode("utf-8-sig"), strict=False)
        return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    except UnicodeDecodeError as error:
        raise InvalidEvent(f"not UTF-8 text (byte {error.start + 1}); send it as UTF-8") from None
    except ValueError as error:
        raise InvalidEvent(f"not JSON: {error}") from None


def check_nesting(raw: bytes, limit: int = MAX_NESTING) -> None:
    if raw.count(b"{") + raw.count(b"[") <= limit:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(raw):
        first = raw[token.start()]
        depth += (first in b"[{") - (first in b"]}")
        if depth > limit:
            raise InvalidEvent(f"the JSON is nested more than {limit} levels deep")


def envelope(attributes: Mapping[str, str], data: bytes) -> bytes:
    """Put a binary-mode CloudEvent (attributes in headers, without their prefix) in its structured form."""
    return json.dumps(dict(attributes)).encode()[:-1] + b',"data":' + (data or b"null") + b"}"


def ids_named(raw: bytes, key: Literal["ticket_id", "customer_id", "id"]) -> list[str]:
    """The ids that an unusable event seems to give, so that an erasure can find it."""
    found: list[object] = []
    if b"\0" in raw[:4]:
        raw = raw.replace(b"\0", b"")  # UTF-16, whose ASCII is enough for most ids
    for match in re.finditer(_ID_AFTER_KEY % key.encode(), raw):
        with suppress(InvalidEvent):
            found.append(load_json(b'"%s"' % (match[1] or match[2] or match[3])))
    if b"specversion" in raw and len(raw) <= MAX_EVENT_BYTES:
        with suppress(InvalidEvent):
            if isinstance(outer := load_json(raw), Mapping):
                found.append(_unwrap(outer).get(key))
        if key == "ticket_id" and not any(found) and (subject := re.search(_ID_AFTER_KEY % b"subject", raw)):
            found.append((subject[1] or b"").decode(errors="replace"))
    return list(
        dict.fromkeys(filter(None, (str(one).strip() for one in found if isinstance(one, str | int))))
    )


def _unwrap(cloud_event: Mapping[str, Any]) -> dict[str, Any]:
    data = cloud_event.get("data")
    if isinstance(packed := cloud_event.get("data_base64"), str):
        try:
            data = base64.b64decode(packed)
        except ValueError:
            raise InvalidEvent("data_base64: not base64") from None
    if isinstance(data, str):
        data = data.encode()
    if isinstance(data, bytes):
        data = load_json(data)
    if not isinstance(data, Mapping):
        raise InvalidEvent("data: a CloudEvent must hold the event as a JSON object")
    declared = str(cloud_event.get("type"))
    outer = {
        "type": next((known for known in _TYPES if declared.endswith(known)), declared),
        "at": cloud_event.get("time"),
        "ticket_id": cloud_event.get("subject"),
    }
    if cloud_event.get("id") is not None:
        outer["id"] = f"{cloud_event.get('source', '')}#{cloud_event['id']}"[-256:]
    return outer | {key: value for key, value in data.items() if value is not None}


def _dated(event: Event, latest: Instant) -> Event:
    at = event.at.timestamp()
    if at > latest:
        raise InvalidEvent(
            f"at: {event.at.isoformat()} is in the future; the limit is {rfc3339(int(latest))}"
        )
    if at < _EARLIEST:
        raise InvalidEvent(f"at: {event.at.isoformat()} is before 1971; is the time unset?")
    return event


def _describe(error: ValidationError) -> str:
    problems = []
    for problem in error.errors(include_input=False)[:5]:
        field = ".".join(str(part) for part in problem["loc"][1:])
        match problem["type"]:
            case "union_tag_invalid" | "union_tag_not_found":
                problems.append(f"type: must be one of {', '.join(_TYPES)}")
            case "missing":
                problems.append(f"{field}: missing")
            case "timezone_aware":
                problems.append(f"{field}: has no time zone; write it as 2026-03-02T03:07:00Z")
            case kind if kind.startswith("datetime"):
                problems.append(f"{field}: not an RFC 3339 time such as 2026-03-02T03:07:00Z")
            case _:
                problems.append(f"{field}: {problem['msg'].removeprefix('Input ')}")
    return "; ".join(problems)
