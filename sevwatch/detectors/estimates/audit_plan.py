"""Which tickets are audited: a probability for each stratum and day, and a draw nobody can foresee."""

from collections import Counter
from hashlib import blake2b
from itertools import product

from msgspec import Struct

from sevwatch.detectors.estimates.intervals import proportion_interval
from sevwatch.model.counts import Called, Counts, Stratum
from sevwatch.model.policy import Reviews
from sevwatch.model.severity import SEVERITIES
from sevwatch.model.ticket import Draw

_BOTH = (False, True)
STRATA = tuple(Stratum(*traits) for traits in product((None, *SEVERITIES), _BOTH, _BOTH, _BOTH))
"""Stored plans list their probabilities in this order."""
_POSITION = {stratum: position for position, stratum in enumerate(STRATA)}


class AuditPlan(Struct, frozen=True):
    """One UTC day's chances of an audit, in the order of `STRATA`. None is zero."""

    probabilities: tuple[float, ...]

    def probability(self, stratum: Stratum) -> float:
        return self.probabilities[_POSITION[stratum]]


def _emphasis(stratum: Stratum) -> int:
    """How many times likelier than a routine ticket's an audit is.

    Errors gather in suspicious tickets, and calls of P1 are the P1 rate's denominator. The factors
    stay small because most tickets are routine, and their audits set the width of every interval.
    """
    if stratum.flagged or stratum.severity is None:
        return 4
    if stratum.low_confidence or stratum.severity == "P1":
        return 3
    return 2 if stratum.unchecked else 1


def plan_audits(day_before: Counts, reviews: Reviews) -> AuditPlan:
    """The plan that would have spent the daily budget, in expectation, on the day before's tickets."""
    tickets: Counter[int] = Counter()
    for _, cell, amount in day_before.dated(Called):
        tickets[_emphasis(cell.stratum)] += amount.n
    routine = _routine_probability(
        +tickets or Counter({1: reviews.first_day_tickets}), reviews.audits_per_day
    )
    return AuditPlan(tuple(min(1.0, routine * _emphasis(stratum)) for stratum in STRATA))


def _routine_probability(tickets: Counter[int], budget: int) -> float:
    """Budget that a stratum audited in full cannot use goes to the others."""
    demand = sum(emphasis * n for emphasis, n in tickets.items())
    for emphasis, n in sorted(tickets.items(), reverse=True):
        if budget * emphasis < demand:
            return budget / demand
        budget -= n
        demand -= emphasis * n
    return 1.0


def expected_interval(audits: int, rate: float) -> tuple[float, float]:
    """The 95% interval that so many equally weighted audits give, if `rate` of the calls are wrong."""
    return proportion_interval(rate * audits, audits)


def draw_key(secret: str) -> bytes:
    """The key for `draw`, from a secret of any length."""
    return blake2b(secret.encode(errors="replace")).digest()


def draw(plan: AuditPlan, key: bytes, ticket_id: str, stratum: Stratum) -> Draw:
    """The same on every worker and replay. `key` is the deployment's secret, of at most 64 bytes."""
    probability = plan.probabilities[_POSITION[stratum]]
    digest = blake2b(ticket_id.encode(errors="surrogatepass"), key=key, digest_size=6).digest()
    return Draw(stratum, probability, int.from_bytes(digest) < probability * 2**48)
