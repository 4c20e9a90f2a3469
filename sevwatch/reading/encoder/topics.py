"""What sentences are about, as vectors of the base model. A team's own signals and reviews are read in them.

They do not depend on what this project trained, so what a team teaches stays valid when that changes.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from sevwatch.reading.encoder.base import WIDTH, Base, Floats
from sevwatch.reading.encoder.encoder import Encoder
from sevwatch.reading.encoder.network import MOST_TOKENS

BACKGROUND = Path(__file__).with_name("background.npz")
"""How routine sentences vary, and what trouble sounds like. `training.background` writes it."""
_TOKENS_A_CALL = 6
"""Running the network at all costs about as much as this many more tokens."""
_embedding = lru_cache(10_000)(Base.embedding)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def vectors(encoder: Encoder, sentences: Iterable[str]) -> Floats:
    found = [encoder.untrained.vector(encoder.base.tokens(text)) for text in sentences]
    return np.array(found, np.float32).reshape(-1, WIDTH)


def roughly(encoder: Encoder, sentences: Iterable[str]) -> Floats:
    """Vectors of the words alone, which cost next to nothing and compare only with each other."""
    base, nothing = encoder.base, np.zeros(WIDTH, np.float32)
    return unit(
        np.array([sum((_embedding(base, t) for t in base.tokens(text)), nothing) for text in sentences])
    )


def affordable(encoder: Encoder, sentences: Iterable[str], budget: int) -> Iterator[str]:
    """The first sentences, until they have cost a number of tokens."""
    for text in sentences:
        if budget <= 0:
            return
        budget -= min(len(encoder.base.tokens(text)), MOST_TOKENS) + _TOKENS_A_CALL
        yield text


def distinctive(plain: Floats) -> Floats:
    """Vectors in which what all customers write counts for little, and what is unusual for much."""
    background = _background()
    return unit((plain - background["mean"]) @ background["whitening"])


def trouble(plain: Floats) -> Floats:
    """Higher by about 2 for a report of something gone wrong than for praise, a remark or a question."""
    return unit(plain) @ _background()["trouble"]


@cache
def _background() -> dict[str, Floats]:
    with np.load(BACKGROUND) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
