"""What the feed has shown so far.

Until it shows how tickets are handled, escalation clocks are not measured. The names of the fields that its
events have carried tell a rule's field from a misspelling.
"""

from collections.abc import Collection, Iterable

from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.model.time import NEVER, Instant
from sevwatch.rules.values import canonical_name
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, read_counts

TIMED_FROM = Table("timed_from", float)
"""One record, under `ONLY`: the time of the first escalation, status or staff message, or `NEVER`."""

MAX_NAMES = 1000
_LONGEST_NAME = 100
_SEEN = Table("fields_seen", frozenset[str])


def timed_from(store: Store) -> Instant:
    stored = TIMED_FROM.get(store, ONLY)
    if stored is not None:
        return stored
    # A store of the first release has no record. Its feed shows handling if a clock was ever met.
    totals = read_counts(store, [ALL_TIME]).summed(Total)
    return 0.0 if any(total.name == "escalations" for total in totals) else NEVER


def fields_seen(store: Store) -> frozenset[str]:
    return _SEEN.get(store, ONLY) or frozenset()


def note_fields(tx: Transaction, carried: Iterable[str], read: Collection[str]) -> None:
    """A sender may make up names without end, so past `MAX_NAMES` only those in `read` are added."""
    if not (names := set(map(canonical_name, carried))):
        return
    seen = tx.get(_SEEN, ONLY) or frozenset()
    others = sorted(name for name in names - seen if name.isidentifier() and len(name) <= _LONGEST_NAME)
    if new := (names - seen).intersection(read).union(others[: max(0, MAX_NAMES - len(seen))]):
        tx.put(_SEEN, ONLY, seen | new)
