"""One file for each service, which only sends.

A new one is a file, a target in `alerts.settings`, a case here, and its defaults in `alerts.routing`.
"""

from pydantic import SecretStr

from sevwatch.alerts.destinations.alertmanager import Alertmanager
from sevwatch.alerts.destinations.base import Destination
from sevwatch.alerts.destinations.jira import Jira
from sevwatch.alerts.destinations.pagerduty import PagerDuty
from sevwatch.alerts.destinations.slack import SlackBot, SlackWebhook
from sevwatch.alerts.destinations.webhook import Webhook
from sevwatch.alerts.destinations.zendesk import Zendesk
from sevwatch.alerts.settings import AlertSettings, Target, signing_key
from sevwatch.model.time import MINUTE


def open_destination(target: Target, settings: AlertSettings) -> Destination:
    destination = _open(target, settings)
    if target.per_minute:
        destination.traits = destination.traits._replace(most=target.per_minute, seconds=MINUTE)
    return destination


def open_helpdesk(settings: AlertSettings) -> Destination:
    timeout = settings.alert_timeout
    if settings.write_back == "zendesk":
        client = _told(settings.zendesk_client_id), _told(settings.zendesk_client_secret)
        return Zendesk(settings.zendesk_url or "", *client, timeout)
    login = f"{_told(settings.jira_email)}:{_told(settings.jira_api_token)}"
    return Jira(settings.jira_url or "", login, settings.jira_priorities, timeout)


def _open(target: Target, settings: AlertSettings) -> Destination:
    timeout, buttons = settings.alert_timeout, settings.slack_signing_secret is not None
    match target.type:
        case "slack" if target.channel:
            token = _told(settings.slack_bot_token)
            return SlackBot(settings.slack_api_url, token, target.channel, timeout, buttons=buttons)
        case "slack":
            return SlackWebhook(_told(target.url), timeout, buttons=buttons)
        case "pagerduty":
            return PagerDuty(settings.pagerduty_url, _told(target.routing_key), timeout)
        case "alertmanager":
            return Alertmanager(_told(target.url), timeout)
        case "webhook":
            return Webhook(_told(target.url), signing_key(target.secret), timeout)


def _told(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
