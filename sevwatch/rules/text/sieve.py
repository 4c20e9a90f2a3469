"""Says in a few C calls which patterns could match a text, so that routine text costs almost nothing.

Each pattern needs one run from each of a few sets. Every set has a bit; a pattern's bits are adjacent,
with a spare bit above them. Adding 1 to the lowest carries into the spare only when all are set.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import or_

from ahocorasick_rs import AhoCorasick

from sevwatch.rules.text.patterns import Choice

Need = frozenset[str]
_NEEDS_OF_A_CHOICE = 3


class Sieve:
    def __init__(self, patterns: Iterable[Choice], rarity: Mapping[str, int]) -> None:
        """`rarity` rates each encoded word; it affects only how much gets through, never what matches."""
        self._rarity = rarity
        self._needs: dict[Choice, list[Need]] = {}
        self._rarities: dict[Need, int] = {}
        self.bit: dict[Choice, int] = {}
        bits_of: dict[Need, int] = {}
        self._lowest = 0
        bit = 1
        for pattern in dict.fromkeys(patterns):
            self._lowest |= bit
            for need in self._needs_of(pattern):
                bits_of[need] = bits_of.get(need, 0) | bit
                bit <<= 1
            self.bit[pattern] = bit
            bit <<= 1
        self._spares = sum(self.bit.values())
        self._masks: dict[str, int] = {}
        for need, bits in bits_of.items():
            for run in need:
                self._masks[run] = self._masks.get(run, 0) | bits
        self._find = AhoCorasick(list(self._masks)).find_matches_as_strings

    def passing(self, codes: str) -> int:
        """The bits of the patterns that may match."""
        found = reduce(or_, map(self._masks.__getitem__, self._find(codes, True)), 0)
        return (found + self._lowest) & self._spares

    def rarity(self, pattern: Choice) -> int:
        return sum(map(self._need_rarity, self._needs_of(pattern)))

    def _needs_of(self, choice: Choice) -> list[Need]:
        """Sets of runs, rarest first, such that every match holds a run of each."""
        if choice not in self._needs:
            ways = [[choice.runs]] if choice.runs or not choice.chains else []
            for chain in choice.chains:
                needs = {
                    need: None for step in chain if not step.optional for need in self._needs_of(step.choice)
                }
                ways.append(sorted(needs, key=self._need_rarity, reverse=True))
            if len(ways) > 1:
                ranks = range(min(_NEEDS_OF_A_CHOICE, max(map(len, ways))))
                ways = [[Need().union(*(way[rank % len(way)] for way in ways)) for rank in ranks]]
            self._needs[choice] = ways[0]
        return self._needs[choice]

    def _need_rarity(self, need: Need) -> int:
        if need not in self._rarities:
            rate = self._rarity.__getitem__
            self._rarities[need] = min((sum(map(rate, run)) for run in need), default=0)
        return self._rarities[need]


def set_bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest
