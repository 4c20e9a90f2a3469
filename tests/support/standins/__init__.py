"""Loopback stand-ins for the hosted services. They have the limits and errors of the real ones."""

import time
from contextlib import ExitStack

from tests.support.standins.helpdesks import Intercom, Jira, Zendesk
from tests.support.standins.pagerduty import PagerDuty
from tests.support.standins.server import Reply, Service
from tests.support.standins.slack import Slack
from tests.support.standins.webhook import Webhook

__all__ = ["Reply", "StandIns"]

_SERVICES = {
    "slack": Slack,
    "pagerduty": PagerDuty,
    "webhook": Webhook,
    "zendesk": Zendesk,
    "jira": Jira,
    "intercom": Intercom,
    "watchdog": Service,
}


class StandIns(ExitStack):
    """Has each service as an attribute, started when first used. `clock` is what their rate limits go by."""

    def __init__(self, clock=time.time):
        super().__init__()
        self._clock = clock

    def __getattr__(self, name):
        if name not in _SERVICES:
            raise AttributeError(name)
        setattr(self, name, self.enter_context(_SERVICES[name](self._clock)))
        return getattr(self, name)

    def settings(self):
        """Switch Slack's webhook and PagerDuty on."""
        return self.slack.settings() | self.pagerduty.settings()

    def fail_at_random(self, share, seed=0):
        for number, service in enumerate((self.slack, self.pagerduty)):
            service.fail_at_random(share, seed * 2 + number)
