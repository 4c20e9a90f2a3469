"""A made-up page, sent straight to a destination and resolved again."""

import os
import time
from collections.abc import Callable

from msgspec import structs

from sevwatch.alerts.alert import Alert
from sevwatch.alerts.delivery import Action
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.alerts.incidents import ticket_key
from sevwatch.failures.repairs import attempt


class Trial:
    def __init__(self, name: str, destination: Destination, *, with_text: bool) -> None:
        self.name, self._destination = name, destination
        self._handle: dict[str, str] = {}
        self._alert = Alert(
            ticket_key(f"test-{os.urandom(4).hex()}", 1),
            "ticket",
            "open",
            "page",
            1,
            time.time(),
            "[test] Ticket TEST-1: filed P3, needs P1",
            "Filed P3, but rule account-takeover requires P1.",
            "Nothing. Somebody ran `sevwatch alerts test`, and this resolves by itself.",
            ticket_id="TEST-1",
            assigned="P3",
            expected="P1",
            rules=("account-takeover",),
            quote="Someone changed my password and I cannot get in." if with_text else None,
            minutes_left=30,
            synthetic=True,
        )

    def trigger(self, sleep: Callable[[float], object]) -> None:
        self._send("trigger", self._alert, sleep)

    def resolve(self, sleep: Callable[[float], object]) -> None:
        over = structs.replace(
            self._alert, status="resolved", revision=2, next_action=None, minutes_left=None
        )
        self._send("resolve", over, sleep)

    def _send(self, action: Action, alert: Alert, sleep: Callable[[float], object]) -> None:
        attempt(
            lambda: self._destination.send(Notification(action, alert, self._handle, time.time())),
            self.name,
            sleep=sleep,
        )
