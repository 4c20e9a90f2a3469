"""From Kafka's records to events, and back."""

from collections.abc import Iterable

from sevwatch.model.decoding import MAX_EVENT_BYTES, encode_event, envelope
from sevwatch.model.events import Event
from sevwatch.model.time import Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.streams.intake import Incoming, admit
from sevwatch.streams.kafka.positions import KafkaRecord
from sevwatch.streams.kafka.producer import OutgoingRecord

TOO_LARGE = f"written out in full, the event is over the limit of {MAX_EVENT_BYTES:,} bytes"

# A schema registry's serializer puts a zero and a four-byte schema id before the JSON.
_REGISTRY_PREFIX = 5


def read_records(records: Iterable[KafkaRecord], reader: Reader, wall: Instant) -> list[Incoming]:
    """An event or a dead letter for each record. A tombstone gives neither."""
    return [admit(payload(r), origin(r), reader, wall) for r in records if r.value is not None]


def origin(record: KafkaRecord) -> str:
    return f"{record.topic}/{record.partition}@{record.offset}"


def payload(record: KafkaRecord) -> bytes:
    """The JSON of a record. A binary-mode CloudEvent is given its envelope."""
    value = record.value or b""
    if value[:1] == b"\0" and value[_REGISTRY_PREFIX : _REGISTRY_PREFIX + 1] == b"{":
        value = value[_REGISTRY_PREFIX:]
    if not record.headers:
        return value
    headers = {name.lower(): (text or b"").decode(errors="replace") for name, text in record.headers if name}
    structured = headers.get("content-type", "").strip().lower().startswith("application/cloudevents")
    if structured or "ce_specversion" not in headers:
        return value
    return envelope({name[3:]: text for name, text in headers.items() if name.startswith("ce_")}, value)


def event_message(topic: str, event: Event) -> OutgoingRecord:
    """Keyed by ticket, which keeps workers off each other's tickets. No result depends on the key."""
    return OutgoingRecord(topic, event.key, encode_event(event))
