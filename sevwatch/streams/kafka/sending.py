"""Writing the rows of a file to a topic."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sevwatch.check.files import Row
from sevwatch.failures.repairs import attempt
from sevwatch.model.decoding import MAX_EVENT_BYTES
from sevwatch.streams.kafka.producer import OutgoingRecord, Producer
from sevwatch.streams.kafka.records import TOO_LARGE, event_message

_AT_ONCE = 2000


@dataclass
class Sent:
    events: int = 0
    refused: list[str] = field(default_factory=list)
    """Each row that was left out, with the reason."""


def send_rows(producer: Producer, topic: str, rows: Iterable[Row]) -> Sent:
    sent = Sent()
    waiting: list[OutgoingRecord] = []

    def flush() -> None:
        attempt(lambda: producer.send(waiting), "send", f"the first {sent.events:,} events are in Kafka")
        sent.events += len(waiting)
        waiting.clear()

    for row in rows:
        messages = [event_message(topic, event) for event in row.events]
        error = TOO_LARGE if any(len(message.value) > MAX_EVENT_BYTES for message in messages) else row.error
        if error:
            sent.refused.append(f"row {row.number}: {error}")
        else:
            waiting += messages
        if len(waiting) >= _AT_ONCE:
            flush()
    flush()
    return sent
