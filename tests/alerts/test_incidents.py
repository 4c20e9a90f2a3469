"""One incident for a ticket, from its first page to its end."""

from dataclasses import replace

import pytest

from sevwatch.alerts import actions, lookup, tables
from sevwatch.alerts.current_alert import alert_for
from sevwatch.alerts.incidents import ticket_key
from sevwatch.alerts.retention import expire_alerts
from sevwatch.governance.retention import expire
from sevwatch.model.time import DAY
from sevwatch.store.outbox import FOR_ALERTS
from tests.support.access import client_of, stored_bytes
from tests.support.timeline import ROUTINE, TAKEOVER

KEY = "sevwatch:ticket:T-1:1"


def test_a_page_says_at_a_glance_what_is_wrong_and_what_to_do(alerting):
    alerting.restart(public_url="https://sevwatch.example")
    alerting.takeover("T-1", subject="Account question", confidence=0.96, url="https://desk.example/t/1")
    alerting.at("09:04").deliver()

    [page], [text] = alerting.pagerduty.pages, alerting.slack.texts()
    assert page.key == KEY
    assert page.first["payload"]["summary"] == "Ticket T-1: filed P3, needs P1 (account-takeover, 26m left)"
    assert page.first["payload"]["severity"] == "critical"
    assert [link["href"] for link in page.first["links"]] == [
        "https://desk.example/t/1",
        "https://sevwatch.example/tickets/view?id=T-1",
    ]
    for part in ("<https://desk.example/t/1|T-1>", "P3 (96% sure)", "*Required*\nP1", "26m left", TAKEOVER):
        assert part in text
    assert "Escalate it as P1 now" in text


def test_a_repeated_event_a_restart_and_a_rubric_edit_give_one_page(alerting):
    event = alerting.event("ticket.classified", severity="P3", body=TAKEOVER)
    alerting.send(event, event)
    alerting.wait(2).restart().send(event)
    alerting.wait(2).rubric("version: edited").send(event)
    alerting.message("Any news?").wait(60)

    assert alerting.pagerduty.actions() == ["trigger"]
    assert len(alerting.slack.messages) == 1


def test_an_unrelated_p1_pages_while_another_is_acknowledged(alerting):
    alerting.takeover("A").deliver().do(actions.acknowledge, ticket_key("A", 1), "dana")
    alerting.takeover("B").wait(5)

    pages = {page.key: page.status for page in alerting.pagerduty.pages}
    assert pages == {"sevwatch:ticket:A:1": "acknowledged", "sevwatch:ticket:B:1": "triggered"}


def test_a_missed_deadline_joins_the_incident_and_escalation_resolves_it(alerting):
    alerting.takeover("T-1").deliver().at("09:31").deliver()
    [page] = alerting.pagerduty.pages
    assert "deadline missed" in page.last["payload"]["summary"]

    alerting.at("09:35").escalated().deliver()

    assert page.status == "resolved"
    assert alerting.slack.texts()[-1].endswith("The ticket was escalated.")
    assert lookup.open_incidents(alerting.store) == []


def test_an_acknowledged_incident_stays_quiet_until_it_is_resolved(alerting):
    alerting.takeover("T-1").deliver().do(actions.acknowledge, KEY, "dana")
    alerting.wait(5).at("09:31").wait(5).escalated().wait(5)

    assert alerting.pagerduty.actions() == ["trigger", "acknowledge", "resolve"]
    assert [text.split()[0] for text in alerting.slack.texts()] == [
        ":rotating_light:",
        ":eyes:",
        ":white_check_mark:",
    ]


def test_acknowledging_a_notification_does_not_swallow_the_page_that_follows(alerting):
    alerting.classified("P3", confidence=0.3, body=ROUTINE).deliver().do(actions.acknowledge, KEY, "dana")
    assert alerting.wait(5).pagerduty.events == []

    alerting.message(TAKEOVER).deliver()

    assert [page.status for page in alerting.pagerduty.pages] == ["triggered"]


def test_the_page_is_resolved_though_a_notification_stays_open(alerting):
    alerting.takeover("T-1", confidence=0.3).wait(5).escalated().wait(5)

    assert alerting.pagerduty.actions() == ["trigger", "resolve"]
    assert lookup.count_open(alerting.store) == {"page": 0, "notify": 1}
    assert "the agent is unsure" in alerting.slack.texts()[-1]


@pytest.mark.parametrize("tracked_between", [False, True])
def test_what_is_closed_before_it_was_sent_is_never_sent(alerting, tracked_between):
    alerting.takeover("T-1")
    if tracked_between:
        alerting.track()
    alerting.escalated().jobs["sending to pagerduty"].run()
    alerting.wait(5)

    assert alerting.pagerduty.requests == alerting.slack.requests == []


def test_a_page_that_a_late_event_withdraws_is_resolved(alerting):
    alerting.classified("P1").at("09:31").deliver().at("09:20").escalated().wait(5)

    assert alerting.pagerduty.actions() == ["trigger", "resolve"]
    assert "Withdrawn" in alerting.slack.texts()[-1]


def test_a_reopened_ticket_pages_under_the_key_of_its_new_cycle(alerting):
    alerting.takeover("T-1").deliver().status("resolved").wait(5).at("09:10").message(TAKEOVER).deliver()

    assert [(page.key, page.status) for page in alerting.pagerduty.pages] == [
        (KEY, "resolved"),
        ("sevwatch:ticket:T-1:2", "triggered"),
    ]


def test_a_page_that_waits_for_consensus_notifies_first(alerting):
    alerting.rubric("reviews: {consensus_before_paging: {security: 10m}}")
    alerting.takeover("T-1").wait(5)
    assert (len(alerting.slack.messages), alerting.pagerduty.events) == (1, [])

    assert alerting.at("09:11").deliver().pagerduty.actions() == ["trigger"]


def test_a_merged_tickets_page_ends_when_the_survivor_is_escalated(alerting):
    alerting.ticket("T-2").classified("P3", body=ROUTINE).takeover("T-1").deliver().merged("T-2").wait(5)
    [incident] = lookup.open_incidents(alerting.store)
    alert = alert_for(alerting.deployment, incident)
    assert (alert.notes, alert.minutes_left) == (("Merged into T-2. Escalate that one.",), 30)

    alerting.ticket("T-2").escalated().deliver()

    assert alerting.pagerduty.actions() == ["trigger", "resolve"]


def test_a_synthetic_ticket_pages_and_says_that_it_is_a_test(alerting):
    alerting.takeover("T-1", synthetic=True).deliver()

    assert alerting.pagerduty.pages[0].first["payload"]["summary"].startswith("[test] ")


@pytest.mark.parametrize("ticket_id", ["a b/c?d#e", "Ü" * 256, "x:1"])
def test_any_ticket_id_gives_a_usable_key(alerting, ticket_id):
    alerting.takeover(ticket_id).deliver()

    assert alerting.problems() == []
    assert alerting.pagerduty.pages[0].key.count(":") == 3


def test_a_rate_alert_stays_open_when_the_feed_stops_and_the_feed_alerts_too(alerting):
    unsure = {"severity": "P4", "confidence": 0.62, "agent_id": "triage-bot"}
    alerting.send(*(alerting.event("ticket.classified", ticket_id=f"U-{n}", **unsure) for n in range(100)))
    alerting.look_at_trends().wait(5).at("11:00").look_at_trends().wait(5)

    kinds = [incident.findings[0].kind for incident in lookup.open_incidents(alerting.store)]
    assert kinds == ["feed_silent", "low_mean_confidence"]
    assert [message["text"] for message in alerting.slack.messages] == [
        ":warning: Low mean confidence: triage-bot",
        ":warning: Feed silent",
    ]

    alerting.classified("P4").at("11:01").look_at_trends().deliver()
    assert alerting.slack.messages[-1]["text"].endswith("Resolved: Feed silent")


def test_incidents_are_kept_with_no_destination_and_sent_once_there_is_one(alerting):
    alerting.restart(slack_webhook_url=None, pagerduty_routing_key=None).takeover("T-1").wait(2)
    assert [incident.key for incident in lookup.open_incidents(alerting.store)] == [KEY]
    assert FOR_ALERTS.depth(alerting.store) == 0

    alerting.restart(**alerting.outside.settings()).wait(2)

    assert alerting.pagerduty.actions() == ["trigger"]


def test_digest_findings_make_no_incident_and_leave_the_outbox(alerting):
    alerting.classified("P3").reviewed("P4").deliver()

    assert alerting.kinds() == ["override"]
    assert (FOR_ALERTS.depth(alerting.store), tables.INCIDENTS.get(alerting.store, KEY)) == (0, None)


def test_a_dry_run_records_and_sends_nothing_and_going_live_sends_what_is_open(alerting):
    alerting.restart(alert_dry_run=True).takeover("T-1").takeover("T-2").wait(5).escalated().wait(5)

    recorded = {(d.ticket_id, d.destination): d.attempts for d in lookup.deliveries(alerting.store)}
    assert [(a.action, a.result) for a in recorded["T-2", "pagerduty:dry-run"]] == [
        ("trigger", "dry_run"),
        ("resolve", "dry_run"),
    ]
    assert alerting.pagerduty.requests == alerting.slack.requests == []

    alerting.restart(alert_dry_run=False).wait(2)
    assert [event["dedup_key"] for event in alerting.pagerduty.events] == [KEY]


def test_nothing_that_alerts_store_holds_the_customers_words(alerting):
    alerting.takeover("T-1", subject="zebrafinch", body="Someone changed my password, zebrafinch").deliver()
    assert "zebrafinch" in alerting.slack.texts()[0]

    expire(alerting.store, alerting.wall + 100 * DAY, DAY, DAY)
    alerting.store.compact()

    assert lookup.deliveries(alerting.store)
    assert b"zebrafinch" not in stored_bytes(alerting.folder / "data")


def test_retention_leaves_a_page_open_and_expires_its_incident_once_it_has_ended(alerting):
    alerting.takeover("T-1").deliver()
    expire(alerting.store, alerting.wall + 100 * DAY, DAY, DAY)
    alerting.at("16:00").deliver()
    assert "resolve" not in alerting.pagerduty.actions()
    alerting.escalated().deliver()
    assert alerting.pagerduty.actions()[-1] == "resolve"

    expire_alerts(alerting.store, alerting.wall + 2 * DAY, DAY)

    assert lookup.deliveries(alerting.store) == lookup.resolved_incidents(alerting.store) == []


def test_a_rebuilt_store_waits_keeps_its_keys_and_resolves_what_closed_meanwhile(alerting):
    for minute in range(8):
        alerting.at(f"09:{minute * 2:02}").takeover(f"T-{minute}").deliver()
    alerting.ticket("T-0").escalated()
    settled = []
    alerting.restart()
    alerting.folder /= "emptied"
    alerting._deployment = replace(alerting.deployment, settled=lambda: bool(settled))
    alerting.send(*alerting.events)
    alerting.wait(5)
    assert len(alerting.pagerduty.events) == 8

    settled.append(True)
    alerting.wait(30)

    assert [page.status for page in alerting.pagerduty.pages] == ["resolved"] + ["triggered"] * 7
    assert alerting.problems() == []


def test_a_resolve_does_not_wait_for_the_needless_ones_of_a_rebuild(alerting):
    settled = []
    alerting._deployment = replace(alerting.deployment, settled=lambda: bool(settled))
    for number in range(300):
        alerting.takeover(f"closed-{number}").ticket(f"closed-{number}").escalated()
    alerting.takeover("T-1").wait(5)
    settled.append(True)
    alerting.wait(10)
    assert len(alerting.pagerduty.open_pages()) == 1

    alerting.ticket("T-1").escalated()
    alerting.wait(65)

    assert alerting.pagerduty.open_pages() == []
    assert 100 < alerting.pagerduty.actions().count("resolve") < 300


@pytest.mark.parametrize(
    ("time", "deadline"),
    [("09:29:50", "under a minute left"), ("09:30:01", "just overdue"), ("09:32", "overdue by 2m")],
)
def test_a_deadline_is_told_as_ahead_or_as_missed(alerting, time, deadline):
    [page] = alerting.rubric("sla: {track: all}").takeover("T-1").at(time).deliver().pagerduty.pages

    assert page.first["payload"]["summary"].endswith(f"{deadline})")
    assert alerting.slack.messages[0]["text"].endswith(f"({deadline})")


def test_a_missed_deadline_has_no_time_left_for_a_sender_whose_clock_is_behind(alerting):
    alerting.rubric("sla: {track: all}").classified("P1").at("09:30:01").wall -= 120

    assert "just overdue" in alerting.deliver().pagerduty.pages[0].first["payload"]["summary"]


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ({}, {"slack"}),
        ({"alert_text": "true"}, {"slack", "pagerduty", "webhook"}),
        ({"alert_text": False}, set()),
    ],
)
def test_by_default_only_slack_gets_the_customers_words(alerting, setting, told):
    alerting.restart(**alerting.outside.webhook.settings(), **setting)
    alerting.takeover("T-1", subject="zebrafinch").deliver().at("09:31").deliver().escalated().wait(5)

    for words in (b"zebrafinch", b"never been to"):
        services = {name: getattr(alerting.outside, name) for name in ("slack", "pagerduty", "webhook")}
        assert all(service.requests for service in services.values())
        assert {name for name, each in services.items() if any(words in r.raw for r in each.requests)} == told


def test_a_rules_runbook_is_shown_wherever_its_alerts_are(alerting):
    link, line = "https://wiki.example/ato", "Lock the <account> first: https://wiki.example/ato."
    alerting.rubric(f"rules: [{{id: account-takeover, runbook: '{line}'}}]")
    alerting.restart(storm_after=1, **alerting.outside.webhook.settings()).takeovers(["T-1", "T-2"]).deliver()

    ticket, storm = alerting.pagerduty.pages
    assert ticket.details["runbook"] == storm.details["runbook"] == line
    assert ticket.first["links"] == [{"href": link, "text": "Runbook"}]
    assert alerting.outside.webhook.requests[0].json["data"]["runbook"] == line
    assert f"<{link}|Runbook>:* Lock the &lt;account&gt; first" in alerting.slack.texts()[0]
    for path in ("/incidents", "/tickets/view?id=T-1"):
        assert "Runbook</a>: Lock the &lt;account&gt; first" in client_of(alerting).get(path).text


def test_a_suspected_p1_is_told_as_a_doubt_and_rings_once_it_is_certain(alerting):
    rules = "rules: [{id: leak, rule: IF leaking THEN P1, mode: review}]"
    alerting.rubric(rules + "\nlanes: {suspected_underclassified: notify}").restart(slack_signing_secret="s")
    [text] = alerting.classified("P3", body=ROUTINE, fields={"leaking": True}).deliver().slack.texts()
    for part in ("filed P3, may need P1", "Read the ticket. Escalate it if it is P1", "Confirm: it is P1"):
        assert part in text
    alerting.do(actions.acknowledge, KEY, "dana")
    assert alerting.wait(5).pagerduty.events == []

    [page] = alerting.message("The charger caught fire and burned my hand.").deliver().pagerduty.pages

    assert (page.key, page.status) == (KEY, "triggered")
    assert page.first["payload"]["summary"].startswith("Ticket T-1: filed P3, needs P1")
