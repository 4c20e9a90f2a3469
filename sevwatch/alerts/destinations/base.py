"""What a destination is."""

from typing import NamedTuple

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Action, Traits
from sevwatch.streams.http_client import HttpClient


class Notification(NamedTuple):
    action: Action
    alert: Alert
    handle: dict[str, str]
    """Kept from one message about an incident to the next, whatever the outcome."""
    now: float
    plain: bool = False
    """The last payload was refused, so send the least that will do."""


class Destination(HttpClient):
    """`send` returns once the service has taken the message, and otherwise raises `Failure`."""

    traits: Traits
    requests = 1
    """The most that one message takes."""

    def send(self, message: Notification) -> None:
        raise NotImplementedError

    def probe(self) -> None:
        """Raise `Failure` if a message would not be taken, where that can be asked without telling anyone."""
