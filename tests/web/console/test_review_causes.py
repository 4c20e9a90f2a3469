from tests.monitor.test_changes import NEWS
from tests.support.timeline import ROUTINE


def test_the_review_form_can_put_a_raise_down_to_the_agent(unaudited, console):
    unaudited.classified("P3", body=ROUTINE).at("09:10").message(NEWS)
    expert = console("expert-1")
    assert 'name="cause" value="agent_error"' in expert.get("/tickets/view?id=T-1").text
    form = {
        "ticket_id": "T-1",
        "severity": "P2",
        "reason": "It was in the first mail.",
        "cause": "agent_error",
    }
    expert.post("/v1/reviews", data=form).raise_for_status()
    assert unaudited.kinds() == ["override"]


def test_a_change_of_severity_is_shown_apart(unaudited, console):
    unaudited.classified("P3", body=ROUTINE).at("09:10").message(NEWS).reviewed("P2")
    expert = console("expert-1")
    assert "Raised from P3 to P2 after new facts" in expert.get("/tickets/view?id=T-1").text
    assert ">1</a> raised after new facts" in expert.get("/").text


def test_a_clock_that_is_not_measured_says_so(timeline, console):
    timeline.shows_handling = False
    timeline.at("09:00").classified("P1", body=ROUTINE).advance_to("10:00")
    expert = console("expert-1")
    clock = expert.get("/v1/tickets/T-1").json()["clock"]
    assert (clock["state"], clock["seconds_left"]) == ("not_measured", None)
    assert "This clock is not measured" in expert.get("/tickets/view?id=T-1").text
