import json

import pytest

from sevwatch.detectors.rates import rate_conditions
from sevwatch.model.policy import Policy
from tests.support.audits import Desk

OVERALL, P1, AGREEMENT = "misclassification_rate", "p1_misclassification_rate", "low_reviewer_agreement"


def conditions(desk, kind):
    seen = rate_conditions(desk.counts, Policy())
    return {(each.agent, each.scope): each for each in seen if each.kind == kind}


def overall(desk, kind):
    return conditions(desk, kind)[None, ""]


def raised(desk, kind):
    return {part for part, condition in conditions(desk, kind).items() if condition.state == "raised"}


@pytest.mark.parametrize("desk", [Desk(), Desk().called(20_000), Desk().audited(200, truth=None)])
def test_without_answers_nothing_is_raised_and_nothing_clears(desk):
    assert {condition.state for condition in rate_conditions(desk.counts, Policy())} == {"unknown"}


def test_an_alert_quotes_the_audits_since_the_rise():
    condition = overall(Desk().audits(4, of=200).next_day().audits(30, of=200), OVERALL)

    assert condition.state == "raised"
    assert "over 5%: 15.0% (95% interval 10.4 to 20.7) in the last 200 audits" in condition.summary
    assert json.loads(json.dumps(condition.details, allow_nan=False))["value"] == 15


def test_clean_audits_clear_it():
    assert overall(Desk().audits(30, of=200).next_day().audits(2, of=200), OVERALL).state == "clear"


def test_overrides_alone_never_raise_the_error_rate():
    assert raised(Desk().called(1000).ruled(400, "P3", "P2"), OVERALL) == set()


def test_a_lone_agent_and_model_raise_one_alert_not_three():
    assert raised(Desk().by("a", "m").audits(30, of=200), OVERALL) == {(None, "")}


def test_a_bad_agent_is_named_though_the_whole_looks_healthy():
    desk = Desk().by("good").audits(10, of=1000).by("bad", "m").audits(15, of=50)

    assert raised(desk, OVERALL) == {("bad", "")}
    assert conditions(desk, OVERALL)["bad", ""].summary.startswith("bad: ")


def test_a_bad_model_is_named_though_its_agent_looks_healthy():
    desk = Desk().by("a", "old").audits(10, of=1000).by("a", "new").audits(15, of=50)

    assert raised(desk, OVERALL) == {("a", "new")}


def test_a_model_left_alone_in_the_window_can_still_clear_its_alert():
    assert conditions(Desk().by("a", "new").audits(1, of=200), OVERALL)["a", "new"].state == "clear"


@pytest.mark.parametrize(("filed_p1", "state"), [(198, "raised"), (250, "unknown"), (400, "clear")])
def test_confirmed_p1_misses_raise_at_one_percent_and_clear_with_room_for_one_more(filed_p1, state):
    assert overall(Desk().called(filed_p1, "P1").called(9000).ruled(2, "P3", "P1"), P1).state == state


def test_a_low_floor_does_not_clear_what_the_audits_still_read_as_high():
    assert overall(Desk().audited(50, "P1", "P1").audited(1, "P3", "P1").audited(500), P1).state == "unknown"


@pytest.mark.parametrize(("missed", "named"), [(1, set()), (6, {("small", "")})])
def test_an_agents_p1_misses_must_stand_out_from_chance(missed, named):
    desk = Desk().by("large").called(5000, "P1").by("small").called(50, "P1").called(500)

    assert raised(desk.ruled(missed, "P3", "P1"), P1) == named


@pytest.mark.parametrize(
    ("agreed", "of", "state"),
    [(35, 40, "raised"), (36, 40, "unknown"), (46, 51, "unknown"), (48, 50, "clear"), (1, 2, "unknown")],
)
def test_agreement_alerts_under_ninety_percent_and_does_not_flap_around_it(agreed, of, state):
    assert overall(Desk().paired(agreed, of), AGREEMENT).state == state
