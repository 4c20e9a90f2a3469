"""From a message's sentences to the probability of each kind of emergency.

The network reads only the few sentences that the first pass ranks highest. That bounds the work, and a report
in a long mail is not drowned by the small talk around it.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from sevwatch.reading.encoder.base import Base, Floats
from sevwatch.reading.encoder.first_pass import FirstPass
from sevwatch.reading.encoder.network import MOST_TOKENS, Network
from sevwatch.reading.estimate import KINDS, Estimate

TRAINED = Path(__file__).with_name("trained.npz")
MOST_EXCERPTS = 2
_LEAST_SENTENCES, _LEAST_TOKENS, _LONGEST_PIECE = 3, 40, 64
_OUT_OF_CONTEXT = 2.0
"""Taken off the log-odds of a sentence that is read without its neighbours."""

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
        self, sentences: Sequence[str], suspects: Set[int] = frozenset(), hinted: Set[int] = frozenset()
    ) -> Estimate | None:
        """None for plainly routine text. `suspects` and `hinted` number the sentences with alarming words."""
        numbered = pieces(self.base, sentences)
        if not numbered:
            return None
        numbers, tokens = [number for number, _ in numbered], [own for _, own in numbered]
        scores = self.first_pass.scores(tokens)
        if scores.max() < self.first_pass.threshold and not (suspects or hinted):
            return None
        ranked = sorted(range(len(tokens)), key=lambda at: (numbers[at] not in suspects, -scores[at]))
        first, *later = islice(excerpts(tokens, ranked), MOST_EXCERPTS)
        alarming = [each for each in later if not (suspects | hinted).isdisjoint(numbers[at] for at in each)]
        read = [(self.probabilities(joined(tokens, excerpt)), excerpt) for excerpt in (first, *alarming)]
        if numbers[first[0]] in suspects:
            read.append((self.probabilities(tokens[first[0]], _OUT_OF_CONTEXT), first[:1]))
        kinds, excerpt = max(read, key=lambda pair: pair[0].sum())

        @cache
        def telling_sentence() -> int:
            return numbers[max(excerpt[:_LEAST_SENTENCES], key=lambda at: self.log_odds(tokens[at])[0])]

        return Estimate(dict(zip(KINDS, kinds.tolist(), strict=True)), telling_sentence)

    def glance(self, sentences: Sequence[str]) -> float:
        """How far the text stands out to the first pass alone. Plainly routine text is below zero."""
        tokens = [own for _, own in pieces(self.base, sentences)]
        return (
            float(self.first_pass.scores(tokens).max()) - self.first_pass.threshold if tokens else -math.inf
        )

    def probabilities(self, tokens: Tokens, discount: float = 0.0) -> Floats:
        """Of each kind. Together they are the calibrated probability of an emergency."""
        log_odds, shares = self.log_odds(tokens)
        slope, offset = self._trained["calibration"].tolist()
        probability: float = 0.5 + math.tanh((slope * (log_odds - discount) + offset) / 2) / 2
        return shares * np.float32(probability)

    def log_odds(self, tokens: Tokens) -> tuple[float, Floats]:
        """Of an emergency, before calibration, and each kind's share in it."""
        logits = self.network.vector(tokens) @ self._trained["head_weights"] + self._trained["head_bias"]
        any_kind = np.logaddexp.reduce(logits[1:])
        return float(any_kind - logits[0]), np.exp(logits[1:] - any_kind)


def pieces(base: Base, sentences: Sequence[str]) -> list[tuple[int, Tokens]]:
    """Each sentence's number and tokens. One that runs on comes as several, so that its end is read."""
    found: list[tuple[int, Tokens]] = []
    for number, tokens in enumerate(map(base.tokens, sentences)):
        count = math.ceil(len(tokens) / _LONGEST_PIECE)
        found += [
            (number, tokens[n * len(tokens) // count : (n + 1) * len(tokens) // count]) for n in range(count)
        ]
    return found


def excerpts(tokens: Sequence[Tokens], ranked: Iterable[int]) -> Iterator[list[int]]:
    """The ranked sentences, a few at a time."""
    excerpt: list[int] = []
    for number in ranked:
        excerpt.append(number)
        if len(excerpt) >= _LEAST_SENTENCES and sum(len(tokens[n]) for n in excerpt) >= _LEAST_TOKENS:
            yield excerpt
            excerpt = []
    if excerpt:
        yield excerpt


def joined(tokens: Sequence[Tokens], excerpt: Sequence[int]) -> list[int]:
    """An excerpt in the order of its message. Where it is too long, the sentences ranked last give way."""
    room, kept = MOST_TOKENS, {}
    for number in excerpt:
        kept[number] = tokens[number][:room]
        room -= len(kept[number])
    return [token for number in sorted(kept) for token in kept[number]]
