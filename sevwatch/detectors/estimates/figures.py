"""What the counts say beside the five metrics. None of it is an error rate: only audits give that."""

from collections import Counter, defaultdict

from msgspec import Struct

from sevwatch.detectors.estimates.countable import COUNTABLES
from sevwatch.detectors.estimates.error_rates import estimate_share
from sevwatch.detectors.estimates.intervals import TWO_SIDED, proportion_interval
from sevwatch.detectors.estimates.metrics import agreeing_pairs, percent
from sevwatch.detectors.estimates.samples import EVERYONE, Ledger, Slice, pooled, weigh
from sevwatch.model.counts import MICRO, Amount, Bucket, Called, Clocked, Counts, Ruled
from sevwatch.model.severity import SEVERITIES, Severity


class Ratio(Struct, frozen=True):
    count: int
    of: int
    percent: float | None


def _ratio(count: int, of: int) -> Ratio:
    return Ratio(count, of, percent(count / of) if of else None)


def _called(counts: Counts, part: Slice) -> list[tuple[Called, Amount]]:
    return [(cell, amount) for _, cell, amount in counts.dated(Called) if part.holds(cell.version)]


def _ruled(counts: Counts, part: Slice) -> list[tuple[Ruled, Amount]]:
    return [(cell, amount) for _, cell, amount in counts.dated(Ruled) if part.holds(cell.version)]


def _totals(counts: Counts, part: Slice, *names: str) -> list[int]:
    return [COUNTABLES[name].total(counts, part) for name in names]


def rule_mismatch_rate(counts: Counts, part: Slice = EVERYONE) -> Ratio:
    """First calls that were below what an enforced rule required, or unusable there, of all first calls."""
    return _ratio(*_totals(counts, part, "below_rule", "classified"))


def override_rate(counts: Counts, part: Slice = EVERYONE) -> Ratio:
    """Tickets ever overridden, of those with a ruling. Reviews seek out errors, so this reads high."""
    return _ratio(*_totals(counts, part, "overridden", "ruled"))


class Overrides(Struct, frozen=True):
    """`tickets` were ever overridden; the others compare the agent's first call with the last ruling."""

    tickets: int
    raised: int
    lowered: int
    missed_p1: int


def overrides(counts: Counts, part: Slice = EVERYONE) -> Overrides:
    return Overrides(*_totals(counts, part, "overridden", "raised", "lowered", "missed_p1"))


class SeverityChanges(Struct, frozen=True):
    """Tickets raised after new facts, and lowered once handled. Neither is the agent's error."""

    raised: int
    lowered: int


def severity_changes(counts: Counts, part: Slice = EVERYONE) -> SeverityChanges:
    return SeverityChanges(*_totals(counts, part, "raised_later", "lowered_later"))


class MatrixRow(Struct, frozen=True):
    call: Severity | None
    """None for unusable calls."""
    rulings: dict[Severity, int]


def ruling_matrix(counts: Counts, part: Slice = EVERYONE) -> list[MatrixRow]:
    """First calls against last rulings: P1 to P4, then unusable calls if there were any."""
    tickets: Counter[tuple[Severity | None, Severity]] = Counter()
    for cell, amount in _ruled(counts, part):
        tickets[cell.first, cell.ruling] += amount.n
    rows = [
        MatrixRow(call, {ruling: tickets[call, ruling] for ruling in SEVERITIES})
        for call in (*SEVERITIES, None)
    ]
    return [row for row in rows if row.call or any(row.rulings.values())]


class ReliabilityPoint(Struct, frozen=True):
    """The ruled tickets in one tenth of the confidence scale. All figures run from 0 to 1."""

    band: int
    n: int
    confidence: float
    accuracy: float
    low: float
    high: float


def reliability_curve(counts: Counts, part: Slice = EVERYONE) -> list[ReliabilityPoint]:
    """Stated confidence against the share of first calls that the ruling upheld."""
    bands: defaultdict[int, Amount] = defaultdict(Amount)
    upheld: Counter[int] = Counter()
    for cell, amount in _ruled(counts, part):
        if cell.band is not None:
            bands[cell.band].n += amount.n
            bands[cell.band].total += amount.total
            upheld[cell.band] += amount.n if cell.first == cell.ruling else 0
    return [
        ReliabilityPoint(
            band,
            ruled.n,
            ruled.total / (ruled.n * MICRO),
            upheld[band] / ruled.n,
            *proportion_interval(upheld[band], ruled.n),
        )
        for band, ruled in sorted(bands.items())
    ]


class TrendDay(Struct, frozen=True):
    """One UTC day. Escalation and agreement are the whole team's."""

    day: int
    tickets: int
    confidence: float | None
    rule_mismatches: Ratio
    overrides: Ratio
    sla_met: Ratio
    agreement: Ratio
    audits: int
    misclassification_percent: float | None
    misclassification_low: float | None
    misclassification_high: float | None


def daily_trends(counts: Counts, part: Slice = EVERYONE) -> list[TrendDay]:
    """The days that have counts, oldest first."""
    buckets = sorted(
        bucket
        for bucket, cells in counts.buckets.items()
        if bucket.span == "day" and any(amount.n for amount in cells.values())
    )
    return [_trend_day(bucket, counts.within([bucket]), part) for bucket in buckets]


def _trend_day(bucket: Bucket, counts: Counts, part: Slice) -> TrendDay:
    confident = [amount for cell, amount in _called(counts, part) if cell.band is not None]
    stated = sum(amount.n for amount in confident)
    clocks = [(clock.met, amount.n) for _, clock, amount in counts.dated(Clocked)]
    mismatches = rule_mismatch_rate(counts, part)
    sample = weigh(pooled(Ledger(counts).daily(part).values()))
    errors = estimate_share(sample)
    return TrendDay(
        day=bucket.start,
        tickets=mismatches.of,
        confidence=sum(amount.total for amount in confident) / (stated * MICRO) if stated else None,
        rule_mismatches=mismatches,
        overrides=override_rate(counts, part),
        sla_met=_ratio(sum(n for met, n in clocks if met), sum(n for _, n in clocks)),
        agreement=_ratio(*agreeing_pairs(counts)),
        audits=sample.answered,
        misclassification_percent=percent(errors.value) if errors else None,
        misclassification_low=percent(errors.lower(TWO_SIDED)) if errors else None,
        misclassification_high=percent(errors.upper(TWO_SIDED)) if errors else None,
    )


def models_by_volume(counts: Counts, part: Slice) -> list[str]:
    calls: Counter[str] = Counter()
    for cell, amount in _called(counts, part):
        calls[cell.version.model] += amount.n
    return [model for model, n in calls.most_common() if model and n > 0]


def agents_seen(counts: Counts) -> dict[str, list[str]]:
    """Each agent with the models it named."""
    versions = sorted({cell.version for cell, _ in _called(counts, EVERYONE)})
    return {
        agent: sorted({version.model for version in versions if version.agent == agent and version.model})
        for agent in dict.fromkeys(version.agent for version in versions)
    }
