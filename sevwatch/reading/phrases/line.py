"""One sentence under close reading. Nothing is worked out until a pattern that may match there asks."""

from sevwatch.reading.phrases.matching import Finder, Matcher, Span
from sevwatch.reading.phrases.patterns import Choice
from sevwatch.reading.phrases.scope import NEGATIONS, doubt
from sevwatch.reading.phrases.sentence import Sentence
from sevwatch.reading.phrases.signals import Signal
from sevwatch.reading.spec import Doubt

_JOINS_CLAUSES = frozenset({"but", "and", "or", "also"})


class Line:
    def __init__(self, index: int, text: str, codes: str, finder: Finder) -> None:
        self.index, self.text = index, text
        self._places, self.patterns = finder.search(codes)
        self._parsed: tuple[Sentence, Matcher] | None = None
        self._doubts: dict[Span, Doubt | None] = {}
        self._idioms: dict[Choice, set[int]] = {}

    @property
    def sentence(self) -> Sentence:
        return (self._parsed or self._parse())[0]

    def spans(self, pattern: Choice) -> list[Span]:
        return (self._parsed or self._parse())[1].spans(pattern) if pattern in self.patterns else []

    def doubt(self, span: Span) -> Doubt | None:
        if span not in self._doubts:
            start, end, negated = span
            self._doubts[span] = "negated" if negated else doubt(self.sentence, start, end)
        return self._doubts[span]

    def why_not(self, signal: Signal, span: Span) -> str | None:
        """Why a match does not count for a signal, if it does not."""
        idioms = signal.excluding
        if idioms not in self._idioms:
            self._idioms[idioms] = {at for start, end, _ in self.spans(idioms) for at in range(start, end)}
        if not self._idioms[idioms].isdisjoint(range(span[0], span[1])):
            return "idiom"
        why = self.doubt(span)
        return None if why in signal.even_if else why

    def _parse(self) -> tuple[Sentence, Matcher]:
        sentence = Sentence(self.text)
        negations = {position for position, word in enumerate(sentence.words) if word in NEGATIONS}
        openings = {0, *sentence.breaks, *sentence.line_starts}
        openings |= {position + 1 for position, word in enumerate(sentence.words) if word in _JOINS_CLAUSES}
        self._parsed = sentence, Matcher(self._places, sentence.breaks, openings, negations)
        return self._parsed
