"""The JSON that other services send: reading it, and handing in the events that are made of it."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from sevwatch.model.decoding import InvalidEvent, load_json
from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.streams.intake import Incoming, admit, dead_letter, relayed_by

Raw = dict[str, Any]
"""An event as JSON data. It is checked on the way in like any other."""

UNUSABLE = "unusable"
"""The type of what stands in for a payload that could not be read. It becomes a dead letter."""

_DEEPEST = 100
_YEAR_9000 = 221_845_392_000
_TIME: TypeAdapter[AwareDatetime] = TypeAdapter(AwareDatetime)


def instant(written: object) -> Instant:
    """From RFC 3339, or from seconds or milliseconds since 1970."""
    try:
        if 0 <= (at := _TIME.validate_python(written).timestamp()) < _YEAR_9000:
            return at
    except ValidationError:
        pass
    raise ValueError("not a time")


Moment = Annotated[Instant, BeforeValidator(instant)]


class Part(BaseModel):
    """A part of what a service sends. Services add fields freely, and write ids as numbers or strings."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


PartT = TypeVar("PartT", bound=Part)


def parse(body: bytes, shape: type[PartT]) -> PartT:
    try:
        return shaped(load_json(body, _DEEPEST), shape)
    except InvalidEvent as error:
        raise UserError(str(error)) from None


def shaped(data: object, shape: type[PartT]) -> PartT:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        raise UserError(f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}") from None


def sifted(items: Iterable[object], shape: type[PartT], ticket_id: str) -> tuple[list[PartT], list[Raw]]:
    """The items that can be read, and for each of the others what will become a dead letter."""
    sound, letters = [], []
    for item in items:
        try:
            sound.append(shaped(item, shape))
        except UserError as error:
            letters.append(unusable(ticket_id, str(error), item))
    return sound, letters


def unusable(ticket_id: str | None, reason: str, payload: object) -> Raw:
    return {"type": UNUSABLE, "ticket_id": ticket_id, "reason": reason, "payload": payload}


def dig(data: object, *path: str) -> Any:
    """The value under nested keys, or None."""
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def admitted(events: Sequence[Raw], service: str, reader: Reader, wall: Instant) -> list[Incoming]:
    """A service has the rights of an ingest token, and may also erase what was erased there."""
    incoming: list[Incoming] = []
    for event in events:
        raw = event.get("payload")
        if not isinstance(raw, bytes):
            raw = json.dumps(event, ensure_ascii=False).encode(errors="replace")
        if event["type"] == UNUSABLE:
            incoming.append(dead_letter(raw, relayed_by(service), event["reason"], wall))
        else:
            origin = service if event["type"] == "ticket.erased" else relayed_by(service)
            incoming.append(admit(raw, origin, reader, wall))
    return incoming
