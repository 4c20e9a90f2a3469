"""What a ticket's opening words are about, from their tokens alone. It costs a hundredth of the network."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from sevwatch.reading.encoder.base import Base, Floats
from sevwatch.reading.encoder.encoder import Encoder, load_trained
from sevwatch.reading.encoder.topics import distinctive, unit

SUBJECTS = Path(__file__).with_name("subjects.npz")
"""How opening words vary, and how a report of a fresh fault sounds. `training.subjects` writes it."""
_MOST_TOKENS, _MOST_TOKENS_CLOSELY = 48, 32
_embedding = lru_cache(10_000)(Base.embedding)


def pooled(base: Base, text: str) -> Floats:
    tokens = base.tokens(text)[:_MOST_TOKENS] or base.tokens(".")
    return unit(np.sum([_embedding(base, token) for token in tokens], axis=0))


class Subjects:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def roughly(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each. One more number says, in deviations, if it reports a fresh fault."""
        known, plain = _known(), np.array([pooled(self._encoder.base, text) for text in texts])
        vectors = unit((plain - known["mean"]) @ known["whitening"])
        return np.column_stack([vectors, vectors @ known["fault"]])

    def closely(self, text: str) -> Floats:
        """The network's unit vector, which also knows other words for the same thing."""
        encoder = self._encoder
        return distinctive(encoder.untrained.vector(encoder.base.tokens(text)[:_MOST_TOKENS_CLOSELY]))


@cache
def _known() -> dict[str, Floats]:
    return load_trained(SUBJECTS)
