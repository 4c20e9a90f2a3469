"""Prometheus Alertmanager's API v2. It forgets an alert that is not posted again."""

import json
from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.model.time import MINUTE, rfc3339
from sevwatch.streams.http_client import accepted

_PATH = "/api/v2/alerts"
_ALIVE_FOR = 10 * MINUTE
"""Long enough that a restart of sevwatch neither resolves an alert nor raises it again."""
_SKEW = 5 * MINUTE
"""An end that Alertmanager's clock has not reached ends nothing, so ends are dated this far back."""


class Alertmanager(Destination):
    traits = Traits(
        50,
        1.0,
        edits=True,
        repeats=True,
        forgets_after=MINUTE,
        resolves_again=(MINUTE, 3 * MINUTE, 5 * MINUTE),
    )

    def __init__(self, url: str, timeout: float) -> None:
        super().__init__(url.rstrip("/").removesuffix(_PATH) + _PATH, timeout)

    def send(self, message: Notification) -> None:
        alert, handle, now = message.alert, message.handle, message.now
        live = alert.status != "resolved"
        # The labels are the alert's identity, so those of the first post stand until it is to ring again.
        if message.action == "trigger" and "ended" in handle:
            handle.clear()
        name = alert.lane if alert.ring == 1 else f"{alert.lane} {alert.ring}"
        labels = json.loads(handle.setdefault(name, json.dumps(_labels(alert))))
        earlier = [json.loads(handle[each]) for each in handle if each not in (name, "ended")][-2:]
        if not live:
            handle["ended"] = "yes"
        body: dict[str, Any] = {
            "annotations": {"summary": alert.title} if message.plain else _annotations(alert),
        }
        if link := alert.console_url or alert.ticket_url:
            body["generatorURL"] = link
        firing = _span(min(alert.opened_at, now), now + _ALIVE_FOR)
        over = _span(min(alert.opened_at, now - _SKEW), now - _SKEW)
        own = body | {"labels": labels} | (firing if live else over)
        self._post([own, *(body | {"labels": each} | over for each in earlier)])

    def probe(self) -> None:
        self._post([])

    def _post(self, alerts: list[dict[str, Any]]) -> None:
        accepted(self.ask("POST", self.url, alerts, {"Content-Type": "application/json"}))


def _span(start: float, end: float) -> dict[str, str]:
    return {"startsAt": rfc3339(start), "endsAt": rfc3339(end)}


def _labels(alert: Alert) -> dict[str, str]:
    labels = {
        "alertname": f"Sevwatch{alert.kind.title()}",
        "incident": alert.key,
        "severity": "critical" if alert.lane == "page" else "warning",
        "lane": alert.lane,
        "ring": str(alert.ring) if alert.ring > 1 else None,
        "kind": alert.finding_kind,
        "ticket": alert.ticket_id,
        "agent": alert.agent_id,
        "rule": alert.rules[0] if alert.rules else None,
        "category": alert.categories[0] if alert.categories else None,
    }
    return {name: value for name, value in labels.items() if value}


def _annotations(alert: Alert) -> dict[str, str]:
    annotations = {
        "summary": alert.title,
        "description": " ".join((alert.summary, *alert.notes)),
        "next_action": alert.next_action,
        "runbook": alert.runbook,
        "runbook_url": alert.runbook_url,
        "subject": alert.subject,
        "sentence": alert.quote,
        "agent_said": alert.assigned,
        "required": alert.expected,
        "deadline": alert.deadline,
        "due_at": rfc3339(int(alert.due_at)) if alert.due_at else None,
        "ticket_url": alert.ticket_url,
        "tickets": ", ".join(alert.tickets[:50]),
        "acknowledged_by": alert.acknowledged_by,
    }
    return {name: value for name, value in annotations.items() if value}
