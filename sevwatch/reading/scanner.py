"""Scans a message for a rubric's signals, with two readers: the phrases and the encoder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from sevwatch.reading import language
from sevwatch.reading.estimate import Estimate
from sevwatch.reading.layout import Voice, lay_out, own_sentences
from sevwatch.reading.phrases.lexicon import Lexicon
from sevwatch.reading.phrases.line import Line
from sevwatch.reading.phrases.matching import Finder
from sevwatch.reading.phrases.mentions import Mention, Mentions
from sevwatch.reading.phrases.patterns import Compiler
from sevwatch.reading.phrases.sentence import Sentence
from sevwatch.reading.phrases.signals import (
    Estimated,
    Group,
    Meant,
    Signal,
    compile_signals,
    leads_of,
    patterns_of,
)
from sevwatch.reading.spec import SignalError, SignalSpec

if TYPE_CHECKING:
    from sevwatch.reading.encoder.encoder import Encoder

Readers = Literal["wording", "encoder", "both"]
_MOST_IGNORED = 50
_SURE = 0.5
_DENIALS = frozenset({"negated", "hypothetical", "hearsay", "resolved"})
_BY_ENCODER = frozenset({"de", "es", "fr", "pt"})
_WEAK: tuple[Voice, ...] = ("quoted", "pasted", "unsure")


class Hit(NamedTuple):
    signal: str
    sentence: str
    weak: bool = False
    """Seen only in words that may not be the customer's own, or only nearly like what it means."""
    by: Readers = "wording"
    clues: tuple[tuple[str, int], ...] = ()
    """Where points added up to the signal: each clue as the rubric writes it."""


class Ignored(NamedTuple):
    signal: str
    sentence: str
    why: str


@dataclass(slots=True)
class Scan:
    hits: dict[str, Hit] = field(default_factory=dict)
    """By signal."""
    ignored: dict[Ignored, None] = field(default_factory=dict)
    unchecked: bool = False
    """Some of the text is in a language that no reader covers, or past the limit on length."""
    estimate: Estimate | None = None
    """The encoder's, on the part that it found gravest. None for text that it passed over as routine."""
    likeness: dict[str, float] = field(default_factory=dict)
    """For each signal that has a `means`, that of the likest sentence."""


class Scanner:
    """Safe to share between threads. Raises SignalError for a mistake in the rubric."""

    def __init__(
        self,
        signals: Mapping[str, SignalSpec],
        words: Mapping[str, Sequence[str]],
        languages: Sequence[str] = ("en",),
    ) -> None:
        compiler = Compiler(words, [repr(dict(words)), *(s.model_dump_json() for s in signals.values())])
        ways = compile_signals(signals, compiler)
        self._worded = [(way, leads_of(way)) for way in ways if not isinstance(way, Estimated | Meant)]
        self._estimated = [way for way in ways if isinstance(way, Estimated)]
        self._hints = {way.hints for way in self._estimated if way.hints}
        self._meant = [way for way in ways if isinstance(way, Meant)]
        self.estimates = bool(self._estimated) or any(way.signal.agreement for way in ways)
        self.uses_encoder = self.estimates or bool(self._meant)
        self._finder = Finder((pattern for way in ways for pattern in patterns_of(way)), compiler.alphabet)
        self._lexicon = Lexicon(compiler.alphabet)
        self._languages = frozenset(map(_language, enumerate(languages)))

    def scan(self, subject: str | None, body: str | None, encoder: "Encoder | None" = None) -> Scan:
        """Without an encoder, wording counts alone."""
        if not (self._worded or self.uses_encoder):
            return Scan()
        message, scan = lay_out(subject, body), Scan()
        own = self._mentions([text for text, voice in message.passages if voice == "own"])
        self._read(scan, own, own, encoder)
        if others := [text for text, voice in message.passages if voice in _WEAK]:
            estimate = scan.estimate
            self._read(scan, self._mentions(others), own, encoder)
            # A firm's warning against fraud is under every mail that it sends, and makes none of them urgent.
            if all(voice != "quoted" for _, voice in message.passages):
                scan.estimate = estimate
        # The phrases of other languages are too few to cover them without the encoder.
        degraded = self.uses_encoder and encoder is None
        languages = self._languages - _BY_ENCODER if degraded else self._languages
        spoken = " ".join(text for text, voice in message.passages if voice in ("own", "quoted"))
        scan.unchecked = message.cut or not language.covers(spoken, languages)
        return scan

    def glance(self, sentences: Sequence[str]) -> Scan:
        """The wording of these sentences, and nothing else."""
        scan, own = Scan(), self._mentions(sentences)
        self._read(scan, own, own, None)
        return scan

    def _mentions(self, sentences: Sequence[str]) -> Mentions:
        encode, finder = self._lexicon.encode, self._finder
        return Mentions([Line(n, text, encode(text), finder) for n, text in enumerate(sentences)])

    def _read(self, scan: Scan, voice: Mentions, own: Mentions, encoder: "Encoder | None") -> None:
        def note(
            signal: Signal, mention: Mention, by: Readers, why: str | None = None, *, weak: bool = False
        ) -> None:
            why = mention.why or why
            # "Ignore this, it was me" also takes back what is quoted under it.
            if voice is not own and own.claimed(signal.unless_anywhere):
                why = why or "exception"
            sentence = mention.line.sentence.excerpt(mention.position)
            if why is None:
                hit = Hit(signal.name, sentence, weak or voice is not own, by, mention.clues)
                if scan.hits.setdefault(signal.name, hit).weak and not hit.weak:
                    scan.hits[signal.name] = hit
            elif len(scan.ignored) < _MOST_IGNORED:
                scan.ignored[Ignored(signal.name, sentence, why)] = None

        worded = list(self._worded_in(voice))
        estimate = None
        if encoder is not None and self.estimates:
            suspects = {each.line.index for signal, each in worded if signal.agreement and not each.why}
            hinted = {line.index for line in voice.lines if any(map(line.spans, line.patterns & self._hints))}
            estimate = encoder.estimate([line.text for line in voice.lines], suspects, hinted)
        probability = estimate.probability if estimate else 0.0
        if estimate and (scan.estimate is None or probability > scan.estimate.probability):
            scan.estimate = estimate
        for signal, mention in worded:
            if signal.agreement is None or encoder is None:
                note(signal, mention, "wording")
            else:
                note(
                    signal, mention, "both", None if probability >= signal.agreement else "encoder disagrees"
                )
        for way in self._estimated:
            if estimate and probability >= way.at_least and way.kind in (None, estimate.kind):
                for mention in self._estimated_in(voice, way, estimate):
                    note(way.signal, mention, "both" if way.hints else "encoder")
        if encoder is not None and self._meant:
            # Imported here, so that a command that reads no text does not wait for the libraries.
            from sevwatch.reading.meaning import meant_in

            for meant, likeness, found, weak in meant_in(voice, self._meant, encoder):
                scan.likeness[meant.signal.name] = max(likeness, scan.likeness.get(meant.signal.name, 0.0))
                if found:
                    note(meant.signal, found, "encoder", weak=weak)

    def _estimated_in(self, voice: Mentions, way: Estimated, estimate: Estimate) -> list[Mention]:
        """The evidence is the sentence that says most to the encoder, which need not be the hint's."""
        if way.hints:
            hints = list(_until_one_counts(voice.of(Group(way.signal, (way.hints,)))))
            if all(hint.why for hint in hints):
                return hints
        line = voice.lines[estimate.telling_sentence()]
        if voice.excepts(way.signal, line, 0):
            return [Mention(line, 0, "exception")]
        # The encoder is weak at denials. Where it is unsure and every alarming word is denied, it gives way.
        doubts = [line.doubt(span) for hints in line.patterns & self._hints for span in line.spans(hints)]
        denied = doubts and _DENIALS.issuperset(doubts) and estimate.probability < _SURE
        return [Mention(line, 0, min(filter(None, doubts)) if denied else None)]

    def _worded_in(self, voice: Mentions) -> Iterator[tuple[Signal, Mention]]:
        for way, leads in self._worded if voice.possible else ():
            if not voice.possible.isdisjoint(leads):
                yield from ((way.signal, mention) for mention in _until_one_counts(voice.of(way)))


def _until_one_counts(mentions: Iterator[Mention]) -> Iterator[Mention]:
    for mention in mentions:
        yield mention
        if mention.why is None:
            return


def _language(listed: tuple[int, str]) -> str:
    index, name = listed
    code = name.lower().replace("_", "-").partition("-")[0]
    if code not in language.KNOWN:
        known = ", ".join(sorted(language.KNOWN))
        raise SignalError(("languages", index), f"{name!r} is not a language code; use {known}")
    return code


def clauses(subject: str | None, body: str | None) -> list[list[str]]:
    """The customer's own clauses, as words that a phrase can be made of."""
    return [clause for text in own_sentences(subject, body) for clause in Sentence(text).clauses()]
