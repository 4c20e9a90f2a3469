import json

import pytest

from sevwatch.alerts import actions, tables
from sevwatch.store.audit_log import UNSEALED
from sevwatch.store.transaction import Transaction
from sevwatch.streams.dead_letters import newest_dead_letters
from sevwatch.web.hooks.pagerduty import is_signed
from tests.support.access import client_of
from tests.support.standins import Reply
from tests.support.standins.pagerduty import API_TOKEN, WEBHOOK_SECRET, signed
from tests.support.timeline import TAKEOVER

DANA = "Dana Reyes (pagerduty:PUSER01)"


@pytest.fixture
def hooked(alerting):
    return alerting.restart(pagerduty_webhook_secret=WEBHOOK_SECRET, pagerduty_api_url=alerting.pagerduty.url)


@pytest.fixture
def paged(hooked):
    return hooked.takeover("T-1").wait(5, step=5)


@pytest.fixture
def storm(hooked):
    """S-1 and S-2 have paged alone, and a storm for S-3."""
    return hooked.restart(storm_after=2, storm_window="6h").takeovers(["S-1", "S-2", "S-3"]).wait(5, step=5)


def post(alerting, request):
    status = client_of(alerting).post("/v1/hooks/pagerduty", **request).status_code
    alerting.wait(4, step=4)
    return status


def do(alerting, what, page=-1, **more):
    return post(alerting, alerting.pagerduty.webhook(alerting.pagerduty.pages[page], what, **more))


def shown(alerting):
    incident = tables.INCIDENTS.get(alerting.store, alerting.pagerduty.pages[-1].incident)
    return incident.status, incident.acknowledged_by


def audited(alerting):
    links = UNSEALED.due(Transaction(alerting.store), alerting.wall, 100).values()
    return [(act.by, act.action) for link in links for act in link.acts if act.action.startswith("incident.")]


def ringing(alerting):
    return [page for page in alerting.pagerduty.pages if page.status == "triggered"]


def test_an_acknowledgement_shows_with_its_name_once_and_is_not_sent_back(paged):
    request = paged.pagerduty.webhook(paged.pagerduty.pages[0], "acknowledged")

    assert [post(paged, request), post(paged, request)] == [202, 202]

    assert (shown(paged), audited(paged)) == (("acknowledged", DANA), [(DANA, "incident.acknowledged")])
    assert f"{DANA} is on it" in paged.slack.texts()[-1]
    assert "Dana Reyes" in client_of(paged).get("/incidents").text
    assert paged.pagerduty.actions() == ["trigger"]


@pytest.mark.parametrize("lapse", ["unacknowledged", "reassigned"])
def test_a_lapse_opens_it_again_and_the_old_acknowledgement_cannot_be_replayed(paged, lapse):
    acknowledgement = paged.pagerduty.webhook(paged.pagerduty.pages[0], "acknowledged")
    post(paged, acknowledgement)

    do(paged, lapse, by=None)
    post(paged, acknowledgement)

    assert (shown(paged), ringing(paged)) == (("open", None), paged.pagerduty.pages[:1])
    assert audited(paged)[-1] == ("pagerduty", "incident.unacknowledged")


def test_an_acknowledgement_that_arrives_after_its_own_lapse_quiets_nothing(paged):
    late = paged.pagerduty.webhook(paged.pagerduty.pages[0], "acknowledged")

    do(paged.wait(5, step=5), "unacknowledged", by=None)
    post(paged, late)

    assert (shown(paged), audited(paged)) == (("open", None), [])


@pytest.mark.parametrize("by", ["Dana Reyes", None])
def test_a_page_that_is_resolved_and_not_escalated_is_quiet_until_its_deadline(paged, by):
    do(paged, "acknowledged")
    do(paged, "resolved", by=by)
    assert "That is no escalation" in paged.slack.texts()[-1]
    assert ringing(paged.wait(1500, step=300)) == []

    [again] = ringing(paged.wait(600, step=300))

    assert ("deadline missed" in again.first["payload"]["summary"], shown(paged)) == (True, ("open", None))


def test_a_storm_that_is_resolved_and_not_handled_pages_at_its_deadline(storm):
    do(storm, "resolved")
    assert (shown(storm), audited(storm)) == (("acknowledged", DANA), [(DANA, "incident.page_resolved")])

    storm.wait(2100, step=300)

    assert (shown(storm), ringing(storm)[-1].rang_for) == (("open", None), {"S-3"})


def test_acknowledging_a_storm_covers_only_the_tickets_that_it_rang_for(storm):
    do(storm, "acknowledged")
    assert shown(storm) == ("acknowledged", DANA)
    storm.takeover("S-4").wait(20, step=10)
    storm.takeover("S-5").wait(20, step=10)

    do(storm, "acknowledged")
    storm.wait(60, step=20)

    assert ringing(storm)[-1].key.endswith(":ring-3")
    assert "S-5" in ringing(storm)[-1].rang_for


def test_acknowledging_an_earlier_ring_does_not_quiet_the_latest(storm):
    storm.takeover("S-4").wait(900, step=300)

    do(storm, "acknowledged", page=-2)

    assert (shown(storm), ringing(storm)[-1].key.endswith(":ring-2")) == (("open", None), True)
    assert "an earlier page" in storm.slack.texts()[-1]


def test_a_late_acknowledgement_does_not_quiet_the_next_page_under_the_same_key(hooked):
    hooked.takeover("T-1").wait(5, step=5)
    late = hooked.pagerduty.webhook(hooked.pagerduty.pages[0], "acknowledged")
    hooked.classified("P1").wait(5, step=5).classified("P3", body=TAKEOVER).wait(5, step=5)

    post(hooked, late)

    assert [(page.key, page.status) for page in hooked.pagerduty.pages[1:]] == [
        ("sevwatch:ticket:T-1:1", "triggered")
    ]
    assert shown(hooked) == ("open", None)


def test_what_sevwatch_did_itself_changes_nothing_when_it_comes_back(paged):
    paged.do(actions.acknowledge, paged.pagerduty.pages[0].key, "sam")
    do(paged.deliver(), "acknowledged", by=None)
    assert shown(paged) == ("acknowledged", "sam")

    do(paged.escalated().deliver(), "resolved", by=None)

    assert (shown(paged)[0], audited(paged)) == ("resolved", [("sam", "incident.acknowledged")])


def test_without_an_incident_key_the_alerts_are_looked_up_and_an_outage_is_waited_out(paged):
    request = paged.pagerduty.webhook(paged.pagerduty.pages[0], "acknowledged", with_key=False)
    paged.restart(pagerduty_api_token=API_TOKEN).pagerduty.script(Reply(429, ""), Reply(500, ""))

    assert [post(paged, request) for _ in range(3)] == [503, 503, 202]
    assert shown(paged) == ("acknowledged", DANA)


@pytest.mark.parametrize("token", [None, "revoked"])
def test_an_incident_that_cannot_be_looked_up_is_a_dead_letter_that_names_the_setting(paged, token):
    assert do(paged.restart(pagerduty_api_token=token), "acknowledged", with_key=False) == 202

    [letter] = newest_dead_letters(paged.store, 10)
    assert ("SEVWATCH_PAGERDUTY_API_TOKEN" in letter.reason, shown(paged)) == (True, ("open", None))


def test_all_that_is_signed_is_accepted_and_only_the_unusable_is_a_dead_letter(paged):
    event = {"id": "1", "event_type": "incident.acknowledged", "occurred_at": "2026-03-02T09:00:00Z"}
    others = [event | {"data": {"id": "Q9", "incident_key": key}} for key in ("disk", "sevwatch:ticket:X:1")]
    bodies = [json.dumps({"event": each}).encode() for each in (*others, {"event_type": "pagey.ping"}, event)]

    assert {post(paged, signed(body)) for body in (*bodies, b"{")} == {202}

    reasons = sorted(letter.reason.split(":")[0] for letter in newest_dead_letters(paged.store, 10))
    assert (reasons, shown(paged)) == (["event.data", "not JSON"], ("open", None))


def test_a_wrong_signature_is_refused(paged):
    body = paged.pagerduty.webhook(paged.pagerduty.pages[0], "acknowledged")["content"]
    right = "v1=179bf20a8b9040a32368814a68b0dc270823b5968498e0a73796c4202708ed8d"

    assert [post(paged, request) for request in (signed(body, "another"), {"content": body})] == [401, 401]
    assert shown(paged) == ("open", None)
    assert is_signed("older, test-secret", b'{"a":1}', right)
    assert not is_signed("older,", body, signed(body, "")["headers"]["X-PagerDuty-Signature"])
