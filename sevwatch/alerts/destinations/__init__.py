"""One file for each service, which only sends.

A new one is a file, a target in `alerts.settings`, a case here, and its defaults in `alerts.routing`.
"""

from sevwatch.alerts.destinations.alertmanager import Alertmanager
from sevwatch.alerts.destinations.base import Destination
from sevwatch.alerts.destinations.helpdesk import WriteBack
from sevwatch.alerts.destinations.pagerduty import PagerDuty
from sevwatch.alerts.destinations.slack import SlackBot, SlackWebhook
from sevwatch.alerts.destinations.webhook import Webhook
from sevwatch.alerts.settings import AlertSettings, Target, signing_key
from sevwatch.model.setting_types import revealed
from sevwatch.model.time import MINUTE
from sevwatch.streams.helpdesks.settings import HELPDESKS


def open_destination(target: Target, settings: AlertSettings) -> Destination:
    destination = _open(target, settings)
    if target.per_minute:
        destination.traits = destination.traits._replace(most=target.per_minute, seconds=MINUTE)
    return destination


def open_helpdesk(settings: AlertSettings) -> Destination:
    timeout = settings.alert_timeout
    return WriteBack(HELPDESKS[str(settings.write_back)](settings, timeout=timeout), timeout)


def _open(target: Target, settings: AlertSettings) -> Destination:
    timeout, buttons = settings.alert_timeout, settings.slack_signing_secret is not None
    match target.type:
        case "slack" if target.channel:
            token = revealed(settings.slack_bot_token)
            return SlackBot(settings.slack_api_url, token, target.channel, timeout, buttons=buttons)
        case "slack":
            return SlackWebhook(revealed(target.url), timeout, buttons=buttons)
        case "pagerduty":
            return PagerDuty(settings.pagerduty_url, revealed(target.routing_key), timeout)
        case "alertmanager":
            return Alertmanager(revealed(target.url), timeout)
        case "webhook":
            return Webhook(revealed(target.url), signing_key(target.secret), timeout)
