"""PagerDuty's Events API v2. The incident's key is the `dedup_key`, with a suffix from the second ring on."""

from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification, accepted
from sevwatch.model.escaping import one_line
from sevwatch.model.time import MINUTE, rfc3339

_ACTIONS = {"acknowledged": "acknowledge", "resolved": "resolve"}
_LONGEST_SUMMARY = 255
"""The limit is 1,024, and a character takes four bytes at most."""


class PagerDuty(Destination):
    traits = Traits(115, MINUTE, repeats=True, pager=True)

    def __init__(self, url: str, routing_key: str, timeout: float) -> None:
        super().__init__(url, timeout)
        self._routing_key = routing_key

    def send(self, message: Notification) -> None:
        alert = message.alert
        event = {
            "routing_key": self._routing_key,
            "dedup_key": alert.key if alert.ring == 1 else f"{alert.key}:ring-{alert.ring}",
            "event_action": _ACTIONS.get(alert.status, "trigger"),
        }
        trigger = _trigger(alert, message.plain) if event["event_action"] == "trigger" else {}
        accepted(self.ask("POST", self.url, event | trigger))

    def probe(self) -> None:
        """A resolve for a key that is not open is taken and dropped."""
        event = {"routing_key": self._routing_key, "dedup_key": "sevwatch:probe", "event_action": "resolve"}
        accepted(self.ask("POST", self.url, event))


def _trigger(alert: Alert, plain: bool) -> dict[str, Any]:
    aside = ", ".join(
        filter(None, (alert.rules[0] if alert.ticket_id and alert.rules else "", alert.deadline))
    )
    payload: dict[str, Any] = {
        "summary": one_line(f"{alert.title} ({aside})" if aside else alert.title, _LONGEST_SUMMARY),
        "source": "sevwatch",
        "severity": "critical" if alert.lane == "page" else "warning",
    }
    if plain:
        return {"payload": payload}
    details = {
        "what": alert.summary,
        "next_action": alert.next_action,
        "runbook": alert.runbook,
        "ticket_id": alert.ticket_id,
        "subject": alert.subject,
        "sentence": alert.quote,
        "agent_said": alert.assigned,
        "confidence": alert.confidence,
        "required": alert.expected,
        "rules": alert.rules,
        "due_at": alert.due_at and rfc3339(int(alert.due_at)),
        "minutes_left": alert.minutes_left,
        "open_tickets": alert.open_tickets,
        "tickets": alert.tickets,
        "notes": alert.notes,
    }
    optional = {
        "timestamp": rfc3339(int(alert.opened_at)),
        "component": alert.agent_id and one_line(alert.agent_id, 60),
        "group": alert.categories[0] if alert.categories else None,
        "class": alert.finding_kind or alert.kind,
        "custom_details": {name: value for name, value in details.items() if value not in (None, ())},
    }
    links = (
        ("Ticket", alert.ticket_url),
        ("List the tickets", alert.tickets_url),
        ("Open in sevwatch", alert.console_url),
        ("Runbook", alert.runbook_url),
    )
    return {
        "payload": payload | {name: value for name, value in optional.items() if value},
        "client": "sevwatch",
        "links": [{"href": href, "text": text} for text, href in links if href],
    }
