"""A bug that one ticket or one event trips is reported as sevwatch's own, and costs nothing else."""

from contextlib import contextmanager

import pytest

from sevwatch.alerts import sender
from sevwatch.alerts.destinations.pagerduty import PagerDuty
from sevwatch.alerts.heartbeat import hindrances
from sevwatch.alerts.updating import IncidentUpdate
from sevwatch.governance.erasure import erase
from sevwatch.governance.retention import expire
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY
from sevwatch.monitor.arrival import Reader
from sevwatch.recovery import verification
from sevwatch.recovery.verdicts import verify_deployment
from sevwatch.refinement import report
from sevwatch.refinement.override_index import gather_overrides
from sevwatch.runtime.jobs import trends
from sevwatch.store.base import Commit
from sevwatch.store.tables import DEAD_LETTERS, FAILURES, TICKETS
from sevwatch.streams import batch
from tests.support.access import client_of
from tests.support.timeline import ROUTINE, TAKEOVER

SECRET = "words of a customer"
STAGES = {
    "admitting": (Reader, "check", lambda reader, event: event.ticket_id),
    "reading": (Reader, "read", lambda reader, event: event.ticket_id),
    "judging": (batch, "step", lambda family, *_: family[0].id),
}


@contextmanager
def bug(owner, name, ticket_of, odd=lambda ticket_id: ticket_id.startswith("odd")):
    sound = getattr(owner, name)

    def buggy(*arguments):
        if odd(ticket_of(*arguments)):
            raise TypeError(SECRET)
        return sound(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, buggy)
        yield


def takeovers(timeline, *ticket_ids):
    return [timeline.ticket(t).event("ticket.classified", severity="P3", body=TAKEOVER) for t in ticket_ids]


def reported(timeline):
    timeline.deployment.escalations.save()
    return list(FAILURES.listed(timeline.deployment.store, FAILURES.name))


def found(timeline, kind):
    return sorted(finding.ticket_id for finding in timeline.findings(kind))


def damage(timeline, ticket_id):
    timeline.deployment.store.commit(Commit(records={TICKETS.name: {ticket_id: b"12345678\xc1"}}))


@pytest.mark.parametrize("stage", STAGES)
def test_an_event_that_trips_a_bug_is_kept_for_replay_and_the_rest_go_on(timeline, stage):
    http = client_of(timeline)
    with bug(*STAGES[stage]):
        answer = http.post("/v1/events", json=takeovers(timeline, "T-1", "odd", "T-2"))
        [letter] = http.get("/v1/dead-letters").json()["dead_letters"]
        assert http.post(f"/v1/dead-letters/{letter['id']}/replay").status_code == 422

    [refusal] = answer.json()["rejected"]
    assert (answer.status_code, refusal["index"], "fault of its own" in refusal["reason"]) == (202, 1, True)
    assert found(timeline, "critical_underclassified") == ["T-1", "T-2"]
    assert {failure.kind for failure in reported(timeline)} == {"bug"}
    page = http.get("/failures").text
    assert ("TypeError at " in page, letter["id"] in page, SECRET in page) == (True, True, False)

    assert http.post(f"/v1/dead-letters/{letter['id']}/replay").status_code == 202
    assert found(timeline, "critical_underclassified") == ["T-1", "T-2", "odd"]


def test_no_run_of_odd_events_stops_input_or_floods_the_failures(timeline):
    http = client_of(timeline)
    with bug(*STAGES["reading"]):
        answers = [http.post("/v1/events", json=takeovers(timeline, f"odd-{n}")) for n in range(30)]

    assert {answer.status_code for answer in answers} == {202}
    assert len(reported(timeline)) <= 2  # Two, if the hour has just turned.


@pytest.mark.parametrize("stage", STAGES)
def test_when_unrelated_events_all_fail_they_stay_with_their_sender(timeline, stage):
    http, events = client_of(timeline), takeovers(timeline, "T-1", "T-2")
    with bug(*STAGES[stage], odd=lambda _: True):
        answer = http.post("/v1/events", json=events)

    assert (answer.status_code, "fault of its own" in answer.text) == (503, True)
    assert list(DEAD_LETTERS.listed(timeline.deployment.store, DEAD_LETTERS.name)) == []
    assert [failure.kind for failure in reported(timeline)] == ["bug"]
    assert http.post("/v1/events", json=events).json()["accepted"] == 2


def test_an_erasure_that_trips_a_bug_is_not_called_done(timeline):
    timeline.send(*takeovers(timeline, "odd"))
    with (
        bug(batch.Batch, "erase", lambda _, ticket, by: ticket.id),
        pytest.raises(UserError, match="its own"),
    ):
        erase(timeline.deployment, ["odd"], [], "test")


def test_an_odd_ticket_holds_up_no_other_deadline_and_is_tried_again(timeline):
    timeline.send(*takeovers(timeline, "T-1", "odd", "T-2"))
    with bug(*STAGES["judging"]):
        timeline.advance_to("01:00")

    assert found(timeline, "sla_missed") == ["T-1", "T-2"]
    assert [(each.origin, "ticket odd" in each.state) for each in reported(timeline)] == [("timers", True)]
    assert "a bug holds up work of timers" in hindrances(timeline.deployment)
    timeline.advance_to("01:02")
    assert found(timeline, "sla_missed") == ["T-1", "T-2", "odd"]


@pytest.mark.parametrize(
    "stage",
    [
        (IncidentUpdate, "_follow", lambda update, incident, *_: incident.ticket_id),
        (sender, "alert_for", lambda deployment, incident, *_: incident.ticket_id),
        (PagerDuty, "send", lambda pager, message: message.alert.ticket_id),
    ],
    ids=["following", "wording", "sending"],
)
def test_an_odd_incident_holds_up_no_other_page_and_pages_once_it_can(alerting, stage):
    def paged():
        return sorted({ticket for page in alerting.pagerduty.pages for ticket in page.rang_for})

    with bug(*stage):
        alerting.takeovers(["odd", "pal"]).wait(120, step=20)
        assert (paged(), hindrances(alerting.deployment) != []) == (["pal"], True)
    assert {failure.kind for failure in reported(alerting)} == {"bug"}

    alerting.wait(420, step=60)
    assert (paged(), hindrances(alerting.deployment)) == (["odd", "pal"], [])


def test_a_merged_ticket_does_not_keep_an_agent_from_its_verdict(timeline):
    timeline.ticket("T-1").classified("P4", body=ROUTINE)
    timeline.ticket("T-2").classified("P3", body=TAKEOVER).at("00:05").merged("T-1")

    verdict = verify_deployment(
        timeline.deployment.loop, timeline.wall, "triage-bot", "critical_underclassified"
    )

    assert (verdict.reason, reported(timeline)) == ("no_action", [])


def test_a_verdict_and_a_report_leave_out_an_odd_ticket_and_say_so(timeline):
    for ticket_id in ("T-1", "odd", "damaged"):
        timeline.ticket(ticket_id).classified("P3", body=ROUTINE).reviewed("P1", role="expert")
    damage(timeline, "damaged")
    deployment = timeline.deployment

    with bug(verification, "calls_of", lambda past, *_: past.ticket.id):
        verdict = verify_deployment(deployment.loop, timeline.wall, "triage-bot", "critical_underclassified")
    with bug(report, "override_of", lambda past: past.ticket.id):
        overrides = gather_overrides(deployment).overrides

    assert (verdict.before.total, [override.ticket_id for override in overrides]) == (1, ["T-1"])
    assert {each.state.split()[7] for each in reported(timeline)} == {"odd,", "damaged,"}


def test_a_detector_that_fails_does_not_hide_a_silent_feed(timeline, monkeypatch):
    monkeypatch.setattr(trends, "conditions", lambda *_: 1 / 0)
    timeline.classified("P4", body=ROUTINE).advance_to("12:00").look_at_trends()

    assert "feed_silent" in timeline.kinds()
    assert [failure.origin for failure in reported(timeline)] == ["trends"]


def test_a_damaged_ticket_does_not_keep_others_from_expiring(timeline):
    for ticket_id in ("T-1", "damaged", "T-2"):
        timeline.ticket(ticket_id).classified("P4", body=ROUTINE).status("resolved")
    damage(timeline, "damaged")
    store = timeline.deployment.store

    expire(store, timeline.wall + 10 * DAY, DAY, 10_000 * DAY)

    assert store.read(TICKETS.name, ["T-1", "T-2"]) == [None, None]
    assert [failure.origin for failure in reported(timeline)] == ["retention"]
