"""The cluster's clock. It reaches T once all that Kafka held at wall time T is applied, in every partition.

It is stored beside the positions, so a store that goes back in time takes its clock with it.
"""

import time
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.kafka.admin import Extent, Partition
from sevwatch.streams.kafka.positions import POSITIONS, Position

_MOST_SURVEYS = 64


class Survey(NamedTuple):
    at: Instant
    """A wall time from before the brokers were asked."""
    extents: Mapping[Partition, Extent]


class _Reading(Struct, frozen=True):
    at: Instant


_CLOCK = Table("clock", _Reading)
_NOW = "now"
_REBUILD = "rebuild"


def lag(extent: Extent, position: Position | None) -> int:
    """The offsets of a partition that are still to be applied."""
    same_topic = position and position.topic_id == extent.topic_id
    return max(0, extent.end - max(extent.first, position.offset if position and same_topic else 0))


def lags(store: Store, extents: Mapping[Partition, Extent]) -> dict[Partition, int]:
    positions = POSITIONS.get_many(store, map(str, extents))
    return {partition: lag(extent, positions.get(str(partition))) for partition, extent in extents.items()}


def begin_rebuild(transaction: Transaction) -> None:
    transaction.put(_CLOCK, _REBUILD, _Reading(time.time()))


class ClusterClock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[Survey] = []

    def now(self) -> Instant:
        """0 until the workers have caught up for the first time."""
        reading = _CLOCK.get(self._store, _NOW)
        return reading.at if reading else 0.0

    def rebuilding(self) -> bool:
        """Old input is being read into the store: what looks open may be closed further on in the topic."""
        readings = _CLOCK.get_many(self._store, [_NOW, _REBUILD])
        return _NOW not in readings or readings.get(_REBUILD, readings[_NOW]).at > readings[_NOW].at

    def advance(self, survey: Survey) -> None:
        """Move the clock to the latest survey, this or an earlier one, whose input is all applied."""
        if len(self._waiting) >= _MOST_SURVEYS:
            del self._waiting[1::2]
        self._waiting.append(survey)
        reached = transact(self._store, "clock", self._advance)
        self._waiting = [waiting for waiting in self._waiting if waiting.at > reached]

    def _advance(self, transaction: Transaction) -> Instant:
        # Positions move all the time, and only forwards, so the commit does not depend on them. It depends on
        # the clock, read first: a store that was replaced in between has another.
        reading = transaction.get(_CLOCK, _NOW)
        now = reading.at if reading else 0.0
        positions = POSITIONS.get_many(self._store, map(str, self._waiting[-1].extents))
        for survey in reversed(self._waiting):
            behind = (lag(extent, positions.get(str(p))) for p, extent in survey.extents.items())
            if survey.at > now and not any(behind):
                transaction.put(_CLOCK, _NOW, _Reading(survey.at))
                return survey.at
        return now
