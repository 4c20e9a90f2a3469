"""What comes in: events, and what could not be read as one."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, Protocol

from msgspec import structs

from sevwatch.failures.repairs import describe_bug
from sevwatch.model.decoding import MAX_AHEAD, MAX_EVENT_BYTES, InvalidEvent, decode_event, ids_named
from sevwatch.model.errors import UserError
from sevwatch.model.events import Event
from sevwatch.model.identity import sent_by_program
from sevwatch.model.time import Instant
from sevwatch.monitor.admission import SKEW
from sevwatch.monitor.arrival import Reader
from sevwatch.store.tables import DeadLetter

Incoming = Event | DeadLetter
Result = Literal["accepted", "duplicate", "rejected", "set_aside"]
"""An event is rejected for a fault of its own, and set aside if it trips a bug in sevwatch."""

SET_ASIDE = "sevwatch failed on this event through a fault of its own, and keeps it for replay"

_KEPT_OF_OVERSIZE = 1024
_RELAY = "token:"


class Overloaded(Exception):
    """More is waiting than can be taken. Nothing of this request was stored; send it again shortly."""


class Intake(Protocol):
    """Where `serve` hands events: to its own loop, or in a cluster to Kafka."""

    def submit(self, incoming: Sequence[Incoming]) -> list[Result]:
        """Return once all is stored durably. Raises `Overloaded` or `GaveUp` if it is not."""
        ...


def relayed_by(token_name: str) -> str:
    """The origin of what an ingest token sends. A dead letter keeps it, so a replay gains no rights."""
    return _RELAY + token_name


def admit(raw: bytes, origin: str, reader: Reader, wall: Instant) -> Incoming:
    """Decode a live event, or make its dead letter."""
    try:
        event = decode_event(raw, wall + MAX_AHEAD)
        reader.check(event)
        if event.type == "agent.action" and event.at.timestamp() > wall + SKEW:
            raise InvalidEvent("at: this is in the future; send an action once it is done")
        if origin.startswith(_RELAY):
            event = _relayed(event, origin.removeprefix(_RELAY))
    except InvalidEvent as error:
        return dead_letter(raw, origin, str(error), wall)
    except Exception as error:  # noqa: BLE001
        return set_aside(raw, origin, error, wall)
    return event


def set_aside(raw: bytes, origin: str, error: Exception, wall: Instant) -> DeadLetter:
    """The dead letter of an event that tripped a bug."""
    reason = f"{SET_ASIDE} ({type(error).__name__})"
    return structs.replace(dead_letter(raw, origin, reason, wall), bug=describe_bug(error))


def unless_set_aside(results: list[Result]) -> list[Result]:
    """For what a person does: they must not be told that it is done."""
    if "set_aside" in results:
        raise UserError(SET_ASIDE)
    return results


def dead_letter(raw: bytes, origin: str, reason: str, wall: Instant) -> DeadLetter:
    """The same bytes from the same origin get the same id."""
    key = blake2b(origin.encode() + b"\n" + raw, digest_size=10).hexdigest()
    tickets = ids_named(raw, "ticket_id")
    letter = DeadLetter(key, wall, origin, reason, raw, ticket_id=next(iter(tickets), None))
    if len(raw) <= MAX_EVENT_BYTES:
        return letter
    customers = ids_named(raw, "customer_id")
    named = (tickets, customers) if len(repr((tickets, customers))) <= _KEPT_OF_OVERSIZE else None
    return structs.replace(letter, raw=raw[:_KEPT_OF_OVERSIZE] if named else b"", truncated=True, named=named)


def _relayed(event: Event, token_name: str) -> Event:
    if event.type == "ticket.reviewed":
        return sent_by_program(event, token_name)
    if event.type in ("ticket.erased", "customer.erased"):
        raise InvalidEvent("type: an erasure needs the owner role")
    if event.type == "agent.action":
        if event.removes:
            raise InvalidEvent("removes: an ingest token cannot take an action back; ask an expert")
        return event.model_copy(update={"relayed_by": token_name})
    if event.type == "ticket.judged":
        raise InvalidEvent("type: a judge's verdict needs the owner role")
    return event
