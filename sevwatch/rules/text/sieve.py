"""Says in a few C calls which patterns could match a text, so that routine text costs almost nothing.

A pattern matches by one of its ways, and a way needs one run from each of a few sets. Every set has a
bit, and one addition then does the logic for all patterns at once:

- A way's bits are adjacent, with a spare bit above. Adding 1 carries into the spare only if all are set.
- A pattern's ways are adjacent, with its own bit above. Adding all ones carries into that if any spare is set.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from math import prod
from operator import or_

from ahocorasick_rs import AhoCorasick

from sevwatch.rules.text.patterns import Chain, Choice

Need = frozenset[str]
_NEEDS_OF_A_CHOICE = 2
_NEEDS_OF_A_WAY = 3
# `re` backtracks, so it gets only short texts and chains whose gaps can be filled in few ways.
_MOST_BACKTRACKING = 2_000
_LONGEST_CONFIRMED = 1_000


class Sieve:
    def __init__(self, patterns: Iterable[Choice], rarity: Mapping[str, int]) -> None:
        """`rarity` rates each encoded word; it affects only how much gets through, never what matches."""
        self._rarity = rarity
        self._needs: dict[Choice, list[Need]] = {}
        self._rarities: dict[Need, int] = {}
        self._expressions: dict[int, re.Pattern[str]] = {}
        self.bit: dict[Choice, int] = {}
        self._ways: dict[Choice, int] = {}
        self._chain_at: dict[int, Chain] = {}
        bits_of: dict[Need, int] = {}
        self._lowest = 0
        bit = 1
        for pattern in dict.fromkeys(patterns):
            spares = 0
            for chain, needs in self._ways_of(pattern):
                self._lowest |= bit
                for need in needs[:_NEEDS_OF_A_WAY]:
                    bits_of[need] = bits_of.get(need, 0) | bit
                    bit <<= 1
                self._chain_at[bit.bit_length()] = chain
                spares |= bit
                bit <<= 1
            self._ways[pattern], self.bit[pattern] = spares, bit
            bit <<= 1
        self._spares = sum(self._ways.values())
        self._own = sum(self.bit.values())
        self._ones = (bit - 1) ^ self._own
        masks: dict[str, int] = {}
        for need, bits in bits_of.items():
            for run in need:
                masks[run] = masks[run] | bits if run in masks else bits
        self._mask = masks.__getitem__
        self._find = AhoCorasick(list(masks)).find_matches_as_strings

    def passing(self, codes: str) -> int:
        """The bits of the patterns that may match, and of the ways in which they may."""
        found = reduce(or_, map(self._mask, set(self._find(codes, True))), 0)
        ways = (found + self._lowest) & self._spares
        return (ways + self._ones) & self._own | ways

    def confirms(self, pattern: Choice, codes: str, passing: int) -> bool:
        """A finer test of a passing pattern: its words also stand in order, and near enough."""
        if len(codes) > _LONGEST_CONFIRMED:
            return True
        for position in set_bits(passing & self._ways[pattern]):
            if (self._expressions.get(position) or self._compiled(position)).search(codes):
                return True
        return False

    def rarity(self, pattern: Choice) -> int:
        """That of its commonest way."""
        return min((sum(map(self._need_rarity, needs)) for _, needs in self._ways_of(pattern)), default=0)

    def _compiled(self, position: int) -> re.Pattern[str]:
        chain = self._chain_at[position]
        source = _source(chain) if _fillings(chain) <= _MOST_BACKTRACKING else ""
        self._expressions[position] = expression = re.compile(source)
        return expression

    def _ways_of(self, choice: Choice) -> list[tuple[Chain, list[Need]]]:
        """Each way with its sets of runs, rarest first, such that a match holds a run of each."""
        ways: list[tuple[Chain, list[Need]]] = (
            [((), [choice.runs])] if choice.runs or not choice.chains else []
        )
        for chain in choice.chains:
            needs = {
                need: None for step in chain if not step.optional for need in self._needs_of(step.choice)
            }
            ways.append((chain, sorted(needs, key=self._need_rarity, reverse=True)))
        return ways

    def _needs_of(self, choice: Choice) -> list[Need]:
        """Sets of runs that hold for all of its ways."""
        if choice not in self._needs:
            ways = [needs for _, needs in self._ways_of(choice)]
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


def _source(chain: Chain) -> str:
    """A regular expression over encoded words, none of which is special to `re`."""
    parts = []
    for step in chain:
        words = "".join(run for run in step.choice.runs if len(run) == 1)
        options = [f"[{words}]"] if words else []
        options += [run for run in step.choice.runs if len(run) > 1]
        options += map(_source, step.choice.chains)
        gap = f".{{0,{step.gap}}}" if step.gap else ""
        parts.append(f"(?:{gap}(?:{'|'.join(options) or '(?!)'})){'?' * step.optional}")
    return "".join(parts)


def _fillings(chain: Chain) -> int:
    return prod((s.gap + 1 + s.optional) * max(map(_fillings, s.choice.chains), default=1) for s in chain)


def set_bits(mask: int) -> Iterator[int]:
    """The positions of the set bits, counted from 1, highest first."""
    while position := mask.bit_length():
        yield position
        mask ^= 1 << position - 1
