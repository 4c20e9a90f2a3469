"""What is usual for a feed, from the week before: how many tickets come at an hour, and on what subjects."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sevwatch.detectors.surges.feed import Receipt
from sevwatch.detectors.surges.sketches import Sketches, sample
from sevwatch.model.time import DAY, HOUR
from sevwatch.reading.encoder.base import Floats

_DAYS = 7
_KEPT_OF_AN_HOUR, _SAMPLE, _THIN = 60, 1200, 200
_LEAST_HISTORY, _LEAST_TICKETS = 12 * HOUR, 4


class Hour(NamedTuple):
    tickets: int
    some: list[Receipt]


class Worded(NamedTuple):
    """Tickets of different customers, with a row of `vectors` for each."""

    receipts: list[Receipt]
    vectors: Floats


def worded(customers: dict[Receipt, Floats | None]) -> Worded:
    found = {receipt: vector for receipt, vector in customers.items() if vector is not None}
    return Worded(list(found), np.array(list(found.values()), np.float32))


class Usual:
    """For the hour that begins at `start`. The hour before is left out, as a surge may have begun in it."""

    def __init__(self, start: int, hours: dict[int, Hour], sketches: Sketches) -> None:
        self._start, self._hours, self._sketches = start, hours, sketches
        self._first = min((at for at, hour in hours.items() if hour.tickets), default=start)
        self.tickets = sum(hour.tickets for hour in hours.values())

    @cached_property
    def known(self) -> bool:
        """Old tickets that were first heard of today are no history: they are a few out of many."""
        before = self._start - _LEAST_HISTORY
        old = [ticket_id for at, hour in self._hours.items() if at <= before for _, ticket_id in hour.some]
        if self.tickets < _LEAST_TICKETS or not old:
            return False
        letters = self._sketches.feed.letters(old[:: len(old) // 10 + 1]).values()
        return any(letter.first_event_at < before + HOUR for letter in letters)

    @cached_property
    def per_hour(self) -> float:
        """At this hour on a busy day, and no less than that day's mean: a night's count says little."""
        rates = []
        for then in self._same_hours():
            around = [self._hours[at].tickets for at in (then - HOUR, then, then + HOUR)]
            day = [
                hour.tickets for at, hour in self._hours.items() if max(then, self._first) <= at < then + DAY
            ]
            rates.append(max(sum(around) / 3, sum(day) / len(day)))
        # The busiest day may have had a surge of its own.
        rate = min(sorted(rates)[-2:], default=max(hour.tickets for hour in self._hours.values()))
        return max(rate, self.tickets * HOUR / (self._start - self._first) / 2, 0.25)

    @cached_property
    def sample(self) -> Worded:
        receipts = [receipt for hour in self._hours.values() for receipt in hour.some]
        return worded(self._sketches.customers(sample(receipts, _SAMPLE)))

    @cached_property
    def total(self) -> Floats:
        """Of the sample's vectors."""
        return np.asarray(self.sample.vectors.sum(axis=0), np.float32)

    @cached_property
    def same_hours(self) -> list[list[tuple[int, Floats]]]:
        """For each earlier day, latest first: the count and some vectors of this hour and the one before."""
        return [
            [
                (self._hours[at].tickets, vectors)
                for at in (then - HOUR, then)
                if len(vectors := worded(self._sketches.customers(self._hours[at].some)).vectors)
            ]
            for then in self._same_hours()
        ]

    def _same_hours(self) -> range:
        return range(self._start - DAY, max(self._first - HOUR, self._start - _DAYS * DAY) - 1, -DAY)


class Baselines:
    def __init__(self, sketches: Sketches) -> None:
        self._sketches = sketches
        self._busy_hours: dict[int, Hour] = {}
        self._usual: dict[int, Usual] = {}

    def at(self, instant: float) -> Usual:
        start = int(instant // HOUR * HOUR)
        if start not in self._usual:
            starts = range(start - _DAYS * DAY - HOUR, start - HOUR, HOUR)
            hours = {at: self._busy_hours.get(at) or self._hour(at) for at in starts}
            self._busy_hours = {at: hour for at, hour in hours.items() if hour.tickets > _KEPT_OF_AN_HOUR}
            self._usual = dict(list(self._usual.items())[-3:]) | {start: Usual(start, hours, self._sketches)}
        return self._usual[start]

    def refresh(self, *, only_thin: bool = False) -> None:
        """History may have been imported since. Hours that were busy already are not read again."""
        self._usual = {
            at: each for at, each in self._usual.items() if only_thin and each.tickets >= _THIN and each.known
        }

    def _hour(self, start: int) -> Hour:
        receipts = self._sketches.feed.received(start, start + HOUR)
        return Hour(len(receipts), sample(receipts, _KEPT_OF_AN_HOUR))
