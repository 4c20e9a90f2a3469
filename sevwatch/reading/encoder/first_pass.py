"""A cheap look at every three tokens in a row, which spares the network most routine text."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np

from sevwatch.reading.encoder.base import Base, Floats

_REMEMBERED_TOKENS = 30_000


class FirstPass:
    def __init__(self, base: Base, trained: Mapping[str, Floats]) -> None:
        self._bias, self._weights = trained["first_bias"], trained["first_weights"]
        self.threshold = float(trained["first_threshold"])
        """A text whose sentences all score less is plainly routine."""
        filters = trained["first_filters"]
        self._parts = lru_cache(_REMEMBERED_TOKENS)(
            lambda token: (base.embedding(token) @ filters).reshape(3, -1)
        )

    def scores(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """The score of each sentence, none of which is empty."""
        parts = np.array(list(map(self._parts, chain.from_iterable(sentences))))
        features = parts[:, 1] + self._bias
        features[1:] += parts[:-1, 0]
        features[:-1] += parts[1:, 2]
        starts = list(accumulate(map(len, sentences[:-1]), initial=0))
        strongest = np.maximum(np.maximum.reduceat(features, starts), 0)
        return np.asarray(strongest @ self._weights, np.float32)
