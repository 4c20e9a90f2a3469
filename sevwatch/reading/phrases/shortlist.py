"""Picks the groups and scores that are worth a close reading of a text.

Each has a counter, and all counters are packed into one integer. A pattern that may match adds its points
to every counter that it belongs to, and a counter starts just so high that enough points set its top bit.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sevwatch.reading.phrases.patterns import Choice
from sevwatch.reading.phrases.sieve import Sieve
from sevwatch.reading.phrases.signals import Group, Score


class _Counter(NamedTuple):
    way: Group | Score
    top: int
    patterns: list[Choice]
    """Clues before context."""
    clues: int
    """How many of them are clues."""


class Shortlist:
    """It may keep what does not match, and never drops what does."""

    def __init__(self, ways: Sequence[Group | Score], frequency: Mapping[str, float]) -> None:
        self._points = dict.fromkeys((pattern for way in ways for pattern in _terms(way)[0]), 0)
        self._sieve = Sieve(self._points, frequency)
        self._counters: dict[int, _Counter] = {}
        self._start = self._tops = shift = 0
        # The first way gets the highest bits, so that ways come out in their order.
        for way in reversed(ways):
            points, clues, needed = _terms(way)
            for pattern, value in points.items():
                self._points[pattern] += value << shift
            width = max(needed, sum(points.values())).bit_length()
            top = 1 << shift + width
            self._start += top - (needed << shift)
            self._tops |= top
            shift = top.bit_length()
            self._counters[shift] = _Counter(way, top, list(points), clues)

    def of(self, codes: str) -> list[Group | Score]:
        passing = self._sieve.passing(codes)
        unsure = self._sieve.patterns(passing)
        points = self._points
        total = sum(map(points.__getitem__, unsure), self._start)
        if not total & self._tops:
            return []
        encoded, confirms = codes.encode(), self._sieve.confirms
        sure: set[Choice] = set()
        ways = []
        waiting = self._tops
        while waiting := waiting & total:
            way, top, patterns, clues = self._counters[waiting.bit_length()]
            waiting ^= top
            for index, pattern in enumerate(patterns):
                if pattern in unsure:
                    if not total & top or (index >= clues and sure.isdisjoint(patterns[:clues])):
                        break
                    unsure.remove(pattern)
                    if confirms(pattern, encoded, passing):
                        sure.add(pattern)
                    else:
                        total -= points[pattern]
            else:
                if total & top and not sure.isdisjoint(patterns[:clues]):
                    ways.append(way)
        return ways


def _terms(way: Group | Score) -> tuple[dict[Choice, int], int, int]:
    """The points of each pattern, how many of the patterns are clues, and the points needed."""
    if isinstance(way, Group):
        parts = dict.fromkeys((*way.parts, *way.topics), 1)
        return parts, len(parts), len(parts)
    points: dict[Choice, int] = {}
    for clue in (*way.clues, *way.context):
        if clue.points > 0:
            points[clue.pattern] = points.get(clue.pattern, 0) + clue.points
    return points, len({clue.pattern for clue in way.clues}), way.at_least
