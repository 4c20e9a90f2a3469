"""What the batching consumer relies on in Faust and aiokafka. Run these before changing either pin."""

import asyncio
import gc
import threading

import pytest
from aiokafka import AIOKafkaConsumer
from aiokafka.consumer.subscription_state import SubscriptionState
from aiokafka.coordinator.assignors.range import RangePartitionAssignor
from aiokafka.errors import InconsistentGroupProtocolError

from sevwatch.model.time import DAY
from sevwatch.streams.kafka.faust_app import App
from sevwatch.streams.kafka.fetcher import Progress
from sevwatch.streams.kafka.positions import Position, Span


class Member:
    """An app whose store is the dictionary `offsets`, fenced as the real one is."""

    def __init__(self, cluster, offsets, apply=None):
        self.offsets, self.progress, self.batches = offsets, Progress(), []
        self.app = App(cluster.settings, self.progress, self._locate, apply or self._apply)

    async def __aenter__(self):
        self._started = asyncio.create_task(self.app.start())
        return self

    async def __aexit__(self, *_):
        await self.app.stop()
        self._started.cancel()

    def _locate(self, partitions):
        positions = {partition: Position("id", self.offsets.get(partition, 0)) for partition in partitions}
        self.progress.reached(positions)
        return positions

    def _apply(self, spans):
        with _COMMIT:
            if any(self.offsets.get(partition, 0) != span.start for partition, span in spans.items()):
                return self.progress.start_over()
            self.offsets.update({partition: span.end for partition, span in spans.items()})
            self.batches.append([int(record.value) for span in spans.values() for record in span.records])
        return self.progress.reached({p: Position("id", span.end) for p, span in spans.items()})

    def values(self):
        return [value for batch in self.batches for value in batch]


_COMMIT = threading.Lock()


async def until(condition):
    async with asyncio.timeout(90):
        while not condition():
            await asyncio.sleep(0.05)


def numbers(*bounds):
    return [b"%d" % n for n in range(*bounds)]


def test_a_backlog_comes_in_whole_fetches_and_the_group_is_told_afterwards(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cluster.send(*numbers(5000))

    async def scenario():
        async with Member(cluster, {}) as member:
            await until(lambda: sum(cluster.acknowledged().values()) == 5000)
        return member

    member = asyncio.run(scenario())

    assert sorted(member.values()) == list(range(5000))
    assert len(member.batches) < 50
    assert list(tmp_path.iterdir()) == []


def test_an_agent_that_raises_crashes_the_app_and_nothing_is_acknowledged(cluster):
    cluster.send(*numbers(10))

    def fail(spans):
        raise RuntimeError("a bug")

    async def scenario():
        async with Member(cluster, {}, fail) as member:
            await until(member.app.fatal_error)
            return member.app.fatal_error()

    assert str(asyncio.run(scenario())) == "a bug"
    assert not any(cluster.acknowledged().values())


def test_rebalances_skip_nothing(cluster):
    offsets = {}

    async def scenario():
        async with Member(cluster, offsets) as first:
            cluster.send(*numbers(100))
            await until(lambda: len(first.values()) == 100)
            async with Member(cluster, offsets) as second:
                cluster.send(*numbers(100, 200))
                await until(lambda: second.progress.assigned and first.progress.assigned)
                cluster.send(*numbers(200, 300))
                await until(second.values)
            cluster.send(*numbers(300, 400))
            await until(lambda: sum(offsets.values()) == 400)
        return first.values() + second.values()

    assert sorted(asyncio.run(scenario())) == list(range(400))


def test_a_member_that_has_not_fetched_for_days_still_takes_partitions_over(new_cluster, monkeypatch):
    monkeypatch.setattr(SubscriptionState, "fetcher_idle_time", 7 * DAY)
    cluster, offsets = new_cluster(partitions=1), {}

    async def scenario():
        async with Member(cluster, offsets) as standby:
            async with Member(cluster, offsets) as other:
                await until(lambda: None not in (standby.progress.assigned, other.progress.assigned))
            cluster.send(b"1")
            await until(standby.values)

    asyncio.run(scenario())
    assert sum(offsets.values()) == 1


def test_a_fetch_is_let_go_once_it_is_applied(cluster):
    async def scenario():
        async with Member(cluster, {}) as member:
            for number in range(20):
                cluster.send(b"%d" % number)
                await until(lambda number=number: number in member.values())
            gc.collect()
            return sum(type(held) is Span for held in gc.get_objects())

    gc.collect()
    before = sum(type(held) is Span for held in gc.get_objects())
    assert asyncio.run(scenario()) - before < 5


def test_a_fatal_error_of_the_group_is_seen(cluster):
    settings = cluster.settings

    async def scenario():
        async with (
            AIOKafkaConsumer(
                cluster.topic,
                group_id=settings.kafka_group,
                partition_assignment_strategy=[RangePartitionAssignor],
                **settings.kafka_connection(),
            ),
            Member(cluster, {}) as member,
        ):
            await until(member.app.fatal_error)
            raise member.app.fatal_error()

    with pytest.raises(InconsistentGroupProtocolError):
        asyncio.run(scenario())
