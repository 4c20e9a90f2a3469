"""How well reviewers agree. A figure that the labels leave undefined is None."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from sevwatch.detectors.estimates.intervals import TWO_SIDED, proportion_interval
from sevwatch.detectors.estimates.metrics import percent
from sevwatch.model.severity import SEVERITIES, Severity

Labels = Mapping[str, Severity | None]
"""One ticket's labels by reviewer. None is a blank."""
_Pairs = Counter[tuple[Severity, Severity]]


class Kappa(Struct, frozen=True):
    """With its large-sample 95% interval (Fleiss, Cohen and Everitt)."""

    value: float
    low: float
    high: float


class Agreement(Struct, frozen=True):
    n: int
    """Tickets with at least two labels."""
    pairs: int
    agreed: int
    percent: float | None
    low: float | None
    high: float | None
    reviewers: tuple[str, ...]
    """Those who share a ticket with someone, by name."""
    kappa: Kappa | None
    """Cohen's, for exactly two reviewers."""
    alpha: float | None
    """Krippendorff's, nominal."""
    confusion: dict[Severity, dict[Severity, int]]
    """Pairs of labels. The row is that of the reviewer whose name sorts first."""


def measure_agreement(tickets: Iterable[Labels]) -> Agreement:
    """Blanks are left out, and with them any ticket that has fewer than two labels."""
    given = ({name: label for name, label in sorted(labels.items()) if label} for labels in tickets)
    shared = [labels for labels in given if len(labels) > 1]
    reviewers = tuple(sorted({name for labels in shared for name in labels}))
    pairs: _Pairs = Counter(pair for labels in shared for pair in combinations(labels.values(), 2))
    agreed = sum(pairs[label, label] for label in SEVERITIES)
    share = low = high = None
    if shared:
        # The pairs of one ticket are not independent, so the interval counts tickets.
        exact = agreed / pairs.total()
        share, low, high = map(percent, (exact, *proportion_interval(exact * len(shared), len(shared))))
    return Agreement(
        n=len(shared),
        pairs=pairs.total(),
        agreed=agreed,
        percent=share,
        low=low,
        high=high,
        reviewers=reviewers,
        kappa=_cohens_kappa(pairs) if len(reviewers) == 2 else None,
        alpha=_krippendorffs_alpha([Counter(labels.values()) for labels in shared]),
        confusion={row: {column: pairs[row, column] for column in SEVERITIES} for row in SEVERITIES},
    )


def _cohens_kappa(pairs: _Pairs) -> Kappa | None:
    if len({label for pair in pairs for label in pair}) < 2:
        return None
    n = pairs.total()
    rows = {label: sum(pairs[label, other] for other in SEVERITIES) / n for label in SEVERITIES}
    columns = {label: sum(pairs[other, label] for other in SEVERITIES) / n for label in SEVERITIES}
    by_chance = sum(rows[label] * columns[label] for label in SEVERITIES)
    observed = sum(pairs[label, label] for label in SEVERITIES) / n
    kappa = (observed - by_chance) / (1 - by_chance)

    mean_square = sum(
        count / n * ((row == column) - (columns[row] + rows[column]) * (1 - kappa)) ** 2
        for (row, column), count in pairs.items()
    )
    variance = (mean_square - (kappa - by_chance * (1 - kappa)) ** 2) / (n * (1 - by_chance) ** 2)
    margin = NormalDist().inv_cdf(1 - TWO_SIDED) * sqrt(max(variance, 0))
    return Kappa(kappa, max(kappa - margin, -1.0), min(kappa + margin, 1.0))


def _krippendorffs_alpha(tickets: list[Counter[Severity]]) -> float | None:
    everything: Counter[Severity] = sum(tickets, Counter())
    if len(everything) < 2:
        return None
    return 1 - sum(map(_disagreement, tickets)) / _disagreement(everything)


def _disagreement(labels: Counter[Severity]) -> float:
    """The ordered pairs of labels that differ, each label having one vote to spread over its pairs."""
    n = labels.total()
    return (n * n - sum(count * count for count in labels.values())) / (n - 1)
