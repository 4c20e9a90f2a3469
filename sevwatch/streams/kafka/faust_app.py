"""The Faust app: one agent, handed each whole fetch as one message.

Faust costs some 170 µs a message and commits past an agent that raised, so it is left the group's
membership and the agent's life cycle, and no say in offsets. This is the only file that overrides
private parts of Faust; the version is pinned, and the tests of this file say what is relied on.
"""

import asyncio
import itertools
import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer
from faust.app.base import BootStrategy
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage
from mode import CrashingSupervisor

from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.fetcher import Fetcher, Locate, Progress
from sevwatch.streams.kafka.positions import Spans
from sevwatch.streams.kafka.settings import KafkaSettings

# Faust's services log each start and stop under the module of their class.
logging.getLogger(__name__).setLevel(logging.WARNING)

_HANDOVER_TIMEOUT = 2.0
_MOST_FETCH_BYTES = 8 * 2**20


@dataclass
class _Fetch:
    spans: Spans
    taken: bool = False
    handled: asyncio.Event = field(default_factory=asyncio.Event)


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        settings = _app(self).settings
        session_ms = int(settings.kafka_session_timeout * 1000)
        return AIOKafkaConsumer(
            **settings.kafka_connection(),
            group_id=settings.kafka_group,
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(session_ms // 4, 3000),
            request_timeout_ms=session_ms + 10_000,
            # Past this without a fetch (no partitions, or Redis is down) aiokafka leaves the group until the
            # next fetch, and Faust fetches only in a group. The health check looks for a stuck worker.
            max_poll_interval_ms=sys.maxsize,
            metadata_max_age_ms=10_000,
            # A broker gets one fetch at a time, so a long wait on its idle partitions delays its busy ones.
            fetch_max_wait_ms=100,
            fetch_max_bytes=_MOST_FETCH_BYTES,
        )


class _Listener(driver.ConsumerRebalanceListener):
    def on_partitions_revoked(self, revoked: Any) -> Any:
        _app(self._thread).progress.rebalanced(None)
        return super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Any) -> None:
        _app(self._thread).progress.rebalanced(frozenset(Partition(*partition) for partition in assigned))
        await super().on_partitions_assigned(assigned)


class _Consumer(driver.Consumer):
    RebalanceListener = _Listener
    _serials = itertools.count()

    def _new_consumer_thread(self) -> driver.AIOKafkaConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, ConsumerMessage]]:
        if not self.flow_active:
            await self.wait(self.can_resume_flow)  # type: ignore[arg-type]
            return
        # Not through Faust's queue of calls, where a fetch that waits for a rebalance would hold it up.
        fetching = _app(self).fetcher.fetch(self._thread._ensure_consumer())
        spans = await asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(fetching, self._thread.thread_loop)
        )
        if not spans:
            return
        fetch: Any = _Fetch(spans)
        tp, generation = TP(*next(iter(spans))), self.app.consumer_generation_id
        if self.flow_active and tp in self.assignment():
            serial = next(self._serials)
            yield (
                tp,
                ConsumerMessage(
                    *tp, serial, 0.0, 0, None, None, fetch, None, 0, 0, tp, generation_id=generation
                ),
            )
            # Faust drops what it holds at a rebalance, so the agent may never see this one.
            with suppress(TimeoutError):
                async with asyncio.timeout(_HANDOVER_TIMEOUT):
                    await fetch.handled.wait()
        if fetch.taken:
            # One fetch at a time: the longer a batch takes, the larger the next.
            await fetch.handled.wait()
        else:
            _app(self).progress.start_over()

    async def perform_seek(self) -> None:
        """The fetcher seeks."""

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """Our messages are numbered across partitions, and never acknowledged."""

    async def verify_all_partitions_active(self) -> None:
        """This would go by acknowledgements. The worker's health goes by the store."""


class _Transport(driver.Transport):
    Consumer = _Consumer


class _Boot(BootStrategy):
    enable_kafka_producer = False


class App(faust.App):
    BootStrategy = _Boot

    def __init__(
        self, settings: KafkaSettings, progress: Progress, locate: Locate, apply: Callable[[Spans], None]
    ) -> None:
        """`apply` is run in a thread, for one fetch at a time. If it raises, the app crashes."""
        self.settings = settings
        self.progress = progress
        self.fetcher = Fetcher(progress, locate)
        super().__init__(
            "sevwatch",
            broker="kafka://",
            broker_session_timeout=settings.kafka_session_timeout,
            agent_supervisor=CrashingSupervisor,
            stream_buffer_maxsize=8,
            stream_recovery_delay=0,
            stream_wait_empty=False,
            topic_disable_leader=True,
            topic_allow_declare=False,
            web_enabled=False,
        )

        async def triage(stream: Any) -> None:
            async for fetch in stream.noack():
                fetch.taken = True
                try:
                    await asyncio.to_thread(apply, fetch.spans)
                finally:
                    fetch.handled.set()

        self.agent(self.topic(*settings.input_topics, value_serializer="raw"), name="triage")(triage)

    async def on_first_start(self) -> None:
        """There are no tables, so Faust needs no folders, and the file system may be read-only."""

    def fatal_error(self) -> BaseException | None:
        """What stopped the app, or an error of the group that aiokafka has parked and Faust never reads."""
        if self.crashed:
            return self.crash_reason
        consumer: Any = self.consumer
        coordinator = getattr(consumer._thread._consumer, "_coordinator", None)
        return getattr(coordinator, "_pending_exception", None)

    def _new_transport(self) -> driver.Transport:
        return _Transport(self.conf.broker_consumer, self)


def _app(part: Any) -> App:
    app: App = part.app
    return app
