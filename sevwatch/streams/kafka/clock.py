"""The cluster's clock. It reaches T once all that Kafka held at wall time T is applied, in every partition.

It is stored beside the positions, so a store that goes back in time takes its clock with it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.kafka.admin import Extent, Partition
from sevwatch.streams.kafka.positions import lag, read_positions

_MOST_SURVEYS = 64


class BrokerSurvey(NamedTuple):
    at: Instant
    """A wall time from before the brokers were asked."""
    extents: Mapping[Partition, Extent]


class _Reading(Struct, frozen=True):
    at: Instant


_CLOCK = Table("clock", _Reading)
_NOW = "now"
_REBUILD = "rebuild"
_EXTENTS = Table("extents", list[tuple[Partition, Extent]])


def begin_rebuild(tx: Transaction, wall: Instant) -> None:
    tx.put(_CLOCK, _REBUILD, _Reading(wall))


def last_extents(store: Store) -> dict[Partition, Extent]:
    """What Kafka held when a worker last looked."""
    return dict(_EXTENTS.get(store, _NOW) or ())


class ClusterClock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[BrokerSurvey] = []
        self._latest: Instant = 0.0

    def now(self) -> Instant:
        """0 until the workers have caught up for the first time."""
        reading = _CLOCK.get(self._store, _NOW)
        return reading.at if reading else 0.0

    def settled(self) -> bool:
        """False while old input is read into the store: what looks open may be closed further on."""
        # A clock that runs backwards gives away an older store before any worker has marked the rebuild.
        latest = self._latest
        readings = {name: at.at for name, at in _CLOCK.get_many(self._store, [_NOW, _REBUILD]).items()}
        now = readings.get(_NOW, 0.0)
        self._latest = max(self._latest, now)
        return now > 0 and now >= max(latest, readings.get(_REBUILD, 0.0))

    def advance(self, survey: BrokerSurvey) -> None:
        """Move the clock to the latest survey, this or an earlier one, whose input is all applied."""
        if len(self._waiting) >= _MOST_SURVEYS:
            del self._waiting[1::2]
        self._waiting.append(survey)
        reached = transact(self._store, "clock", self._advance)
        self._waiting = [waiting for waiting in self._waiting if waiting.at > reached]

    def _advance(self, tx: Transaction) -> Instant:
        # Positions move all the time, and only forwards, so the commit does not depend on them. It depends on
        # the clock, read first: a store that was replaced in between has another.
        reading = tx.get(_CLOCK, _NOW)
        now = reading.at if reading else 0.0
        extents = self._waiting[-1].extents
        tx.put(_EXTENTS, _NOW, list(extents.items()))
        positions = read_positions(self._store, list(extents))
        for survey in reversed(self._waiting):
            behind = (lag(extent, positions.get(p)) for p, extent in survey.extents.items())
            if survey.at > now and not any(behind):
                tx.put(_CLOCK, _NOW, _Reading(survey.at))
                return survey.at
        return now
