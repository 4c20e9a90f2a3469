"""Storms and backlogs."""

from sevwatch.alerts import actions, lookup

INJURY = "The charger caught fire and burned my hand."


def names(count, prefix="S"):
    return [f"{prefix}-{number:03}" for number in range(count)]


def escalate(alerting, ticket_ids, **keys):
    alerting.send(*(alerting.event("ticket.escalated", ticket_id=each, **keys) for each in ticket_ids))
    return alerting


def test_a_storm_is_a_few_pages_and_one_incident_and_an_injury_pages_apart(alerting):
    tickets = names(500)
    for start in range(0, 500, 25):
        alerting.takeovers(tickets[start : start + 25]).wait(3)
        if start == 250:
            alerting.takeover("HURT", body=INJURY)
    alerting.wait(120, step=10)

    *alone, storm, injury = alerting.pagerduty.pages
    assert [page.details["ticket_id"] for page in alone] == tickets[:5]
    assert injury.key == "sevwatch:ticket:HURT:1"
    assert storm.last["payload"]["summary"] == "Storm: account-takeover on 500 tickets"
    assert storm.details["tickets"] == tickets[5:]
    assert len(alerting.slack.messages) <= 11
    assert "S-005, S-006" in alerting.slack.texts()[-1]

    alerting.at("09:35").wait(30, step=5)
    [again] = alerting.pagerduty.pages[7:]
    assert (again.key, again.rang_for) == (f"{storm.key}:ring-2", set(tickets[5:]))
    assert "495 sla_missed" in again.details["notes"][0]
    assert alerting.problems() == []

    escalate(alerting, tickets[:-1]).wait(5)
    assert storm.status == "triggered"
    assert escalate(alerting, tickets[-1:]).wait(5).pagerduty.open_pages() == [injury]


def test_a_ticket_that_also_hits_a_calm_rule_is_not_folded(alerting):
    alerting.takeovers(names(10)).deliver()
    alerting.takeover("BOTH", body=f"Someone changed my password. {INJURY}").deliver()

    assert alerting.pagerduty.pages[-1].key == "sevwatch:ticket:BOTH:1"


def test_an_acknowledged_storm_does_not_swallow_a_ticket_that_comes_after_it(alerting):
    alerting.takeovers(names(10)).deliver()
    alerting.do(actions.acknowledge, alerting.pagerduty.pages[-1].key, "dana")

    alerting.at("09:10").takeover("LATER").wait(2)

    assert [page.status for page in alerting.pagerduty.pages[-2:]] == ["acknowledged", "triggered"]
    assert alerting.pagerduty.pages[-1].key == "sevwatch:ticket:LATER:1"


def test_a_ticket_in_a_storm_of_notifications_pages_when_it_turns_critical(alerting):
    alerting.takeovers(names(10), body="A question", confidence=0.2).wait(10)
    assert (len(alerting.slack.messages), alerting.pagerduty.events) == (6, [])

    alerting.ticket("S-009").message("Someone changed my password.").deliver()

    assert [page.key for page in alerting.pagerduty.pages] == ["sevwatch:ticket:S-009:1"]
    [storm] = [each for each in lookup.open_incidents(alerting.store) if each.kind == "storm"]
    assert storm.members.open == 4


def test_missed_deadlines_without_a_rule_fold_by_their_kind(alerting):
    alerting.takeovers(names(30), severity="P1", body="Please call me").at("09:31").wait(20)

    assert len(alerting.pagerduty.pages) == 6
    assert alerting.pagerduty.pages[-1].key.startswith("sevwatch:storm:sla_missed:page:")


def test_folding_can_be_switched_off(alerting):
    alerting.restart(storm_after=0).takeovers(names(12)).deliver()

    assert len(alerting.pagerduty.pages) == 12


def test_a_backlog_is_one_summary_and_its_open_tickets_surface(alerting):
    alerting.rubric("sla: {track: 'off'}")
    tickets = names(200)
    alerting.takeovers(tickets, at="2026-03-02T06:00:00Z").wait(1)
    escalate(alerting, tickets[3:], at="2026-03-02T06:10:00Z").wait(60)

    assert [page.details["ticket_id"] for page in alerting.pagerduty.pages] == tickets[:3]
    assert len(alerting.slack.messages) == 4
    [summary] = [text for text in alerting.slack.texts() if "Backlog" in text]
    assert "200 findings on 200 tickets came in late. Already settled: 197. Alerted one by one: 3." in summary


def test_a_summary_pages_for_the_open_tickets_that_do_not_surface(alerting):
    old = {"at": "2026-03-02T06:00:00Z"}
    alerting.takeovers(names(300), **old).takeovers(["Z-HURT"], body=INJURY, **old).wait(20)

    keys = [page.key for page in alerting.pagerduty.pages]
    assert (len(keys), "sevwatch:ticket:Z-HURT:1" in keys) == (7, True)
    assert keys[-1].startswith("sevwatch:backlog:")
    assert alerting.problems() == []

    assert escalate(alerting, [*names(300), "Z-HURT"]).wait(20).pagerduty.open_pages() == []


def test_one_old_ticket_pages_without_a_summary(alerting):
    alerting.takeovers(["T-1"], at="2026-03-02T06:00:00Z").wait(10)

    assert (alerting.pagerduty.actions(), len(alerting.slack.messages)) == (["trigger"], 1)


def test_a_fresh_page_is_not_held_up_by_a_backlog_and_an_endless_one_still_surfaces(alerting):
    for number in range(62):
        alerting.takeovers([f"OLD-{number}"], at="2026-03-02T06:00:00Z").wait(1)
        if number == 3:
            assert [page.key for page in alerting.takeover("NEW").deliver().pagerduty.pages] == [
                "sevwatch:ticket:NEW:1"
            ]

    assert len(alerting.pagerduty.pages) == 7


def test_pages_overtake_a_long_queue_of_news(alerting):
    alerting.takeovers(names(600), body="A question", confidence=0.2).takeover("T-1")

    alerting.jobs["incidents"].run()
    alerting.jobs["sending to pagerduty"].run()

    assert [page.key for page in alerting.pagerduty.pages] == ["sevwatch:ticket:T-1:1"]
    [storm] = [each for each in lookup.open_incidents(alerting.track().store) if each.kind == "storm"]
    assert storm.members.open == 595


def test_a_long_queue_of_pages_is_followed_a_part_at_a_time(alerting):
    def folded():
        [storm] = [each for each in lookup.open_incidents(alerting.store) if each.kind == "storm"]
        return storm.members.open

    alerting.takeovers(names(900))

    assert alerting.jobs["incidents"].run()
    assert folded() < 300
    alerting.track()
    assert folded() == 895
