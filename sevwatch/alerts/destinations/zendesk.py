"""Raising a priority in Zendesk, with a private note in the same update."""

from collections.abc import Mapping

from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification, Reply, accepted
from sevwatch.alerts.destinations.helpdesk import RAISED, dig, needs_raising, private_note, ticket_of
from sevwatch.failures.repairs import Failure
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE

_PRIORITIES: Mapping[Severity, str] = {"P1": "urgent", "P2": "high", "P3": "normal", "P4": "low"}


class Zendesk(Destination):
    traits = Traits(60, MINUTE)
    requests = 3

    def __init__(self, url: str, client_id: str, client_secret: str, timeout: float) -> None:
        super().__init__(url.rstrip("/"), timeout)
        self._client_login = {"client_id": client_id, "client_secret": client_secret}
        self._token: str | None = None

    def send(self, message: Notification) -> None:
        alert = message.alert
        path = f"/api/v2/tickets/{alert.ticket_id}"
        ticket = dig(ticket_of(self._call("GET", path)), "ticket")
        if not isinstance(ticket, dict) or alert.expected is None:
            raise Failure("malformed_output", "the answer holds no ticket")
        current = next((level for level, name in _PRIORITIES.items() if name == ticket.get("priority")), None)
        if ticket.get("status") in ("solved", "closed") or not needs_raising(current, alert.expected):
            return
        change = {
            "priority": _PRIORITIES[alert.expected],
            "comment": {"body": private_note(alert), "public": False},
            # With these, a change made since the read is a conflict, and the decision is made again.
            "safe_update": True,
            "updated_stamp": ticket.get("updated_at"),
        }
        accepted(self._call("PUT", path, {"ticket": change}))
        message.handle[RAISED] = "yes"

    def _call(self, method: str, path: str, body: object = None) -> Reply:
        if self._token is None:
            login = self._client_login | {"grant_type": "client_credentials", "scope": "read write"}
            token = accepted(self.ask("POST", f"{self.url}/oauth/tokens", login)).json().get("access_token")
            if not isinstance(token, str):
                raise Failure("malformed_output", "the answer holds no access token")
            self._token = token
        answer = self.ask(method, self.url + path, body, {"Authorization": f"Bearer {self._token}"})
        if answer.status == 401:
            self._token = None
            raise Failure("authorization", "HTTP 401; the access token was refused", expired=True)
        return answer
