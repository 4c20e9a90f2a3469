"""Delivery through slow, failing and rate-limiting destinations, and through senders that stall or die."""

import random
import threading

import pytest

from sevwatch.alerts import actions, lookup
from sevwatch.alerts.destinations import open_destination
from sevwatch.alerts.sender import Sender
from sevwatch.model.time import DAY
from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.store.tables import FAILURES
from tests.support.services import eventually, free_port, unique
from tests.support.standins import Reply
from tests.support.timeline import TAKEOVER


class Killed(BaseException):
    pass


def failures(alerting):
    return list(FAILURES.listed(alerting.store, FAILURES.name))


def other_worker(alerting, send):
    """Run a second sender for PagerDuty once. `send` gets the real sending, to do when it likes."""
    settings = alerting.deployment.settings
    destination = open_destination(settings.targets()["pagerduty"], settings)
    real = destination.send
    destination.send = lambda message: send(lambda: real(message))
    try:
        Sender(alerting.deployment, "pagerduty", destination).run()
    except Killed:
        pass
    finally:
        destination.close()


def test_retry_after_is_one_retry_that_much_later_and_holds_up_no_other_destination(alerting):
    alerting.slack.script(Reply(429, "rate_limited", retry_after=30))
    alerting.takeover("T-1").deliver()
    assert alerting.pagerduty.actions() == ["trigger"]

    alerting.wait(15).restart().wait(60)

    first, second = alerting.slack.requests
    assert (second.at - first.at, len(alerting.slack.messages)) == (30, 1)


def test_retry_after_pauses_the_whole_destination(alerting):
    alerting.pagerduty.script(Reply(429, "", retry_after=30))
    alerting.takeover("T-1").wait(1).takeover("T-2").wait(28)
    assert len(alerting.pagerduty.requests) == 1

    assert len(alerting.wait(1).pagerduty.pages) == 2


@pytest.mark.parametrize("header", ["soon", "-5", "nan", "Wed, 21 Oct 2015 07:28:00 GMT", None])
def test_an_unusable_retry_after_still_gives_a_retry(alerting, header):
    alerting.pagerduty.script(Reply(429, "", retry_after=header))

    assert alerting.takeover("T-1").wait(6).pagerduty.actions() == ["trigger"]


@pytest.mark.parametrize("bot", [False, True])
def test_slack_answering_200_with_ok_false_is_a_failure(alerting, bot):
    alerting.restart(**alerting.slack.bot_settings() if bot else {})
    alerting.slack.down = Reply(200, {"ok": False, "error": "channel_not_found"})
    alerting.takeover("T-1").deliver()

    [delivery], [failure] = lookup.deliveries(alerting.store, failing=True), failures(alerting)
    assert (delivery.destination, delivery.told) == ("slack", None)
    assert (failure.kind, failure.origin) == ("authorization", "slack")
    assert "channel_not_found" in failure.trace[-1].message


def test_a_refused_payload_is_sent_once_more_in_plain_form(alerting):
    alerting.slack.script(Reply(400, "invalid_blocks"))
    alerting.takeover("T-1").deliver()

    [message] = alerting.slack.messages
    assert "blocks" not in message
    assert "T-1: filed P3, needs P1" in message["text"]


def test_a_page_that_fails_is_reported_falls_back_and_is_delivered_in_the_end(alerting):
    alerting.pagerduty.down = Reply(503, "")
    alerting.takeover("T-1").wait(12)

    [failure] = failures(alerting)
    assert (failure.kind, failure.repairs) == ("timeout", ("back_off",) * 5)
    assert "has not reached pagerduty" in alerting.slack.texts()[-1]
    assert lookup.waiting(alerting.deployment)["pagerduty"] == (1, 12, 1)

    alerting.wait(600, step=20).pagerduty.down = None
    alerting.wait(80, step=20)

    assert alerting.pagerduty.actions() == ["trigger"]
    assert (len(failures(alerting)), lookup.deliveries(alerting.store, failing=True)) == (1, [])
    assert lookup.open_incidents(alerting.store)[0].undelivered == ()
    assert len([text for text in alerting.slack.texts() if "has not reached" in text]) == 1


def test_a_page_stuck_behind_a_long_pause_falls_back_and_the_fallback_is_resolved(alerting):
    backup = {"type": "pagerduty", "routing_key": "b" * 32}
    first = {"type": "pagerduty", "routing_key": "a" * 32, "fallback": "backup"}
    alerting.restart(alert_destinations={"pagerduty": first, "backup": backup})
    alerting.pagerduty.script(Reply(429, "", retry_after=1800))
    alerting.takeover("T-1").wait(50, step=10)
    assert alerting.pagerduty.pages == []

    alerting.wait(10).escalated().wait(2).at("09:40").deliver()

    assert [(page.routing_key, page.status) for page in alerting.pagerduty.pages] == [("b" * 32, "resolved")]


def test_a_failure_names_no_url(alerting):
    alerting.restart(slack_webhook_url=f"http://127.0.0.1:{free_port()}/services/credential")
    alerting.takeover("T-1").wait(12)

    [failure] = failures(alerting)
    assert "could not connect" in failure.trace[-1].message
    assert "credential" not in repr(failure)


def test_tries_end_after_three_days_and_can_be_started_again(alerting):
    alerting.rubric("sla: {track: 'off'}").restart(digest_at="never")
    alerting.pagerduty.down = Reply(403, "")
    alerting.takeover("T-1").wait(4 * DAY, step=DAY / 2)
    tried = len(alerting.pagerduty.requests)
    alerting.pagerduty.down = None

    assert len(alerting.wait(DAY, step=DAY / 2).pagerduty.requests) == tried
    assert alerting.do(actions.retry_failing, "dana") == 1
    assert alerting.deliver().pagerduty.actions() == ["trigger"]


def test_pages_go_before_the_rest_and_slack_gets_no_more_than_its_rate(alerting):
    alerting.restart(storm_after=0).takeovers([f"U-{n}" for n in range(9)], body="Hello", confidence=0.2)
    alerting.deliver().takeover("T-1").deliver()

    assert [message["text"].split()[0] for message in alerting.slack.messages] == [":warning:"] * 2 + [
        ":rotating_light:"
    ]
    assert len(alerting.wait(15).slack.messages) == 10


def test_pagerduty_gets_no_more_than_its_rate_across_a_restart(alerting):
    alerting.restart(storm_after=0, slack_webhook_url=None).takeovers(map(str, range(130))).deliver()
    assert len(alerting.restart().wait(50, step=10).pagerduty.pages) == 115

    assert len(alerting.wait(10).pagerduty.pages) == 130


def test_a_destination_that_hangs_holds_up_neither_the_others_nor_intake(alerting):
    release = threading.Event()
    alerting.slack.script(Reply(acts_after=0, waits_for=release))
    alerting.restart(alert_timeout="2m").takeover("T-1").track()
    hanging = threading.Thread(target=alerting.jobs["sending to slack"].run)
    hanging.start()
    eventually(lambda: alerting.slack.requests)

    alerting.takeover("T-2").track()
    while alerting.jobs["sending to pagerduty"].run():
        pass

    assert (len(alerting.pagerduty.pages), alerting.slack.messages) == (2, [])
    release.set()
    hanging.join()


@pytest.mark.parametrize("sent", [False, True])
def test_a_sender_killed_in_a_send_loses_no_page_and_repeats_none(alerting, sent):
    def die(send):
        if sent:
            send()
        raise Killed

    other_worker(alerting.takeover("T-1").track(), die)
    assert len(alerting.wait(10).pagerduty.events) == sent

    assert len(alerting.wait(5).pagerduty.pages) == 1


def test_a_second_worker_does_not_send_what_the_first_is_sending(alerting):
    other_worker(alerting.takeover("T-1").track(), lambda send: (alerting.wait(5), send()))

    assert alerting.wait(60, step=10).pagerduty.actions() == ["trigger"]


@pytest.mark.parametrize("then_dies", [False, True])
def test_a_stalled_workers_trigger_that_lands_after_the_resolve_is_resolved_again(alerting, then_dies):
    def stall(send):
        alerting.wait(15).escalated().wait(20)
        send()
        assert len(alerting.pagerduty.open_pages()) == 1
        if then_dies:
            raise Killed

    other_worker(alerting.takeover("T-1").track(), stall)

    assert alerting.wait(60 if then_dies else 0, step=10).pagerduty.open_pages() == []


def test_a_stalled_workers_resolve_that_lands_after_a_new_trigger_loses_no_page(alerting):
    def stall(send):
        alerting.at("09:01").takeover("T-1").wait(15)
        send()

    other_worker(alerting.takeover("T-1").deliver().classified("P1").track(), stall)

    assert len(alerting.deliver().pagerduty.open_pages()) == 1


def test_an_unanswered_trigger_is_resolved_even_if_it_lands_minutes_later(alerting):
    alerting.pagerduty.script(Reply(None))
    alerting.takeover("T-1").deliver().escalated().wait(120, step=10)
    alerting.pagerduty.act(alerting.pagerduty.requests[0])
    assert alerting.problems() == ["sevwatch:ticket:T-1:1 is open, and its findings are not"]

    assert alerting.wait(300, step=20).problems() == []
    sent = len(alerting.pagerduty.requests)
    assert len(alerting.wait(1200, step=100).pagerduty.requests) == sent


@pytest.mark.parametrize(("store", "seed"), [("sqlite", 0), ("sqlite", 1), ("sqlite", 2), ("redis", 3)])
def test_every_open_page_is_covered_once_through_random_faults_and_two_workers(
    alerting, request, store, seed
):
    if store == "redis":
        alerting.restart(redis_url=request.getfixturevalue("redis_server").url, redis_prefix=unique("alerts"))
    alerting.restart(storm_after=2, storm_window="1m")
    chance, second = random.Random(seed), alert_jobs(alerting.deployment)
    faults = [Reply(500, ""), Reply(429, "", retry_after=3), Reply(None), Reply(None, acts_after=0)]
    alerting.pagerduty.script(*(chance.choice(faults) if chance.random() < 0.3 else None for _ in range(60)))
    moves = [
        lambda: alerting.classified("P3", body=TAKEOVER),
        lambda: alerting.classified("P3", body=TAKEOVER, at="2026-03-02T06:00:00Z"),
        lambda: alerting.classified("P3", body="The charger caught fire.", confidence=0.3),
        lambda: alerting.classified("P1"),
        lambda: alerting.message(TAKEOVER),
        lambda: alerting.escalated(),
        lambda: alerting.status("resolved"),
        lambda: alerting.reviewed("P3", role="expert"),
        lambda: alerting.merged(f"T-{chance.randrange(25)}"),
    ]
    for _ in range(120):
        alerting.at(alerting.wall + chance.choice((0, 1, 3, 10, 90))).ticket(f"T-{chance.randrange(25)}")
        chance.choice(moves)()
        for job in chance.choices([*alerting.jobs.values(), *second], k=8):
            job.run()
    for job in filter(lambda job: job.close, second):
        job.close()

    alerting.at(alerting.wall + 3600).wait(1800, step=60)

    assert len(alerting.pagerduty.pages) > 5
    assert alerting.problems() == []


@pytest.mark.timeout(60)
@pytest.mark.parametrize("part", ["headers", "body"])
def test_an_answer_that_drips_for_ever_is_given_up_at_the_timeout_and_tried_again(alerting, part):
    alerting.pagerduty.script(Reply(drips=part))

    alerting.restart(alert_timeout="1s").takeover("T-1").wait(1)

    [delivery] = [each for each in lookup.deliveries(alerting.store) if each.destination == "pagerduty"]
    assert [attempt.error for attempt in delivery.attempts] == ["no whole answer in time", None]
