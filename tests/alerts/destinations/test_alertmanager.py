"""Against a real Alertmanager, which goes by the real clock."""

import shutil
import time

import httpx
import pytest

from sevwatch.alerts import actions, lookup
from tests.support.alerting import Alerting
from tests.support.services import Unavailable, _Server, eventually, running
from tests.support.timeline import TAKEOVER

_CONFIG = """
route: {{receiver: team, group_by: [incident, severity], group_wait: 0s, group_interval: 1s}}
receivers: [{{name: team, webhook_configs: [{{url: "{url}"}}]}}]
"""


class Alertmanager(_Server):
    local = True

    def __init__(self, receiver):
        super().__init__(None, ())
        self.url = f"http://127.0.0.1:{self.port}"
        (self.folder / "config.yml").write_text(_CONFIG.format(url=receiver))

    def alerts(self):
        return httpx.get(f"{self.url}/api/v2/alerts", trust_env=False).json()

    def _command(self):
        if not (program := shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")):
            raise Unavailable("no Alertmanager: install prometheus-alertmanager")
        flags = f"--web.listen-address=127.0.0.1:{self.port} --cluster.listen-address= --storage.path=data"
        return [program, "--config.file=config.yml", *flags.split()]

    def _answers(self):
        try:
            return httpx.get(f"{self.url}/-/ready", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture
def alertmanager(stand_ins):
    yield from running(Alertmanager(stand_ins.watchdog.url))


@pytest.fixture
def live(tmp_path, alertmanager):
    """It starts minutes ago, so that its clock can move and stay behind the real one."""
    live = Alerting(tmp_path).restart(
        alertmanager_url=alertmanager.url, public_url="https://sevwatch.example"
    )
    with live.outside:
        yield live.at(time.time() - 200)
        live.close()


def test_an_alert_fires_outlives_a_restart_of_alertmanager_and_resolves(live, alertmanager, stand_ins):
    def notified():
        return [request.json["status"] for request in stand_ins.watchdog.requests]

    live.takeover("T-1", subject="😀" * 5000).deliver()
    [alert] = alertmanager.alerts()
    assert alert["labels"] == {
        "alertname": "SevwatchTicket",
        "incident": "sevwatch:ticket:T-1:1",
        "severity": "critical",
        "lane": "page",
        "kind": "critical_underclassified",
        "ticket": "T-1",
        "agent": "triage-bot",
        "rule": "account-takeover",
        "category": "takeover",
    }
    assert not {"subject", "sentence"} & alert["annotations"].keys()
    eventually(lambda: notified() == ["firing"])

    alertmanager.restart()
    assert alertmanager.alerts() == []
    live.wait(60, step=30)
    assert [again["fingerprint"] for again in alertmanager.alerts()] == [alert["fingerprint"]]
    eventually(lambda: len(notified()) == 2)

    live.escalated().deliver()
    assert alertmanager.alerts() == []
    eventually(lambda: notified()[-1] == "resolved")


def test_a_warning_gives_way_to_the_page_that_follows_it(live, alertmanager):
    live.classified("P3", confidence=0.3).wait(5)
    assert [alert["labels"]["severity"] for alert in alertmanager.alerts()] == ["warning"]

    live.message(TAKEOVER).wait(5)

    assert [alert["labels"]["severity"] for alert in alertmanager.alerts()] == ["critical"]


def test_a_resolve_from_a_clock_that_runs_ahead_ends_the_alert_and_is_repeated(live, alertmanager):
    live.takeover("T-1").deliver().at(time.time() + 120).escalated().deliver()
    assert alertmanager.alerts() == []

    live.wait(600, step=60)

    [delivery] = [each for each in lookup.deliveries(live.store) if each.destination == "alertmanager"]
    assert [attempt.action for attempt in delivery.attempts][-4:] == ["resolve", *["repeat"] * 3]


def test_a_storm_that_rings_again_is_a_new_alert_with_its_runbook(live, alertmanager):
    live.rubric("rules: [{id: account-takeover, runbook: 'See https://wiki.example/ato'}]")
    live.restart(storm_after=1).takeovers(["T-1", "T-2"]).deliver()
    live.do(actions.acknowledge, live.pagerduty.pages[-1].key, "dana")

    live.takeover("T-3").wait(15, step=5)

    [storm] = [each for each in alertmanager.alerts() if each["labels"]["alertname"] == "SevwatchStorm"]
    assert (storm["labels"]["ring"], storm["annotations"]["runbook_url"]) == ("2", "https://wiki.example/ato")


def test_the_heartbeat_asks_it_and_raises_no_alert(live, alertmanager):
    live.restart(heartbeat_url=live.outside.watchdog.url).jobs["heartbeat"].run()

    assert (len(live.outside.watchdog.requests), alertmanager.alerts()) == (1, [])
