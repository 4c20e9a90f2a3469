"""Since when the feed has shown how tickets are handled. Before that, escalation clocks are not measured."""

from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.model.time import NEVER, Instant
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, read_counts

TIMED_FROM = Table("timed_from", float)
"""One record, under `ONLY`: the time of the first escalation, status or staff message, or `NEVER`."""


def timed_from(store: Store) -> Instant:
    stored = TIMED_FROM.get(store, ONLY)
    if stored is not None:
        return stored
    # A store of the first release has no record. Its feed shows handling if a clock was ever met.
    totals = read_counts(store, [ALL_TIME]).summed(Total)
    return 0.0 if any(total.name == "escalations" for total in totals) else NEVER
