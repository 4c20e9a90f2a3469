"""Which tickets a customer's erasure reaches, live and in files.

It reaches a ticket that names the customer in an event dated up to the erasure. A later ticket is a new one.
"""

from sevwatch.model.decoding import MAX_AHEAD
from sevwatch.model.time import Instant
from sevwatch.monitor.admission import SKEW


def erasure_date(at: Instant, arrived_at: Instant) -> Instant:
    """The date that counts for an event. One from the future must not slip past an erasure."""
    return min(at, arrived_at) if at - arrived_at <= SKEW else arrived_at - MAX_AHEAD


def reaches(erased_until: Instant, at: Instant, arrived_at: Instant) -> bool:
    return erasure_date(at, arrived_at) <= erased_until


def reaches_in_file(erased_until: Instant, at: Instant, *, stands_before: bool) -> bool:
    """A file has no arrival times. An event that stands first arrived first, if a clock's error allows it."""
    in_time = stands_before and at <= erased_until + MAX_AHEAD
    return reaches(erased_until, at, erased_until if in_time else at)
