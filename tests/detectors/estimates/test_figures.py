import pytest
from statsmodels.stats.proportion import proportion_confint

from sevwatch.detectors.estimates import figures
from sevwatch.detectors.estimates.figures import Overrides, Ratio
from sevwatch.detectors.estimates.samples import Slice
from sevwatch.model.time import DAY
from tests.support.audits import Desk


def test_a_rule_mismatch_is_a_call_below_the_rules_floor_or_no_usable_call():
    desk = Desk().called(2, "P3", floor="P1").called(1, None, floor="P2").called(3, "P1", floor="P2")
    desk.called(4, "P2", floor="P2").called(90)

    assert figures.rule_mismatch_rate(desk.counts) == Ratio(3, 100, 3)


def test_a_share_of_nothing_is_unknown():
    assert figures.override_rate(Desk().called(10).counts) == Ratio(0, 0, None)


def test_overrides_compare_the_first_call_with_the_last_ruling():
    desk = Desk().ruled(1, "P4", "P1").ruled(2, "P2", "P1").ruled(4, "P1", "P3").ruled(13, "P3", "P3")

    assert figures.overrides(desk.counts) == Overrides(tickets=7, raised=3, lowered=4, missed_p1=1)
    assert figures.override_rate(desk.counts) == Ratio(7, 20, 35)
    assert figures.overrides(desk.counts, Slice("another")) == Overrides(0, 0, 0, 0)


def test_the_matrix_has_a_row_for_unusable_calls_only_if_there_were_any():
    desk = Desk().ruled(2, "P3", "P1")
    rows = figures.ruling_matrix(desk.counts)

    assert [row.call for row in rows] == ["P1", "P2", "P3", "P4"]
    assert rows[2].rulings == {"P1": 2, "P2": 0, "P3": 0, "P4": 0}
    assert figures.ruling_matrix(desk.ruled(1, None, "P2").counts)[-1].call is None


def test_the_reliability_curve_sets_stated_confidence_against_upheld_calls():
    desk = Desk().ruled(6, "P3", "P3", confidence=1.0).ruled(4, "P3", "P1", confidence=0.9)
    desk.ruled(1, "P3", "P3", confidence=0.5).ruled(50, "P3", "P3")

    unsure, sure = figures.reliability_curve(desk.counts)

    assert (unsure.band, unsure.n) == (5, 1)
    assert (sure.n, sure.confidence, sure.accuracy) == (10, 0.96, 0.6)
    assert (sure.low, sure.high) == pytest.approx(proportion_confint(6, 10, method="beta"))


def test_each_day_of_a_trend_has_its_own_figures_and_unknown_ones_stay_unknown():
    desk = Desk().audits(2, of=50).paired(9, of=10).next_day()
    desk.called(10, confidence=0.8).clocked(1, "P1", met=False)

    first, second = figures.daily_trends(desk.counts)

    assert (first.tickets, first.audits, first.misclassification_percent) == (5000, 50, 4)
    assert (first.agreement.percent, first.confidence, first.sla_met.percent) == (90, None, None)
    assert (second.day, second.confidence, second.sla_met.percent) == (DAY, 0.8, 0)
    assert second.misclassification_percent is None


def test_a_day_whose_counts_were_all_taken_back_is_not_in_the_trend():
    assert figures.daily_trends(Desk().called(1).called(-1).counts) == []


def test_agents_are_listed_with_the_models_they_named():
    desk = Desk().by("b").called(1).by("a", "m2").called(1).by("a", "m1").called(1)

    assert list(figures.agents_seen(desk.counts).items()) == [("a", ["m1", "m2"]), ("b", [])]
