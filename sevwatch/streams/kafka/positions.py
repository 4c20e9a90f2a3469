"""How far each partition has been applied. The store is the record; Kafka's group offsets are a copy.

A position moves in the commit that applies the records before it, and only from where it stood. So a
batch is applied once however often it is fetched, and by however many workers.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction
from sevwatch.streams.kafka.admin import Extent, Partition


class Position(Struct, frozen=True):
    topic_id: str
    offset: int
    """The next one to apply."""


POSITIONS = Table("positions", Position)
_OVERTAKEN = Table("overtaken", list[int])
"""The offsets past a position that were applied early. They are applied again in turn, and counted once."""


class KafkaRecord(Protocol):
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
    records: Sequence[KafkaRecord]


Spans = Mapping[Partition, Span]


class Misplaced(Exception):
    """A span does not start where the store stands: it is applied already, or the store went back."""


class Resumption(NamedTuple):
    position: Position
    trouble: str | None = None
    """What was lost, or must be read again."""
    rebuilds: bool = False


def read_positions(store: Store, partitions: Sequence[Partition]) -> dict[Partition, Position]:
    stored = POSITIONS.get_many(store, map(str, partitions))
    return {partition: stored[str(partition)] for partition in partitions if str(partition) in stored}


def claim(tx: Transaction, spans: Spans) -> int:
    """Move the positions past the spans, and say how many of their records were applied early.

    The commit fails if anyone else moves one first.
    """
    stored = tx.get_many(POSITIONS, map(str, spans))
    for partition, span in spans.items():
        if stored.get(str(partition)) != Position(span.topic_id, span.start):
            raise Misplaced(str(partition))
        tx.put(POSITIONS, str(partition), Position(span.topic_id, span.end))
    ends, early = {str(partition): span.end for partition, span in spans.items()}, 0
    for name, offsets in tx.get_many(_OVERTAKEN, ends).items():
        later = [offset for offset in offsets if offset >= ends[name]]
        tx.put(_OVERTAKEN, name, later or None)
        early += len(offsets) - len(later)
    return early


def claim_early(tx: Transaction, places: Iterable[tuple[Partition, int]]) -> int:
    """Note records as applied before their turn, and say how many of them have been applied already."""
    again = 0
    for partition, offset in places:
        position, offsets = tx.get(POSITIONS, str(partition)), tx.get(_OVERTAKEN, str(partition)) or []
        if position is None:
            raise Misplaced(str(partition))
        if offset < position.offset or offset in offsets:
            again += 1
        else:
            tx.put(_OVERTAKEN, str(partition), [*offsets, offset])
    return again


def count(spans: Spans) -> int:
    return sum(len(span.records) for span in spans.values())


def halves(spans: Spans) -> tuple[Spans, Spans]:
    """Two parts that cover the same offsets, to be applied in this order. There must be two records."""
    first, second = {}, {}
    room = count(spans) // 2
    for partition, span in spans.items():
        if len(span.records) <= room:
            first[partition] = span
        elif room:
            middle = span.records[room].offset
            first[partition] = span._replace(end=middle, records=span.records[:room])
            second[partition] = span._replace(start=middle, records=span.records[room:])
        else:
            second[partition] = span
        room = max(0, room - len(span.records))
    return first, second


def lag(extent: Extent, position: Position | None) -> int:
    """The offsets of a partition that are still to be applied."""
    offset = position.offset if position and position.topic_id == extent.topic_id else 0
    return max(0, extent.end - max(extent.first, offset))


def resume(stored: Position | None, extent: Extent, acknowledged: int) -> Resumption:
    """Where to read a partition from. `acknowledged` is an offset that the store is known to have held."""
    first = Position(extent.topic_id, extent.first)
    if stored and stored.topic_id != extent.topic_id:
        return Resumption(first, "the topic was created anew, and is read from its start")
    if stored and stored.offset > extent.end:
        return Resumption(
            first,
            f"Kafka lost offsets {extent.end} to {stored.offset - 1}, which had been applied;"
            " the partition is read again from its start",
        )
    offset = stored.offset if stored else 0
    rebuilds = min(acknowledged, extent.end) > offset
    troubles = []
    if rebuilds:
        state = f"is back at offset {offset}" if stored else "has no position"
        troubles.append(f"the store had reached offset {acknowledged} and {state}, so it is being rebuilt")
    if offset < extent.first and (stored or acknowledged):
        troubles.append(f"offsets {offset} to {extent.first - 1} have left Kafka and cannot be applied")
    position = Position(extent.topic_id, max(offset, extent.first))
    return Resumption(position, ", and ".join(troubles) or None, rebuilds)
