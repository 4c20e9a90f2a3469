"""Prometheus Alertmanager's API v2. It forgets an alert that is not posted again."""

import json
from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Message, accepted
from sevwatch.model.time import MINUTE, rfc3339

_PATH = "/api/v2/alerts"
_ALIVE_FOR = 10 * MINUTE
"""Long enough that a restart of sevwatch neither resolves an alert nor raises it again."""


class Alertmanager(Destination):
    traits = Traits(50, 1.0, edits=True, repeats=True, forgets_after=MINUTE)

    def __init__(self, url: str, timeout: float) -> None:
        super().__init__(url.rstrip("/").removesuffix(_PATH) + _PATH, timeout)

    def send(self, message: Message) -> None:
        alert, handle, now = message.alert, message.handle, message.now
        live = alert.status != "resolved"
        # The labels are the alert's identity, so those of the first post stand for as long as its lane.
        if message.action == "trigger" and "ended" in handle:
            handle.clear()
        labels = json.loads(handle.setdefault(alert.lane, json.dumps(_labels(alert))))
        if not live:
            handle["ended"] = "yes"
        body: dict[str, Any] = {
            "startsAt": rfc3339(min(alert.opened_at, now)),
            "annotations": {"summary": alert.title} if message.plain else _annotations(alert),
        }
        if link := alert.console_url or alert.ticket_url:
            body["generatorURL"] = link
        alerts = [body | {"labels": labels, "endsAt": rfc3339(now + _ALIVE_FOR if live else now)}]
        if before := handle.get("notify" if alert.lane == "page" else "page"):
            alerts.append(body | {"labels": json.loads(before), "endsAt": rfc3339(now)})
        accepted(self.ask("POST", self.url, alerts, {"Content-Type": "application/json"}))


def _labels(alert: Alert) -> dict[str, str]:
    labels = {
        "alertname": f"Sevwatch{alert.kind.title()}",
        "incident": alert.key,
        "severity": "critical" if alert.lane == "page" else "warning",
        "lane": alert.lane,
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
