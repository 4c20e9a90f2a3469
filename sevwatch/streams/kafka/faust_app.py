"""The Faust app: one agent, handed each whole fetch as one message.

Faust costs some 170 µs a message and commits past an agent that raised, so it is left the group's
membership and the agent's life cycle, and no say in offsets. This is the only file that overrides
private parts of Faust; the version is pinned, and the tests of this file say what is relied on.
"""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any, NamedTuple

import faust
from aiokafka import AIOKafkaConsumer
from faust.app.base import BootStrategy
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage
from mode import CrashingSupervisor

from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.fetcher import Fetcher
from sevwatch.streams.kafka.positions import Span
from sevwatch.streams.kafka.settings import KafkaSettings

_HANDOVER_TIMEOUT = 5.0
_MOST_FETCH_BYTES = 8 * 2**20


class _Fetch(NamedTuple):
    spans: Mapping[Partition, Span]
    handled: asyncio.Event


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
            metadata_max_age_ms=10_000,
            # A broker gets one fetch at a time, so a long wait on its idle partitions delays its busy ones.
            fetch_max_wait_ms=100,
            fetch_max_bytes=_MOST_FETCH_BYTES,
        )


class _Listener(driver.ConsumerRebalanceListener):
    """aiokafka starts each assignment from the group's offsets, which may be neither ours nor the store's."""

    def on_partitions_revoked(self, revoked: Any) -> Any:
        _app(self._thread).fetcher.forget()
        return super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Any) -> None:
        _app(self._thread).fetcher.forget()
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
        spans = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(fetching, self._thread.thread_loop))
        if not spans:
            return
        fetch: Any = _Fetch(spans, asyncio.Event())
        tp, generation = TP(*next(iter(spans))), self.app.consumer_generation_id
        if self.flow_active and tp in self.assignment():
            yield tp, ConsumerMessage(
                *tp, next(self._serials), 0.0, 0, None, None, fetch, None, 0, 0, tp, generation_id=generation
            )
            # One fetch at a time: the longer a batch takes, the larger the next. Faust drops what it holds
            # at a rebalance, hence the other two ways out.
            await self.wait_first(fetch.handled.wait(), self.suspend_flow.wait(), asyncio.sleep(_HANDOVER_TIMEOUT))
        if not fetch.handled.is_set():
            _app(self).fetcher.forget()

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
        self, settings: KafkaSettings, fetcher: Fetcher, apply: Callable[[Mapping[Partition, Span]], None]
    ) -> None:
        """`apply` is run in a thread, for one fetch at a time. If it raises, the app crashes."""
        self.settings = settings
        self.fetcher = fetcher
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

        async def triage(stream: faust.StreamT[Any]) -> None:
            async for fetch in stream.noack():
                await asyncio.to_thread(apply, fetch.spans)
                fetch.handled.set()

        self.agent(self.topic(*settings.input_topics, value_serializer="raw"), name="triage")(triage)

    def _new_transport(self) -> driver.Transport:
        return _Transport(self.conf.broker_consumer, self)


def _app(part: Any) -> App:
    app: App = part.app
    return app
