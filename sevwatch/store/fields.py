"""The names of the fields that events have carried, for telling a rule's field from a misspelling."""

from collections.abc import Collection, Iterable

from sevwatch.rules.values import canonical_name
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction

MAX_NAMES = 1000
_LONGEST_NAME = 100
_SEEN = Table("fields_seen", frozenset[str])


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
