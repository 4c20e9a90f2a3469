from datetime import datetime

import pytest

from sevwatch.alerts.actions import queue_message
from sevwatch.alerts.digest import last_digest_time
from sevwatch.model.time import rfc3339
from sevwatch.runtime.settings import load_settings
from sevwatch.store.transaction import transact


def test_the_digest_tells_of_the_day_once(alerting):
    alerting.rubric("sla: {track: 'off'}").deliver().at("10:00")
    alerting.classified("P4", body="This is unacceptable, I am furious.", fields={"order_value": 2000})
    alerting.at("2026-03-03T08:59").deliver()
    assert alerting.slack.messages == []

    alerting.wait(60, step=30).restart().wait(60, step=30)

    [text] = alerting.slack.texts()
    assert "Daily digest: the last 1d" in text
    assert (
        "1 classification checked, 1 finding.\nOnly in this digest: 1 underclassified.\n• T-1: Filed P4"
        in text
    )
    assert alerting.pagerduty.requests == []


def test_days_of_downtime_give_one_digest(alerting):
    alerting.deliver().at("2026-03-06T12:00").wait(10)

    assert [message["text"] for message in alerting.slack.messages] == [":memo: Daily digest: the last 4d 3h"]


def test_the_digest_keeps_its_local_hour_when_the_clocks_change():
    def last(now):
        return rfc3339(last_digest_time(datetime.fromisoformat(now).timestamp(), "09:00", "Europe/Berlin"))

    assert last("2026-03-29T06:59:00Z") == "2026-03-28T08:00:00Z"
    assert last("2026-03-29T07:00:00Z") == "2026-03-29T07:00:00Z"


def test_a_long_message_is_sent_once_as_text(alerting):
    def queue(tx):
        text = "\n".join(["<!here> & 😀" * 9] * 400)
        return queue_message(tx, alerting.deployment.settings, "weekly", "Overrides", text, alerting.wall)

    assert [transact(alerting.store, "test", queue) for _ in range(2)] == [True, False]
    [text] = alerting.wait(5).slack.texts()
    assert "&lt;!here&gt; &amp; 😀" in text


@pytest.mark.parametrize(("written", "read"), [("17:30", "17:30"), ("'9:05'", "09:05"), ("off", "never")])
def test_the_time_can_be_written_as_people_write_yaml(tmp_path, written, read):
    (tmp_path / "settings.yaml").write_text(f"digest_at: {written}")

    assert load_settings(tmp_path / "settings.yaml").digest_at == read
