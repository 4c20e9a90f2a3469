"""From a message's sentences to the probability of each kind of emergency."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from sevwatch.reading.encoder.base import Base, Floats
from sevwatch.reading.encoder.first_pass import FirstPass
from sevwatch.reading.encoder.network import MOST_TOKENS, Network
from sevwatch.reading.estimate import KINDS, Estimate

TRAINED = Path(__file__).with_name("trained.npz")
MOST_WINDOWS = 3
"""Of a long message the network reads this many stretches, which bounds the work for it."""
_SENTENCES_COMPARED = 3

Tokens = Sequence[int]


def load_trained(path: Path = TRAINED) -> dict[str, Floats]:
    with np.load(path) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


class Encoder:
    """Safe to share between threads."""

    def __init__(self, base: Base, trained: Mapping[str, Floats]) -> None:
        self.base, self._trained = base, trained
        self.first_pass = FirstPass(base, trained)

    @cached_property
    def network(self) -> Network:
        return Network(self.base, self._trained)

    @cached_property
    def untrained(self) -> Network:
        """The base model, whose vectors tell what a text is about rather than how grave it is."""
        return Network(self.base, {})

    def estimate(
        self, sentences: Sequence[str], suspects: Collection[int] = (), *, hinted: bool = False
    ) -> Estimate | None:
        """None for plainly routine text, which one with `suspects` (read first) or hints never is."""
        numbered = {n: tokens for n, text in enumerate(sentences) if (tokens := self.base.tokens(text))}
        if not numbered:
            return None
        numbers, tokens_of = list(numbered), list(numbered.values())
        score, scores = self.first_pass.scores(tokens_of)
        if score < self.first_pass.threshold and not (suspects or hinted):
            return None
        order = sorted(range(len(numbers)), key=lambda at: (numbers[at] not in suspects, -scores[at]))
        read = [(self.probabilities(joined(tokens_of, w)), w) for w in windows(tokens_of, order)]
        kinds, window = max(read, key=lambda pair: pair[0].sum())
        candidates = [at for at in order if at in window][:_SENTENCES_COMPARED]

        @cache
        def telling_sentence() -> int:
            if len(candidates) == 1:
                return numbers[candidates[0]]
            return numbers[max(candidates, key=lambda at: self.probabilities(tokens_of[at]).sum())]

        return Estimate(dict(zip(KINDS, kinds.tolist(), strict=True)), telling_sentence)

    def probabilities(self, tokens: Tokens) -> Floats:
        """Of each kind. Together they are the calibrated probability of an emergency."""
        log_odds, shares = self.log_odds(tokens)
        slope, offset = self._trained["calibration"].tolist()
        return shares * (0.5 + math.tanh((slope * log_odds + offset) / 2) / 2)

    def log_odds(self, tokens: Tokens) -> tuple[float, Floats]:
        """Of an emergency, before calibration, and each kind's share in it."""
        logits = self.network.vector(tokens) @ self._trained["head_weights"] + self._trained["head_bias"]
        any_kind = np.logaddexp.reduce(logits[1:])
        return float(any_kind - logits[0]), np.exp(logits[1:] - any_kind)


def windows(sentences: Sequence[Tokens], order: Sequence[int]) -> list[range]:
    """Runs of sentences that the network can read at once, around the first in `order` that none holds."""
    found: list[range] = []
    for at in order:
        if len(found) < MOST_WINDOWS and not any(at in window for window in found):
            start, end, room = at, at + 1, MOST_TOKENS - len(sentences[at])
            while True:
                sides = [n for n in (start - 1, end) if 0 <= n < len(sentences) and len(sentences[n]) <= room]
                if not sides:
                    break
                nearest = min(sides, key=lambda n: abs(n - at))
                start, end, room = min(start, nearest), max(end, nearest + 1), room - len(sentences[nearest])
            found.append(range(start, end))
    return found


def joined(sentences: Sequence[Tokens], window: range) -> list[int]:
    return [token for at in window for token in sentences[at]]
