"""A new model or prompt that behaves unlike the one before it.

The versions are compared again and again on seven figures, and tickets drift from day to day whoever
reads them. So a difference must be both large and far beyond chance, where chance is widened by how
much the earlier version varied between its own days.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from msgspec import Struct, to_builtins

from sevwatch.detectors.trends import Condition
from sevwatch.model.counts import MICRO, Bucket, Called, Counts, Served, days
from sevwatch.model.facts import Version
from sevwatch.model.severity import SEVERITIES
from sevwatch.model.time import DAY, Instant, day_of

LEAST_TICKETS = 30
NEW_FOR = 7 * DAY
_BASELINE = 14 * DAY
_EVIDENCE_NEEDED = 17.0
"""A chi-squared statistic of one degree of freedom. docs/improve.md has the false alarms it gives."""
_LEAST_CONFIDENCE_CHANGE = 0.05
_SHARES = (*SEVERITIES, "rule_mismatches", "invalid_output")
FIGURE_WORDS = {"rule_mismatches": "calls flagged as too low", "invalid_output": "invalid output"}
"""Here `rule_mismatches` takes in suspicions too, so it is above the overview's calls below a rule."""


class FigureDifference(Struct, frozen=True):
    figure: str
    """A severity's share of the calls, `rule_mismatches`, `invalid_output` or mean `confidence`."""
    before: float
    after: float
    shifted: bool


class VersionComparison(Struct, frozen=True):
    version: Version
    previous: Version
    first_day: int
    tickets: int
    previous_tickets: int
    differences: list[FigureDifference]
    """Empty while the version has too few tickets."""

    @property
    def shifted(self) -> bool:
        return any(difference.shifted for difference in self.differences)


@dataclass
class _Day:
    n: int = 0
    shares: Counter[str] = field(default_factory=Counter)
    bands: Counter[int] = field(default_factory=Counter)
    confidence: float = 0.0
    middle: float = 0.0
    """The mean time of its calls, in seconds after midnight. It orders versions that share a day."""


_Served = dict[Version, dict[int, _Day]]
_Moment = tuple[int, float]
"""A day's start, and a version's `middle` on that day."""


def shift_window(now: Instant) -> list[Bucket]:
    return days(now - NEW_FOR - _BASELINE, now)


def spell_version(version: Version) -> str:
    parts = (version.model and f"model {version.model}", version.prompt and f"prompt {version.prompt}")
    return ", ".join(filter(None, parts)) or "the unnamed version"


def shift_conditions(counts: Counts, now: Instant) -> Iterator[Condition]:
    """A shift is a thing that happened, so no later count clears it."""
    for comparison in comparisons(counts.within(shift_window(now)), day_of(now - NEW_FOR)):
        if comparison.shifted:
            version = comparison.version
            changes = "; ".join(_spell(each) for each in comparison.differences if each.shifted)
            summary = (
                f"{version.agent} behaves differently on {spell_version(version)} "
                f"({comparison.tickets:,} tickets) than on {spell_version(comparison.previous)}: {changes}."
            )
            scope = f"{version.model}\x1f{version.prompt}"
            yield Condition("behaviour_shift", "raised", summary, version.agent, scope, details(comparison))


def details(comparison: VersionComparison) -> dict[str, Any]:
    return {
        "model": comparison.version.model or None,
        "prompt_version": comparison.version.prompt or None,
        "previous_model": comparison.previous.model or None,
        "previous_prompt_version": comparison.previous.prompt or None,
        "tickets": comparison.tickets,
        "previous_tickets": comparison.previous_tickets,
        "differences": to_builtins(comparison.differences),
    }


def comparisons(counts: Counts, since: Instant = -math.inf) -> Iterator[VersionComparison]:
    """Each version first seen on the day `since` or later, against the one that served before it."""
    served = _served(counts)
    first = {version: min((day, own[day].middle) for day in own) for version, own in served.items()}
    rivals: defaultdict[str, list[Version]] = defaultdict(list)
    for version in sorted(served, key=lambda version: (first[version], version)):
        rivals[version.agent].append(version)
    pairs = [pair for own in rivals.values() for pair in _successions(own, served, first, since)]
    for version, previous in sorted(pairs, key=lambda pair: (first[pair[0]], pair[0])):
        day = first[version][0]
        new = [each for start, each in served[version].items() if start <= day + NEW_FOR]
        yield _compare(version, previous, day, new, list(_baseline(served[previous], day).values()))


def compare_versions(
    counts: Counts, versions: Iterable[Version], previous: Version
) -> Iterator[VersionComparison]:
    served = _served(counts)
    old = list(served.get(previous, {}).values())
    for version in versions:
        new = served.get(version, {})
        yield _compare(version, previous, min(new, default=0), list(new.values()), old)


def _successions(
    versions: list[Version], served: _Served, first: dict[Version, _Moment], since: Instant
) -> Iterator[tuple[Version, Version]]:
    """Each of one agent's versions, given oldest first, with the earlier one that served enough and last."""
    for day in sorted({first[version][0] for version in versions if first[version][0] >= since}):
        latest: tuple[_Moment, Version] | None = None
        for began, group in groupby(versions, key=first.__getitem__):
            if began[0] > day:
                break
            together = list(group)
            if latest and began[0] == day:
                yield from ((version, latest[1]) for version in together if version.model or version.prompt)
            for version in together:
                baseline = _baseline(served[version], day)
                if sum(each.n for each in baseline.values()) >= LEAST_TICKETS:
                    own = max((start, each.middle) for start, each in baseline.items()), version
                    latest = max(latest or own, own)


def _baseline(served: dict[int, _Day], day: int) -> dict[int, _Day]:
    return {start: each for start, each in served.items() if day - _BASELINE <= start <= day}


def _served(counts: Counts) -> _Served:
    served: defaultdict[Version, dict[int, _Day]] = defaultdict(dict)
    for start, cell, amount in counts.dated(Called):
        day = served[cell.version].setdefault(start, _Day())
        day.n += amount.n
        day.shares[cell.stratum.severity or ""] += amount.n
        day.shares["rule_mismatches"] += amount.n * cell.stratum.flagged
        day.shares["invalid_output"] += amount.n * cell.invalid
        if cell.band is not None:
            day.bands[cell.band] += amount.n
            day.confidence += amount.total / MICRO
    for start, timed, amount in counts.dated(Served):
        if start in served.get(timed.version, ()):
            served[timed.version][start].middle = amount.total / amount.n
    return served


def _compare(
    version: Version, previous: Version, day: int, new: list[_Day], old: list[_Day]
) -> VersionComparison:
    sizes = sum(each.n for each in new), sum(each.n for each in old)
    differences = []
    if min(sizes) >= LEAST_TICKETS:
        differences = [*(_share(figure, new, old) for figure in _SHARES), *_confidence(new, old)]
    return VersionComparison(version, previous, day, *sizes, differences)


def _share(figure: str, new: Sequence[_Day], old: Sequence[_Day]) -> FigureDifference:
    (k, n), (old_k, old_n) = ((sum(d.shares[figure] for d in s), sum(d.n for d in s)) for s in (new, old))
    after, before, pooled = k / n, old_k / old_n, (k + old_k) / (n + old_n)
    evidence = _deviance(k, n, pooled) + _deviance(old_k, old_n, pooled)
    evidence /= _drift([(d.shares[figure] / d.n, d.n) for d in old], before * (1 - before), n / len(new))
    gap = abs(after - before)
    large = gap >= 0.10 or (gap >= 0.005 and max(after, before) >= 2 * min(after, before))
    return FigureDifference(figure, round(before, 4), round(after, 4), large and evidence >= _EVIDENCE_NEEDED)


def _confidence(new: Sequence[_Day], old: Sequence[_Day]) -> Iterator[FigureDifference]:
    (n, after, variance), (old_n, before, old_variance) = _moments(new), _moments(old)
    if min(n, old_n) >= LEAST_TICKETS:
        daily = [(d.confidence / d.bands.total(), d.bands.total()) for d in old if d.bands.total()]
        variance = max(variance, old_variance)
        evidence = (after - before) ** 2 / (variance / n + old_variance / old_n)
        evidence /= _drift(daily, old_variance, n / len(new))
        large = abs(after - before) >= _LEAST_CONFIDENCE_CHANGE
        yield FigureDifference(
            "confidence", round(before, 4), round(after, 4), large and evidence >= _EVIDENCE_NEEDED
        )


def _moments(served: Sequence[_Day]) -> tuple[int, float, float]:
    """The count, mean and variance of the confidences. The variance is read from their tenths."""
    bands: Counter[int] = sum((day.bands for day in served), Counter())
    n = bands.total()
    if not n:
        return 0, 0.0, 0.0
    middle = sum(band * each for band, each in bands.items()) / n
    spread = sum(each * (band - middle) ** 2 for band, each in bands.items()) / n + 1 / 12
    return n, sum(day.confidence for day in served) / n, spread / 100


def _deviance(k: int, n: int, share: float) -> float:
    parts = ((k, n * share), (n - k, n * (1 - share)))
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in parts if seen)


def _drift(daily: Sequence[tuple[float, int]], variance: float, new_per_day: float) -> float:
    """How many times wider than sampling alone a figure swings between days, at the new version's volume."""
    if len(daily) < 3 or not variance:
        return 1.0
    total = sum(n for _, n in daily)
    mean = sum(value * n for value, n in daily) / total
    spread = sum(n * (value - mean) ** 2 for value, n in daily) / variance / (len(daily) - 1)
    # A few days can look steadier than they are, so the spread is taken one standard error high.
    excess = spread * (1 + math.sqrt(2 / (len(daily) - 1))) - 1
    return 1 + max(excess, 0.0) * min(1.0, new_per_day * len(daily) / total)


def _spell(difference: FigureDifference) -> str:
    if difference.figure == "confidence":
        return f"mean confidence from {difference.before:.2f} to {difference.after:.2f}"
    name = FIGURE_WORDS.get(difference.figure, f"{difference.figure} calls")
    return f"{name} from {difference.before:.1%} to {difference.after:.1%}"
