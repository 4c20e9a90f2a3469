"""Writing to Kafka from any thread, through aiokafka on an event loop of its own."""

import asyncio
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from sevwatch.streams.kafka.admin import Partition, as_failure
from sevwatch.streams.kafka.settings import KafkaSettings

_REQUEST_TIMEOUT = 5
_SEND_TIMEOUT = 20
_BATCH_BYTES = 256 * 2**10


class OutgoingRecord(NamedTuple):
    topic: str
    key: str | None
    value: bytes


class Producer:
    """It writes at least once: everything sevwatch sends has an id that makes a repeat harmless."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._brokers = settings.kafka_brokers
        self._options = settings.kafka_connection()
        self._client: Any = None
        self._connecting = asyncio.Lock()
        self._stopping: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="producer", daemon=True)
        self._thread.start()

    def send(self, messages: Sequence[OutgoingRecord]) -> dict[Partition, int]:
        """Once every in-sync replica has them, the offset after the last in each partition written to."""
        return asyncio.run_coroutine_threadsafe(self._send(messages), self._loop).result() if messages else {}

    def close(self) -> None:
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _send(self, messages: Sequence[OutgoingRecord]) -> dict[Partition, int]:
        client = None
        try:
            async with asyncio.timeout(_SEND_TIMEOUT):
                client = await self._connected()
                sent = [
                    await client.send(topic, value, None if key is None else key.encode())
                    for topic, key, value in messages
                ]
                written = await asyncio.gather(*sent)
        except (KafkaError, OSError) as error:
            # A new client starts from the configured brokers, not from addresses that may be gone.
            self._disconnect(client)
            raise as_failure(error, self._brokers) from None
        return {Partition(place.topic, place.partition): place.offset + 1 for place in written}

    async def _connected(self) -> Any:
        async with self._connecting:
            if self._client is None:
                self._client = AIOKafkaProducer(
                    **self._options,
                    acks="all",
                    max_batch_size=_BATCH_BYTES,
                    request_timeout_ms=_REQUEST_TIMEOUT * 1000,
                )
                try:
                    await self._client.start()
                except BaseException:
                    self._disconnect(self._client)
                    raise
            return self._client

    def _disconnect(self, client: Any) -> None:
        if client is not None and client is self._client:
            self._client = None
            task = asyncio.create_task(client.stop())
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)

    async def _close(self) -> None:
        self._disconnect(self._client)
        if self._stopping:
            await asyncio.wait(self._stopping, timeout=_REQUEST_TIMEOUT)
