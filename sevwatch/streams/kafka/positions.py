"""How far each partition has been applied. The store is the record; Kafka's group offsets are a copy.

A position moves in the commit that applies the records before it, and only from where it stood. So a
batch is applied once however often it is fetched, and by however many workers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from sevwatch.store.transaction import Table, Transaction
from sevwatch.streams.kafka.admin import Extent, Partition


class Position(Struct, frozen=True):
    topic_id: str
    offset: int
    """The next one to apply."""


POSITIONS = Table("positions", Position)


class Record(Protocol):
    topic: str
    partition: int
    offset: int
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]]


class Span(NamedTuple):
    """All that a partition holds from `start` up to `end`. Not every offset has a record."""

    topic_id: str
    start: int
    end: int
    records: Sequence[Record]


class Claim(NamedTuple):
    records: list[Record]
    """Those not applied before."""
    reached: dict[Partition, int]
    """The position of each partition whose span joined on to the store's. The rest must be located again."""


class Resumption(NamedTuple):
    position: Position
    trouble: str | None = None
    """What was lost, or must be read again."""
    rebuilds: bool = False


def claim(transaction: Transaction, spans: Mapping[Partition, Span]) -> Claim:
    """Move the positions past the spans. The commit fails if anyone else moves one first."""
    stored = transaction.get_many(POSITIONS, map(str, spans))
    claimed = Claim([], {})
    for partition, span in spans.items():
        position = stored.get(str(partition))
        if position is None or position.topic_id != span.topic_id or position.offset < span.start:
            continue
        claimed.reached[partition] = max(position.offset, span.end)
        if position.offset == span.start:
            claimed.records.extend(span.records)
        else:
            claimed.records.extend(record for record in span.records if record.offset >= position.offset)
        if span.end > position.offset:
            transaction.put(POSITIONS, str(partition), Position(span.topic_id, span.end))
    return claimed


def resume(stored: Position | None, extent: Extent, acknowledged: int) -> Resumption:
    """Where to read a partition from. `acknowledged` is a position that the store is known to have held."""
    first = Position(extent.topic_id, extent.first)
    if stored and stored.topic_id != extent.topic_id:
        return Resumption(first, "the topic was created anew, and is read from its start")
    if stored and stored.offset > extent.end:
        return Resumption(
            first,
            f"Kafka lost the records from offset {extent.end} to {stored.offset - 1}, which had been applied;"
            " the partition is read again from its start",
        )
    offset = stored.offset if stored else 0
    troubles = []
    if acknowledged > offset:
        state = f"is back at offset {offset}" if stored else "has no position"
        troubles.append(f"the store had reached offset {acknowledged} and {state}, so it is being rebuilt")
    if offset < extent.first and (stored or acknowledged):
        troubles.append(f"offsets {offset} to {extent.first - 1} are no longer in Kafka and cannot be applied")
    position = Position(extent.topic_id, max(offset, extent.first))
    return Resumption(position, "; ".join(troubles) or None, rebuilds=acknowledged > offset)
