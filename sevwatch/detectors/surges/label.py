"""What a surge is about, in its customers' words. It is worked out when shown, so it goes with their text."""

import math
import re
from collections import Counter
from typing import Any, NamedTuple

from sevwatch.detectors.surges.feed import Feed
from sevwatch.detectors.surges.surge import Surge
from sevwatch.model.findings import as_json
from sevwatch.model.masking import masked
from sevwatch.model.time import stamp

_EXAMPLES, _TYPICAL = 3, 12
_WORD = re.compile(r"[^\W\d_]{3,}")
_CLAUSE_END = re.compile(r"[,;:!?.](?:\s+|$)")
_STEM = 5


class Label(NamedTuple):
    """Masked as an alert's words are. It is empty once the tickets' words have expired or been erased."""

    phrase: str | None
    examples: dict[str, str]
    """By ticket."""


def label_of(surge: Surge, feed: Feed) -> Label:
    """The phrase is the short clause, in a typical ticket, whose words the others use most."""
    said = {key: own for key, letter in feed.letters(surge.core).items() if (own := letter.sentences)}
    writers = Counter(stem for own in said.values() for stem in _stems(" ".join(own)))
    typical = list(said.items())[:_TYPICAL]
    # Masking comes before the cut into clauses, which could leave half an address unrecognised.
    clauses = [
        part for _, own in typical for text in own[:4] for part in _CLAUSE_END.split(masked(text, 400))
    ]

    def telling(clause: str) -> tuple[bool, float]:
        words = len(clause.split())
        shared = sum(math.log(max(writers[stem], 1)) * (len(stem) - 2) for stem in _stems(clause))
        return 2 <= words <= 8, shared / math.sqrt(words + 3)

    phrase = max(filter(None, clauses), key=telling, default=None)
    examples = {key: masked(" ".join(own), 160) for key, own in typical[:_EXAMPLES]}
    return Label(phrase and masked(phrase, 80), examples)


def surge_json(surge: Surge, label: Label) -> dict[str, Any]:
    """Its finding, with the customers' words."""
    words = {"label": label.phrase, "examples": label.examples}
    return as_json(surge.finding(), {}) | {"ended_at": stamp(surge.ended_at)} | words


def _stems(text: str) -> list[str]:
    return sorted({word[:_STEM] for word in _WORD.findall(text.lower())})
