import pytest

from sevwatch.alerts.routing import Routing
from sevwatch.model.errors import UserError
from sevwatch.model.findings import Finding
from sevwatch.runtime.settings import Settings, load_settings
from tests.support.standins.webhook import SECRET

URL = "http://127.0.0.1:9/credential"
EVERYTHING = {
    "slack_webhook_url": URL,
    "pagerduty_routing_key": "a" * 32,
    "alertmanager_url": f"{URL}, {URL}2",
    "webhook_url": URL,
    "webhook_secret": SECRET,
    "alert_destinations": {
        "fraud": {"type": "pagerduty", "routing_key": "f" * 32},
        "fraud-chat": {"type": "slack", "url": URL},
    },
}
QUIET = {"slack", "alertmanager", "alertmanager-2", "webhook"}


def called(*routes, lane="page"):
    finding = Finding("f", "critical_underclassified", 0, "open", lane, "v", "", "T-1", 1, "bot")
    finding.categories = ("takeover", "security")
    return set(Routing(Settings(**EVERYTHING, alert_routes=routes)).calls([finding]))


def test_by_default_only_a_page_reaches_pagerduty_and_named_destinations_get_nothing():
    assert (called(), called(lane="notify")) == (QUIET | {"pagerduty"}, QUIET)


@pytest.mark.parametrize(
    "match",
    [
        {"categories": "takeover"},
        {"agents": ["bot"]},
        {"kinds": "critical_underclassified"},
        {"lanes": "page"},
    ],
)
def test_the_first_matching_route_decides_and_a_page_also_goes_to_slack(match):
    assert called({"agents": "other", "to": "webhook"}, match | {"to": "fraud"}, {"to": "webhook"}) == {
        "fraud",
        "slack",
    }


def test_a_route_must_match_in_every_part():
    assert called({"categories": "takeover", "lanes": "notify", "to": "fraud"}) == called()


def test_a_route_with_its_own_channel_spares_the_default_one():
    assert called({"to": ["fraud", "fraud-chat"]}) == {"fraud", "fraud-chat"}


def test_also_goes_on_to_the_defaults():
    assert called({"to": "fraud", "also": True}) == called() | {"fraud"}


def test_the_digest_goes_only_where_it_is_read():
    routes = [{"to": "fraud"}]
    assert Routing(Settings(**EVERYTHING, alert_routes=routes)).readers() == ["slack", "webhook"]
    routes = [{"lanes": "digest", "to": ["fraud", "fraud-chat"]}]
    assert Routing(Settings(**EVERYTHING, alert_routes=routes)).readers() == ["fraud-chat"]


def test_fallbacks_lead_to_the_default_of_the_same_type_and_then_to_slack():
    routing = Routing(Settings(**EVERYTHING))

    chain = ("fraud", "fraud-chat", "pagerduty", "alertmanager-2", "slack")
    assert list(map(routing.fallback, chain)) == ["pagerduty", "slack", "slack", "slack", None]


def test_a_takeover_reaches_the_fraud_team_and_so_does_its_end(alerting):
    routes = [{"categories": "takeover", "lanes": "page", "to": "fraud"}]
    alerting.restart(alert_destinations=EVERYTHING["alert_destinations"], alert_routes=routes)
    alerting.takeover("T-1").deliver().at("09:31").deliver()
    alerting.restart(alert_routes=[{"to": []}]).wait(2)
    assert [page.status for page in alerting.pagerduty.pages] == ["triggered"]

    alerting.escalated().deliver()

    assert [(page.routing_key, page.status) for page in alerting.pagerduty.pages] == [("f" * 32, "resolved")]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"slack_webhook_url": "hooks.example/credential"}, "starting with https://"),
        ({"alertmanager_url": f"{URL},credential"}, "SEVWATCH_ALERTMANAGER_URL"),
        ({"pagerduty_routing_key": "credential\u200b"}, "copy it again"),
        ({"slack_bot_token": "credential"}, "SEVWATCH_SLACK_CHANNEL"),
        ({"webhook_url": URL}, "SEVWATCH_WEBHOOK_SECRET"),
        ({"webhook_url": URL, "webhook_secret": "credential"}, "whsec_"),
        ({"alert_routes": [{"to": "pagerduty"}]}, "names pagerduty, which is no destination"),
        ({"alert_destinations": {"x": {"type": "slack"}}}, "either a webhook"),
        ({"digest_at": 9}, "such as 09:00"),
        ({"digest_timezone": "Mars"}, "not a time zone"),
        ({"ticket_url": URL}, "{id}"),
        ({"write_back": "freshdesk"}, "one of zendesk, jira, intercom"),
        ({"write_back": "zendesk", "zendesk_url": URL}, "SEVWATCH_ZENDESK_OWN_ACCOUNT"),
        ({"zendesk_own_account": 7, "zendesk_agent_accounts": [6, 7]}, "not the same one"),
    ],
)
def test_a_mistaken_setting_is_named_without_its_secret(given, complaint):
    with pytest.raises(UserError, match=complaint) as raised:
        load_settings(**given)

    assert "credential" not in str(raised.value)
