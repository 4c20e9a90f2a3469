"""In the service, an alert about the agent closes only by an allowed verdict or by a person."""

import json

import pytest

from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY, HOUR
from sevwatch.recovery.closing import close_alert, decide, watch_recovery
from sevwatch.recovery.verdicts import verdict_now
from sevwatch.store.audit_log import UNSEALED
from tests.support.processes import sevwatch

KIND = "low_mean_confidence"


def calls(timeline, n, confidence, wait=60, **keys):
    timeline.at(timeline.wall + wait)
    call = {"severity": "P3", "agent_id": "triage-bot", "confidence": confidence} | keys
    first = len(timeline.events)
    timeline.send(
        *(timeline.event("ticket.classified", ticket_id=f"T-{first + n}", **call) for n in range(n))
    )
    return timeline.at(timeline.wall + 10)


def statuses(timeline, closing=("recovered",), kind=KIND):
    deployment = timeline.deployment
    watch_recovery(deployment.loop, deployment.clock, deployment.now(), closing)
    timeline.at(timeline.wall + 10).look_at_trends()
    return [finding.status for finding in timeline.findings(kind)]


def decided(timeline, confirmed):
    deployment = timeline.deployment
    verdict = verdict_now(deployment.loop, deployment.now(), "triage-bot", KIND)
    deployment.change(lambda batch: decide(batch, verdict, "lead", "why", confirmed=confirmed), "test")


def acts(timeline):
    links = UNSEALED.table.listed(timeline.deployment.store, UNSEALED.name)
    return [
        (act.by, act.action)
        for link in links
        for act in link.acts
        if act.action.startswith(("alert.", "verdict."))
    ]


@pytest.fixture
def alerted(timeline):
    assert statuses(calls(timeline.at("09:00"), 110, 0.62)) == ["open"]
    return timeline


def test_calm_alone_closes_nothing(alerted):
    assert statuses(calls(alerted, 110, 0.95, wait=2 * HOUR)) == ["open"]


def test_a_recovered_verdict_closes_it_and_the_old_failures_do_not_raise_it_again(alerted):
    assert statuses(calls(alerted.acted("fix"), 9, 0.95)) == ["open"]
    assert statuses(calls(alerted, 1, 0.95)) == ["resolved"]
    assert statuses(alerted.restart()) == ["resolved"]
    assert alerted.only(KIND).details["verdict"] == "recovered"
    assert acts(alerted) == [("sevwatch", "alert.closed")]


def test_a_relapse_is_a_new_alert(alerted):
    statuses(calls(alerted.acted("fix"), 10, 0.95))
    assert statuses(calls(alerted, 100, 0.62)) == ["resolved", "open"]


def test_a_feed_that_went_silent_keeps_it_open(alerted):
    calls(alerted.acted("fix"), 10, 0.95).at(alerted.wall + HOUR)
    assert statuses(alerted) == ["open"]


def test_the_setting_says_which_verdicts_close(alerted):
    alerted.acted("pause")
    assert statuses(alerted) == ["open"]
    assert statuses(alerted, ("contained",)) == ["resolved"]


def test_where_no_verdict_may_close_it_a_persons_confirmation_does(alerted):
    assert statuses(calls(alerted.acted("fix"), 10, 0.95), ()) == ["open"]
    decided(alerted, confirmed=True)
    assert alerted.only(KIND).details["closed_by"] == "lead"
    assert sorted(acts(alerted)) == [("lead", "alert.closed"), ("lead", "verdict.confirmed")]


def test_confirming_a_lack_of_evidence_closes_nothing(alerted):
    decided(alerted.acted("fix"), confirmed=True)
    assert statuses(alerted) == ["open"]


def test_a_rejected_verdict_opens_the_alert_again_until_a_new_action_is_verified(alerted):
    assert statuses(calls(alerted.acted("fix"), 10, 0.95)) == ["resolved"]
    decided(alerted, confirmed=False)
    assert statuses(calls(alerted, 10, 0.95)) == ["open"]
    assert statuses(calls(alerted.acted("fix"), 10, 0.95)) == ["resolved"]


def test_a_person_closes_it_and_a_later_episode_is_heard(alerted):
    alert = alerted.only(KIND)
    alerted.deployment.change(lambda batch: close_alert(batch, alert.id, "lead", "a drill"), "test")
    assert statuses(alerted) == ["resolved"]
    with pytest.raises(UserError, match="closed already, by lead"):
        alerted.deployment.change(lambda batch: close_alert(batch, alert.id, "lead", ""), "test")

    statuses(alerted.at(alerted.wall + 2 * DAY))
    assert statuses(calls(alerted, 110, 0.62)) == ["resolved", "open"]


def test_a_shift_lists_its_open_tickets_and_closes_after_the_rollback_is_verified(timeline):
    calls(calls(timeline.at("09:00"), 50, 0.95, model="z"), 40, 0.75, model="a")
    timeline.ticket("T-50").status("resolved")
    assert statuses(timeline, kind="behaviour_shift") == ["open"]
    assert timeline.only("behaviour_shift").details["open_tickets"] == [f"T-{n}" for n in range(51, 90)]

    calls(timeline.acted("rollback", model="z"), 10, 0.95, model="z")
    assert statuses(timeline, kind="behaviour_shift") == ["resolved"]


def test_the_command_line_marks_actions_lists_alerts_and_closes_one(alerted):
    data = ("--data", alerted.folder / "data")
    assert sevwatch("agent", "pause", "triage-bot", "--by", "lead", *data).returncode == 0
    verdict = sevwatch("verify", "--agent", "triage-bot", "--kind", KIND, "--format", "json", *data)
    assert json.loads(verdict.stdout)["verdict"] == "contained"

    alert = alerted.only(KIND)
    assert alert.id in sevwatch("agent", "status", *data).stdout
    assert sevwatch("agent", "close", alert.id, "--by", "lead", "--note", "a drill", *data).returncode == 0
    assert alerted.only(KIND).status == "resolved"


def test_removing_the_fix_that_a_verdict_rested_on_opens_the_alert_again(alerted):
    assert statuses(calls(alerted.acted("fix", id="f-1"), 10, 0.95)) == ["resolved"]
    assert statuses(alerted.acted("fix", removes="f-1")) == ["open"]
