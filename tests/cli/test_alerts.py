import json
import os
import threading
import time

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.model.errors import UserError
from sevwatch.model.time import rfc3339
from tests.support.services import eventually
from tests.support.standins import Reply
from tests.support.timeline import TAKEOVER


@pytest.fixture
def alerts(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SEVWATCH_")]:
        monkeypatch.delenv(name)

    def run(*arguments, **settings):
        variables = {f"SEVWATCH_{name.upper()}": str(value) for name, value in settings.items()}
        return CliRunner().invoke(
            build(("alerts",)), ["alerts", *arguments], env=variables, catch_exceptions=False
        )

    return run


def test_a_test_page_reaches_every_destination_and_is_resolved(alerts, stand_ins):
    done = alerts("test", **stand_ins.settings(), **stand_ins.webhook.settings())

    assert (done.exit_code, done.output.count("took the test page")) == (0, 3)
    assert stand_ins.pagerduty.actions() == ["trigger", "resolve"]
    assert "[test]" in stand_ins.slack.texts()[0]


def test_a_destination_that_refuses_the_test_page_is_named(alerts, stand_ins):
    stand_ins.slack.down = Reply(404, "no_service")
    done = alerts("test", **stand_ins.settings())

    assert (done.exit_code, stand_ins.pagerduty.open_pages()) == (1, [])
    assert "slack: FAILED: HTTP 404 no_service" in done.output
    with pytest.raises(UserError, match="no destination is set"):
        alerts("test")


def test_incidents_are_listed_acknowledged_and_silenced(alerts, alerting):
    data = {"data_dir": alerting.takeover("T-1").deliver().folder / "data"}
    assert "acknowledged by cli:" in alerts("acknowledge", "sevwatch:ticket:T-1:1", **data).output
    assert "acknowledged  sevwatch:ticket:T-1:1  Filed P3" in alerts("list", **data).output
    assert alerts("deliveries", **data).output.count("trigger      sent") == 2

    alerts("silence", "--for", "2h", "--reason", "A drill", "--rule", "account-takeover", **data)
    alerts("unsilence", json.loads(alerts("silences", **data).output)["id"], **data)

    assert alerts("silences", **data).output == ""
    with pytest.raises(UserError, match="no rule takeover"):
        alerts("silence", "--for", "2h", "--reason", "A drill", "--rule", "takeover", **data)


def test_serve_pages_once_through_a_kill_in_the_middle_of_the_send(serve, stand_ins):
    pagerduty, release = stand_ins.pagerduty, threading.Event()
    pagerduty.script(Reply(None, acts_after=0, waits_for=release))
    event = {"ticket_id": "T-1", "at": rfc3339(time.time())}
    served = serve(**stand_ins.settings(), alert_timeout="2s")
    served.http.post(
        "/v1/events", json=event | {"type": "ticket.classified", "severity": "P3", "body": TAKEOVER}
    )
    eventually(lambda: pagerduty.requests)
    served.process.kill()
    release.set()

    served = serve(**stand_ins.settings())
    eventually(lambda: len(pagerduty.events) >= 2 and stand_ins.slack.messages)
    served.http.post("/v1/events", json=event | {"type": "ticket.escalated", "at": rfc3339(time.time())})
    eventually(lambda: not pagerduty.open_pages())

    assert len(pagerduty.pages) == 1
    assert "credential" not in served.log.read_text()
