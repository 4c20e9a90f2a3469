"""The periodic step: the detectors about many tickets, over the counts."""

from collections.abc import Iterator

from sevwatch.detectors.confidence import confidence_conditions, last_hour
from sevwatch.detectors.outcomes import outcome_conditions
from sevwatch.detectors.rates import rate_conditions
from sevwatch.detectors.shift import shift_conditions, shift_window
from sevwatch.detectors.trends import Condition
from sevwatch.model.counts import Bucket, Counts, days
from sevwatch.model.policy import Policy
from sevwatch.model.time import DAY, Instant


def metrics_window(policy: Policy, now: Instant) -> list[Bucket]:
    """The days over which the five metrics are reported and watched."""
    return days(now - (policy.targets.window_days - 1) * DAY, now)


def buckets_read(policy: Policy, now: Instant) -> list[Bucket]:
    """All that `conditions` looks at."""
    reach = max(policy.targets.window_days, policy.thresholds.outcome_days)
    return max(days(now - reach * DAY, now), shift_window(now), key=len) + last_hour(now)


def daily_conditions(counts: Counts, policy: Policy, now: Instant) -> Iterator[Condition]:
    """Those that rest on day buckets."""
    yield from outcome_conditions(counts, policy.thresholds, now)
    yield from rate_conditions(counts.within(metrics_window(policy, now)), policy)
    yield from shift_conditions(counts, now)


def conditions(counts: Counts, policy: Policy, now: Instant) -> Iterator[Condition]:
    yield from confidence_conditions(counts, policy.thresholds, now)
    yield from daily_conditions(counts, policy, now)
