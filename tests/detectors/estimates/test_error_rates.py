import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.api import WLS
from statsmodels.stats.proportion import proportion_confint

from sevwatch.detectors.estimates.error_rates import confirmed_misses, estimate_p1_misses, estimate_share
from sevwatch.detectors.estimates.intervals import TWO_SIDED
from sevwatch.detectors.estimates.samples import pooled
from sevwatch.model.severity import SEVERITIES
from tests.support.audits import Desk


def interval(estimate):
    return estimate.lower(TWO_SIDED), estimate.upper(TWO_SIDED)


def confirmed(desk):
    return confirmed_misses(pooled(desk.days), desk.sample)


def test_with_equal_weights_the_interval_is_the_exact_binomial_one():
    estimate = estimate_share(Desk().audits(wrong=6, of=200).sample)

    assert (estimate.value, estimate.effective_n) == pytest.approx((0.03, 200))
    assert interval(estimate) == pytest.approx(proportion_confint(6, 200, method="beta"))


def test_weighting_undoes_the_clustering_of_audits_on_suspicious_tickets():
    desk = Desk().audits(wrong=200, of=500, probability=1, flagged=True).audits(wrong=3, of=195)

    assert estimate_share(desk.sample).value == pytest.approx(0.025)


def test_the_weighted_interval_agrees_with_one_built_on_statsmodels_robust_variance():
    desk = Desk().audits(wrong=12, of=100).audits(wrong=1, of=100, probability=0.04, flagged=True)
    wrong = np.repeat([1, 0, 1, 0], [12, 88, 1, 99])
    fit = WLS(wrong, np.ones(200), weights=np.repeat([100, 25], 100)).fit(cov_type="HC0")
    share = fit.params[0]
    size = share * (1 - share) / fit.bse[0] ** 2

    estimate = estimate_share(desk.sample)

    assert (estimate.value, estimate.effective_n) == pytest.approx((share, size))
    assert interval(estimate) == pytest.approx(proportion_confint(share * size, size, method="beta"))


def test_errors_seen_only_in_a_fully_audited_stratum_do_not_narrow_the_interval():
    desk = Desk().audits(wrong=50, of=100, probability=1, flagged=True).audits(wrong=0, of=20)

    assert estimate_share(desk.sample).upper() > 0.14


def test_tickets_that_no_answer_stands_for_may_all_be_wrong():
    estimate = estimate_share(Desk().audited(900).audited(100, "P4", None).sample)

    assert estimate.value == 0
    assert 0.10 < estimate.upper() < 0.11


def test_without_answers_there_is_no_estimate():
    assert estimate_share(Desk().audited(5, truth=None).sample) is None
    assert estimate_p1_misses(Desk().audited(500).sample) is None


def test_with_equal_weights_the_p1_interval_is_the_exact_one_over_true_p1s():
    desk = Desk().audited(3, "P3", "P1").audited(57, "P1", "P1").audited(9, "P1", "P3").audited(5000)
    estimate = estimate_p1_misses(desk.sample)

    assert estimate.value == pytest.approx(0.05)
    assert interval(estimate) == pytest.approx(proportion_confint(3, 60, method="beta"))


def test_p1_misses_can_hide_in_a_thinly_audited_stratum_that_showed_none():
    estimate = estimate_p1_misses(Desk().audited(1400, "P1", "P1", probability=1).audited(1400).sample)

    assert estimate.value == 0
    assert estimate.upper() == pytest.approx(300 / 1700, abs=0.005)


def test_p1_misses_can_hide_in_a_stratum_nobody_audited():
    desk = Desk().audited(1000, "P1", "P1", probability=1).called(9000)

    assert estimate_p1_misses(desk.sample).upper() > 0.9


@given(
    st.lists(
        st.tuples(
            st.integers(1, 3000),
            st.sampled_from([*SEVERITIES, None]),
            st.sampled_from([*SEVERITIES, None]),
            st.sampled_from([1e-300, 1e-6, 0.003, 0.1, 0.5, 1.0]),
        ),
        max_size=6,
    )
)
def test_any_sample_gives_ordered_bounds_around_its_estimate(draws):
    desk = Desk()
    for n, call, truth, probability in draws:
        desk.audited_alone(n, call, truth, probability=probability)

    for estimate in filter(None, (estimate_share(desk.sample), estimate_p1_misses(desk.sample))):
        low, high = interval(estimate)
        assert 0 <= low <= estimate.value + 1e-9
        assert estimate.value - 1e-9 <= high <= 1


def test_the_floor_sets_confirmed_misses_against_every_call_of_p1_that_stands():
    desk = Desk().called(100, "P1").called(900).ruled(4, "P1", "P3").ruled(3, "P3", "P1").ruled(1, "P2", "P1")

    assert confirmed(desk).floor == pytest.approx(4 / 100)


def test_a_miss_that_is_both_audit_and_ruling_is_one_miss():
    assert confirmed(Desk().audited(2, "P3", "P1").ruled(2, "P3", "P1")).missed == 2


def test_in_a_file_of_audits_alone_the_floor_allows_for_the_p1_calls_left_out():
    desk = Desk().audited_alone(1, "P3", "P1", probability=1).audited_alone(10, "P1", "P1")

    assert confirmed(desk).floor == pytest.approx(1 / 1001)
