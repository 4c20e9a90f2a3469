from sevwatch.alerts.heartbeat import hindrances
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
