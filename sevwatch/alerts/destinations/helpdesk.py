"""Raising a priority, in any helpdesk."""

from contextlib import suppress
from typing import Any

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Traits
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.failures.repairs import Failure
from sevwatch.model.errors import UserError
from sevwatch.model.setting_types import is_among
from sevwatch.model.time import MINUTE
from sevwatch.streams.helpdesks.base import Connector, NotFound

RAISED = "written"
"""In a handle: sevwatch changed the priority, which did not just turn out to be right already."""
_ASKED = "raised"
"""In a handle: the change was asked for. If no answer came, the ticket's history says what became of it."""


class WriteBack(Destination):
    traits = Traits(60, MINUTE)
    requests = 6

    def __init__(self, helpdesk: Connector[Any], timeout: float) -> None:
        super().__init__(helpdesk.setting("url"), timeout)
        self._helpdesk, self._own = helpdesk, helpdesk.setting("own_account")
        self._identified = False

    def send(self, message: Notification) -> None:
        try:
            self._raise(message.alert, message.handle)
        except UserError as error:
            raise Failure("malformed_output", f"the answer is not what was asked for ({error})") from None

    def close(self) -> None:
        self._helpdesk.close()
        super().close()

    def _raise(self, alert: Alert, handle: dict[str, str]) -> None:
        helpdesk, ticket_id, wanted = self._helpdesk, alert.ticket_id, alert.expected
        if ticket_id is None or wanted is None:
            raise Failure("validation", "the finding names no ticket and severity")
        self._identify()
        standing, note = helpdesk.standing(ticket_id), _private_note(alert)
        in_doubt = _ASKED in handle and RAISED not in handle and standing.severity == wanted
        if in_doubt and is_among(self._own, helpdesk.last_setter(ticket_id)):
            handle[RAISED] = "yes"
        if RAISED not in handle:
            if standing.finished or standing.severity == wanted:
                return
            if standing.severity is not None and standing.severity < wanted:
                cause = f"the ticket stands at {standing.severity}, so setting {wanted} would lower it"
                raise Failure("policy", cause)
            handle[_ASKED] = "yes"
            helpdesk.set_priority(ticket_id, wanted, note, standing)
            handle[RAISED] = "yes"
        helpdesk.leave_note(ticket_id, note, standing)

    def _identify(self) -> None:
        """Under any other account, each write-back would come round again as a person's review."""
        with suppress(NotFound):
            if not (self._identified or is_among(self._own, (account := self._helpdesk.identify()).id)):
                setting = f"SEVWATCH_{self._helpdesk.name.upper()}_OWN_ACCOUNT"
                raise Failure("authorization", f"the credentials act as {account.id}; set {setting} to that")
        self._identified = True


def _private_note(alert: Alert) -> str:
    """It quotes nothing of the customer's."""
    details = f" Details: {alert.console_url}" if alert.console_url else ""
    return f"sevwatch raised this ticket to {alert.expected}. {alert.summary}{details}"
