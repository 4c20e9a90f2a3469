"""The pages of a chaos run: a PagerDuty that fails at random, and what it must show in the end."""

import threading
import time
from contextlib import suppress
from typing import NamedTuple

from benchmarks.chaos.traffic import SURGING
from sevwatch.alerts.incidents import incident_key, ticket_key
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.history.surges import SURGES
from sevwatch.model.findings import as_json
from sevwatch.store.outbox import FOR_ALERTS
from tests.support.cluster import classified
from tests.support.services import eventually
from tests.support.standins.pagerduty import PagerDuty

SETTINGS = {"storm_after": 8, "alert_timeout": "3s"}
FAILING_SHARE = 0.2
_LATE = "late-trigger"
# The traffic never hits its rule, so such a ticket pages under its own key whatever storms there are.
INJURY = "The charger caught fire and burned my hand, I am in hospital."
_SLOWEST_REQUEST = 4


class Pager(PagerDuty):
    """It sits on one ticket's trigger, and lets it land just after that ticket's resolve."""

    def __init__(self):
        super().__init__(time.time)
        self.holding, self.landed = threading.Event(), threading.Event()
        self._resolved = threading.Event()
        self._expected = False

    def late_events(self):
        self._expected = True
        call = classified(_LATE, body=INJURY, id="call")
        return call, {"type": "ticket.escalated", "ticket_id": _LATE, "at": call["at"], "id": "escalation"}

    def still_holds(self):
        return self._expected and not self.landed.is_set()

    def rang_for(self, ticket_id):
        with self.lock:
            return any(ticket_id in page.rang_for for page in self.pages)

    def status_of(self, key):
        with self.lock:
            return next((page.status for page in reversed(self.pages) if page.incident == key), None)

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


class Pages(NamedTuple):
    problems: list[str]
    due: int
    repeated: int
    """Tickets that paged alone in a lost moment, and are in a storm as well."""


def await_pages(cluster, pager, patience, may_repeat):
    """What is still wrong with the pages once delivery has had its time."""
    pager.fail_at_random(0)
    time.sleep(_SLOWEST_REQUEST)
    findings = [f for f in cluster.findings() if f.ticket_id and (f.lane, f.status) == ("page", "open")]
    published = [as_json(finding, {}) for finding in findings]

    def look():
        landed = ["the held trigger's resolve was never sent"] if pager.still_holds() else []
        covers = _covers(cluster, pager, findings)
        twice = {key for key, n in covers.items() if n == 2 and may_repeat}
        # A storm's own list may be minutes old, and is from before the loss.
        told = [each for each in pager.problems(published) if not (may_repeat and " is in " in each)]
        wrong = [
            f"{key} is covered by {n} incidents" for key, n in covers.items() if n != 1 and key not in twice
        ]
        return Pages([*landed, *told, *wrong], len(findings), len(twice))

    with suppress(TimeoutError):
        eventually(lambda: not FOR_ALERTS.depth(cluster.store) and not look().problems, timeout=patience)
    return look()


def await_surge(cluster, pager, patience):
    """What is wrong with the surge: it is to be found once, and to ring once."""

    def problems():
        surges = [each for each in SURGES.listed(cluster.store, SURGES.name) if each.tickets.keys() & SURGING]
        if len(surges) != 1:
            return [f"the surge was found {len(surges)} times"]
        with pager.lock:
            rings = sum(page.incident == incident_key("trend", surges[0].id) for page in pager.pages)
        return [] if rings == 1 else [f"the surge rang {rings} times"]

    with suppress(TimeoutError):
        eventually(lambda: not problems(), timeout=patience)
    return problems()


def _covers(cluster, pager, findings):
    """A storm lists only some of its tickets, so the store says which incident should speak for each."""
    keys = {ticket_key(finding.ticket_id, finding.cycle) for finding in findings}
    incidents = INCIDENTS.get_many(cluster.store, keys)
    with pager.lock:
        shown = {page.incident for page in pager.open_pages()}
    return {key: len(shown & {key, key in incidents and incidents[key].group}) for key in keys}
