"""Forgetting incidents that are over, with their deliveries."""

from sevwatch.alerts import tables
from sevwatch.governance.retention import expire_listed
from sevwatch.model.time import DAY, Instant
from sevwatch.store.base import Store
from sevwatch.store.transaction import Transaction, first_members, transact

_AT_ONCE = 200


def expire_alerts(store: Store, wall: Instant, keep: float) -> bool:
    """True if more is waiting to expire."""

    def work(tx: Transaction) -> bool:
        keys = first_members(store, tables.INCIDENTS.name, _AT_ONCE, wall - keep)
        for incident in tx.get_many(tables.INCIDENTS, keys).values():
            if incident.status == "resolved":
                tx.put(tables.INCIDENTS, incident.key, None)
                for name in incident.audience:
                    key = tables.delivery_key(incident.key, name)
                    tx.delete_listed(tables.DELIVERIES, key)
                    tx.rank(tables.FAILING, key, None)
                    tables.enqueue(tx, name, incident.key, None)
        for key in keys:
            tx.rank(tables.INCIDENTS.name, key, None)
        expire_listed(tx, tables.SILENCES, wall - keep)
        expire_listed(tx, tables.RATES, wall - DAY)
        return len(keys) == _AT_ONCE

    return transact(store, "retention", work)
