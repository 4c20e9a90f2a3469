"""How grave a text sounds, from the points of its words."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from operator import sub

WHOLE = 40
"""A longer text counts as this many words of its average weight."""
STRETCH = 20
"""This many words in a row count on their own, so that small talk does not outweigh a report."""
_HANDICAP = 25
"""Taken off a stretch, since any long text has some heavy one."""


def gravity_of(points: Sequence[int]) -> int:
    whole = _as_a_whole(sum(points), len(points))
    return whole if len(points) <= STRETCH else max(whole, max(_stretches(points)) - _HANDICAP)


def heaviest_stretch(points: Sequence[int]) -> slice:
    sums = _stretches(points) or [0]
    start = sums.index(max(sums))
    return slice(start, start + STRETCH)


def ceiling(lines: Iterable[Sequence[int]]) -> int:
    """The most that a message is taken to weigh, before it is known which lines are quotes or a footer."""
    lines = list(lines)
    heavy = [line for line in lines if sum(line) > 0]
    best_lines = _as_a_whole(sum(map(sum, heavy)), sum(map(len, heavy)))
    return max(best_lines, gravity_of(list(chain.from_iterable(lines))))


def _as_a_whole(total: int, words: int) -> int:
    return total * WHOLE // max(WHOLE, words)


def _stretches(points: Sequence[int]) -> list[int]:
    running = [0, *accumulate(points)]
    return list(map(sub, running[STRETCH:], running))
