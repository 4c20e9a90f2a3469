"""What this process told a destination, in case the store forgets it, as in a fail-over.

The input that the store lost is applied again, but need not lead to the same messages. A page may be left
open under a key that nothing names any more, or be resolved while the store takes it for open.

1. Each claim is numbered, and its commit stores the number. A lower number there gives away what was lost.
2. Store what was forgotten at once, since this process may not outlive the wait.
3. Wait until the input has been applied again and the incidents have followed.
4. Put each forgotten send on record as one with an unknown outcome. The sender then says how things stand.
"""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import structs

from sevwatch.alerts import tables
from sevwatch.alerts.delivery import Claim, Delivery, Traits, doubt
from sevwatch.alerts.incidents import Incident, address
from sevwatch.model.time import NEVER, Instant
from sevwatch.store.outbox import FOR_ALERTS, Outbox
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.live import Live

_MOST_REMEMBERED = 1000
_FOR_THE_TIMERS = 5.0
_LAST_CLAIMS = Table("last_claims", int)


class _Send(NamedTuple):
    number: int
    incident: Incident
    claim: Claim
    ring: int


class Recollection:
    """Only of a destination where saying the same again disturbs nobody."""

    def __init__(self, deployment: Live[object], name: str, traits: Traits) -> None:
        self._deployment, self._store, self._name, self._traits = deployment, deployment.store, name, traits
        self._id, self._claims = os.urandom(8).hex(), 0
        self._lock = threading.Lock()
        self._sends: deque[_Send] = deque(maxlen=_MOST_REMEMBERED)
        self._forgotten: list[_Send] = []
        self._to_restore = Outbox(f"forgotten:{name}", _Send)
        self._noticed_at = self._applied_at = NEVER

    @contextmanager
    def claiming(self, tx: Transaction, incident: Incident, claim: Claim, ring: int) -> Iterator[None]:
        """Around the commit of a claim."""
        if not self._traits.repeats or claim.wanted.status == "noted":
            yield
            return
        with self._lock:
            self._notice(tx.get(_LAST_CLAIMS, self._id))
            self._claims += 1
            tx.put(_LAST_CLAIMS, self._id, self._claims)
            yield
            self._sends.append(_Send(self._claims, incident, claim, ring))

    def run(self) -> bool:
        """True if more is waiting."""
        with self._lock:
            if self._sends:
                self._notice(_LAST_CLAIMS.get(self._store, self._id))
            if self._forgotten:
                transact(self._store, self._name, self._keep_forgotten)
                self._forgotten.clear()
        noticed_at = self._to_restore.oldest(self._store) if self._traits.repeats else None
        if noticed_at is None or not self._caught_up(noticed_at):
            return False
        transact(self._store, self._name, self._restore_one)
        return True

    def _notice(self, stored: int | None) -> None:
        while self._sends and self._sends[-1].number > (stored or 0):
            self._forgotten.append(self._sends.pop())

    def _keep_forgotten(self, tx: Transaction) -> None:
        now = self._deployment.loop.wall()
        for send in reversed(self._forgotten):
            self._to_restore.put(tx, send, now)

    def _caught_up(self, noticed_at: Instant) -> bool:
        now = self._deployment.loop.wall()
        if noticed_at != self._noticed_at:
            self._noticed_at, self._applied_at = noticed_at, NEVER
        if not self._deployment.settled() or self._deployment.now() < noticed_at:
            return False
        self._applied_at = min(self._applied_at, now + _FOR_THE_TIMERS)
        return self._applied_at <= min(now, FOR_ALERTS.oldest(self._store) or now)

    def _restore_one(self, tx: Transaction) -> None:
        for key, send in self._to_restore.due(tx, self._noticed_at, 1).items():
            self._to_restore.remove(tx, key)
            self._restore(send, tx)

    def _restore(self, send: _Send, tx: Transaction) -> None:
        now, key = self._deployment.loop.wall(), send.incident.key
        incident = tx.get(tables.INCIDENTS, key) or _ended(send.incident, now)
        incident.audience.setdefault(self._name, send.claim.wanted)
        address(incident, {}, now)
        tables.put_incident(tx, incident, now)
        tables.LOOK_AGAIN.put(tx, key, now)

        delivery_key = tables.delivery_key(key, self._name)
        delivery = tx.get(tables.DELIVERIES, delivery_key) or Delivery(key, self._name, incident.ticket_id)
        doubt(delivery, send.claim, now)
        if self._traits.pager:
            delivery.earlier_rings |= dict.fromkeys(range(delivery.ring, send.ring), "open")
        delivery.ring = max(delivery.ring, send.ring)
        tx.put(tables.DELIVERIES, delivery_key, delivery)


def _ended(lost: Incident, now: Instant) -> Incident:
    """It did not form again. Those of its tickets that still need a page are in other incidents."""
    members = lost.members and structs.replace(lost.members, asks={})
    blank = Incident(lost.key, lost.kind, lost.opened_at, lane=lost.lane, summary=lost.summary)
    return structs.replace(
        blank, resolved_at=now, ticket_id=lost.ticket_id, cycle=lost.cycle, members=members
    )
