"""Says in a few C calls which patterns could match a text, so that routine text costs almost nothing.

A pattern matches by one of its ways, and a way needs each of its rarest steps to be in the text. Every such
step has a bit, and one addition then does the logic for all patterns at once:

- A way's bits are adjacent, with a spare bit above. Adding 1 carries into the spare only if all are set.
- A pattern's ways are adjacent, with its own bit above. Adding all ones carries there if any spare is set.

A step that has ways of its own is laid out as an inner pattern. When it passes, it sets the step's bits and
the addition is repeated.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import compress
from math import prod
from operator import or_

import re2
from ahocorasick_rs import AhoCorasick

from sevwatch.reading.phrases.patterns import Chain, Choice

Test = Callable[[bytes], object]
_STEPS_OF_A_WAY = 4
# Nearly every text has a step this frequent, so looking for it would only cost time.
_EVERYWHERE = 0.02
_EXPRESSION_BYTES = 1 << 20


class Sieve:
    def __init__(self, patterns: Iterable[Choice], frequency: Mapping[str, float]) -> None:
        """`frequency` is a guess for each encoded word. It affects speed, never what matches."""
        self._frequency = frequency
        self._frequencies: dict[Choice, float] = {}
        self._ways: dict[Choice, int] = {}
        self._chains: dict[int, Chain] = {}
        self._tests: dict[int, Test] = {}
        self._by_byte: list[Choice] = []
        # For each step, the bits that it sets wherever it is used.
        self._steps: dict[Choice, int] = {}
        self._bit = 1
        self._lowest = self._spares = self._exact = self._outer = self._inner = 0
        for pattern in dict.fromkeys(patterns):
            self._ways[pattern] = self._lay_out(pattern, ((),) * bool(pattern.runs) + pattern.chains)
            self._outer |= self._bit >> 1
        laid_out: set[Choice] = set()
        while waiting := [step for step in self._steps if step.chains and step not in laid_out]:
            laid_out.update(waiting)
            for step in waiting:
                self._lay_out(step, step.chains)
                self._inner |= self._bit >> 1
        self._own = self._outer | self._inner
        self._ones = (self._bit - 1) ^ self._own
        masks: dict[str, int] = {}
        for step, bits in self._steps.items():
            shared = {run: masks[run] | bits for run in masks.keys() & step.runs}
            masks |= dict.fromkeys(step.runs, bits) | shared
        self._mask = masks.__getitem__
        self._find = AhoCorasick(list(masks), store_patterns=True).find_matches_as_strings

    def passing(self, codes: str) -> int:
        """The bits of the patterns that may match, and of the ways in which they may."""
        found = reduce(or_, map(self._mask, set(self._find(codes, True))), 0)
        waiting = self._inner
        while True:
            ways = (found + self._lowest) & self._spares
            passing = ways + self._ones
            if not (inner := passing & waiting):
                return passing & self._outer | ways
            waiting ^= inner
            found = reduce(or_, map(self._steps.__getitem__, self._at(inner)), found)

    def patterns(self, passing: int) -> set[Choice]:
        return set(self._at(passing & self._outer))

    def confirms(self, pattern: Choice, codes: bytes, passing: int) -> bool:
        """A finer test of a passing pattern: its words stand in order, and near enough."""
        ways = passing & self._ways[pattern]
        if ways & self._exact:
            return True
        while way := ways.bit_length():
            if (self._tests.get(way) or self._test(way))(codes):
                return True
            ways ^= 1 << way - 1
        return False

    def _test(self, way: int) -> Test:
        """Compiled on first use: most ways are never needed."""
        options = re2.Options()
        options.max_mem, options.log_errors = _EXPRESSION_BYTES, False
        expression = re2.Set.SearchSet(options)
        try:
            expression.Add(_source(self._chains[way]).encode())
            expression.Compile()
            self._tests[way] = expression.Match
        except re2.error:
            # Too large for RE2, so it is left to the close reading.
            self._tests[way] = bool
        return self._tests[way]

    def _at(self, bits: int) -> Iterable[Choice]:
        return compress(self._by_byte, bits.to_bytes(len(self._by_byte), "little"))

    def _lay_out(self, pattern: Choice, ways: tuple[Chain, ...]) -> int:
        """Gives out the next bits, and returns the spares. The empty chain stands for the pattern's runs."""
        bit, spares = self._bit, 0
        for chain in ways:
            self._lowest |= bit
            for step in self._telling(chain) if chain else [Choice(pattern.runs)]:
                self._steps[step] = self._steps.get(step, 0) | bit
                bit <<= 1
            self._chains[bit.bit_length()] = chain
            self._exact |= 0 if chain else bit
            spares |= bit
            bit <<= 1
        # No two patterns' bits share a byte, so that C code can list those that are set.
        byte = max((bit.bit_length() - 1) // 8, len(self._by_byte))
        self._by_byte += [pattern] * (byte + 1 - len(self._by_byte))
        self._bit = max(bit, 1 << 8 * byte) << 1
        self._spares |= spares
        return spares

    def _telling(self, chain: Chain) -> list[Choice]:
        required = dict.fromkeys(step.choice for step in chain if not step.optional)
        rarest, *others = sorted(required, key=self._frequency_of)[:_STEPS_OF_A_WAY]
        return [rarest, *(step for step in others if self._frequency_of(step) < _EVERYWHERE)]

    def _frequency_of(self, choice: Choice) -> float:
        if choice not in self._frequencies:
            rate = self._frequency.__getitem__
            runs = sum([prod(map(rate, run)) for run in choice.runs])
            chains = sum(self._frequency_of(self._telling(chain)[0]) for chain in choice.chains)
            self._frequencies[choice] = runs + chains
        return self._frequencies[choice]


def _source(chain: Chain) -> str:
    """A regular expression over encoded words, none of which is a special character."""
    parts = []
    for step in chain:
        words = "".join(run for run in step.choice.runs if len(run) == 1)
        options = [f"[{words}]"] if words else []
        options += sorted(run for run in step.choice.runs if len(run) > 1)
        options += map(_source, step.choice.chains)
        gap = f".{{0,{step.gap}}}" if step.gap else ""
        parts.append(f"(?:{gap}(?:{'|'.join(options) or '$.'})){'?' * step.optional}")
    return "".join(parts)
