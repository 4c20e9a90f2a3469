"""Kafka's records and positions, made by hand."""

import json
from typing import NamedTuple

from sevwatch.store.transaction import transact
from sevwatch.streams.kafka.positions import POSITIONS, Position, Span


class Record(NamedTuple):
    value: bytes | None
    headers: tuple = ()
    topic: str = "events"
    partition: int = 0
    offset: int = 0


def span_of(*events, start=0):
    records = [Record(json.dumps(event).encode(), offset=start + n) for n, event in enumerate(events)]
    return Span("id", start, start + len(records), records)


def stand_at(store, partition, offset):
    transact(store, "test", lambda tx: tx.put(POSITIONS, str(partition), Position("id", offset)))
