"""Fits the points of the shipped `gravity` words, and writes them to the default rubric.

    python -m benchmarks.fit_gravity

A logistic regression on the words of each ticket. It learns from the model-labelled cases in
tests/cases, and from the even rows of banking77 and the Hadoop export in SEVWATCH_DATA, so that real people's
routine wording weighs little. A point is a tenth of a log-odds. Afterwards run benchmarks.detection.
"""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.detection import CASES, ROOT, Tickets, banking, cases, hadoop
from sevwatch.reading.phrases.gravity import WHOLE
from sevwatch.reading.phrases.spelling import weighed_words
from sevwatch.reading.scanner import own_text

TARGET = ROOT / "sevwatch/rules/shipped/signals/gravity.yaml"
HEAD = """# How grave each word makes a message sound, in tenths of a log-odds.
# Written by `python -m benchmarks.fit_gravity`; change a word's points in a rubric of your own.
gravity: {
"""
_STEM = 5
_FREEDOM = 0.35
_FEWEST_TICKETS = 2
_BANKING_SHARE = 0.15
"""Its messages are many and alike."""


class Sample(NamedTuple):
    chunks: list[list[str]]
    critical: bool
    share: float


def samples(tickets: Tickets, share: float = 1.0) -> list[Sample]:
    texts = (own_text(each.messages[0].subject, each.messages[0].body, first=True) for each in tickets)
    return [
        Sample(list(map(weighed_words, text.split())), each.severity == "P1", share)
        for each, text in zip(tickets, texts, strict=True)
    ]


def features(word: str) -> list[str]:
    """Words that start alike share part of their points."""
    return [word, f"{word[:_STEM]}…"]


def fit(own: Sequence[Sample], public: Sequence[Sample]) -> dict[str, int]:
    """Only words of the project's own cases get points."""
    seen = Counter(word for each in own for word in {word for chunk in each.chunks for word in chunk})
    stems = Counter(features(word)[1] for word in seen.elements())
    known = {
        word
        for word in seen
        if word.lstrip("#").isalpha() and word.isascii() and stems[features(word)[1]] >= _FEWEST_TICKETS
    }
    every = [*own, *public]
    rows = [
        Counter(
            feature for chunk in each.chunks for word in chunk if word in known for feature in features(word)
        )
        for each in every
    ]
    vectorizer = DictVectorizer()
    counts = vectorizer.fit_transform(rows)
    # Common words tell more of a writer's style than of the matter, so they are held nearer to zero.
    rarity = np.clip(np.log(len(rows) / (1 + counts.getnnz(axis=0))) / 4, 0.15, 1)
    lengths = [WHOLE / max(WHOLE, len(each.chunks)) for each in every]
    model = LogisticRegression(C=_FREEDOM, max_iter=2000).fit(
        sparse.diags_array(lengths) @ counts @ sparse.diags_array(rarity),
        [each.critical for each in every],
        [each.share for each in every],
    )
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0] * rarity, strict=True))
    points = {word: round(10 * sum(weights[feature] for feature in features(word))) for word in known}
    return {word: value for word, value in points.items() if value}


def public_samples() -> list[Sample]:
    """`payments` has its own rules for what banking77 calls fraud, so only its other messages are used."""
    routine = [each for each in banking()[0::2] if each.severity != "P1"]
    return samples(routine, _BANKING_SHARE) + samples(hadoop()[0::2])


def main() -> None:
    points = fit(
        [s for path in sorted(CASES.glob("*.jsonl")) for s in samples(cases(path))], public_samples()
    )
    ranked = sorted(points.items(), key=lambda entry: (-entry[1], entry[0]))
    # The no-break space keeps each word on one line with its points.
    entries = " ".join(f"{repr(word) if word[0] == '#' else word}:\xa0{value}," for word, value in ranked)
    lines = textwrap.fill(entries, 110, initial_indent="  ", subsequent_indent="  ")
    TARGET.write_text(HEAD + lines.replace("\xa0", " ") + "\n}\n")
    print(f"{len(points):,} words in {TARGET.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
