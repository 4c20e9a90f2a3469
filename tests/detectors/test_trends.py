import pytest


def many(timeline, n, severity="P3", *, then=None, name="t", **keys):
    events = []
    for index in range(n):
        timeline.ticket(f"{name}{index}")
        events.append(timeline.event("ticket.classified", severity=severity, **{"agent_id": "bot"} | keys))
        if then:
            events.append(timeline.event(**then) | {"seq": 10**6})
    timeline.send(*events)


@pytest.mark.parametrize(("n", "confidence", "alerts"), [(100, 0.69, 1), (99, 0.69, 0), (100, 0.70, 0)])
def test_a_low_mean_confidence_over_enough_tickets_is_one_alert(timeline, n, confidence, alerts):
    many(timeline.at("09:01"), n, confidence=confidence)
    timeline.look_at_trends().advance_to("09:02").look_at_trends()
    assert len(timeline.findings("low_mean_confidence")) == alerts


def test_missing_confidence_and_synthetic_calls_are_left_out_of_the_mean(timeline):
    many(timeline.at("09:01"), 100, confidence=0.9)
    many(timeline, 200, name="silent")
    many(timeline, 500, name="test", confidence=0.61, synthetic=True)
    assert timeline.look_at_trends().findings("low_mean_confidence") == []


def test_each_agent_has_its_own_mean(timeline):
    many(timeline.at("09:01"), 900, confidence=0.95)
    many(timeline, 100, name="other", agent_id="other-bot", confidence=0.65)
    assert timeline.look_at_trends().only("low_mean_confidence").agent_id == "other-bot"


def test_an_alert_stays_open_when_the_feed_stops_and_the_feed_alert_clears_when_it_returns(timeline):
    many(timeline.at("09:01"), 100, confidence=0.65)
    timeline.look_at_trends().advance_to("12:00").look_at_trends()
    assert (timeline.only("low_mean_confidence").status, timeline.only("feed_silent").status) == (
        "open",
        "open",
    )

    timeline.at("12:01").ticket("new").classified("P3").look_at_trends()
    assert (timeline.only("low_mean_confidence").status, timeline.only("feed_silent").status) == (
        "open",
        "resolved",
    )


@pytest.mark.parametrize(("raised", "alerts"), [(7, 0), (12, 1)])
def test_p4s_that_end_up_escalated_must_pass_the_limit_with_their_lower_bound(timeline, raised, alerts):
    many(timeline.at("09:00"), raised, "P4", then={"kind": "ticket.escalated", "severity": "P2"})
    many(timeline, 100 - raised, "P4", name="fine", then={"kind": "ticket.status", "status": "resolved"})
    assert len(timeline.look_at_trends().findings("p4_escalation_rate")) == alerts


@pytest.mark.parametrize(("outcome", "alerts"), [("no_action", 1), ("duplicate", 0), ("action_taken", 0)])
def test_p1s_that_needed_no_action(timeline, outcome, alerts):
    resolved = {"kind": "ticket.status", "status": "resolved"}
    many(timeline.at("09:00"), 15, "P1", then=resolved | {"outcome": outcome})
    many(timeline, 10, "P1", name="real", then=resolved | {"outcome": "action_taken"})
    assert len(timeline.look_at_trends().findings("p1_no_action_rate")) == alerts
