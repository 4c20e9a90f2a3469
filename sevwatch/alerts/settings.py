"""Where alerts go, and how quiet they are."""

import base64
import re
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from sevwatch.model.findings import Kind, Lane
from sevwatch.model.policy import Section
from sevwatch.model.setting_types import SecretUrl, Token, Url, whole_url
from sevwatch.model.time import HOUR, MINUTE, Duration
from sevwatch.streams.helpdesks.settings import HelpdeskSettings

_SLACK_API = "https://slack.com/api"
_PAGERDUTY = "https://events.pagerduty.com/v2/enqueue"


def signing_key(secret: SecretStr) -> bytes:
    """The key inside a Standard Webhooks secret."""
    try:
        key = base64.b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if not 24 <= len(key) <= 64:
        raise ValueError("a webhook's secret is whsec_ and the output of `openssl rand -base64 32`")
    return key


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin") from None


def _time_of_day(value: object) -> object:
    """YAML reads an unquoted 17:30 as 1050, and `off` as false."""
    if isinstance(value, int) and value >= 60:
        value = f"{value // 60:02}:{value % 60:02}"
    if value is False or value in ("off", "never"):
        return "never"
    if not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", str(value)):
        raise ValueError("write a time such as 09:00, or never")
    return str(value).zfill(5)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


DestinationName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]
OneOrMore = BeforeValidator(_listed)


class _Target(Section):
    fallback: DestinationName | None = None
    per_minute: int | None = Field(None, ge=1, le=60_000)


class SlackTarget(_Target):
    type: Literal["slack"] = "slack"
    url: SecretUrl | None = None
    channel: str | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.url) == bool(self.channel):
            raise ValueError("give a Slack destination either a webhook `url` or a `channel`")
        return self


class PagerDutyTarget(_Target):
    type: Literal["pagerduty"] = "pagerduty"
    routing_key: Token


class AlertmanagerTarget(_Target):
    type: Literal["alertmanager"] = "alertmanager"
    url: SecretUrl


class WebhookTarget(_Target):
    type: Literal["webhook"] = "webhook"
    url: SecretUrl
    secret: Token


Target = SlackTarget | PagerDutyTarget | AlertmanagerTarget | WebhookTarget


class Route(Section):
    """An empty list matches anything."""

    to: Annotated[tuple[DestinationName, ...], OneOrMore]
    lanes: Annotated[tuple[Lane, ...], OneOrMore] = ()
    kinds: Annotated[tuple[Kind, ...], OneOrMore] = ()
    categories: Annotated[tuple[str, ...], OneOrMore] = ()
    agents: Annotated[tuple[str, ...], OneOrMore] = ()
    also: bool = False
    """Go on to the routes below, and in the end to the defaults."""


class AlertSettings(HelpdeskSettings):
    """With the helpdesks' settings, since a helpdesk is the destination of write-backs."""

    public_url: str | None = Field(
        None, pattern=r"^https?://\S+$", description="Where people reach the console, for links in alerts."
    )
    slack_webhook_url: SecretUrl | None = Field(None, description="An incoming webhook. Switches Slack on.")
    slack_bot_token: Token | None = Field(
        None, description="A bot token with `chat:write`: one message a ticket, edited and threaded."
    )
    slack_channel: str | None = Field(None, description="The id of the channel that the bot posts in.")
    slack_api_url: Url = Field(_SLACK_API, description="The base of Slack's Web API.")
    slack_signing_secret: Token | None = Field(None, description="Switches the buttons on Slack alerts on.")
    pagerduty_routing_key: Token | None = Field(
        None, description="An Events API v2 integration key. Switches PagerDuty on."
    )
    pagerduty_url: Url = Field(
        _PAGERDUTY,
        description="The whole enqueue URL. In the EU, `https://events.eu.pagerduty.com/v2/enqueue`.",
    )
    pagerduty_webhook_secret: Token | None = Field(
        None, description="Switches `/v1/hooks/pagerduty` on. Comma-separated, for several subscriptions."
    )
    pagerduty_api_token: Token | None = Field(
        None,
        description="A read-only REST key, to find the alerts of an incident that has no `incident_key`.",
    )
    pagerduty_api_url: Url = Field(
        "https://api.pagerduty.com",
        description="The base of the REST API. In the EU, `https://api.eu.pagerduty.com`.",
    )
    alertmanager_url: SecretStr | None = Field(
        None,
        description="Comma-separated base URLs, one for each replica. They become the destinations"
        " `alertmanager`, `alertmanager-2` and so on. An alert has the labels `alertname` (`SevwatchTicket`,"
        " `SevwatchTrend`, `SevwatchStorm` or `SevwatchBacklog`), `incident`, `severity` (`critical` or"
        " `warning`) and `lane`, and where they apply `kind`, `ticket`, `agent`, `rule`, `category` and"
        " `ring`. Open alerts are posted every minute, and end by themselves ten minutes after the last"
        " post.",
    )
    webhook_url: SecretUrl | None = Field(
        None,
        description="Gets every alert as `{type, timestamp, data}`, signed by the Standard Webhooks"
        " specification. `type` is `incident.opened`, `incident.updated`, `incident.acknowledged`,"
        " `incident.resolved` or, for a digest or summary, `incident.noted`. `data.key` names the incident,"
        " a higher `data.revision` is newer, and `data.ring` rises when someone must be woken again.",
    )
    webhook_secret: Token | None = Field(
        None,
        description="Signs it: `whsec_` and base64 of 24 to 64 bytes, as from `openssl rand -base64 32`.",
    )
    alert_destinations: dict[DestinationName, Annotated[Target, Field(discriminator="type")]] = Field(
        default={},
        description="More destinations by name, for routes and fallbacks. `type` is `slack` (with `url`,"
        " or `channel` for the bot), `pagerduty` (`routing_key`), `alertmanager` (`url`) or"
        " `webhook` (`url`, `secret`). Each takes `fallback` and `per_minute`. One named"
        " `slack` or `pagerduty` replaces the one made from the settings above.",
    )
    alert_routes: tuple[Route, ...] = Field(
        (),
        description="Each sends what matches all of its `lanes`, `kinds`, `categories` and `agents` `to`"
        " some destinations. The first match decides, unless it has `also`. `lanes: digest`"
        " routes digests and summaries, which only Slack and webhooks take.",
    )
    alert_text: Literal["slack"] | bool = Field(
        "slack",
        description="Who gets the subject (120 characters) and the sentence that fired the rule (240),"
        " masked: `slack`, all (`true`) or none (`false`).",
    )
    alert_dry_run: bool = Field(
        False, description="Record what would be sent, write-backs included, and send nothing."
    )
    alert_timeout: Duration = Field(10.0, description="How long a destination has to answer.")
    alert_fallback_after: Duration = Field(
        MINUTE, description="How long a page may stay undelivered before its fallback is told."
    )
    storm_after: int = Field(
        5, ge=0, le=1000, description="Alerts of one rule in a window before the rest are folded. 0: never."
    )
    storm_window: Duration = Field(5 * MINUTE, description="That window.")
    backlog_age: Duration = Field(HOUR, description="Findings this old when first seen are summarised.")
    digest_at: Annotated[str, BeforeValidator(_time_of_day)] = Field(
        "09:00", description="The daily digest's time, or never."
    )
    digest_timezone: Annotated[str, AfterValidator(_zone)] = Field("UTC", description="Its time zone.")
    heartbeat_url: SecretUrl | None = Field(None, description="Gets a GET while a page could be delivered.")
    heartbeat_every: Duration = Field(MINUTE, description="How often.")
    ticket_url: Url | None = Field(
        None, description="A link with `{id}` in it, for tickets whose events carry no `url`."
    )

    @model_validator(mode="after")
    def _destinations_are_whole(self) -> Self:
        if bool(self.webhook_url) != bool(self.webhook_secret):
            raise ValueError("set SEVWATCH_WEBHOOK_URL and SEVWATCH_WEBHOOK_SECRET together")
        if self.ticket_url and "{id}" not in self.ticket_url:
            raise ValueError("SEVWATCH_TICKET_URL needs {id} where the ticket's id goes")
        targets = self.targets()
        channels = [name for name, target in targets.items() if target.type == "slack" and target.channel]
        if bool(channels) != bool(self.slack_bot_token):
            raise ValueError("set SEVWATCH_SLACK_BOT_TOKEN and SEVWATCH_SLACK_CHANNEL together")
        for target in targets.values():
            if target.type == "webhook":
                signing_key(target.secret)
        if self.write_back in targets:
            raise ValueError(f"alert_destinations: the name {self.write_back} is kept for write-backs")
        named = [name for route in self.alert_routes for name in route.to]
        for name in (*named, *filter(None, (target.fallback for target in targets.values()))):
            if name not in targets:
                known = ", ".join(targets) or "none is set"
                raise ValueError(f"a route or fallback names {name}, which is no destination ({known})")
        return self

    def sends_text(self, *, chat: bool) -> bool:
        """Whether a destination may have the customer's words."""
        return chat if self.alert_text == "slack" else self.alert_text

    def targets(self) -> dict[str, Target]:
        """Every destination by name. One in `alert_destinations` replaces a variable's of the same name."""
        found: dict[str, Target] = {}
        if self.slack_channel:
            found["slack"] = SlackTarget(channel=self.slack_channel)
        elif self.slack_webhook_url:
            found["slack"] = SlackTarget(url=self.slack_webhook_url)
        if self.pagerduty_routing_key:
            found["pagerduty"] = PagerDutyTarget(routing_key=self.pagerduty_routing_key)
        urls = self.alertmanager_url.get_secret_value().split(",") if self.alertmanager_url else []
        for number, url in enumerate(filter(str.strip, urls), 1):
            try:
                target = AlertmanagerTarget(url=SecretStr(whole_url(url)))
            except ValueError as error:
                raise ValueError(f"SEVWATCH_ALERTMANAGER_URL: {error}") from None
            found["alertmanager" if number == 1 else f"alertmanager-{number}"] = target
        if self.webhook_url and self.webhook_secret:
            found["webhook"] = WebhookTarget(url=self.webhook_url, secret=self.webhook_secret)
        return found | self.alert_destinations
