"""Scans a message for a rubric's signals: a cheap sieve first, a close reading only of what passes."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sevwatch.reading.language import Languages, frequency
from sevwatch.reading.layout import Passage, Voice, passages
from sevwatch.reading.markup import plain_text
from sevwatch.reading.phrases.gravity import ceiling, gravity_of
from sevwatch.reading.phrases.lexicon import FOREIGN, UNKNOWN, Lexicon
from sevwatch.reading.phrases.line import Finder, Line
from sevwatch.reading.phrases.matching import Runs
from sevwatch.reading.phrases.patterns import Compiler
from sevwatch.reading.phrases.reading import Reading
from sevwatch.reading.phrases.sentence import Sentence
from sevwatch.reading.phrases.shortlist import Shortlist
from sevwatch.reading.phrases.sieve import Sieve
from sevwatch.reading.phrases.signals import Group, Score, Way, Weight, compile_signals, patterns_of
from sevwatch.reading.phrases.spelling import words_of
from sevwatch.reading.spec import SignalSpec

_MOST_IGNORED = 50
_LANGUAGE_SAMPLE = 4000
# Los Angeles and Ana de la Cruz say nothing about the language around them.
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-zà-ÿ]++(?:(?: [a-z]{2,3}){1,2} [A-Z][a-zà-ÿ]++| [A-Z][a-zà-ÿ]++)")
_EVIDENCE: tuple[Voice, ...] = ("own", "relayed", "pasted")
_NO_EVIDENCE: tuple[Voice, ...] = ("quoted", "signature", "footer")


@dataclass(frozen=True, slots=True)
class Hit:
    """`weak` means seen only in text that the customer passed on, so they may not be the one speaking."""

    signal: str
    sentence: str
    weak: bool = False
    clues: tuple[tuple[str, int], ...] = ()
    """Where points added up to the signal: each clue as the rubric writes it, or the heaviest words."""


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
        gravity: Mapping[str, int] | None = None,
    ) -> None:
        compiler = Compiler(
            words, [repr(dict(words)), *(spec.model_dump_json() for spec in signals.values())]
        )
        self._ways = compile_signals(signals, compiler)
        self._languages = Languages(languages)
        self._lexicon = Lexicon(compiler.alphabet, self._languages, gravity or {})
        self._frequency = {code: frequency(word) for word, code in compiler.alphabet.items()}
        self._weights = [way for way in self._ways if isinstance(way, Weight)]
        self._grave_scores = [way for way in self._ways if isinstance(way, Score) and way.gravity is not None]
        needs = [way.gravity for way in self._ways if not isinstance(way, Group) and way.gravity is not None]
        self._lightest = min(needs, default=math.inf)
        always = [way for way in self._ways if not isinstance(way, Weight) and way not in self._grave_scores]
        self._shortlist = Shortlist(always, self._frequency)

    @cached_property
    def _grave_shortlist(self) -> Shortlist:
        return Shortlist(self._grave_scores, self._frequency)

    @cached_property
    def _finder(self) -> Finder:
        """Built for the first message that needs a close reading."""
        patterns = list(dict.fromkeys(pattern for way in self._ways for pattern in patterns_of(way)))
        return Finder(Sieve(patterns, self._frequency), Runs(patterns))

    def prepare(self) -> None:
        """Build now what the first grave message would wait for."""
        _ = self._grave_shortlist, self._finder

    def scan(self, subject: str | None, body: str | None, *, first: bool, explain: bool = False) -> Scan:
        """`first` says that the message opens its ticket. `explain` also lists what did not count."""
        subject, body = plain_text(subject or ""), plain_text(body or "")
        codes = self._lexicon.encode(f"{subject} {body}")
        strange = FOREIGN in codes or codes.count(UNKNOWN) > 0.8 * len(codes)
        ways = self._worth_reading(subject, body, codes)
        if not ways and not strange:
            return _CLEAN
        found = passages(subject, body, first=first)
        subject_lines = len(passages(subject, "", first=first))
        unchecked = strange and not self._covered(found)
        hits: dict[str, Hit] = {}
        ignored: dict[Ignored, None] = {}
        own: Reading | None = None
        for voice in (*_EVIDENCE, *_NO_EVIDENCE) if explain and ways else _EVIDENCE if ways else ():
            reading = self._reading(found, voice, subject_lines)
            own = own or reading
            for way in ways if reading.lines else ():
                name = way.signal.name
                for line, position, why, clues in () if name in hits else reading.mentions(way):
                    # "Ignore this, it was me" also takes back what is quoted under it.
                    if why is None and reading is not own and own.claimed(way.signal.unless_anywhere):
                        why = "exception"
                    sentence = line.sentence.excerpt(position)
                    if why is None and voice in _EVIDENCE:
                        hits[name] = Hit(name, sentence, voice != "own", clues)
                        break
                    if explain and len(ignored) < _MOST_IGNORED:
                        ignored[Ignored(name, sentence, why or voice)] = None
        return Scan(tuple(hits.values()), tuple(i for i in ignored if i.signal not in hits), unchecked)

    def gravity(self, subject: str | None, body: str | None, *, first: bool) -> int:
        """Of the customer's own words."""
        return gravity_of(self._lexicon.weigh(own_text(subject, body, first=first)))

    def _worth_reading(self, subject: str, body: str, codes: str) -> list[Way]:
        ways: list[Way] = [*self._shortlist.of(codes)]
        if self._lightest == math.inf:
            return ways
        most = ceiling(map(self._lexicon.weigh, (subject, *body.split("\n"))))
        if most >= self._lightest:
            grave = (*self._grave_shortlist.of(codes), *self._weights)
            ways += [way for way in grave if not isinstance(way, Group) and most >= (way.gravity or 0)]
        return ways

    def _reading(self, found: list[Passage], voice: Voice, subject_lines: int) -> Reading:
        encode, weigh = self._lexicon.encode, self._lexicon.weigh
        spoken = [passage for passage in found if passage.voice == voice]
        in_subject = sum(passage.voice == voice for passage in found[:subject_lines])
        lines = [Line(n, each, encode(each.text), self._finder) for n, each in enumerate(spoken)]
        return Reading(lines, [weigh(each.text) for each in spoken], in_subject)

    def _covered(self, found: list[Passage]) -> bool:
        sample = " ".join(text for text, voice in found if voice in ("own", "relayed"))[:_LANGUAGE_SAMPLE]
        return self._languages.cover(
            [word for chunk in _NAME.sub("", sample).split() for word in words_of(chunk)]
        )


def clauses(subject: str | None, body: str | None, *, first: bool) -> list[list[str]]:
    """The customer's own clauses, as words that a phrase can be made of."""
    found = passages(plain_text(subject or ""), plain_text(body or ""), first=first)
    return [clause for text, voice in found if voice == "own" for clause in Sentence(text).clauses()]


def own_text(subject: str | None, body: str | None, *, first: bool) -> str:
    found = passages(plain_text(subject or ""), plain_text(body or ""), first=first)
    return " ".join(text for text, voice in found if voice == "own")
