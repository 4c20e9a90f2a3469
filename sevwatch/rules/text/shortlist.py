"""Picks the groups and scores that are worth a close reading of a text."""

from collections.abc import Mapping, Sequence

from sevwatch.rules.text.patterns import Choice
from sevwatch.rules.text.sieve import Sieve, set_bits
from sevwatch.rules.text.signals import Clue, Group, Score


class Shortlist:
    """It may keep what does not match, and never drops what does."""

    def __init__(self, ways: Sequence[Group | Score], rarity: Mapping[str, int]) -> None:
        self._ways = ways
        self.sieve = sieve = Sieve((pattern for way in ways for pattern in _patterns(way)), rarity)
        rarities = {pattern: sieve.rarity(pattern) for pattern in sieve.bit}
        # A group waits under the bit of its rarest part, with the bits of all its parts.
        self._waiting: dict[int, list[tuple[int, int, list[Choice]]]] = {}
        self._scores: list[tuple[int, int, Score]] = []
        for index, way in enumerate(ways):
            if isinstance(way, Score):
                self._scores.append((index, sum({sieve.bit[clue.pattern] for clue in way.clues}), way))
            else:
                ranked = sorted(set(_patterns(way)), key=rarities.__getitem__, reverse=True)
                bits = [sieve.bit[part] for part in ranked]
                self._waiting.setdefault(bits[0].bit_length(), []).append((index, sum(bits), ranked))
        self._triggers = sum(1 << position - 1 for position in self._waiting)

    def of(self, codes: str) -> list[Group | Score]:
        passing = self.sieve.passing(codes)
        present = _Present(self.sieve, codes, passing)
        indexes = [
            index
            for position in set_bits(passing & self._triggers)
            for index, needed, parts in self._waiting[position]
            if passing & needed == needed and all(map(present.__getitem__, parts))
        ]
        for index, clues, score in self._scores:
            if passing & clues and (points := _points(score.clues, present)):
                if points + _points(score.context, present) >= score.at_least:
                    indexes.append(index)
        return [self._ways[index] for index in sorted(indexes)]


class _Present(dict[Choice, bool]):
    def __init__(self, sieve: Sieve, codes: str, passing: int) -> None:
        self._sieve, self._codes, self._passing = sieve, codes, passing

    def __missing__(self, pattern: Choice) -> bool:
        self[pattern] = present = self._sieve.confirms(pattern, self._codes, self._passing)
        return present


def _patterns(way: Group | Score) -> list[Choice]:
    if isinstance(way, Group):
        return [*way.parts, *way.topics]
    return [clue.pattern for clue in (*way.clues, *way.context)]


def _points(clues: Sequence[Clue], present: _Present) -> int:
    return sum(clue.points for clue in clues if clue.points > 0 and present[clue.pattern])
