"""The sequential test behind the rate alerts: a CUSUM e-detector, replayed over daily tallies.

Each audit multiplies a stake by 1 + bet × weight × (error − level), with weights scaled to at most 1.
While the true rate is at or under the level that factor averages at most 1, however unequal the
weights, so a stake that has grown is evidence no matter how often it is looked at. A product has no
order, and nothing is stored: the same counts always give the same answer.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from sevwatch.detectors.estimates.error_rates import (
    RateEstimate,
    estimate_p1_misses,
    estimate_share,
    is_wrong,
)
from sevwatch.detectors.estimates.samples import Answer, AuditTally, Sample, pooled, weigh

EVIDENCE_NEEDED = 25
"""The growth of the stake that raises an alarm. docs/review.md has the false alarms and delay it gives."""
_RISES = (1.5, 2, 4)
"""The stake is split between bets that suit these multiples of the level."""

AlarmState = Literal["raised", "clear", "unknown"]


class Rate(NamedTuple):
    """An audited error rate: the answers it is taken over, and its estimator."""

    over: Callable[[Answer], bool]
    estimate: Callable[[Sample], RateEstimate | None]


MISCLASSIFICATION = Rate(lambda _: True, estimate_share)
P1_MISCLASSIFICATION = Rate(lambda answer: answer.truth == "P1", estimate_p1_misses)


class Alarm(NamedTuple):
    state: AlarmState
    days: int = 0
    """When raised: how many of the latest tallies hold the evidence."""


def sequential_alarm(days: Sequence[AuditTally], rate: Rate, level: float, *, among: int = 1) -> Alarm:
    """Whether the rate has risen over `level`, given the days oldest first.

    An alarm stands until later audits put the rate under the level. One of `among` tests made side by
    side needs that many times the evidence, so that together they err no more often than one.
    """
    level = min(max(level, 1e-9), 1 - 1e-9)
    bets = [(min(rise * level, (1 + level) / 2) - level) / (level * (1 - level)) for rise in _RISES]
    needed = math.log(EVIDENCE_NEEDED * among)
    stakes = [0.0] * len(bets)
    began = 0
    raised_on: int | None = None
    for today, tally in enumerate(days):
        if raised_on is not None:
            if _lately_under(days[raised_on + 1 : today + 1], rate, level):
                stakes, raised_on = [0.0] * len(bets), None
            continue
        if max(stakes) <= 0:
            began = today
        outcomes = _outcomes(tally, rate)
        stakes = [
            max(stake, 0.0) + sum(n * math.log1p(bet * size * (wrong - level)) for wrong, size, n in outcomes)
            for stake, bet in zip(stakes, bets, strict=True)
        ]
        if _log_mean(stakes) >= needed:
            raised_on = today
    if raised_on is not None:
        return Alarm("raised", len(days) - began)
    return Alarm("clear" if _lately_under(days, rate, level) else "unknown")


def _outcomes(tally: AuditTally, rate: Rate) -> list[tuple[bool, float, float]]:
    """A day's audits as (wrong, scaled weight, how many)."""
    sample = weigh(tally)
    if not sample.answers:
        return []
    # A quiet day may draw suspicious tickets only; the mean weight keeps them from passing for all.
    scale = max(tally.tickets.total() / sample.drawn, *(answer.weight for answer in sample.answers))
    outcomes: list[tuple[bool, float, float]] = [
        (is_wrong(answer), answer.weight / scale, answer.n) for answer in sample.answers if rate.over(answer)
    ]
    # Reviewers answer suspicious tickets first, so a stratum still waiting is taken to be right.
    waiting = sum(
        gap.tickets
        for gap in sample.gaps
        if not gap.by_chance and gap.call and rate.over(Answer(gap.call, gap.call, 1, 1))
    )
    return [*outcomes, (False, 1.0, waiting / scale)]


def _log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(each - top) for each in logs) / len(logs))


def _lately_under(days: Sequence[AuditTally], rate: Rate, level: float) -> bool:
    """Whether the latest 1, 2, 4, … days bound the rate under the level before any of them reads over it."""
    span = 1
    while span < 2 * len(days):
        if estimate := rate.estimate(weigh(pooled(days[-span:]))):
            if estimate.value >= level:
                return False
            if estimate.upper() < level:
                return True
        span *= 2
    return False
