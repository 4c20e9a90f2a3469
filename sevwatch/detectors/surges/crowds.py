"""The two tests of a window's tickets: a subject with far more than its share, and a volume that overwhelms.

The first compares shares, so a busy day changes nothing. It ranks the window and a sample of the week before
by closeness to the window's tightest group, and asks how surprising the window's part of the top ranks is.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sevwatch.detectors.surges.feed import Receipt
from sevwatch.detectors.surges.sketches import Sketches, sample
from sevwatch.detectors.surges.usual import Usual, Worded, worded
from sevwatch.model.time import HOUR, MINUTE
from sevwatch.reading.encoder.base import Floats

FAULT_WEIGHT = 0.75
"""What sounding like a fresh fault adds to closeness. It is what joins "same here" to "black screen"."""
DOUBTFUL, ROUGHLY_DOUBTFUL, CLEAR = 14.0, 18.0, 22.0
"""Surprise, as the log of a likelihood ratio. It takes more where the network has not read the tickets."""
WORTH_READING = {5 * MINUTE: 7.0, 10 * MINUTE: 11.0}
"""For each short window, the surprise from which the network reads it."""
_GROUP, _SEEDS, _MOST_FOR_A_RISE = 14, 3, 3.0
_TIMES_THE_VOLUME, _BUSY_DAY, _OVERWHELMING = 8, 3, 9.5
_MOST_LOOKED_AT, _MOST_READ_CLOSELY, _LEAST_SAMPLE = 400, 350, 30
_MIX_SHOWS_FROM = 40


class Window(NamedTuple):
    receipts: list[Receipt]
    span: int
    lately: float
    """The tickets that came in such a span just before."""


class Crowd(NamedTuple):
    receipts: list[Receipt]
    """One for each customer, the most typical first."""
    clear: bool
    loose: bool
    """Found by volume, so every ticket belongs to it."""
    share: float = 1.0
    """Of the window's tickets."""


class Direction(NamedTuple):
    """A subject. Closeness to it is in deviations of the usual tickets."""

    weights: Floats
    offset: float

    def closeness(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.weights - self.offset, np.float32)


def direction_of(group: Floats, usual: Usual) -> Direction:
    others = usual.sample.vectors
    weights = group.mean(axis=0) - usual.total / len(others)
    weights[-1] = 0
    weights /= (others @ weights).std() + 1e-6
    weights[-1] = FAULT_WEIGHT
    return Direction(weights, float(usual.total @ weights) / len(others))


def likeness(group: Floats) -> float:
    """The mean cosine of two of its tickets."""
    subjects = group[:, :-1]
    return max(
        float((subjects.sum(axis=0) ** 2).sum() - (subjects**2).sum()) / (len(group) ** 2 - len(group)), 1e-3
    )


def kinship(one: Floats, other: Floats) -> float:
    """About 1 for two groups on the same subject, and 0 for two with nothing in common."""
    if min(len(one), len(other)) < 2:
        return 0.0
    return float(one[:, :-1].mean(axis=0) @ other[:, :-1].mean(axis=0)) / math.sqrt(
        likeness(one) * likeness(other)
    )


def crowd_in(
    window: Window, usual: Usual, sketches: Sketches, least: int, *, by_volume: bool
) -> Crowd | None:
    some = sample(window.receipts, max(_MOST_LOOKED_AT, 2 * least))
    customers, scale = sketches.customers(some), len(window.receipts) / len(some)
    if len(customers) < least:
        return None
    tickets, count, expected = worded(customers), len(customers) * scale, usual.per_hour * window.span / HOUR
    overwhelming = (
        count >= _TIMES_THE_VOLUME * expected and _rise(count, _BUSY_DAY * expected) >= _OVERWHELMING
    )
    if by_volume and overwhelming and _is_no_import(list(customers), tickets, usual):
        return Crowd(list(dict.fromkeys([*_typical_first(tickets), *customers])), clear=True, loose=True)
    if len(tickets.receipts) < least or len(usual.sample.receipts) < _LEAST_SAMPLE:
        return None
    fewest = max(math.ceil(least / scale), min(least, 10))
    # A surge comes on top of the other tickets. That counts, but for too little to make one of a busy spell.
    rise = min(_rise(count, window.lately), _MOST_FOR_A_RISE)
    surprise, rows = _tightest(tickets.vectors, usual.sample.vectors, usual.total, fewest)
    surprise, doubtful = surprise + rise, ROUGHLY_DOUBTFUL
    short = window.span in WORTH_READING and len(tickets.receipts) <= _MOST_READ_CLOSELY
    if (
        surprise < (WORTH_READING[window.span] if short else doubtful)
        or _spread([tickets.receipts[at] for at in rows]) < MINUTE
        or _recurs(tickets.vectors[rows], len(rows) * scale, usual)
    ):
        return None
    if short and surprise < CLEAR:
        ours, theirs = _read_closely(tickets, sketches), _read_closely(usual.sample, sketches)
        if ours is not None and theirs is not None:
            surprise, rows = _tightest(ours, theirs, theirs.sum(axis=0), fewest)
            surprise, doubtful = surprise + rise, DOUBTFUL
    if surprise < doubtful:
        return None
    found = [tickets.receipts[at] for at in rows]
    return Crowd(found, surprise >= CLEAR, loose=False, share=len(found) / len(tickets.receipts))


def _rise(tickets: float, expected: float) -> float:
    """How surprising a count is."""
    return tickets * math.log(tickets / expected) - tickets + expected if tickets > expected > 0 else 0.0


def _spread(receipts: list[Receipt]) -> int:
    """The seconds over which the middle half came. Tickets that were stamped at once have next to none."""
    times = sorted(at for at, _ in receipts)
    return times[-1 - len(times) // 4] - times[len(times) // 4]


def _is_no_import(customers: list[Receipt], tickets: Worded, usual: Usual) -> bool:
    """Many tickets in the usual mix of subjects are an import or a backlog. A few at a human pace are not."""
    spread = _spread(customers)
    if spread < MINUTE:
        return False
    if len(customers) < _MIX_SHOWS_FROM and spread >= 2.5 * MINUTE:
        return True
    ours, theirs = tickets.vectors, usual.sample.vectors
    if min(len(ours), len(theirs)) < 3:
        return spread >= 2.5 * MINUTE
    noise = 1 / len(ours) + 1 / len(theirs)
    shift = ours.mean(axis=0) - theirs.mean(axis=0)
    centred = ours[:, :-1] - ours[:, :-1].mean(axis=0)
    by_chance = sum(part[:, :-1].var(axis=0, ddof=1).sum() / len(part) for part in (ours, theirs))
    deviation = math.sqrt(2) * float((centred @ centred.T)[np.triu_indices(len(ours), 1)].std()) * noise
    moved = shift[:-1] @ shift[:-1] - by_chance > max(0.015, 6 * deviation)
    return bool(moved or shift[-1] > max(0.5, 4 * math.sqrt(noise)))


def _typical_first(tickets: Worded) -> list[Receipt]:
    if not tickets.receipts:
        return []
    subjects = tickets.vectors[:, :-1]
    return [tickets.receipts[at] for at in np.argsort(-subjects @ subjects.mean(axis=0), kind="stable")]


def _read_closely(tickets: Worded, sketches: Sketches) -> Floats | None:
    close = sketches.closely([ticket_id for _, ticket_id in tickets.receipts])
    return None if close is None else np.hstack([close, tickets.vectors])


def _tightest(ours: Floats, theirs: Floats, total: Floats, fewest: int) -> tuple[float, NDArray[np.intp]]:
    """The surprise of the window's best group, and its rows, the closest first."""
    n, size = len(ours), min(_GROUP, len(ours))
    mean = (total + ours.sum(axis=0)) / (len(theirs) + n)
    centred = ours - mean
    fault, subjects = FAULT_WEIGHT * centred[:, -1:], centred[:, :-1]
    alike = subjects @ subjects.T
    # No ticket is counted as close to itself, so that those of the window have no head start.
    np.fill_diagonal(alike, 0)
    pull = alike / (alike.std() + 1e-6) + fault
    seeds = np.argsort(-np.partition(pull, -size, axis=0)[-size:].mean(axis=0) - 0.3 * fault[:, 0])[:_SEEDS]
    closeness = pull[:, seeds]
    closeness[seeds, range(len(seeds))] = np.inf

    def towards(closeness: Floats) -> tuple[Floats, Floats]:
        chosen = (closeness >= np.sort(closeness, axis=0)[-size]).astype(np.float32)
        return chosen, alike @ chosen * (1 + chosen / (size - 1))

    _, summed = towards(closeness)
    chosen, summed = towards(summed / (summed.std(axis=0) + 1e-6) + fault)
    centres = subjects.T @ chosen
    usual = theirs[:, :-1] @ centres - mean[:-1] @ centres
    deviation = usual.std(axis=0) + 1e-6
    closeness = summed / deviation + fault
    usual = usual / deviation + FAULT_WEIGHT * (theirs[:, -1:] - mean[-1])
    ranked = np.argsort(-closeness, axis=0, kind="stable").T
    ahead = [
        len(theirs) - np.searchsorted(np.sort(usual[:, seed]), closeness[rows, seed] - 1e-4)
        for seed, rows in enumerate(ranked)
    ]
    surprise = _surprise(np.array(ahead) + 1.0, n, len(theirs) + 2)
    surprise[:, : fewest - 1] = 0
    seed, last = np.unravel_index(surprise.argmax(), surprise.shape)
    return float(surprise[seed, last]), ranked[seed, : last + 1]


def _surprise(theirs: NDArray[np.float64], n: int, of: int) -> NDArray[np.float64]:
    """For the first 1, 2, 3 … of `n` tickets, given how many of `of` usual ones are as close."""
    ours = np.arange(1, n + 1)

    def fit(part: NDArray[np.number], whole: int) -> NDArray[np.float64]:
        rest = np.maximum(whole - part, 1e-9)
        return np.asarray(part * np.log(part / whole) + rest * np.log(rest / whole))

    ratio = fit(ours, n) + fit(theirs, of) - fit(ours + theirs, n + of)
    # Among many tickets even an everyday drift is surprising, so a large group must stand out more.
    return np.where(ours / n >= np.where(ours <= 25, 3, 5) * theirs / of, ratio, 0.0)


def _recurs(group: Floats, tickets: float, usual: Usual) -> bool:
    """Whether the subject has as many tickets at this hour on most days, or had a week ago."""
    direction = direction_of(group, usual)
    # The group's own closeness is flattered, so its edge is taken from halves that have not seen each other.
    edge = np.median(direction_of(group[::2], usual).closeness(group[1::2]))
    share = float((direction.closeness(usual.sample.vectors) >= edge).mean())

    def crowded(count: int, vectors: Floats) -> bool:
        hits = int((direction.closeness(vectors) >= edge).sum())
        return hits >= 3 + 2 * share * len(vectors) and hits / len(vectors) * count >= tickets / 4

    days = [any(crowded(*hour) for hour in day) for day in usual.same_hours]
    return 2 * sum(days) > len(days) or any(days[6:])
