"""Finds where compiled patterns match in one sentence."""

from collections.abc import Iterable, Mapping, Set
from functools import cache

from ahocorasick_rs import AhoCorasick

from sevwatch.reading.phrases.patterns import Chain, Choice

# First word, one past the last word, and whether a gap skipped a negation.
Span = tuple[int, int, bool]


Places = dict[str, list[Span]]
"""Where each fixed run of words stands."""


class Finder:
    """Searches for every fixed run of words in some patterns in one pass."""

    def __init__(self, patterns: Iterable[Choice], alphabet: Mapping[str, str]) -> None:
        letters = {code: len(word) for word, code in alphabet.items()}

        @cache
        def needed(choice: Choice) -> frozenset[str]:
            """Runs of which a match has one. Of a chain's steps, the one in long words is the rarest."""
            steps = ([needed(step.choice) for step in chain if not step.optional] for chain in choice.chains)
            return choice.runs.union(*(max(required, key=shortest) for required in steps))

        def shortest(runs: frozenset[str]) -> int:
            return min((sum(map(letters.__getitem__, run)) for run in runs), default=1000)

        @cache
        def used(choice: Choice) -> frozenset[str]:
            return choice.runs.union(*(used(step.choice) for chain in choice.chains for step in chain))

        self._needing: dict[str, list[Choice]] = {}
        for pattern in dict.fromkeys(patterns):
            for run in used(pattern):
                self._needing.setdefault(run, []).extend([pattern] * (run in needed(pattern)))
        self._runs = list(self._needing)
        self._find = AhoCorasick(self._runs).find_matches_as_indexes

    def search(self, codes: str) -> tuple[Places, set[Choice]]:
        """The runs in an encoded sentence, and the patterns that may match it."""
        places: Places = {}
        for index, start, end in self._find(codes, True):
            places.setdefault(self._runs[index], []).append((start, end, False))
        return places, set[Choice]().union(*map(self._needing.__getitem__, places))


class Matcher:
    def __init__(self, places: Places, breaks: Set[int], openings: Set[int], negations: Set[int]) -> None:
        """`breaks` are the words that start a clause, which no gap reaches over. `^` needs `openings`."""
        self._places = places
        self._present = frozenset(places)
        self._breaks = breaks
        self._openings = openings
        self._negations = negations
        self._spans: dict[Choice, list[Span]] = {}

    def spans(self, choice: Choice) -> list[Span]:
        spans = self._spans.get(choice)
        if spans is None:
            spans = [span for run in self._present & choice.runs for span in self._places[run]]
            for chain in choice.chains:
                first = chain[0].choice
                if first.chains or not self._present.isdisjoint(first.runs):
                    spans += self._follow(chain)
            self._spans[choice] = spans
        return spans

    def _follow(self, chain: Chain) -> set[Span]:
        for step in chain:
            if not step.optional and not self.spans(step.choice):
                return set()
        reached = set(self.spans(chain[0].choice))
        if chain[0].opens_clause:
            reached = {span for span in reached if span[0] in self._openings}
        for step in chain[1:]:
            starting: dict[int, list[Span]] = {}
            for span in self.spans(step.choice):
                starting.setdefault(span[0], []).append(span)
            further = set(reached) if step.optional else set()
            for start, end, negated in reached:
                for position in range(end, end + step.gap + 1):
                    if step.gap and position in self._breaks:
                        break
                    for _, stop, inside in starting.get(position, ()):
                        further.add((start, stop, negated or inside))
                    negated = negated or position in self._negations
            reached = further
        return reached
