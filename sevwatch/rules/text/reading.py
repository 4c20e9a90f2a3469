"""The close reading of a message that got through the sieve."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sevwatch.rules.text.layout import Passage
from sevwatch.rules.text.matching import Matcher, Runs, Span
from sevwatch.rules.text.patterns import Choice
from sevwatch.rules.text.scope import NEGATIONS, doubt
from sevwatch.rules.text.sentence import Sentence
from sevwatch.rules.text.sieve import Sieve
from sevwatch.rules.text.signals import Group, Signal
from sevwatch.rules.text.spec import Doubt

_PASSAGE = 2


class Line:
    """One sentence. Nothing is worked out until a pattern that may match there asks for it."""

    def __init__(self, passage: Passage, codes: str, passing: int, runs: Runs) -> None:
        self.text, self.voice = passage
        self.passing = passing
        self._codes = codes
        self._runs = runs
        self._doubts: dict[Span, Doubt | None] = {}

    @cached_property
    def sentence(self) -> Sentence:
        return Sentence(self.text)

    @cached_property
    def matcher(self) -> Matcher:
        negations = {position for position, word in enumerate(self.sentence.words) if word in NEGATIONS}
        return Matcher(self._runs.locate(self._codes), self.sentence.breaks, negations)

    def doubt(self, span: Span) -> Doubt | None:
        if span not in self._doubts:
            start, end, negated = span
            self._doubts[span] = "negated" if negated else doubt(self.sentence, start, end)
        return self._doubts[span]


class Mention(NamedTuple):
    """A place where a group's wording stands. `why` says why it does not count, if it does not."""

    line: Line
    position: int
    why: str | None


class Reading:
    def __init__(self, lines: list[Line], sieve: Sieve) -> None:
        self._lines = lines
        self._bit = sieve.bit
        self._asserted: dict[tuple[Signal, Choice], set[tuple[int, int]]] = {}
        self._present: dict[Choice, set[tuple[int, int]]] = {}

    def mentions(self, group: Group) -> Iterator[Mention]:
        signal, (lead, *others) = group.signal, group.parts
        for index, position, why in self._matches(signal, lead):
            line = self._lines[index]
            if not all(self._near(self._places(signal, part), group, index, position) for part in others):
                continue
            excepted = why is None and (
                line.matcher.spans(signal.unless)
                or self._anywhere(signal.unless_anywhere)
                or (group.unless and self._near(self._anywhere(group.unless), group, index, position))
            )
            yield Mention(line, position, "exception" if excepted else why)

    def _matches(self, signal: Signal, pattern: Choice) -> Iterator[tuple[int, int, str | None]]:
        bit = self._bit[pattern]
        for index, line in enumerate(self._lines):
            if line.passing & bit and (spans := line.matcher.spans(pattern)):
                idioms = {
                    at for start, end, _ in line.matcher.spans(signal.excluding) for at in range(start, end)
                }
                for span in sorted(spans):
                    why: str | None = line.doubt(span)
                    if not idioms.isdisjoint(range(span[0], span[1])):
                        why = "idiom"
                    yield index, span[0], None if why in signal.even_if else why

    def _places(self, signal: Signal, pattern: Choice) -> set[tuple[int, int]]:
        """Where a pattern stands and is meant."""
        if (signal, pattern) not in self._asserted:
            meant = ((index, position) for index, position, why in self._matches(signal, pattern) if not why)
            self._asserted[signal, pattern] = self._located(meant)
        return self._asserted[signal, pattern]

    def _anywhere(self, exception: Choice) -> set[tuple[int, int]]:
        """Where an exception stands, other than denied: "this is not a drill" cancels nothing."""
        if exception not in self._present:
            lines = self._lines if exception.runs or exception.chains else []
            self._present[exception] = self._located(
                (index, span[0])
                for index, line in enumerate(lines)
                for span in line.matcher.spans(exception)
                if line.doubt(span) != "negated"
            )
        return self._present[exception]

    def _located(self, matches: Iterator[tuple[int, int]]) -> set[tuple[int, int]]:
        """Each match as (sentence, start of its clause), and as (sentence, -1)."""
        return {
            (index, clause)
            for index, position in matches
            for clause in (-1, self._lines[index].sentence.clause_at(position)[0])
        }

    def _near(self, places: set[tuple[int, int]], group: Group, index: int, position: int) -> bool:
        match group.within:
            case "clause":
                return (index, self._lines[index].sentence.clause_at(position)[0]) in places
            case "sentence":
                return (index, -1) in places
            case "passage":
                return any((near, -1) in places for near in range(index - _PASSAGE, index + _PASSAGE + 1))
            case "message":
                return bool(places)
