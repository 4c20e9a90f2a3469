"""What comes in: events, and what could not be read as one."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, Protocol

from sevwatch.model.decoding import MAX_AHEAD, MAX_EVENT_BYTES, InvalidEvent, decode_event, load_json
from sevwatch.model.events import Event
from sevwatch.model.time import Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.store.tables import DeadLetter

Incoming = Event | DeadLetter
Result = Literal["accepted", "duplicate", "rejected"]

_KEPT_OF_OVERSIZE = 1024
_TICKET_ID = re.compile(rb'"ticket_id"\s{0,9}:\s{0,9}("(?:[^"\\]|\\.){1,256}"|\d{1,40})')


class Overloaded(Exception):
    """More is waiting than can be taken. Nothing of this request was stored; send it again shortly."""


class Intake(Protocol):
    """Where `serve` hands events: to its own loop, or in a cluster to Kafka."""

    def submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        """Return once all is stored durably. Raises `Overloaded` or `GaveUp` if it is not."""
        ...


def admit(raw: bytes, origin: str, reader: Reader, wall: Instant) -> Incoming:
    """Decode a live event, or make its dead letter."""
    try:
        event = decode_event(raw, wall + MAX_AHEAD)
        reader.check(event)
    except InvalidEvent as error:
        return dead_letter(raw, origin, str(error), wall)
    return event


def dead_letter(raw: bytes, origin: str, reason: str, wall: Instant) -> DeadLetter:
    """The same bytes from the same origin get the same id."""
    key = blake2b(origin.encode() + b"\n" + raw, digest_size=10).hexdigest()
    oversize = len(raw) > MAX_EVENT_BYTES
    kept = raw[:_KEPT_OF_OVERSIZE] if oversize else raw
    return DeadLetter(key, wall, origin, reason, kept, oversize, _ticket_named(raw))


def _ticket_named(raw: bytes) -> str | None:
    """The ticket an unreadable event seems to be about, so that erasing the ticket can find it."""
    found = _TICKET_ID.search(raw)
    try:
        return str(load_json(found[1])).strip() if found else None
    except InvalidEvent:
        return None
