"""Signals that a team describes in a sentence and a few examples, and where a message says the like."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sevwatch.reading.encoder.base import Floats
from sevwatch.reading.encoder.encoder import Encoder
from sevwatch.reading.encoder.topics import affordable, distinctive, roughly, trouble, unit, vectors
from sevwatch.reading.phrases.line import Line
from sevwatch.reading.phrases.mentions import Mention, Mentions
from sevwatch.reading.phrases.signals import Meant
from sevwatch.reading.spec import Doubt

MOST_TOKENS = 300
"""What is read of one voice of a message, however many signals there are."""
_NEARLY = 0.15
"""A likeness that falls short by no more than this is weak evidence."""
_CALM_COST = 0.2
"""The likeness that a sentence loses for each unit of `trouble` by which it is below the examples."""
_MOST_WEIGHED = 3
_DENIAL_MARGIN = 0.03
# Customers' words are never as near to a bare description as to each other's.
_WITHOUT_EXAMPLES = 0.08
# In a long sentence one remark drowns, so it is read in pieces, which end at a comma where they can.
_PIECE = re.compile(r"\S.{0,149}\Z|\S.{30,149}[,;:](?=\s)|\S.{0,149}(?!\S)|\S{1,150}", re.S)
_NEGATION = re.compile(
    r"""(?<!\bca)(?<!\bcould)n['’]t\b|(?:(?<=\bdid)|(?<=\bwas)|(?<=\bhas)|(?<=\bis)|(?<=\bhave)|(?<=\bwere))nt\b|\bn['’]
    |\b(?:not|no|never|nobody|nothing|none|neither|ne|pas|jamais|aucune?|rien|nunca|nadie|nada|ning[uú]n[ao]?
    |n[aã]o|ningu[eé]m|nenhuma?|nicht|nichts|nie|niemand|kein(?:e[mnrs]?)?)\b""",
    re.I | re.X,
)
_NOT_A_REPORT = ("hypothetical", "resolved", "hearsay")
_UNSURE = ("uncertain", "advice")


class Alike(NamedTuple):
    way: Meant
    likeness: float
    mention: Mention | None = None
    """None where the sentence is not alike enough."""
    weak: bool = False


class _Taught:
    """What a signal's sentence and examples teach."""

    def __init__(self, encoder: Encoder, way: Meant) -> None:
        match = vectors(encoder, way.match)
        self._match, self._no_match = distinctive(match), distinctive(vectors(encoder, way.no_match))
        self._trouble = trouble(match).mean()
        self._centre = unit(self._match.mean(axis=0))
        negative = [bool(_NEGATION.search(text)) for text in way.match]
        self.deniable = not negative[0] and sum(negative) < len(negative) / 2
        """Where the trouble is that something did not happen, a "not" reports it."""
        self.rough = roughly(encoder, way.match).mean(axis=0)

    def on_topic(self, said: Floats) -> Floats:
        """Nearness to what the examples share. One example alone counts only for a sentence very like it."""
        topic = distinctive(said)
        nearest = (topic @ self._match.T).max(axis=1)
        return np.asarray(np.maximum(topic @ self._centre, 2 * nearest - 1), np.float32)

    def likeness(self, said: Floats) -> Floats:
        """Praise and questions share a report's topic, so a sentence loses by sounding less like trouble."""
        likeness = self.on_topic(said) - _CALM_COST * np.maximum(self._trouble - trouble(said), 0)
        return np.asarray(likeness + (_WITHOUT_EXAMPLES if len(self._match) == 1 else 0), np.float32)

    def is_counterexample(self, said: Floats) -> bool:
        topic = distinctive(said)
        return bool((self._no_match @ topic).max(initial=-1) > (self._match @ topic).max())


_taught = lru_cache(1000)(_Taught)


def meant_in(voice: Mentions, ways: Sequence[Meant], encoder: Encoder) -> Iterator[Alike]:
    """For each signal its likest pieces, until one counts."""
    lines = {
        piece: line for line in voice.lines if line.sentence.words for piece in _PIECE.findall(line.text)
    }
    if not lines:
        return
    lessons = [_taught(encoder, way) for way in ways]
    pieces = _worth_reading(list(lines), lessons, encoder)
    said = vectors(encoder, pieces)
    for way, taught in zip(ways, lessons, strict=True):
        scores = taught.likeness(said)
        for at in np.argsort(-scores, kind="stable")[:_MOST_WEIGHED].tolist():
            piece, line, score = pieces[at], lines[pieces[at]], float(scores[at])
            if score < way.at_least - _NEARLY:
                yield Alike(way, score)
                break
            position, why = line.sentence.position_at(line.text.index(piece)), None
            doubts = _doubts(line) - way.signal.even_if
            if voice.excepts(way.signal, line, position) or line.spans(way.signal.excluding):
                why = "exception"
            elif taught.is_counterexample(said[at]):
                why = "more like a no_match example"
            elif "negated" not in way.signal.even_if and _denies(piece, taught, encoder):
                why = "negated"
            else:
                why = next((doubt for doubt in _NOT_A_REPORT if doubt in doubts), None)
            weak = score < way.at_least or not doubts.isdisjoint(_UNSURE)
            yield Alike(way, score, Mention(line, position, why), weak)
            if why is None:
                break


def _worth_reading(pieces: list[str], lessons: Sequence[_Taught], encoder: Encoder) -> list[str]:
    """Of a long message, the pieces whose words come nearest to those of any signal."""
    if len(list(affordable(encoder, pieces, MOST_TOKENS))) == len(pieces):
        return pieces
    rough = roughly(encoder, pieces)
    # What all the pieces share, such as their language, would outweigh the rest.
    shared = rough.mean(axis=0)
    nearness = (unit(rough - shared) @ unit(np.array([t.rough for t in lessons]) - shared).T).max(axis=1)
    return list(affordable(encoder, (pieces[at] for at in np.argsort(-nearness, kind="stable")), MOST_TOKENS))


def _denies(piece: str, taught: _Taught, encoder: Encoder) -> bool:
    """A denial comes nearer to the signal without its "not". An aside such as "I am not happy" does not."""
    affirmed = _NEGATION.sub("", piece)
    if affirmed == piece or not taught.deniable:
        return False
    # By topic alone, because any "not" sounds like trouble.
    as_written, without = taught.on_topic(vectors(encoder, [piece, affirmed]))
    return bool(without > as_written + _DENIAL_MARGIN)


def _doubts(line: Line) -> set[Doubt]:
    """No one word carries the meaning, so a doubt must hang over the middle of every clause."""
    sentence = line.sentence
    clauses = dict.fromkeys(map(sentence.clause_at, range(len(sentence.words))))
    doubts = [line.doubt((middle, middle + 1, False)) for middle in (sum(clause) // 2 for clause in clauses)]
    return set(filter(None, doubts)) if all(doubts) else set()
