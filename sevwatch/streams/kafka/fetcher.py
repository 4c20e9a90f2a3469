"""Reads spans from aiokafka, always starting where the store says. It runs on the consumer's event loop."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError, NoOffsetForPartitionError, OffsetOutOfRangeError

from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.positions import Position, Span, Spans

Locate = Callable[[Mapping[Partition, int]], Mapping[Partition, Position]]
"""Given offsets known to have been applied, says where to read from. It blocks, and may leave some out."""

MOST_RECORDS = 2000
_WAIT = 0.25
_ACKNOWLEDGE_EVERY = 1.0


class Progress:
    """What the threads of one worker know of its partitions. Each value is replaced whole, never changed."""

    def __init__(self) -> None:
        self.assigned: frozenset[Partition] | None = None
        """None while the worker is not a settled member of its group."""
        self.applied: Mapping[Partition, Position] = {}
        """Positions that the store is known to have held."""
        self.limit = MOST_RECORDS
        """The most records in one fetch."""
        self.applying_since: float | None = None
        """When the batch in hand was begun, by the monotonic clock."""
        self.turn = object()

    def start_over(self) -> None:
        """Have every partition located again before the next fetch."""
        self.turn = object()

    def rebalanced(self, assigned: frozenset[Partition] | None) -> None:
        """aiokafka starts an assignment from the group's offsets, which need not be the store's."""
        self.start_over()
        self.assigned = assigned

    def reached(self, positions: Mapping[Partition, Position]) -> None:
        self.applied = {**self.applied, **positions}


class Fetcher:
    def __init__(self, progress: Progress, locate: Locate) -> None:
        self._progress, self._locate = progress, locate
        self._turn: object = None
        self._next: dict[Partition, Position] = {}
        """Where the consumer stands in each partition that has been located in this turn."""
        self._acknowledged: dict[TopicPartition, int] = {}
        self._acknowledging: asyncio.Task[None] | None = None
        self._acknowledged_at = 0.0

    async def fetch(self, consumer: AIOKafkaConsumer) -> Spans:
        """What has arrived, after a short wait. An error that no new start would mend is raised."""
        progress = self._progress
        if self._turn is not progress.turn:
            self._turn, self._next = progress.turn, {}
        try:
            if assigned := progress.assigned:
                if unknown := assigned - self._next.keys():
                    await self._seek(consumer, unknown)
                if self._next:
                    self._acknowledge(consumer)
                    spans = await self._read(consumer)
                    return spans if self._turn is progress.turn else {}
        except (OffsetOutOfRangeError, NoOffsetForPartitionError, IllegalStateError):
            progress.start_over()
        await asyncio.sleep(_WAIT)
        return {}

    async def _read(self, consumer: AIOKafkaConsumer) -> Spans:
        located = {TopicPartition(*partition): partition for partition in self._next}
        fetched = await consumer.getmany(*located, timeout_ms=_WAIT * 1000, max_records=self._progress.limit)
        spans = {}
        for name, partition in located.items():
            if self._turn is not self._progress.turn:
                break
            # Past the last record where transaction markers, aborted records or compaction left a gap.
            end, start = await consumer.position(name), self._next[partition]
            if end > start.offset:
                spans[partition] = Span(start.topic_id, start.offset, end, fetched.get(name, ()))
                self._next[partition] = Position(start.topic_id, end)
        return spans

    async def _seek(self, consumer: AIOKafkaConsumer, partitions: frozenset[Partition]) -> None:
        committed = await asyncio.gather(*(consumer.committed(TopicPartition(*p)) for p in partitions))
        known = {partition: offset or 0 for partition, offset in zip(partitions, committed, strict=True)}
        for partition, position in (await asyncio.to_thread(self._locate, known)).items():
            consumer.seek(TopicPartition(*partition), position.offset)
            self._next[partition] = position
        self._acknowledged = {}

    def _acknowledge(self, consumer: AIOKafkaConsumer) -> None:
        busy = self._acknowledging and not self._acknowledging.done()
        if busy or time.monotonic() < self._acknowledged_at + _ACKNOWLEDGE_EVERY:
            return
        applied = self._progress.applied
        offsets = {TopicPartition(*partition): applied[partition].offset for partition in self._next}
        if offsets != self._acknowledged:
            self._acknowledged_at = time.monotonic()
            self._acknowledging = asyncio.create_task(self._commit(consumer, offsets))

    async def _commit(self, consumer: AIOKafkaConsumer, offsets: dict[TopicPartition, int]) -> None:
        # Only a copy: one that is refused during a rebalance is made again by the next owner.
        with suppress(KafkaError):
            await consumer.commit(offsets)
            self._acknowledged = offsets
