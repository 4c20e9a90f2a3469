"""Writes how routine sentences vary and what trouble sounds like, for a team's own signals.

Run `python -m training.background`. It takes about a minute, and depends on the base model alone.
"""

import json
from collections.abc import Iterator

import numpy as np

from sevwatch.reading.encoder.base import WIDTH, Floats
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.reading.encoder.topics import BACKGROUND, unit, vectors
from sevwatch.reading.layout import lay_out
from training import corpus

SENTENCES = {
    "bank-complaints": 500,
    "car-complaints": 200,
    "fitness-app-reviews": 500,
    "card-app-reviews-fr": 400,
    "game-reviews": 300,
    "shop-reviews-id": 300,
    "posts-*": 1400,
    "tickets-*": 1400,
}
LONGEST = 300
SHRINKAGE = 1.0
"""Added to the variance in each direction, in means of them all, so that the slightest are not blown up."""
RIDGE = 0.3


def routine_sentences() -> Iterator[str]:
    for source, count in SENTENCES.items():
        rows = corpus.messages(source) if source in corpus.TRAINING else corpus.written(source)
        sentences = {
            text
            for row in rows
            if row.label == "routine" and not row.set_aside
            for text, voice in lay_out(row.subject, row.text).passages
            if voice == "own" and len(text) <= LONGEST
        }
        yield from sorted(sentences, key=corpus.text_hash)[:count]


def trouble_direction() -> Floats:
    """A ridge regression on model-written reports, and on calm sentences about the same things."""
    written = json.loads((corpus.HERE / "written" / "trouble.json").read_text("utf-8"))
    said = unit(vectors(load_encoder(), written["trouble"] + written["no_trouble"]))
    said -= said.mean(axis=0)
    wanted = np.repeat([1, -1], [len(written["trouble"]), len(written["no_trouble"])])
    return np.linalg.solve(said.T @ said + RIDGE * np.eye(WIDTH), said.T @ wanted).astype(np.float32)


def main() -> None:
    routine = vectors(load_encoder(), routine_sentences())
    variances, directions = np.linalg.eigh(np.cov(routine.T))
    whitening = directions / np.sqrt(variances + SHRINKAGE * variances.mean())
    np.savez_compressed(
        BACKGROUND,
        mean=routine.mean(axis=0),
        whitening=whitening.astype(np.float16),
        trouble=trouble_direction(),
    )


if __name__ == "__main__":
    main()
