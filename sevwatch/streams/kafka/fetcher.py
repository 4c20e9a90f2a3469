"""Reads spans from aiokafka, always starting where the store says. It runs on the consumer's event loop."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import (
    IllegalStateError,
    KafkaError,
    NoOffsetForPartitionError,
    OffsetOutOfRangeError,
)

from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.positions import Position, Span

Locate = Callable[[Mapping[Partition, int]], Mapping[Partition, Position]]
"""Given the offsets known to have been applied, says where to read from. It blocks, and may leave some out."""

MOST_RECORDS = 2000
_WAIT_MS = 500
_ACKNOWLEDGE_EVERY = 1.0


class Fetcher:
    def __init__(self, locate: Locate) -> None:
        self._locate = locate
        self.limit = MOST_RECORDS
        """The most records in one fetch."""
        self._next: dict[Partition, Position] = {}
        """Where the consumer stands in each partition that has been located."""
        self._applied: dict[Partition, int] = {}
        self._acknowledged: dict[Partition, int] = {}
        self._acknowledging: asyncio.Task[None] | None = None
        self._acknowledged_at = 0.0
        self._turns = 0

    def forget(self) -> None:
        """Have every partition located again. It must be called at each rebalance; any thread may."""
        self._turns += 1
        self._next = {}

    def applied(self, reached: Mapping[Partition, int]) -> None:
        """Note positions that the store holds, to be copied to the consumer group."""
        self._applied = self._applied | dict(reached)

    async def fetch(self, consumer: Any) -> dict[Partition, Span]:
        """What has arrived, after a short wait. A fatal error of the group is raised here."""
        turn = self._turns
        assigned = {Partition(*partition) for partition in consumer.assignment()}
        positions = {partition: at for partition, at in self._next.items() if partition in assigned}
        try:
            if unknown := assigned - positions.keys():
                positions |= await self._seek(consumer, unknown)
            if len(positions) < len(assigned) or not assigned:
                await asyncio.sleep(_WAIT_MS / 1000)
                if assigned:
                    return {}
            self._acknowledge(consumer, assigned)
            fetched = await consumer.getmany(timeout_ms=_WAIT_MS, max_records=self.limit)
            spans = {}
            for partition, position in positions.items():
                if turn != self._turns:
                    break
                end = await consumer.position(TopicPartition(*partition))
                if end > position.offset:
                    records = fetched.get(partition, ())
                    spans[partition] = Span(position.topic_id, position.offset, end, records)
                    positions[partition] = Position(position.topic_id, end)
        except (OffsetOutOfRangeError, NoOffsetForPartitionError, IllegalStateError):
            self.forget()
            await asyncio.sleep(_WAIT_MS / 1000)
        else:
            self._next = positions
            if turn == self._turns:
                return spans
        self._next = {}
        return {}

    async def _seek(self, consumer: AIOKafkaConsumer, partitions: set[Partition]) -> dict[Partition, Position]:
        known = {
            partition: max(await consumer.committed(TopicPartition(*partition)) or 0, self._applied.get(partition, 0))
            for partition in partitions
        }
        positions = dict(await asyncio.to_thread(self._locate, known))
        for partition, position in positions.items():
            consumer.seek(TopicPartition(*partition), position.offset)
        self.applied({partition: position.offset for partition, position in positions.items()})
        return positions

    def _acknowledge(self, consumer: AIOKafkaConsumer, assigned: set[Partition]) -> None:
        busy = self._acknowledging and not self._acknowledging.done()
        if busy or time.monotonic() < self._acknowledged_at + _ACKNOWLEDGE_EVERY:
            return
        offsets = {partition: offset for partition, offset in self._applied.items() if partition in assigned}
        if offsets and offsets != self._acknowledged:
            self._acknowledged_at = time.monotonic()
            self._acknowledging = asyncio.create_task(self._commit(consumer, offsets))

    async def _commit(self, consumer: AIOKafkaConsumer, offsets: dict[Partition, int]) -> None:
        # Only a copy: one that is refused during a rebalance is made again by the next owner.
        with suppress(KafkaError):
            await consumer.commit({TopicPartition(*partition): offset for partition, offset in offsets.items()})
            self._acknowledged = offsets
