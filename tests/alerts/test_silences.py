import pytest
from pydantic import ValidationError

from sevwatch.alerts import actions, lookup
from sevwatch.alerts.silences import SilenceRequest


def silence(alerting, duration="10m", **matchers):
    return alerting.do(
        actions.create_silence, SilenceRequest(duration=duration, reason="A drill", **matchers), "dana"
    )


@pytest.mark.parametrize(
    "matchers",
    [
        {"tickets": "T-1"},
        {"rules": "account-takeover"},
        {"categories": "takeover", "agents": "triage-bot"},
        {"kinds": "critical_underclassified"},
    ],
)
def test_a_silence_holds_a_page_back_until_it_expires(alerting, matchers):
    silence(alerting, **matchers)
    alerting.takeover("T-1").deliver().at("09:09:59").deliver()
    assert alerting.pagerduty.requests == alerting.slack.requests == []
    assert lookup.open_incidents(alerting.store)[0].silenced_until == alerting.time("09:10")

    assert alerting.wait(1).pagerduty.actions() == ["trigger"]


def test_ending_a_silence_sends_what_is_still_open(alerting):
    made = silence(alerting, rules="account-takeover")
    alerting.takeover("T-1").takeover("T-2").deliver().escalated().deliver()

    assert alerting.do(actions.end_silence, made.id, "lee").ended_by == "lee"

    assert [event["dedup_key"] for event in alerting.wait(1).pagerduty.events] == ["sevwatch:ticket:T-1:1"]


def test_silencing_one_rule_does_not_silence_a_ticket_that_hits_another(alerting):
    silence(alerting, rules="account-takeover")
    alerting.takeover("T-1", body="Someone changed my password. The charger caught fire.").deliver()

    assert alerting.pagerduty.actions() == ["trigger"]


def test_a_silence_stops_reminders_but_neither_resolves_a_page_nor_holds_back_its_end(alerting):
    alerting.takeover("T-1").deliver()
    silence(alerting, "2h", tickets="T-1")
    assert alerting.wait(1).at("09:31").deliver().pagerduty.actions() == ["trigger"]

    assert alerting.escalated().deliver().pagerduty.actions() == ["trigger", "resolve"]


@pytest.mark.parametrize(
    "given",
    [{"duration": "1h"}, {"duration": "31d", "rules": "x"}, {"duration": "1h", "rules": "x", "reason": " "}],
)
def test_a_silence_needs_a_matcher_an_end_and_a_reason(given):
    with pytest.raises(ValidationError):
        SilenceRequest(**{"reason": "A drill"} | given)
