"""Scans a message for a rubric's signals: a cheap sieve first, a close reading only of what passes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sevwatch.rules.text.language import Languages
from sevwatch.rules.text.layout import Passage, Voice, passages
from sevwatch.rules.text.lexicon import FOREIGN, UNKNOWN, Lexicon
from sevwatch.rules.text.markup import plain_text
from sevwatch.rules.text.matching import Runs
from sevwatch.rules.text.patterns import Compiler
from sevwatch.rules.text.reading import Line, Mention, Reading
from sevwatch.rules.text.sentence import Sentence
from sevwatch.rules.text.sieve import Sieve, set_bits
from sevwatch.rules.text.signals import Group, compile_groups
from sevwatch.rules.text.spec import SignalSpec
from sevwatch.rules.text.spelling import words_of

_MOST_IGNORED = 50
_LANGUAGE_SAMPLE = 4000


@dataclass(frozen=True, slots=True)
class Hit:
    """`weak` means seen only in text that the customer passed on, so they may not be the one speaking."""

    signal: str
    sentence: str
    weak: bool = False


@dataclass(frozen=True, slots=True)
class Ignored:
    signal: str
    sentence: str
    why: str


@dataclass(frozen=True, slots=True)
class Scan:
    """`unchecked` means in a language that the rubric does not cover, so that no hit proves nothing."""

    hits: tuple[Hit, ...] = ()
    ignored: tuple[Ignored, ...] = ()
    unchecked: bool = False


_CLEAN = Scan()


class Scanner:
    """Safe to share between threads. Raises SignalError for a mistake in the rubric."""

    def __init__(
        self,
        signals: Mapping[str, SignalSpec],
        words: Mapping[str, Sequence[str]],
        languages: Sequence[str] = ("en",),
    ) -> None:
        compiler = Compiler(words)
        self._groups = compile_groups(signals, compiler)
        self._languages = Languages(languages)
        self._lexicon = Lexicon(compiler.alphabet, compiler.written, self._languages)
        parts = [part for group in self._groups for part in group.parts]
        exceptions = [group.unless for group in self._groups if group.unless]
        for signal in {group.signal for group in self._groups}:
            exceptions += [signal.excluding, signal.unless, signal.unless_anywhere]
        self._runs = Runs([*parts, *exceptions])
        self._sieve = Sieve(parts, {code: len(word) for word, code in compiler.alphabet.items()})
        # A group waits under the bit of its rarest part, with the bits of all its parts.
        self._waiting: dict[int, list[tuple[int, int]]] = {}
        for index, group in enumerate(self._groups):
            rarest = self._sieve.bit[max(group.parts, key=self._sieve.rarity)]
            needed = sum({self._sieve.bit[part] for part in group.parts})
            self._waiting.setdefault(rarest, []).append((index, needed))
        self._triggers = sum(self._waiting)

    def scan(self, subject: str | None, body: str | None, *, first: bool, explain: bool = False) -> Scan:
        """`first` says that the message opens its ticket. `explain` also lists what did not count."""
        subject, body = plain_text(subject or ""), plain_text(body or "")
        codes = self._lexicon.encode(f"{subject} {body}")
        strange = FOREIGN in codes or codes.count(UNKNOWN) > 0.8 * len(codes)
        groups = self._possible(codes)
        if not groups and not strange:
            return _CLEAN
        found = passages(subject, body, first=first)
        unchecked = strange and not self._covered(found)
        hits: dict[str, Hit] = {}
        ignored: dict[Ignored, None] = {}
        voices: list[Voice] = ["own", "relayed"]
        if explain:
            voices += ["quoted", "signature", "footer"]
        for voice in voices:
            spoken = [passage for passage in found if passage.voice == voice]
            for name, (line, position, why) in self._mentions(spoken, groups, hits):
                if why is None and voice in ("own", "relayed"):
                    hits[name] = Hit(name, line.sentence.excerpt(position), weak=voice == "relayed")
                elif explain and len(ignored) < _MOST_IGNORED:
                    ignored[Ignored(name, line.sentence.excerpt(position), why or voice)] = None
        return Scan(tuple(hits.values()), tuple(i for i in ignored if i.signal not in hits), unchecked)

    def _possible(self, codes: str) -> list[Group]:
        passing = self._sieve.passing(codes)
        indexes = [
            index
            for bit in set_bits(passing & self._triggers)
            for index, needed in self._waiting[bit]
            if passing & needed == needed
        ]
        return [self._groups[index] for index in sorted(indexes)]

    def _mentions(
        self, spoken: list[Passage], groups: list[Group], settled: Mapping[str, Hit]
    ) -> Iterator[tuple[str, Mention]]:
        """Stops looking for a signal as soon as the caller has put it in `settled`."""
        if not spoken or not groups:
            return
        encoded = [(passage, self._lexicon.encode(passage.text)) for passage in spoken]
        lines = [Line(passage, codes, self._sieve.passing(codes), self._runs) for passage, codes in encoded]
        reading = Reading(lines, self._sieve)
        for group in groups:
            name = group.signal.name
            mentions = reading.mentions(group)
            while name not in settled and (mention := next(mentions, None)):
                yield name, mention

    def _covered(self, found: list[Passage]) -> bool:
        sample = " ".join(text for text, voice in found if voice in ("own", "relayed"))[:_LANGUAGE_SAMPLE]
        return self._languages.cover([word for chunk in sample.split() for word in words_of(chunk)])


def clauses(subject: str | None, body: str | None, *, first: bool) -> list[list[str]]:
    """The customer's own clauses, as words that a phrase can be made of."""
    found = passages(plain_text(subject or ""), plain_text(body or ""), first=first)
    return [clause for text, voice in found if voice == "own" for clause in Sentence(text).clauses()]
