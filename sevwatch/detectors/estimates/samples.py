"""From counts to a weighted sample: how many tickets each answered audit stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from sevwatch.model.counts import Audited, Called, Counts, Ruled, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.severity import Severity

_DRAWS_EXPECTED = 5
"""A stratum that should have had this many draws, and had none, was left out of the sample."""
_LEAST_PROBABILITY = 1e-12
"""Keeps a squared weight finite, whatever probability a file states."""


class Slice(NamedTuple):
    """The calls of one agent, one model, both or, by default, everyone."""

    agent: str | None = None
    model: str | None = None

    def holds(self, version: Version) -> bool:
        return self.agent in (None, version.agent) and self.model in (None, version.model)


EVERYONE = Slice()


@dataclass
class AuditTally:
    """Some tickets, those of them drawn for audit, and those with a ruling."""

    tickets: Counter[Stratum] = field(default_factory=Counter)
    audits: Counter[tuple[Stratum, float, Severity | None]] = field(default_factory=Counter)
    """By stratum, probability and answer."""
    rulings: Counter[tuple[Severity | None, Severity]] = field(default_factory=Counter)
    """By first call and ruling."""


def pooled(tallies: Iterable[AuditTally]) -> AuditTally:
    whole = AuditTally()
    for tally in tallies:
        whole.tickets.update(tally.tickets)
        whole.audits.update(tally.audits)
        whole.rulings.update(tally.rulings)
    return whole


class Ledger:
    """The tallies of some counts by version and day, read once for any number of slices."""

    def __init__(self, counts: Counts) -> None:
        tallies: defaultdict[tuple[int, Version], AuditTally] = defaultdict(AuditTally)
        for day, called, amount in counts.dated(Called):
            tallies[day, called.version].tickets[called.stratum] += amount.n
        for day, audit, amount in counts.dated(Audited):
            tallies[day, audit.version].audits[audit.stratum, audit.probability, audit.truth] += amount.n
        for day, ruled, amount in counts.dated(Ruled):
            tallies[day, ruled.version].rulings[ruled.first, ruled.ruling] += amount.n
        self._versions = {version for _, version in tallies}
        self._rows: defaultdict[Slice, list[tuple[int, AuditTally]]] = defaultdict(list)
        for day, version in sorted(tallies):
            for agent, model in product((None, version.agent), (None, version.model)):
                self._rows[Slice(agent, model)].append((day, tallies[day, version]))

    def versions(self) -> set[Version]:
        return self._versions

    def daily(self, part: Slice = EVERYONE) -> dict[int, AuditTally]:
        """Oldest day first."""
        by_day: defaultdict[int, list[AuditTally]] = defaultdict(list)
        for day, tally in self._rows[part]:
            by_day[day].append(tally)
        return {day: some[0] if len(some) == 1 else pooled(some) for day, some in by_day.items()}


class Answer(NamedTuple):
    """`n` audits with one outcome, each standing for `weight` tickets."""

    call: Severity | None
    truth: Severity
    weight: float
    n: int


class Gap(NamedTuple):
    """A stratum with no answered audit."""

    call: Severity | None
    tickets: float
    by_chance: bool
    """It is small and nothing was drawn from it, which the weights of the others allow for."""


class Sample(NamedTuple):
    answers: list[Answer]
    gaps: list[Gap]
    drawn: int

    @property
    def answered(self) -> int:
        return sum(answer.n for answer in self.answers)

    @property
    def unrepresented(self) -> float:
        return sum(gap.tickets for gap in self.gaps if not gap.by_chance)


def weigh(tally: AuditTally) -> Sample:
    """Weight each answer by 1 / probability, and spread a stratum's unanswered audits over its answered.

    The ticket counts only ever limit that spreading. They never replace the weights, because a file
    may hold the audited tickets alone.
    """
    answered: defaultdict[Stratum, list[Answer]] = defaultdict(list)
    waiting: defaultdict[Stratum, float] = defaultdict(float)
    heaviest = 1.0
    for (stratum, probability, truth), n in tally.audits.items():
        weight = 1 / max(probability, _LEAST_PROBABILITY)
        heaviest = max(heaviest, weight)
        if truth is None:
            waiting[stratum] += weight * n
        else:
            answered[stratum].append(Answer(stratum.severity, truth, weight, n))

    answers: list[Answer] = []
    for stratum, group in answered.items():
        covered = sum(answer.weight * answer.n for answer in group)
        stretch = max(1.0, min(covered + waiting[stratum], tally.tickets[stratum]) / covered)
        answers += [Answer(call, truth, weight * stretch, n) for call, truth, weight, n in group]
    gaps = [
        Gap(stratum.severity, n, by_chance=stratum not in waiting and n < _DRAWS_EXPECTED * heaviest)
        for stratum, n in tally.tickets.items()
        if stratum not in answered
    ]
    return Sample(answers, gaps, tally.audits.total())
