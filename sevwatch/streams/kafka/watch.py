"""A worker's regular look at Kafka and the store: it moves the clock, and notices what fetching cannot."""

import time
from collections.abc import Callable, Mapping

from sevwatch.store.base import Store
from sevwatch.streams.kafka.admin import Admin, Extent, Partition
from sevwatch.streams.kafka.clock import BrokerSurvey, ClusterClock
from sevwatch.streams.kafka.fetcher import Progress
from sevwatch.streams.kafka.positions import Position, lag, read_positions
from sevwatch.streams.kafka.settings import KafkaSettings

_MOST_NAMED = 5


class Watch:
    def __init__(
        self, settings: KafkaSettings, admin: Admin, store: Store, clock: ClusterClock, progress: Progress
    ) -> None:
        self._topics, self._admin, self._store = settings.input_topics, admin, store
        self._clock, self._progress = clock, progress
        self._positions: Mapping[Partition, Position] = {}
        self.stalls = Stalls(settings.kafka_stall_timeout)

    def look(self) -> None:
        survey = BrokerSurvey(time.time(), self._admin.extents(self._topics))
        applied = self._progress.applied
        try:
            self._positions = read_positions(self._store, list(survey.extents))
        finally:
            # With the store out of reach, the last positions seen are still where the worker stands.
            self.stalls.note(survey.extents, self._positions)
        for partition in (self._progress.assigned or frozenset()) & applied.keys() & survey.extents.keys():
            own, stored = applied[partition], self._positions.get(partition)
            created_anew = own.topic_id != survey.extents[partition].topic_id
            if created_anew or stored is None or stored.offset < own.offset:
                self._progress.start_over()
        self._clock.advance(survey)

    def problems(self) -> list[str]:
        """A worker that has no partitions may have dropped out unseen, so it answers for all of them."""
        assigned = self._progress.assigned
        stalled = [
            str(partition) for partition in self.stalls.stalled() if not assigned or partition in assigned
        ]
        return (
            [f"input is waiting and none is being applied in {', '.join(stalled[:_MOST_NAMED])}"]
            if stalled
            else []
        )


class Stalls:
    """Finds partitions that have been behind, at one position, for too long."""

    def __init__(self, timeout: float, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._timeout, self._monotonic = timeout, monotonic
        self._behind: dict[Partition, tuple[Position | None, float]] = {}

    def note(self, extents: Mapping[Partition, Extent], positions: Mapping[Partition, Position]) -> None:
        behind = {}
        for partition, extent in extents.items():
            position, before = positions.get(partition), self._behind.get(partition)
            if lag(extent, position):
                behind[partition] = (
                    before if before and before[0] == position else (position, self._monotonic())
                )
        self._behind = behind

    def stalled(self) -> list[Partition]:
        now = self._monotonic()
        return [partition for partition, (_, since) in self._behind.items() if now - since > self._timeout]
