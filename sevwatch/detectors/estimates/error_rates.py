"""Error rates from a weighted sample of audits, with bounds that hold when errors are rare."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sevwatch.detectors.estimates.intervals import ONE_SIDED, beta_quantile, lower_bound, upper_bound
from sevwatch.detectors.estimates.samples import Answer, AuditTally, Sample


class RateEstimate(Protocol):
    @property
    def value(self) -> float: ...
    @property
    def effective_n(self) -> float: ...
    def lower(self, tail: float = ONE_SIDED) -> float: ...
    def upper(self, tail: float = ONE_SIDED) -> float: ...


def is_wrong(answer: Answer) -> bool:
    return answer.call != answer.truth


def is_under(answer: Answer) -> bool:
    return answer.call is not None and answer.truth < answer.call


def is_over(answer: Answer) -> bool:
    return answer.call is not None and answer.call < answer.truth


class _Mass(NamedTuple):
    """A weighted count of audits and its variance."""

    total: float
    variance: float

    @classmethod
    def of(cls, answers: Iterable[Answer]) -> "_Mass":
        total = variance = 0.0
        for _, _, weight, n in answers:
            total += weight * n
            variance += weight * weight * n
        return cls(total, variance)

    def plus(self, weight: float) -> "_Mass":
        return _Mass(self.total + weight, self.variance + weight * weight)

    @property
    def effective_n(self) -> float:
        return self.total * self.total / self.variance


@dataclass(frozen=True)
class ShareEstimate:
    """A share of all tickets, with Korn-Graubard bounds: exact ones, at the effective sample size."""

    value: float
    effective_n: float
    unknown: float
    """The share of tickets that no answer stands for. The bounds allow them to be anything."""

    def lower(self, tail: float = ONE_SIDED) -> float:
        return lower_bound(self.value * self.effective_n, self.effective_n, tail) * (1 - self.unknown)

    def upper(self, tail: float = ONE_SIDED) -> float:
        known = upper_bound(self.value * self.effective_n, self.effective_n, tail)
        return known * (1 - self.unknown) + self.unknown


def estimate_share(sample: Sample, counted: Callable[[Answer], bool] = is_wrong) -> ShareEstimate | None:
    """The inverse-probability weighted share; None without an answer."""
    if not sample.answers:
        return None
    hits = _Mass.of(answer for answer in sample.answers if counted(answer))
    rest = _Mass.of(answer for answer in sample.answers if not counted(answer))
    whole = _Mass(hits.total + rest.total, hits.variance + rest.variance)
    share = hits.total / whole.total
    # The observed variance is too small whenever the thinly audited strata happen to show no error,
    # so the size that the weights alone imply (Kish's) is a ceiling.
    effective_n = whole.effective_n
    if 0 < share < 1:
        variance = (hits.variance * (1 - share) ** 2 + rest.variance * share**2) / whole.total**2
        effective_n = min(effective_n, share * (1 - share) / variance)
    return ShareEstimate(share, effective_n, sample.unrepresented / (whole.total + sample.unrepresented))


@dataclass(frozen=True)
class MissEstimate:
    """The share of true P1s that were called anything else.

    Misses and catches are weighted counts of rare events, each taken as a gamma variable. A bound adds
    to one side the heaviest audit that side could have had, from any of its strata, whether or not one
    was seen there. With equal weights these are the exact binomial bounds.
    """

    missed: _Mass
    caught: _Mass
    unseen_miss: float
    unseen_catch: float

    @property
    def value(self) -> float:
        return self.missed.total / (self.missed.total + self.caught.total)

    @property
    def effective_n(self) -> float:
        """The equally weighted true P1s that would bound the misses as well."""
        return (self.missed.total + self.caught.total) / self.unseen_miss

    def lower(self, tail: float = ONE_SIDED) -> float:
        if not self.missed.total:
            return 0.0
        return _share_quantile(self.missed, self.caught.plus(self.unseen_catch), tail)

    def upper(self, tail: float = ONE_SIDED) -> float:
        if not self.caught.total:
            return 1.0
        return _share_quantile(self.missed.plus(self.unseen_miss), self.caught, 1 - tail)


def _share_quantile(part: _Mass, rest: _Mass, chance: float) -> float:
    """A quantile of part / (part + rest), through the beta variable that two gammas form."""
    beta = beta_quantile(part.effective_n, rest.effective_n, chance)
    scaled = beta * part.variance / part.total
    return scaled / (scaled + (1 - beta) * rest.variance / rest.total)


def estimate_p1_misses(sample: Sample) -> MissEstimate | None:
    """None until an audit has found a true P1."""
    critical = [answer for answer in sample.answers if answer.truth == "P1"]
    if not critical:
        return None
    lower, top = _heaviest_unseen(sample, called_p1=False), _heaviest_unseen(sample, called_p1=True)
    return MissEstimate(
        missed=_Mass.of(answer for answer in critical if answer.call != "P1"),
        caught=_Mass.of(answer for answer in critical if answer.call == "P1"),
        unseen_miss=lower or top,
        unseen_catch=top or lower,
    )


def _heaviest_unseen(sample: Sample, *, called_p1: bool) -> float:
    """The most tickets that one more answer could stand for. Strata left unanswered count as one, whole."""
    gaps = [gap for gap in sample.gaps if (gap.call == "P1") == called_p1]
    weights = [answer.weight for answer in sample.answers if (answer.call == "P1") == called_p1]
    weights += [gap.tickets for gap in gaps if gap.by_chance]
    return max([*weights, sum(gap.tickets for gap in gaps if not gap.by_chance)])


class ConfirmedMisses(NamedTuple):
    """True P1s that a person found filed lower, by any route, against the most that can have been caught."""

    missed: int
    caught_at_most: float

    @property
    def total(self) -> float:
        return self.missed + self.caught_at_most

    @property
    def floor(self) -> float:
        """The P1 rate is at least this: misses nobody found and wrong calls of P1 can only add to it."""
        return self.missed / self.total if self.missed else 0.0

    def reaches(self, level: float) -> bool:
        return self.missed > 0 and self.floor >= level


def confirmed_misses(tally: AuditTally, sample: Sample) -> ConfirmedMisses:
    ruled = sum(n for (call, ruling), n in tally.rulings.items() if ruling == "P1" != call)
    audited = sum(answer.n for answer in sample.answers if answer.truth == "P1" != answer.call)
    lowered = sum(n for (call, ruling), n in tally.rulings.items() if call == "P1" != ruling)
    called: float = sum(n for stratum, n in tally.tickets.items() if stratum.severity == "P1")
    if sample.answered >= tally.tickets.total():
        # Only audited tickets are here, so the calls of P1 that were not drawn are known by weight alone.
        called = sum(answer.weight * answer.n for answer in sample.answers if answer.call == "P1")
    # An audit is usually a ruling too, so the two counts overlap.
    return ConfirmedMisses(max(ruled, audited), max(called - lowered, 0))
