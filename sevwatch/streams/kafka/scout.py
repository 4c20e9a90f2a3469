"""Lets a likely emergency overtake a backlog.

Reading text is slow, and glancing at it is not. While the worker is behind, the scout runs ahead of it in
the same partitions, and has the tickets that look grave applied at once. The worker still applies every
record in its turn, so whatever the scout misses or fails at is only as late as it would have been.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError

from sevwatch.model.events import TicketEvent
from sevwatch.model.time import HOUR
from sevwatch.monitor.arrival import Reader
from sevwatch.streams.intake import admit
from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.applier import Applier
from sevwatch.streams.kafka.fetcher import Progress
from sevwatch.streams.kafka.positions import KafkaRecord
from sevwatch.streams.kafka.records import origin, payload
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.live import Live

_SLOW_BATCH = 1.0
_STAYS_OUT = 2.0
_AT_ONCE = 500
_FRESH = HOUR
"""An older event is history, whose ticket may well be closed further on. It goes only with a fresh one."""
_LARGEST_RECORD = 100_000
_REMEMBERED_BYTES = 16 * 2**20


class Sighting(NamedTuple):
    partition: Partition
    offset: int
    event: TicketEvent
    size: int


class Glances:
    """The tickets seen ahead. One that looks grave goes with all of its events, earlier and later."""

    def __init__(self) -> None:
        self._seen: OrderedDict[str, list[Sighting]] = OrderedDict()
        self._grave: set[str] = set()
        self._bytes = 0

    def overtaking(self, records: Iterable[KafkaRecord], reader: Reader, wall: float) -> list[Sighting]:
        going: list[Sighting] = []
        for record in records:
            if not record.value or len(record.value) > _LARGEST_RECORD:
                continue
            event = admit(payload(record), origin(record), reader, wall)
            if not isinstance(event, TicketEvent):
                continue
            seen = self._seen.setdefault(event.ticket_id, [])
            seen.append(
                Sighting(Partition(record.topic, record.partition), record.offset, event, len(record.value))
            )
            self._bytes += seen[-1].size
            if event.ticket_id in self._grave:
                going.append(seen[-1])
            elif event.at.timestamp() >= wall - _FRESH and reader.looks_grave(event):
                self._grave.add(event.ticket_id)
                going += seen
            while self._bytes > _REMEMBERED_BYTES:
                ticket_id, oldest = self._seen.popitem(last=False)
                self._bytes -= sum(sighting.size for sighting in oldest)
                self._grave.discard(ticket_id)
        return going


class Scout:
    def __init__(self, deployment: Live[KafkaSettings], progress: Progress, applier: Applier) -> None:
        self._deployment, self._progress, self._applier = deployment, progress, applier
        self._consumer: AIOKafkaConsumer | None = None
        self._runner = asyncio.Runner()
        self._glances, self._turn, self._out_until = Glances(), progress.turn, 0.0

    def run(self) -> bool:
        """True if there may be more to look at."""
        progress, now = self._progress, time.monotonic()
        if now - (progress.applying_since or now) > _SLOW_BATCH:
            self._out_until = now + _STAYS_OUT
        if now > self._out_until or self._turn is not progress.turn or not self._deployment.settled():
            self._turn = progress.turn
            self.close()
            return False
        try:
            records = self._runner.run(self._ahead())
        except (KafkaError, OSError):
            # The worker meets the same trouble, and reports it.
            self.close()
            return False
        loop = self._deployment.loop
        if going := self._glances.overtaking(records, loop.reader(), loop.wall()):
            self._applier.overtake([(each.partition, each.offset, each.event) for each in going])
        return bool(records)

    def close(self) -> None:
        consumer, self._consumer, self._glances = self._consumer, None, Glances()
        if consumer:
            self._runner.run(consumer.stop())

    async def _ahead(self) -> list[KafkaRecord]:
        applied = self._progress.applied
        starts = {
            TopicPartition(*p): applied[p].offset for p in self._progress.assigned or () if p in applied
        }
        if self._consumer is None and starts:
            self._consumer = AIOKafkaConsumer(
                **self._deployment.settings.kafka_connection(),
                isolation_level="read_committed",
                fetch_max_wait_ms=50,
                request_timeout_ms=10_000,
            )
            await self._consumer.start()
            self._consumer.assign(list(starts))
            for partition, offset in starts.items():
                self._consumer.seek(partition, offset)
        fetched = await self._consumer.getmany(timeout_ms=100, max_records=_AT_ONCE) if self._consumer else {}
        return [
            r for partition, some in fetched.items() for r in some if r.offset >= starts.get(partition, 0)
        ]
