"""The parts that settings call for: a store, the loop on it, a clock and a way in for events."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property

from sevwatch.governance.access.door import Door
from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant
from sevwatch.reading.encoder.supply import Supply
from sevwatch.rules import load_rubric
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.runtime.readiness import Readiness
from sevwatch.runtime.settings import Settings
from sevwatch.store.base import Store
from sevwatch.store.escalations import Escalations
from sevwatch.store.outbox import FOR_ALERTS, FOR_TOPICS
from sevwatch.store.sqlite import SqliteStore
from sevwatch.streams.live import Live
from sevwatch.streams.local import LocalIntake
from sevwatch.streams.loop import Loop

DATABASE = "sevwatch.db"


class Deployment(Live[Settings]):
    @cached_property
    def door(self) -> Door:
        return Door(self.settings, self.store, self.settings.data_dir)

    @cached_property
    def readiness(self) -> Readiness:
        return Readiness(self.settings, self.store, self.escalations)


@contextmanager
def open_deployment(
    settings: Settings, *, create: bool = True, wall: Callable[[], Instant] = time.time
) -> Iterator[Deployment]:
    """Without `create`, a data folder that holds no store is the user's mistake."""
    rubric = load_rubric(settings.rubric)
    opinion = SecondOpinion.load(settings.model) if settings.model else None
    with ExitStack() as stack:
        store = _open_store(settings, create)
        stack.callback(store.close)
        outboxes = [FOR_ALERTS, FOR_TOPICS] if settings.kafka_brokers else [FOR_ALERTS]
        loop = Loop(
            store,
            rubric,
            encoder=Supply(settings.encoder_dir),
            opinion=opinion,
            outboxes=outboxes,
            audit_key=settings.draw_key,
            judge=settings.judge_powers,
            wall=wall,
        )
        yield _cluster(settings, loop, stack) if settings.kafka_brokers else _one_machine(settings, loop)


@contextmanager
def needing_kafka_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(f'{error.name} is missing; install the extra: pip install ".[kafka]"') from None


def _open_store(settings: Settings, create: bool) -> Store:
    if settings.redis_url:
        with needing_kafka_extra():
            from sevwatch.store.redis import RedisStore
        url = settings.redis_url.get_secret_value()
        return RedisStore(url, settings.redis_prefix, settings=settings, only_copy=not settings.kafka_brokers)
    path = settings.data_dir / DATABASE
    if not (create or path.exists()):
        raise UserError(
            f"no deployment keeps its data in {settings.data_dir}; give --data DIR, or set SEVWATCH_REDIS_URL"
        )
    return SqliteStore(path)


def _one_machine(settings: Settings, loop: Loop) -> Deployment:
    intake = LocalIntake(loop)
    return Deployment(
        settings, loop.store, loop, Escalations(loop.store), intake, lambda _: intake.clock(), intake.turn
    )


def _cluster(settings: Settings, loop: Loop, stack: ExitStack) -> Deployment:
    with needing_kafka_extra():
        from sevwatch.streams.kafka.clock import ClusterClock
        from sevwatch.streams.kafka.intake import KafkaIntake
        from sevwatch.streams.kafka.producer import Producer
    store, clock = loop.store, ClusterClock(loop.store)
    producer = stack.enter_context(closing(Producer(settings)))
    intake = KafkaIntake(settings, producer, loop)
    return Deployment(
        settings, store, loop, Escalations(store), intake, lambda _: clock.now(), settled=clock.settled
    )
