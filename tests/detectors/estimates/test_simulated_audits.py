"""Short runs of benchmarks/audit_simulation.py."""

from statistics import fmean

import numpy as np
import pytest

from benchmarks.audit_simulation import alarm_times, delay_hours, generated_days, servicenow_days, study
from sevwatch.model.policy import Policy, Reviews, Targets


@pytest.mark.parametrize(("rate", "answered"), [(0.01, 1.0), (0.05, 1.0), (0.02, 0.5)])
def test_both_intervals_cover_the_truth_where_the_reviewed_share_is_far_off(rate, answered):
    rng = np.random.default_rng(11)

    found = study(
        rng,
        (generated_days(rng, rate, 7) for _ in range(100)),
        Policy(reviews=Reviews(audits_per_day=200)),
        answered,
    )

    assert found.overall.covered >= 0.93
    assert found.p1.covered >= 0.93
    assert fmean(metric.value for metric, _ in found.overall.runs) == pytest.approx(100 * rate, rel=0.1)
    assert fmean(metric.high - metric.low for metric, _ in found.overall.runs) < 3
    assert all(metric.state != "on_target" for metric, _ in found.p1.runs)
    assert fmean(found.among_reviewed) > 5 * 100 * rate


def test_both_intervals_cover_the_truth_on_a_month_of_servicenow(public_data):
    policy = Policy(reviews=Reviews(audits_per_day=10, first_day_tickets=200))

    found = study(np.random.default_rng(12), [servicenow_days(public_data)[:30]] * 100, policy)

    assert found.overall.covered >= 0.93
    assert found.p1.covered >= 0.93


def test_half_a_year_at_two_percent_raises_no_alarm():
    policy = Policy(reviews=Reviews(audits_per_day=200), targets=Targets(window_days=7))

    assert list(alarm_times(np.random.default_rng(13), [0.02] * 180, policy, looks=1)) == []


def test_a_rise_to_ten_percent_is_found_within_three_days():
    rng = np.random.default_rng(14)

    assert max(delay_hours(rng, 0.02, 0.10) for _ in range(10)) <= 72
