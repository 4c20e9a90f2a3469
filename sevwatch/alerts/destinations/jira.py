"""Raising a priority in Jira, and then leaving an internal comment."""

import base64
from collections.abc import Mapping

from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification, accepted
from sevwatch.alerts.destinations.helpdesk import RAISED, dig, needs_raising, private_note, ticket_of
from sevwatch.failures.repairs import Failure
from sevwatch.model.severity import Severity
from sevwatch.model.time import MINUTE

_INTERNAL = [{"key": "sd.public.comment", "value": {"internal": True}}]


class Jira(Destination):
    traits = Traits(60, MINUTE)
    requests = 3

    def __init__(self, url: str, login: str, priorities: Mapping[str, Severity], timeout: float) -> None:
        """`login` is `address:token`."""
        super().__init__(url.rstrip("/"), timeout)
        self._headers = {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"}
        self._priorities = priorities

    def send(self, message: Notification) -> None:
        alert, handle = message.alert, message.handle
        url = f"{self.url}/rest/api/3/issue/{alert.ticket_id}"
        fields = dig(
            ticket_of(self.ask("GET", f"{url}?fields=priority,status", None, self._headers)), "fields"
        )
        if not isinstance(fields, dict) or alert.expected is None:
            raise Failure("malformed_output", "the answer holds no issue")
        if dig(fields, "status", "statusCategory", "key") == "done":
            return
        if needs_raising(self._severity(dig(fields, "priority", "name")), alert.expected):
            name = next((name for name, level in self._priorities.items() if level == alert.expected), None)
            if name is None:
                raise Failure("policy", f"jira_priorities has no name for {alert.expected}")
            # Set first: if the answer is lost, the next try finds the priority right and still owes the note.
            handle[RAISED] = "yes"
            accepted(self.ask("PUT", url, {"fields": {"priority": {"name": name}}}, self._headers))
        if RAISED in handle:
            paragraph = {"type": "paragraph", "content": [{"type": "text", "text": private_note(alert)}]}
            note = {"body": {"type": "doc", "version": 1, "content": [paragraph]}, "properties": _INTERNAL}
            accepted(self.ask("POST", f"{url}/comment", note, self._headers))

    def _severity(self, priority: object) -> Severity | None:
        """A name that is not known might be the higher one."""
        known = {name.casefold(): level for name, level in self._priorities.items()}
        if priority in (None, "Undefined"):
            return None
        if str(priority).casefold() not in known:
            raise Failure("policy", "the issue's priority is not in jira_priorities, so it was left alone")
        return known[str(priority).casefold()]
