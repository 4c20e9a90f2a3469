import pytest

from sevwatch.alerts.heartbeat import hindrances
from sevwatch.failures.repairs import GaveUp
from tests.support.standins import Reply


def test_the_heartbeat_stops_while_pages_do_not_get_through(alerting):
    watchdog = alerting.outside.watchdog
    alerting.restart(heartbeat_url=watchdog.url).jobs["heartbeat"].run()
    alerting.pagerduty.down = Reply(403, "")
    alerting.takeover("T-1").wait(360, step=60).jobs["heartbeat"].run()
    assert (len(watchdog.requests), hindrances(alerting.deployment)) == (
        1,
        ["pagerduty is not taking alerts"],
    )

    alerting.pagerduty.down = None
    alerting.wait(60, step=60).jobs["heartbeat"].run()

    assert len(watchdog.requests) == 2


def test_jobs_that_have_stopped_are_a_hindrance(alerting):
    alerting.takeover("T-1").wall += 3600

    assert hindrances(alerting.deployment) == [
        "deadlines are not being checked",
        "findings are not being read",
    ]


def test_a_dry_run_sends_no_heartbeat(alerting):
    assert "heartbeat" not in alerting.restart(heartbeat_url=alerting.slack.url, alert_dry_run=True).jobs


@pytest.fixture
def beats(alerting):
    """Runs the heartbeat, and says whether the watchdog was called."""
    watchdog = alerting.outside.watchdog
    alerting.restart(heartbeat_url=watchdog.url)

    def beats():
        before = len(watchdog.requests)
        alerting.jobs["heartbeat"].run()
        return len(watchdog.requests) > before

    return beats


def test_the_heartbeat_stops_while_the_store_is_full(alerting, beats):
    assert beats()
    writer, _ = alerting.store._writer
    writer.execute("PRAGMA max_page_count = 1")
    with pytest.raises(GaveUp):
        alerting.takeovers([f"T-{number}" for number in range(200)])
    assert not beats()
    assert hindrances(alerting.deployment) == ["the store takes no writes"]

    writer.execute("PRAGMA max_page_count = 100000")

    assert beats()


def test_the_heartbeat_stops_while_the_pager_is_down_though_no_page_is_waiting(alerting, beats):
    alerting.pagerduty.down = Reply(400, "Invalid routing key")
    assert not beats()

    alerting.pagerduty.down = None

    assert beats()
    assert alerting.pagerduty.pages == []


def test_a_page_that_is_a_minute_late_stops_the_heartbeat(alerting, beats):
    alerting.restart(pagerduty_routing_key=None).slack.down = Reply(404, "no_service")

    alerting.takeover("T-1").wait(60, step=30)

    assert not beats()


def test_there_is_no_heartbeat_while_pages_go_nowhere(alerting, beats):
    alerting.restart(slack_webhook_url=None, pagerduty_routing_key=None)

    assert not beats()
