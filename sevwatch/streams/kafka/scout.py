"""Lets a likely emergency overtake a backlog.

Reading text is slow, and glancing at it is not. While the worker is behind, the scout runs ahead of it in
the same partitions, and has the tickets that look grave applied at once. The worker still applies every
record in its turn, so whatever the scout misses or fails at is only as late as it would have been.
"""

import asyncio
import heapq
import math
import time
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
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

_SLOW_BATCH = 0.5
_STAYS_OUT = 2.0
_AT_ONCE = 500
_DOUBTFUL_AT_ONCE = 1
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
        self._waiting: dict[str, float] = {}
        """How grave each ticket looks that has yet to go."""
        self._gone: set[str] = set()
        self._bytes = 0

    def overtaking(self, records: Iterable[KafkaRecord], reader: Reader, wall: float) -> list[Sighting]:
        """Only the gravest go each time, since to read all that stand out is most of the work."""
        going: list[Sighting] = []
        for record in records:
            if not record.value or len(record.value) > _LARGEST_RECORD:
                continue
            event = admit(payload(record), origin(record), reader, wall)
            if not isinstance(event, TicketEvent):
                continue
            ticket_id, partition = event.ticket_id, Partition(record.topic, record.partition)
            sighting = Sighting(partition, record.offset, event, len(record.value))
            if ticket_id in self._gone:
                going.append(sighting)
            elif event.at.timestamp() >= wall - _FRESH and (look := reader.glance(event)) >= 0:
                self._waiting[ticket_id] = max(look, self._waiting.get(ticket_id, 0))
            self._remember(sighting)
        certain = sum(look == math.inf for look in self._waiting.values())
        for ticket_id in heapq.nlargest(
            certain or _DOUBTFUL_AT_ONCE, self._waiting, self._waiting.__getitem__
        ):
            del self._waiting[ticket_id]
            self._gone.add(ticket_id)
            going += self._seen[ticket_id]
        return going

    def _remember(self, sighting: Sighting) -> None:
        self._seen.setdefault(sighting.event.ticket_id, []).append(sighting)
        self._bytes += sighting.size
        while self._bytes > _REMEMBERED_BYTES:
            ticket_id, oldest = self._seen.popitem(last=False)
            self._bytes -= sum(each.size for each in oldest)
            self._waiting.pop(ticket_id, None)
            self._gone.discard(ticket_id)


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
        return len(records) == _AT_ONCE

    def close(self) -> None:
        consumer, self._consumer, self._glances = self._consumer, None, Glances()
        if consumer:
            runner, self._runner = self._runner, asyncio.Runner()
            # While a broker is down, aiokafka lets out the cancellation of its own fetch.
            with runner, suppress(asyncio.CancelledError):
                runner.run(consumer.stop())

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
