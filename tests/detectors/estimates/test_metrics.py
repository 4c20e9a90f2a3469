import json

import msgspec
import pytest

from sevwatch.detectors.estimates.metrics import five_metrics
from sevwatch.model.policy import Policy, Targets
from tests.support.audits import Desk

OVERALL = "severity_misclassification_rate_percent"
P1 = "p1_misclassification_rate_percent"
AGREEMENT = "reviewer_agreement_rate_percent"
SLA = "escalation_speed_by_severity_sla_met_percent"
CONFIDENCE = "severity_classification_confidence_avg"


def metric(name, desk, **part):
    return five_metrics(desk.counts, Policy(), **part)[name]


def test_with_no_data_all_five_are_not_measured_rather_than_zero():
    metrics = json.loads(msgspec.json.encode(five_metrics(Desk().counts, Policy())))

    assert list(metrics) == [OVERALL, P1, AGREEMENT, SLA, CONFIDENCE]
    nothing = {"value": None, "low": None, "high": None, "n": 0, "state": "not_measured"}
    assert all(each.items() >= nothing.items() for each in metrics.values())


def test_overrides_and_rule_mismatches_never_make_an_error_rate():
    overall = metric(OVERALL, Desk().called(1000, floor="P2").ruled(220, "P3", "P2"))

    assert (overall.value, overall.state) == (None, "not_measured")


@pytest.mark.parametrize("probability", [1, 0.01, 0.003])
@pytest.mark.parametrize(
    ("wrong", "of", "state"),
    [
        (0, 148, "insufficient"),
        (0, 149, "on_target"),
        (5, 200, "insufficient"),
        (40, 1000, "off_target"),
        (24, 200, "alert"),
    ],
)
def test_the_state_follows_the_bounds_not_the_estimate(wrong, of, state, probability):
    assert metric(OVERALL, Desk().audits(wrong, of, probability=probability)).state == state


def test_targets_come_from_the_policy():
    policy = Policy(targets=Targets(misclassification=0.10, misclassification_alert=0.20))

    assert five_metrics(Desk().audits(40, 1000).counts, policy)[OVERALL].state == "on_target"


def test_under_over_and_unusable_calls_make_up_the_rate():
    desk = Desk().audited(3, "P3", "P2").audited(2, "P3", "P4").audited(1, None, "P3").audited(94)
    overall = metric(OVERALL, desk)

    assert (overall.value, overall.under_percent, overall.over_percent) == (6, 3, 2)


def test_the_rate_shows_how_many_audits_were_answered():
    overall = metric(OVERALL, Desk().audited(150).audited(50, truth=None))

    assert (overall.n, overall.effective_n) == (150, 150)
    assert (overall.audits_drawn, overall.audits_answered_percent) == (200, 75)


def test_rates_narrow_to_an_agent_or_a_model():
    desk = Desk().by("a", "old").audits(0, 100).by("a", "new").audits(10, 100).by("b").audits(0, 200)

    assert metric(OVERALL, desk).value == 2.5
    assert metric(OVERALL, desk, agent="a").value == 5
    assert metric(OVERALL, desk, agent="a", model="new").value == 10


@pytest.mark.parametrize(("audits", "state"), [(29_000, "insufficient"), (30_000, "on_target")])
def test_showing_p1_misses_under_one_percent_takes_thirty_thousand_clean_audits(audits, state):
    desk = Desk().audited(audits // 100, "P1", "P1").audited(audits - audits // 100)

    assert metric(P1, desk).state == state


def test_audits_that_found_no_p1_are_insufficient_for_the_p1_rate():
    p1 = metric(P1, Desk().audited(500))

    assert (p1.value, p1.state) == (None, "insufficient")


@pytest.mark.parametrize(("filed_p1", "state"), [(198, "alert"), (199, "not_measured")])
def test_confirmed_misses_alert_by_themselves_from_one_percent(filed_p1, state):
    p1 = metric(P1, Desk().called(filed_p1, "P1").called(9000).ruled(2, "P3", "P1"))

    assert (p1.state, p1.confirmed_misses, p1.value) == (state, 2, None)
    assert p1.floor_percent == pytest.approx(200 / (filed_p1 + 2))


@pytest.mark.parametrize(
    ("agreed", "of", "state"),
    [
        (37, 40, "on_target"),
        (36, 40, "off_target"),
        (63, 70, "off_target"),
        (35, 40, "alert"),
        (2, 3, "insufficient"),
        (3, 3, "insufficient"),
        (4, 10, "alert"),
    ],
)
def test_agreement_must_be_over_ninety_percent(agreed, of, state):
    agreement = metric(AGREEMENT, Desk().paired(agreed, of))

    assert (agreement.state, agreement.n) == (state, of)
    assert agreement.low < agreement.value == pytest.approx(100 * agreed / of)


def test_one_missed_clock_is_an_alert_for_its_severity():
    desk = Desk().clocked(3, "P1", met=True).clocked(1, "P1", met=False).clocked(96, "P3", met=True)
    sla = metric(SLA, desk)

    assert (sla.value, sla.missed, sla.state) == (99, 1, "alert")
    assert [(each.value, each.state) for each in sla.by_severity.values()] == [
        (75, "alert"),
        (None, "not_measured"),
        (100, "on_target"),
        (None, "not_measured"),
    ]


@pytest.mark.parametrize(
    ("mean", "state"), [(0.86, "on_target"), (0.85, "off_target"), (0.70, "off_target"), (0.69, "alert")]
)
def test_mean_confidence_leaves_out_and_counts_calls_without_one(mean, state):
    confidence = metric(CONFIDENCE, Desk().called(7, confidence=mean).called(5))

    assert (confidence.value, confidence.state) == (mean, state)
    assert (confidence.n, confidence.without_confidence) == (7, 5)
