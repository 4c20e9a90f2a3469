"""PagerDuty's Events API v2. The incident's key is the `dedup_key`, with a suffix from the second ring on."""

import re
from collections.abc import Iterator
from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.model.escaping import one_line
from sevwatch.model.time import MINUTE, rfc3339
from sevwatch.streams.http_client import accepted

_ACTIONS = {"acknowledged": "acknowledge", "resolved": "resolve"}
_LONGEST_SUMMARY = 255
"""The limit is 1,024, and a character takes four bytes at most."""
_KEY = re.compile(r"(sevwatch:[!-~]{1,250}?)(?::ring-([1-9][0-9]{0,8}))?")
_API_TIMEOUT = 3.0
"""A webhook must be answered within five seconds."""
_PAGE, _MOST_ALERTS = 100, 1000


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


class PagerDutyApi(Destination):
    """The REST API, which is only read."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__(url.rstrip("/"), _API_TIMEOUT)
        self._headers = {"Authorization": f"Token token={token}", "Accept": "application/json"}

    def alert_keys(self, incident_id: str) -> Iterator[str]:
        """The `dedup_key` of each alert that is grouped in one of PagerDuty's incidents."""
        for offset in range(0, _MOST_ALERTS, _PAGE):
            url = f"{self.url}/incidents/{incident_id}/alerts?limit={_PAGE}&offset={offset}"
            answer = self.ask("GET", url, headers=self._headers)
            page = {} if answer.status == 404 else accepted(answer).json()
            yield from (str(alert.get("alert_key")) for alert in page.get("alerts") or ())
            if not page.get("more"):
                return


def split_key(dedup_key: str) -> tuple[str, int] | None:
    """The incident's key and the ring. None if the key is not one of sevwatch's."""
    found = _KEY.fullmatch(dedup_key)
    return (found[1], int(found[2] or 1)) if found else None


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
