import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY, MINUTE
from tests.support.helpdesks import HELPDESKS
from tests.support.standins import Reply
from tests.support.standins.helpdesks import AGENT, CUSTOMER, STAFF
from tests.support.timeline import ROUTINE, TAKEOVER


def connect(name, settings, folder, *flags):
    variables = {f"SEVWATCH_{key.upper()}": value for key, value in settings.items()}
    variables["SEVWATCH_DATA_DIR"] = str(folder / "data")
    return CliRunner().invoke(
        build(("connect",)), ["connect", name, *flags], env=variables, catch_exceptions=False
    )


@pytest.mark.parametrize("name", HELPDESKS)
def test_it_shows_the_last_30_days_misses_and_the_settings_and_changes_nothing(stand_ins, tmp_path, name):
    helpdesk, now = getattr(stand_ins, name), time.time()
    for number, days, words in ((1, 40, TAKEOVER), (2, 9, TAKEOVER), (3, 5, ROUTINE)):
        acts = [
            (CUSTOMER, "open", words),
            (AGENT, "prioritise", "P4"),
            (STAFF, "say", "Done."),
            (STAFF, "solve"),
        ]
        for minute, act in enumerate(acts):
            helpdesk.clock = lambda at=now - days * DAY + minute * MINUTE: at
            helpdesk.do(helpdesk.id(number), *act)
    helpdesk.do(helpdesk.id(1), STAFF, "note", "An old ticket, touched lately.")
    helpdesk.clock = time.time

    said = connect(name, helpdesk.credentials() | helpdesk.meanings() | stand_ins.settings(), tmp_path).output

    assert f"Likely missed P1s: 1\n  {helpdesk.id(2)} " in said
    assert ("Pages per day" in said, "feed_silent" in said) == (True, False)
    assert f"export SEVWATCH_{name.upper()}_URL={helpdesk.url}" in said
    assert not any(
        secret in said for secret in ("client-secret", "api-token", "access-token", "@example.com")
    )
    assert (
        stand_ins.pagerduty.requests
        == stand_ins.slack.requests
        == helpdesk.comments
        == list(tmp_path.iterdir())
    )


def test_it_names_each_missing_credential(tmp_path):
    with pytest.raises(UserError, match=r"SEVWATCH_JIRA_URL: .*\n.*JIRA_EMAIL: .*\n.*JIRA_API_TOKEN: "):
        connect("jira", {}, tmp_path)


@pytest.mark.parametrize(
    ("name", "wrong", "cause"),
    [
        ("zendesk", "zendesk_client_secret", "does not know this OAuth client"),
        ("jira", "jira_api_token", "wrong or has expired"),
        ("intercom", "intercom_access_token", "wrong or revoked"),
    ],
)
def test_it_says_what_is_wrong_with_a_credential(stand_ins, tmp_path, name, wrong, cause):
    with pytest.raises(UserError, match=cause):
        connect(name, getattr(stand_ins, name).credentials() | {wrong: "mistaken"}, tmp_path)


def test_it_says_when_the_account_is_no_admin_or_the_address_no_helpdesk(stand_ins, tmp_path):
    stand_ins.zendesk.is_admin, stand_ins.jira.down = False, Reply(404, "<html>")

    with pytest.raises(UserError, match="must be an admin"):
        connect("zendesk", stand_ins.zendesk.credentials(), tmp_path)
    with pytest.raises(UserError, match="not at SEVWATCH_JIRA_URL"):
        connect("jira", stand_ins.jira.credentials(), tmp_path)


def test_going_live_keeps_the_rubric_and_the_settings_that_were_tried(stand_ins, tmp_path):
    (config := tmp_path / "our settings.yaml").write_text("poll_every: 1m")

    said = connect(
        "jira", stand_ins.jira.credentials(), tmp_path, "--rubric", "payments", "--config", str(config)
    )

    assert f"  sevwatch serve --rubric payments --config '{config}'\n" in said.output


def test_pages_a_day_are_spread_over_the_days_of_tickets_that_no_agent_filed(stand_ins, tmp_path):
    zendesk, now = stand_ins.zendesk, time.time()
    for days in (11, 2):
        zendesk.clock = lambda at=now - days * DAY: at
        zendesk.do(zendesk.id(days), CUSTOMER, "open", TAKEOVER)
    zendesk.clock = time.time

    said = connect("zendesk", zendesk.credentials(), tmp_path).output

    assert "over 10 days" in said
    assert "0.20  (2 in all)" in said


def test_it_says_when_the_helpdesk_makes_it_wait(stand_ins, tmp_path, monkeypatch):
    monkeypatch.setattr("sevwatch.streams.helpdesks.recent.time", SimpleNamespace(sleep=lambda _: None))
    stand_ins.jira.script(Reply(429, {}, retry_after=60))

    assert "Jira asks for a wait of 1m." in connect("jira", stand_ins.jira.credentials(), tmp_path).output
