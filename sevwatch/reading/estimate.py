"""What the encoder says of a text."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, get_args

Kind = Literal["takeover", "breach", "exposure", "fraud", "safety", "outage", "data_loss"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Estimate(NamedTuple):
    kinds: Mapping[Kind, float]
    """The probability that the text reports an emergency of each kind."""
    telling_sentence: Callable[[], int]
    """Finds the sentence that says most. It reads the text again, so it is called only for a finding."""

    @property
    def probability(self) -> float:
        """Of an emergency of any kind."""
        return sum(self.kinds.values())

    @property
    def kind(self) -> Kind | None:
        """The kind that is more probable than all others together, if one is."""
        return next((kind for kind, own in self.kinds.items() if own > self.probability / 2), None)
