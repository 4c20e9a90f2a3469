"""A simulated feed of real messages from different customers, with a daily and a weekly rhythm."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sevwatch.check.sweep import surges_in
from sevwatch.detectors.surges.feed import Letter, Receipt
from sevwatch.detectors.surges.sketches import lot
from sevwatch.detectors.surges.surge import Surge
from sevwatch.detectors.surges.watch import SurgeWatch
from sevwatch.model.time import DAY, HOUR
from sevwatch.reading.encoder.base import Floats
from sevwatch.reading.encoder.subjects import Subjects
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.reading.layout import own_sentences
from sevwatch.rules import load_rubric
from training import corpus

MONDAY = 1_772_409_600
SOURCES = [name for name in (*corpus.TRAINING, corpus.VALIDATION, *corpus.HELD_OUT) if "written" not in name]
_WEEK = np.array([1.3, 1.15, 1.1, 1.1, 1.05, 0.7, 0.6])
_IN_A_BASELINE = 1300
_sentences = cache(own_sentences)
_numbers = count()


class Written(NamedTuple):
    at: int
    body: str
    subject: str | None = None
    customer_id: str | None = None
    """None is a customer of their own."""
    severity: str = "P3"


def model_written(name: str) -> dict[str, list[str]]:
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8"))


@cache
def messages(background: str) -> list[str]:
    names = SOURCES if background == "mix" else [background]
    return sorted({row.text[:1000] for name in names for row in corpus.messages(name)}, key=corpus.text_hash)


def times(random: np.random.Generator, per_day: float, start: int, end: int) -> list[int]:
    """The afternoon has about six times the tickets of the night."""
    minutes = np.arange(start, end, 60)
    rhythm = _WEEK[(minutes - MONDAY) // DAY % 7] * (
        1 + 0.7 * np.cos((minutes % DAY / HOUR - 14) * np.pi / 12)
    )
    arrivals = np.repeat(minutes, random.poisson(per_day / 1440 * rhythm))
    return np.sort(arrivals + random.integers(60, size=len(arrivals))).tolist()


class RememberedLetter(Letter):
    @property
    def sentences(self) -> list[str]:
        return _sentences(self.subject, self.opening)


class RememberedSubjects:
    """The real ones, worked out once for each text."""

    def __init__(self) -> None:
        subjects = Subjects(load_encoder())
        self.closely = cache(subjects.closely)
        self._one = cache(lambda text: subjects.roughly([text])[0])

    def roughly(self, texts: Sequence[str]) -> Floats:
        return np.array(list(map(self._one, texts)))


remembered_subjects = cache(RememberedSubjects)


class Traffic:
    """The messages run out, so they are dealt again and again. Left alone, the baseline would then hold the
    very texts that it is compared with, and hide false alarms. So the tickets that a week's baseline will
    draw are dealt from a pack of their own."""

    def __init__(self, background: str, per_day: float, start: int, end: int, seed: int = 1) -> None:
        self.random, self.per_day = np.random.default_rng(seed), per_day
        texts = messages(background)
        half = min(len(texts) // 2, 4 * _IN_A_BASELINE)
        self._packs = self._dealt(texts[half:]), self._dealt(texts[:half])
        self._drawn = min(0.5, _IN_A_BASELINE / 7 / per_day) * 2**32
        self.tickets: dict[str, Written] = {}
        self.receipts: list[Receipt] = []
        for number, at in enumerate(times(self.random, per_day, start, end)):
            receipt = at, f"T-{seed}-{number}"
            self.receipts.append(receipt)
            self.tickets[receipt[1]] = Written(at, next(self._packs[lot(receipt) < self._drawn]))
        self.receipts.sort()
        self._watch = SurgeWatch(self, remembered_subjects())
        self._rubric = load_rubric(None)

    def ordinary(self, at: int) -> Written:
        return Written(at, next(self._packs[0]))

    def surges(self, start: int, end: int, extra: Sequence[Written] = ()) -> list[Surge]:
        """Those seen from `start` to `end`. The `extra` tickets get ids in X, and join no baseline."""
        added = {f"X-{next(_numbers)}": each for each in extra}
        self.tickets |= added
        receipts = sorted(self.received(start, end) + [(each.at, key) for key, each in added.items()])
        return surges_in(self._watch, receipts, self._rubric, end)

    def add(self, extra: Sequence[Written]) -> None:
        added = {f"A-{next(_numbers)}": each for each in extra}
        self.tickets |= added
        self.receipts = sorted(self.receipts + [(each.at, key) for key, each in added.items()])

    def received(self, start: int, end: int) -> list[Receipt]:
        return self.receipts[bisect_left(self.receipts, (start, "")) : bisect_left(self.receipts, (end, ""))]

    def letters(self, ticket_ids: Sequence[str]) -> dict[str, Letter]:
        return {
            key: RememberedLetter(at, customer_id or key, subject, body, [(at, severity)])
            for key in ticket_ids
            for at, body, subject, customer_id, severity in [self.tickets[key]]
        }

    def _dealt(self, texts: list[str]) -> Iterator[str]:
        """Each half is shuffled by itself, so that no text comes twice in a short time."""
        while True:
            for half in (texts[::2], texts[1::2]):
                yield from (half[at] for at in self.random.permutation(len(half)))
