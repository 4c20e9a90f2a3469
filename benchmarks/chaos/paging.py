"""The pages of a chaos run: a PagerDuty that fails at random, and what it must show in the end."""

import threading
import time
from contextlib import suppress

from sevwatch.alerts.incidents import ticket_key
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.model.findings import as_json
from sevwatch.store.outbox import FOR_ALERTS
from tests.support.cluster import classified
from tests.support.services import eventually
from tests.support.standins.pagerduty import PagerDuty

SETTINGS = {"storm_after": 8, "alert_timeout": "3s"}
FAILING_SHARE = 0.2
_LATE = "late-trigger"
# No other ticket hits its rule, so it pages under its own key whatever storms there are.
_INJURY = "The charger caught fire and burned my hand, I am in hospital."
_SLOWEST_REQUEST = 4


class Pager(PagerDuty):
    """It sits on one ticket's trigger, and lets it land just after that ticket's resolve."""

    def __init__(self):
        super().__init__(time.time)
        self.holding, self.landed = threading.Event(), threading.Event()
        self._resolved = threading.Event()
        call = classified(_LATE, body=_INJURY, id="call")
        escalation = {"type": "ticket.escalated", "ticket_id": _LATE, "at": call["at"], "id": "escalation"}
        self.late_events = call, escalation

    def receive(self, request):
        if request.json["dedup_key"] != ticket_key(_LATE, 1) or self.holding.is_set():
            return super().receive(request)
        self.holding.set()
        self._resolved.wait()
        reply = self.act(request)
        self.landed.set()
        return reply

    def answer(self, request):
        reply = super().answer(request)
        sent = request.json["dedup_key"], request.json["event_action"]
        if sent == (ticket_key(_LATE, 1), "resolve") and reply.status == 202:
            self._resolved.set()
        return reply


def await_pages(cluster, pager, patience):
    """What is still wrong with the pages once delivery has had its time."""
    pager.fail_at_random(0)
    time.sleep(_SLOWEST_REQUEST)
    findings = [f for f in cluster.findings() if f.ticket_id and (f.lane, f.status) == ("page", "open")]
    published = [as_json(finding, {}) for finding in findings]

    def problems():
        landed = [] if pager.landed.is_set() else ["the held trigger's resolve was never sent"]
        return [*landed, *pager.problems(published), *_uncovered(cluster, pager, findings)]

    with suppress(TimeoutError):
        eventually(lambda: not FOR_ALERTS.depth(cluster.store) and not problems(), timeout=patience)
    return problems(), len(findings)


def _uncovered(cluster, pager, findings):
    """A storm lists only some of its tickets, so the store says which incident should speak for each."""
    keys = {ticket_key(finding.ticket_id, finding.cycle) for finding in findings}
    incidents = INCIDENTS.get_many(cluster.store, keys)
    with pager.lock:
        shown = {page.key for page in pager.open_pages()}
    covers = {key: shown & {key, key in incidents and incidents[key].group} for key in keys}
    return [f"{key} is covered by {len(pages)} incidents" for key, pages in covers.items() if len(pages) != 1]
