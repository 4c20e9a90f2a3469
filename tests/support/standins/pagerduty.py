"""PagerDuty's Events API v2, its webhooks, and a check of what it was told against the findings."""

import hmac
import json
import re
from collections import Counter
from dataclasses import dataclass

from sevwatch.alerts.incidents import ticket_key
from sevwatch.model.time import rfc3339
from tests.support.standins.server import Reply, Service

ROUTING_KEY = "0123456789abcdef0123456789abcdef"
WEBHOOK_SECRET, API_TOKEN = "test-secret", "a-rest-key"


@dataclass
class Page:
    """One of PagerDuty's incidents: somebody's phone rang."""

    key: str
    routing_key: str
    first: dict
    """The trigger that opened it."""
    last: dict
    at: float
    status: str = "triggered"

    @property
    def incident(self):
        """The key of sevwatch's incident, which all its rings share."""
        return self.key.partition(":ring-")[0]

    @property
    def rang_for(self):
        """The tickets that it named when it rang."""
        details = self.first["payload"].get("custom_details", {})
        return {*details.get("tickets", []), *filter(None, [details.get("ticket_id")])}

    @property
    def details(self):
        return self.last["payload"].get("custom_details", {})


class PagerDuty(Service):
    def __init__(self, clock):
        super().__init__(clock)
        self.events = []
        """Those taken, in the order in which they took effect."""
        self.pages = []
        self._webhooks = 0

    def settings(self):
        return {"pagerduty_url": f"{self.url}/v2/enqueue", "pagerduty_routing_key": ROUTING_KEY}

    def open_pages(self):
        return [page for page in self.pages if page.status != "resolved"]

    def actions(self):
        return [event["event_action"] for event in self.events]

    def webhook(self, page, what, by="Dana Reyes", *, with_key=True):
        """Do something to a page, and give the V3 webhook that tells of it. `by` is None for no person."""
        page.status = what if what in ("acknowledged", "resolved") else "triggered"
        self._webhooks += 1
        data = {"id": f"Q{self.pages.index(page)}", "type": "incident", "status": page.status}
        event = {
            "id": f"01E{self._webhooks}",
            "event_type": f"incident.{what}",
            "occurred_at": rfc3339(self.clock()),
            "agent": by and {"id": "PUSER01", "type": "user_reference", "summary": by},
            "data": data | {"incident_key": page.key if with_key else None},
        }
        return signed(json.dumps({"event": event}).encode())

    def _alerts(self, request):
        """Each incident groups its page behind a hundred alerts of another sender."""
        if request.headers["Authorization"] != f"Token token={API_TOKEN}":
            return Reply(401, "")
        asked = re.fullmatch(r"/incidents/Q(\d+)/alerts\?limit=(\d+)&offset=(\d+)", request.path)
        number, limit, offset = map(int, asked.groups())
        keys = [*(f"disk-{n}" for n in range(100)), self.pages[number].key]
        shown = keys[offset : offset + min(limit, 100)]
        return Reply(200, {"alerts": [{"alert_key": key} for key in shown], "more": shown[-1] != keys[-1]})

    def answer(self, request):
        if request.method == "GET":
            return self._alerts(request)
        event = request.json
        if problem := _problem(request, event):
            return self.refuse(problem, Reply(400, {"status": "invalid event", "errors": [problem]}))
        if self.over_rate(event["routing_key"], 120, 60):
            return self.refuse("over the rate", Reply(429, ""))
        self.events.append(event)
        key, action = event["dedup_key"], event["event_action"]
        page = next(
            (p for p in self.open_pages() if (p.key, p.routing_key) == (key, event["routing_key"])), None
        )
        if action == "trigger" and page is None:
            self.pages.append(Page(key, event["routing_key"], event, event, request.at))
        elif action == "trigger":
            page.last = event
        elif page:
            page.status = f"{action}d"
        return Reply(202, {"status": "success", "message": "Event processed", "dedup_key": key})

    def problems(self, findings):
        """How its open incidents fall short of these findings, given as the API publishes them.

        Empty once delivery has caught up: every open page is covered, by one incident only, and no
        incident is open without one.
        """
        paging = [f for f in findings if f["lane"] == "page" and f["status"] == "open" and "ticket_id" in f]
        wanted = {ticket_key(f["ticket_id"], f["cycle"]): f for f in paging}
        tickets = Counter(f["ticket_id"] for f in wanted.values())
        with self.lock:
            latest = {page.incident: page for page in self.open_pages() if ":trend:" not in page.key}
        own = {key for key in latest if key.startswith("sevwatch:ticket:")}
        groups = [page for key, page in latest.items() if key not in own]
        listed = Counter(ticket for group in groups for ticket in group.details.get("tickets", []))
        unlisted = sum(g.details.get("open_tickets", 0) - len(g.details.get("tickets", [])) for g in groups)
        covers = listed + Counter(f["ticket_id"] for key, f in wanted.items() if key in own)
        uncovered = tickets - covers
        return [
            *(f"{t} has an open page and no incident" for t in uncovered if uncovered.total() > unlisted),
            *(f"{t} is in {covers[t]} incidents" for t in covers - tickets if t in tickets),
            *(f"{key} is open, and its findings are not" for key in own - wanted.keys()),
            *(
                f"{g.key} is open for no ticket"
                for g in groups
                if tickets.total() == len(own & wanted.keys())
            ),
            *(f"the sender broke a rule: {why}" for why in set(self.refused) - {"over the rate"}),
        ]


def signed(body, secret=WEBHOOK_SECRET):
    signature = hmac.digest(secret.encode(), body, "sha256").hex()
    return {"content": body, "headers": {"X-PagerDuty-Signature": f"v1={'0' * 64}, v1={signature}"}}


def _problem(request, event):
    payload = event.get("payload", {})
    trigger = event.get("event_action") == "trigger"
    checks = {
        "wrong path": request.path == "/v2/enqueue",
        "over 512 KB": len(request.raw) <= 512 * 1024,
        "routing_key": len(event.get("routing_key", "")) == 32,
        "event_action": event.get("event_action") in ("trigger", "acknowledge", "resolve"),
        "dedup_key": 1 <= len(event.get("dedup_key", "")) <= 255,
        "summary": not trigger or 1 <= len(payload.get("summary", "").encode()) <= 1024,
        "source": not trigger or payload.get("source"),
        "severity": not trigger or payload.get("severity") in ("critical", "error", "warning", "info"),
        "links": all(link["href"].startswith("http") for link in event.get("links", [])),
    }
    return next((name for name, holds in checks.items() if not holds), None)
