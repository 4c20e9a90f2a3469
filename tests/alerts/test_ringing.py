"""An acknowledgement covers the tickets that the person could see, and no others."""

import random
from itertools import pairwise

import pytest

from sevwatch.alerts import actions, lookup, tables
from sevwatch.alerts.page_states import PageStates
from sevwatch.alerts.silences import SilenceRequest
from sevwatch.model.time import rfc3339
from tests.support.access import client_of
from tests.support.standins import Reply
from tests.support.standins.slack import SIGNING_SECRET, click
from tests.support.timeline import ROUTINE, TAKEOVER

KEY = "sevwatch:ticket:T-1:1"


@pytest.fixture
def storm(alerting):
    """Two tickets have paged alone and a storm for the third. It lasts as long as a test does."""
    alerting.rubric("sla: {track: 'off'}")
    alerting.restart(storm_after=2, storm_window="6h", slack_signing_secret=SIGNING_SECRET)
    alerting.takeovers(["S-1", "S-2", "S-3"]).deliver()
    alerting.key = alerting.pagerduty.pages[-1].key
    return alerting.wait(4, step=4)


def acknowledge(alerting, key=None):
    assert alerting.do(actions.acknowledge, key or alerting.key, "dana").status == "acknowledged"
    return alerting.deliver()


def silence(alerting, duration, **matchers):
    request = SilenceRequest(duration=duration, reason="A drill", **matchers)
    alerting.wait(1).do(actions.create_silence, request, "dana")
    return alerting.wait(1)


def ringing(alerting):
    """The tickets named by pages that nobody has acknowledged."""
    pages = alerting.pagerduty.pages
    return {ticket for page in pages if page.status == "triggered" for ticket in page.rang_for}


def test_a_ticket_that_joins_an_acknowledged_storm_rings_under_a_new_key_within_20_seconds(storm):
    acknowledge(storm).takeover("LATER").wait(15, step=5)

    first, second = storm.pagerduty.pages[2:]
    assert (first.status, second.status, second.key) == ("acknowledged", "triggered", f"{storm.key}:ring-2")
    assert second.details["tickets"] == ["LATER", "S-3"]
    assert "New since it last rang, and listed first: 1 ticket." in storm.slack.texts()[-1]
    assert storm.problems() == []


def test_the_gaps_between_rings_double_up_to_15_minutes(storm):
    gaps = [15, 30, 60, 120, 240, 480, 900, 900]
    for number, gap in enumerate(gaps):
        due = storm.pagerduty.pages[-1].at + gap
        acknowledge(storm).takeover(f"L-{number}").deliver().at(due - 1).deliver().at(due).deliver()

    times = [page.at for page in storm.pagerduty.pages[2:]]
    assert [later - earlier for earlier, later in pairwise(times)] == gaps


def test_a_page_sent_15_minutes_ago_counts_as_acknowledged_and_stays_open(storm):
    storm.takeover("LATER").deliver().at("09:14:59").deliver()
    assert len(storm.pagerduty.pages) == 3

    storm.at("09:15").deliver().restart().at("11:00").deliver()

    assert [(page.status, "LATER" in page.rang_for) for page in storm.pagerduty.pages[2:]] == [
        ("triggered", False),
        ("triggered", True),
    ]


def test_every_ring_is_acknowledged_and_resolved_with_the_incident(storm):
    storm.takeover("LATER").deliver().at("09:15").deliver()
    assert [page.status for page in acknowledge(storm).pagerduty.pages[2:]] == ["acknowledged"] * 2

    for ticket_id in ("S-1", "S-2", "S-3", "LATER"):
        storm.ticket(ticket_id).escalated()

    assert storm.deliver().pagerduty.open_pages() == []


def test_nothing_rings_again_for_tickets_that_were_seen_or_handled_meanwhile(storm):
    storm.takeover("SEEN").wait(10, step=10)
    acknowledge(storm).takeover("HANDLED").deliver().escalated().deliver()

    assert len(storm.at("11:00").deliver().pagerduty.pages) == 3


def test_a_ticket_that_had_joined_but_was_in_no_message_yet_is_not_covered(storm):
    acknowledge(storm.takeover("UNSEEN").deliver()).wait(15, step=5)

    assert "UNSEEN" in ringing(storm)


def test_a_button_covers_the_tickets_of_its_own_message(storm):
    def press():
        client_of(storm).post("/v1/hooks/slack", **click(old, "acknowledge", storm.wall)).raise_for_status()

    [old] = [message for message in storm.slack.messages if "Storm" in message["text"]]
    storm.takeover("LATER").wait(60, step=20)
    press()
    assert "LATER" in ringing(storm.wait(5, step=5))

    press()

    assert "LATER" in ringing(storm.wait(5, step=5))
    assert "acknowledged an earlier message" in storm.slack.texts()[-1]


def test_the_console_and_the_api_cover_what_they_showed(storm):
    http = client_of(storm)
    shown = http.get(f"/v1/incidents/{storm.key}").json()["arrivals"]
    assert (
        f'value="{storm.key}"><input type="hidden" name="seen" value="{shown}"' in http.get("/incidents").text
    )
    storm.takeover("LATER").wait(60, step=20)

    http.post("/incidents/acknowledge", data={"key": storm.key, "seen": shown})

    assert "LATER" in ringing(storm.wait(1))
    assert http.post(f"/v1/incidents/{storm.key}/acknowledge?up_to={shown}").status_code == 409
    assert http.post(f"/v1/incidents/{storm.key}/acknowledge").json()["status"] == "acknowledged"


def test_a_ring_whose_answer_is_lost_is_sent_again_under_the_same_key(storm):
    acknowledge(storm).at("09:01").deliver().pagerduty.script(Reply(None, acts_after=0))

    storm.takeover("LATER").deliver().restart().wait(5)

    assert len(storm.pagerduty.pages) == 4


def test_the_acknowledged_summary_of_a_lagging_feed_rings_for_later_tickets(alerting):
    def late(*ticket_ids):
        return alerting.takeovers(ticket_ids, at=rfc3339(alerting.wall - 7200)).wait(4, step=2)

    late(*(f"OLD-{number}" for number in range(8)))
    acknowledge(alerting, alerting.pagerduty.pages[-1].key)

    late("LATER").wait(15, step=5)

    assert alerting.pagerduty.pages[-1].key.startswith("sevwatch:backlog:")
    assert "LATER" in ringing(alerting)


def test_an_acknowledged_storm_of_notifications_tells_of_later_tickets(alerting):
    unsure = {"body": ROUTINE, "confidence": 0.2}
    alerting.takeovers([f"U-{number}" for number in range(6)], **unsure).wait(10, step=5)
    [storm] = [each for each in lookup.open_incidents(alerting.store) if each.members]

    acknowledge(alerting, storm.key).takeover("LATER", **unsure).wait(15, step=5)

    assert "LATER" in alerting.slack.texts()[-1]


def test_a_folded_ticket_that_is_reopened_rings_again(storm):
    acknowledge(storm.takeover("S-4").wait(10, step=10)).ticket("S-3").status("resolved").deliver()

    assert "S-3" in ringing(storm.at("09:05").message(TAKEOVER).deliver())


@pytest.mark.parametrize("acknowledged", [False, True])
def test_a_notification_at_the_pager_rings_when_it_becomes_a_page(alerting, acknowledged):
    alerting.restart(alert_routes=[{"to": ["pagerduty", "slack"]}])
    alerting.classified("P3", confidence=0.3, body=ROUTINE).deliver()
    if acknowledged:
        acknowledge(alerting, KEY)

    warning, page = alerting.message(TAKEOVER).deliver().pagerduty.pages

    assert [each.first["payload"]["severity"] for each in (warning, page)] == ["warning", "critical"]
    assert page.status == "triggered"
    assert alerting.status("resolved").wait(1).pagerduty.open_pages() == []


def test_acknowledging_a_notification_that_has_just_become_a_page_does_not_stop_it(alerting):
    alerting.classified("P3", confidence=0.3, body=ROUTINE).deliver().message(TAKEOVER).track()

    assert alerting.do(actions.acknowledge, KEY, "dana").status == "open"
    assert ringing(alerting.deliver()) == {"T-1"}


@pytest.mark.parametrize("tracked_between", [False, True])
def test_a_page_that_ends_and_is_followed_by_another_before_anything_is_sent_rings(alerting, tracked_between):
    alerting.rubric("sla: {track: all}")
    acknowledge(alerting.takeover("T-1").deliver(), KEY).at("09:05").classified("P1")
    if tracked_between:
        alerting.track()

    assert ringing(alerting.at("09:31").deliver()) == {"T-1"}


def test_an_emergency_merged_into_an_acknowledged_ticket_rings(alerting):
    acknowledge(alerting.takeover("T-1").deliver(), KEY).at("09:02")

    alerting.ticket("T-2").opened(body="The charger caught fire and burned my hand.").merged("T-1").deliver()

    assert alerting.pagerduty.pages[-1].status == "triggered"
    assert "Merged into this ticket: T-2." in alerting.pagerduty.pages[-1].details["notes"]


@pytest.mark.parametrize(("filed", "rings"), [("P1", {"T-1"}), ("P3", set())])
def test_a_merged_p1_rings_at_the_deadline_and_a_routine_duplicate_never(alerting, filed, rings):
    alerting.rubric("sla: {track: all}")
    acknowledge(alerting.takeover("T-1").deliver(), KEY).at("09:02")
    assert ringing(alerting.ticket("T-2").classified(filed, body=ROUTINE).merged("T-1").deliver()) == set()

    assert ringing(alerting.at("09:31").deliver()) == rings


def test_tickets_that_a_silence_held_back_ring_in_the_acknowledged_storm_when_it_ends(storm):
    silence(acknowledge(storm), "10m", rules="account-takeover").takeover("HELD").deliver()
    assert "HELD" not in ringing(storm.at("09:10").deliver())

    assert "HELD" in ringing(storm.at("09:10:05").deliver())


def test_a_silence_leaves_an_acknowledgement_that_the_storm_has_rung_past(storm):
    acknowledge(storm).takeover("LATER").wait(15, step=5)

    silence(storm, "1m", rules="account-takeover").wait(90, step=30)

    states = PageStates(storm.deployment).of_tickets(["S-3", "LATER"])
    assert (states["S-3"].acknowledged_by, states["LATER"].acknowledged_by) == ("dana", None)


def test_a_storm_shows_its_earliest_deadline_whoever_has_taken_it(storm):
    storm.rubric("sla: {track: all}").takeovers(["S-4"]).deliver()
    acknowledge(storm).at("09:10").takeover("LATER").deliver()

    [state] = (
        PageStates(storm.deployment).of_incidents([tables.INCIDENTS.get(storm.store, storm.key)]).values()
    )

    assert state.seconds_left == pytest.approx(20 * 60, abs=5)


def test_a_ticket_that_paged_alone_and_comes_back_counts_once_in_the_storm(storm):
    storm.ticket("S-1").reviewed("P3", role="expert").wait(1).reviewed("P1", role="expert").deliver()

    members = tables.INCIDENTS.get(storm.store, storm.key).members
    assert (members.before, members.tickets) == (1, 2)


def test_a_page_that_was_acknowledged_while_silenced_and_never_rang_rings_at_the_end(alerting):
    acknowledge(silence(alerting, "10m", tickets="T-1").takeover("T-1").deliver(), KEY)

    assert ringing(alerting.at("09:10:01").deliver()) == {"T-1"}


@pytest.mark.parametrize(("acknowledged", "pages"), [(False, 2), (True, 1)])
def test_the_end_of_a_silence_rings_again_unless_someone_took_the_ticket_on(alerting, acknowledged, pages):
    alerting.takeover("T-1").deliver()
    if acknowledged:
        acknowledge(alerting, KEY)

    silence(alerting, "2h", tickets="T-1").at("11:01").deliver()

    assert len(alerting.pagerduty.pages) == pages


@pytest.mark.parametrize("seed", range(3))
def test_every_unhandled_p1_has_rung_or_was_seen_by_whoever_acknowledged(alerting, seed):
    chance, tickets, seen, since = random.Random(seed), [], set(), {}
    alerting.rubric("sla: {track: 'off'}").restart(storm_after=1, storm_window="1h", slack_webhook_url=None)
    for number in range(40):
        step = chance.choice(["new", "new", "late", "acknowledge", "acknowledge", "close", "reopen", "other"])
        if step in ("new", "late"):
            tickets.append(f"T-{number}")
            alerting.takeover(tickets[-1], at=rfc3339(alerting.wall - (7200 if step == "late" else 0)))
        elif step == "acknowledge" and (pages := alerting.pagerduty.open_pages()):
            page = chance.choice(pages)
            if alerting.do(actions.acknowledge, page.incident, "dana").status == "acknowledged":
                latest = [each for each in pages if each.incident == page.incident][-1].details
                seen |= {*latest.get("tickets", []), latest.get("ticket_id")}
        elif step == "close" and tickets:
            alerting.ticket(chance.choice(tickets)).status("resolved")
        elif step == "reopen" and tickets:
            before = len(alerting.findings("critical_underclassified"))
            alerting.ticket(ticket_id := chance.choice(tickets)).message(TAKEOVER)
            if len(alerting.findings("critical_underclassified")) > before:
                seen.discard(ticket_id)
                since[ticket_id] = len(alerting.pagerduty.pages)
        elif step == "other":
            silence(alerting.restart(), "3m", rules="account-takeover")
        alerting.deliver().at(alerting.wall + chance.choice([1, 5, 40]))
    alerting.wait(1200, step=200)

    pages = alerting.pagerduty.pages
    for finding in alerting.findings("critical_underclassified"):
        if finding.status == "open" and finding.ticket_id not in seen:
            assert any(
                finding.ticket_id in page.rang_for for page in pages[since.get(finding.ticket_id, 0) :]
            )
    for ticket_id in tickets:
        alerting.ticket(ticket_id).status("resolved")
    assert alerting.wait(60, step=60).pagerduty.open_pages() == []
    assert alerting.store.scan(tables.TIMERS, 0, float("inf"), 1) == []


def test_an_undone_acknowledgement_rings_again_and_can_be_given_anew(alerting):
    acknowledge(alerting.takeover("T-1").deliver(), KEY)
    http = client_of(alerting)

    assert http.delete(f"/v1/incidents/{KEY}/acknowledge").json()["status"] == "open"

    assert ringing(alerting.wait(2)) == {"T-1"}
    assert http.delete(f"/v1/incidents/{KEY}/acknowledge").status_code == 409
    assert ringing(acknowledge(alerting, KEY).wait(2)) == set()
    assert alerting.escalated().wait(61, step=61).pagerduty.open_pages() == []


def test_an_undone_acknowledgement_of_a_storm_rings_once_and_counts_all_its_tickets(storm):
    acknowledge(storm).do(actions.undo_acknowledgement, storm.key, "dana")

    first, again = storm.wait(60, step=20).pagerduty.pages[2:]
    assert (again.status, again.rang_for) == ("triggered", {"S-3"})
    assert {page.last["payload"]["summary"] for page in (first, again)} == {
        "Storm: account-takeover on 3 tickets"
    }


def test_an_undone_acknowledgement_waits_for_the_end_of_a_silence(alerting):
    silence(acknowledge(alerting.takeover("T-1").deliver(), KEY), "10m", tickets=["T-1"])
    alerting.do(actions.undo_acknowledgement, KEY, "dana")
    assert len(alerting.wait(2).pagerduty.pages) == 1

    assert len(alerting.at("09:11").wait(2).pagerduty.pages) == 2
