"""The second opinion: a linear model over words, learned from a team's reviews. It is plain data.

A ticket is the set of its terms: words, and pairs of neighbouring words. A word also stands for its
runs of letters, so that an unseen spelling counts like the ones it resembles. Each term adds its
features' weights, and the sum is scaled by the terms' joint length, as in TF-IDF.
"""

import heapq
import math
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sevwatch.model.errors import UserError
from sevwatch.reading import plain_text

FORMAT = 1
MAX_BYTES = 100_000_000
_MAX_WORDS = 2_000
_RUNS = (3, 4, 5)
_RUN_SHARE = 0.5
_WORDS_SHOWN = 5
_WORD = re.compile(r"[^\W\d_]{1,30}|\?")

_Bounded = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _Header(Struct):
    format: int


class Model(Struct, frozen=True):
    """The model file."""

    format: int
    threshold: Annotated[float, Meta(ge=0, le=1)]
    """Tickets with a higher probability are flagged."""
    intercept: _Bounded
    features: dict[str, tuple[Annotated[float, Meta(gt=0, le=1e6)], _Bounded]]
    """For each feature its rarity (inverse document frequency) and its weight."""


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


class SecondOpinion:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.threshold = model.threshold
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
            if (found := msgspec.json.decode(content, type=_Header).format) != FORMAT:
                raise UserError(
                    f"{path}: the model has format {found} and this sevwatch reads format {FORMAT}; "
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

    def probability(self, subject: str | None, body: str | None) -> float:
        """The chance that a reviewer would rule P1, among tickets like those the model learned from."""
        return self._probability(terms_of(subject, body))

    def flag(self, subject: str | None, body: str | None) -> tuple[float, str] | None:
        """The probability and the words that weighed most, if the probability is over the threshold."""
        terms = terms_of(subject, body)
        if (probability := self._probability(terms)) <= self.threshold:
            return None
        heaviest = heapq.nlargest(_WORDS_SHOWN, terms, key=self._effect)
        words = [term for term in heaviest if self._effect(term)[0] > 0]
        return (round(probability, 4), ", ".join(words)) if words else None

    def _probability(self, terms: list[str]) -> float:
        total = squares = 0.0
        for weight, square in map(self._effect, terms):
            total += weight
            squares += square
        logit = self._model.intercept + (total / math.sqrt(squares) if squares else 0.0)
        return 0.5 + math.tanh(logit / 2) / 2

    def _weigh(self, term: str) -> tuple[float, float]:
        """What a term adds to the weighted sum, and to the squared length."""
        total = squares = 0.0
        for feature, share in features_of(term).items():
            if known := self._model.features.get(feature):
                value = share * known[0]
                total += value * known[1]
                squares += value * value
        return total, squares
