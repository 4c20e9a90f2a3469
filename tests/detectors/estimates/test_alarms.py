import pytest

from sevwatch.detectors.estimates.alarms import MISCLASSIFICATION, P1_MISCLASSIFICATION, sequential_alarm
from tests.support.audits import Desk


def wrong_each_day(*wrong):
    desk = Desk()
    for n in wrong:
        desk.audits(n, of=200).next_day()
    return desk


def alarm(desk, level=0.05, **how):
    return sequential_alarm(desk.days, MISCLASSIFICATION, level, **how)


def test_a_bad_day_is_not_diluted_by_the_good_month_before_it():
    assert alarm(wrong_each_day(*[4] * 29, 22)) == ("raised", 1)


def test_a_small_rise_adds_up_over_days():
    assert alarm(wrong_each_day(4, 15)).state == "unknown"
    assert alarm(wrong_each_day(4, 15, 15, 15, 15, 15)) == ("raised", 5)


def test_three_wrong_of_fifty_raise_nothing():
    assert alarm(Desk().audits(3, of=50)).state == "unknown"


def test_a_rate_exactly_on_the_level_raises_nothing():
    assert alarm(wrong_each_day(*[10] * 60)).state == "unknown"


def test_an_alarm_stands_until_audits_bound_the_rate_under_the_level():
    assert alarm(wrong_each_day(30, 8)).state == "raised"
    assert alarm(wrong_each_day(30, 8, 2)).state == "clear"
    assert alarm(wrong_each_day(30, 8, 2, 30)) == ("raised", 1)


def test_an_alarm_stands_when_the_audits_stop():
    assert alarm(wrong_each_day(30).called(20_000).next_day().audited(200, truth=None)).state == "raised"


def test_errors_in_a_small_closely_audited_stratum_count_by_their_weight():
    desk = Desk().audits(80, of=100, probability=1, flagged=True).audits(1, of=200)

    assert alarm(desk).state == "clear"


def test_answering_the_suspicious_audits_first_raises_nothing():
    desk = Desk().audits(15, of=30, probability=0.04, flagged=True).audited(170, truth=None)

    assert alarm(desk).state == "unknown"


def test_one_of_many_tests_needs_more_evidence():
    assert alarm(wrong_each_day(21)).state == "raised"
    assert alarm(wrong_each_day(21), among=20).state == "unknown"


def test_the_p1_alarm_is_over_true_p1s_however_many_routine_audits_are_clean():
    desk = Desk().audited(4, "P3", "P1").audited(16, "P1", "P1").audited(5000)

    assert sequential_alarm(desk.days, P1_MISCLASSIFICATION, 0.01).state == "raised"


@pytest.mark.parametrize(("level", "state"), [(0, "raised"), (1, "clear")])
def test_the_ends_of_the_scale_are_usable_levels(level, state):
    assert alarm(wrong_each_day(30), level).state == state
