"""The second opinion: a linear model over words and meaning, learned from a team's reviews. It is plain data.

A ticket is the set of its terms: words, and pairs of neighbouring words. A word also stands for its
runs of letters, so that an unseen spelling counts like the ones it resembles. Each term adds its
features' weights, and the sum is scaled by the terms' joint length, as in TF-IDF. To that is added
the weighted meaning: the direction in which the encoder's vectors of the first sentences point together.
"""

import heapq
import math
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from sevwatch.model.errors import UserError
from sevwatch.reading import plain_text
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.reading.layout import lay_out
from sevwatch.reading.phrases.sentence import EXCERPT
from sevwatch.rules.rubric import EncoderSource

if TYPE_CHECKING:
    from sevwatch.reading.encoder.base import Floats
    from sevwatch.reading.encoder.encoder import Encoder

FORMAT = 2
MAX_BYTES = 100_000_000
_MAX_WORDS = 2_000
_MAX_TOKENS = 250
_RUNS = (3, 4, 5)
_RUN_SHARE = 0.5
_WORDS_SHOWN = 5
_WORD = re.compile(r"[^\W\d_]{1,30}|\?")

_Bounded = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _FormatOnly(Struct):
    format: int


class MeaningWeights(Struct, frozen=True):
    """Weights on the encoder's vector. With the intercept, they add nothing to the average ticket."""

    intercept: _Bounded
    weights: Annotated[tuple[_Bounded, ...], Meta(min_length=384, max_length=384)]
    if_missing: _Bounded
    """Added in their place while there is no encoder, so that the words alone flag the same share."""


class Model(Struct, frozen=True):
    """The model file."""

    format: int
    threshold: Annotated[float, Meta(ge=0, le=1)]
    """Tickets with a higher probability are flagged."""
    intercept: _Bounded
    features: dict[str, tuple[Annotated[float, Meta(gt=0, le=1e6)], _Bounded]]
    """For each feature its rarity (inverse document frequency) and its weight."""
    meaning: MeaningWeights | None = None


class Suspicion(NamedTuple):
    probability: float
    sentence: str
    """The one that weighed most."""
    words: str


def terms_of(subject: str | None, body: str | None) -> list[str]:
    """The distinct terms of a message, in order. Digits are left out: they are often personal data."""
    terms: list[str] = []
    for part in filter(None, (subject, body)):
        text = unicodedata.normalize("NFKC", plain_text(part)).lower().replace("'", "").replace("’", "")
        words = _WORD.findall(text)
        if len(words) > _MAX_WORDS:
            del words[_MAX_WORDS // 2 : -_MAX_WORDS // 2]
        terms += words
        terms += map(" ".join, pairwise(words))
    return list(dict.fromkeys(terms))


def features_of(term: str) -> dict[str, float]:
    """A term's features, each with its share of the term."""
    if " " in term:
        return {term: 1.0}
    padded = f"<{term}>"
    runs = dict.fromkeys(
        f"#{padded[at : at + size]}" for size in _RUNS for at in range(len(padded) - size + 1)
    )
    return {term: 1.0} | dict.fromkeys(runs, _RUN_SHARE)


def sentences_of(subject: str | None, body: str | None) -> list[str]:
    """The customer's own come first."""
    passages = sorted(lay_out(subject, body).passages, key=lambda passage: passage.voice != "own")
    return list(dict.fromkeys(passage.text for passage in passages))


def meanings_of(sentences: list[str], encoder: "Encoder") -> "Floats":
    """A row for each of the first sentences. The rows add up to the message's vector, of length one."""
    # Imported here, so that a command that reads no text does not wait for the libraries.
    from sevwatch.reading.encoder.topics import affordable, unit, vectors

    rows = unit(vectors(encoder, affordable(encoder, sentences, _MAX_TOKENS)))
    return rows / (math.hypot(*rows.sum(axis=0)) or 1.0)


class SecondOpinion:
    """Where `encoder` gives none, the words count alone."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.threshold = model.threshold
        self.uses_encoder = model.meaning is not None
        self._effect = lru_cache(maxsize=100_000)(self._weigh)

    @classmethod
    def load(cls, path: str | Path) -> "SecondOpinion":
        try:
            with Path(path).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise UserError(f"{path}: the model cannot be read: {error.strerror}") from None
        if len(content) > MAX_BYTES:
            raise UserError(f"{path}: over {MAX_BYTES:,} bytes, so not a model made by `sevwatch train`")
        try:
            if not 1 <= (found := msgspec.json.decode(content, type=_FormatOnly).format) <= FORMAT:
                raise UserError(
                    f"{path}: the model has format {found} and this sevwatch reads up to format {FORMAT}; "
                    "run `sevwatch train` again"
                )
            return cls(msgspec.json.decode(content, type=Model))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UserError(f"{path}: not a model made by `sevwatch train` ({error})") from None

    def save(self, path: Path) -> None:
        """Replace the file in one step, so that a service never loads half a model."""
        draft = path.with_name(f".{path.name}.partial")
        try:
            draft.write_bytes(msgspec.json.encode(self._model))
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise UserError(f"{path}: the model cannot be written: {error.strerror}") from None

    def probability(
        self, subject: str | None, body: str | None, encoder: EncoderSource = load_encoder
    ) -> float:
        """The chance that a reviewer would rule P1, among tickets like those the model learned from."""
        return self._read(subject, body, encoder)[0]

    def flag(
        self, subject: str | None, body: str | None, encoder: EncoderSource = load_encoder
    ) -> Suspicion | None:
        """None unless the probability is over the threshold, and something in the text speaks for P1."""
        probability, terms, meant = self._read(subject, body, encoder)
        if probability <= self.threshold or not terms:
            return None
        heaviest = heapq.nlargest(_WORDS_SHOWN, terms, key=self._effect)
        words = [term for term in heaviest if self._effect(term)[0] > 0]
        if not words and sum(meant.values()) <= 0:
            return None
        length = self._length(terms)
        sentence = max(
            sentences_of(subject, body),
            key=lambda text: self._total(terms_of(None, text)) / length + meant.get(text, 0.0),
            default="",
        )
        return Suspicion(round(probability, 4), sentence[:EXCERPT], ", ".join(words))

    def _read(
        self, subject: str | None, body: str | None, source: EncoderSource
    ) -> tuple[float, list[str], dict[str, float]]:
        """The probability, the terms, and what the meaning of each sentence added."""
        terms, meant = terms_of(subject, body), {}
        logit = self._model.intercept + self._total(terms) / self._length(terms)
        if (head := self._model.meaning) and (encoder := source()):
            sentences = sentences_of(subject, body)
            weighed = (meanings_of(sentences, encoder) @ head.weights).tolist()
            meant = {
                text: own + head.intercept / len(weighed)
                for text, own in zip(sentences, weighed, strict=False)
            }
            logit += sum(meant.values())
        elif head:
            logit += head.if_missing
        return 0.5 + math.tanh(logit / 2) / 2, terms, meant

    def _total(self, terms: list[str]) -> float:
        return sum(self._effect(term)[0] for term in terms)

    def _length(self, terms: list[str]) -> float:
        return math.sqrt(sum(self._effect(term)[1] for term in terms)) or 1.0

    def _weigh(self, term: str) -> tuple[float, float]:
        """What a term adds to the weighted sum, and to the squared length."""
        total = squares = 0.0
        for feature, share in features_of(term).items():
            if known := self._model.features.get(feature):
                value = share * known[0]
                total += value * known[1]
                squares += value * value
        return total, squares
