"""Following incidents after a bug, so that one which trips it keeps no other from being told."""

from collections.abc import Iterable, Sequence
from copy import deepcopy

from sevwatch.alerts import tables
from sevwatch.alerts.groups import Backlog
from sevwatch.alerts.incidents import Incident
from sevwatch.alerts.updating import IncidentUpdate
from sevwatch.failures.repairs import isolating
from sevwatch.model.time import MINUTE
from sevwatch.store.escalations import report_put_off
from sevwatch.store.outbox import Outbox
from sevwatch.store.transaction import Transaction

ODD_INCIDENTS = Outbox("odd incidents", Incident)
"""By key, each due when it is to be tried again. It may never have been stored as an incident."""


class CarefulUpdate(IncidentUpdate):
    """It first follows the incidents in a transaction that is thrown away."""

    def follow(self, blanks: Iterable[Incident], *, release: Backlog | None = None) -> None:
        def rehearse(some: Sequence[Incident]) -> list[Incident]:
            update = IncidentUpdate(
                Transaction(self.tx.store), self._settings, self._routing, self._rubric, self.now
            )
            update.follow(deepcopy(some), release=deepcopy(release))
            update.finish()
            return list(some)

        super().follow(isolating(list(blanks), rehearse, self._put_off), release=release)

    def _put_off(self, incident: Incident, error: Exception) -> list[Incident]:
        report_put_off(self.tx.store, error, "incidents", f"the incident {incident.key}", self.now)
        ODD_INCIDENTS.put(self.tx, incident, self.now + MINUTE, incident.key)
        for index in (tables.TIMERS, tables.HELD):
            self.tx.rank(index, incident.key, None)
        return []
