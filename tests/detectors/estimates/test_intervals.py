import subprocess
import sys

import pytest
from statsmodels.stats.proportion import proportion_confint

from sevwatch.detectors.estimates.intervals import lower_bound, proportion_interval, upper_bound


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (0, 149), (3, 200), (36, 40), (50, 50), (1.7, 88.3)])
def test_bounds_agree_with_statsmodels(k, n):
    assert proportion_interval(k, n) == pytest.approx(proportion_confint(k, n, 0.05, "beta"))
    assert (lower_bound(k, n), upper_bound(k, n)) == pytest.approx(proportion_confint(k, n, 0.10, "beta"))


def test_with_nothing_seen_any_share_is_plausible():
    assert proportion_interval(0, 0) == (0, 1)


def test_counts_without_reviews_are_reported_without_loading_scipy():
    script = """
import sys
from sevwatch.detectors.rates import rate_conditions
from sevwatch.model.policy import Policy
from sevwatch.detectors.estimates import audit_plan, figures, metrics
from tests.support.audits import Desk

counts = Desk().called(500).called(5, "P1").audited(3, truth=None).counts
metrics.five_metrics(counts, Policy()), rate_conditions(counts, Policy()), figures.daily_trends(counts)
print(sorted({"scipy", "numpy"} & sys.modules.keys()))
"""
    root = __file__.rpartition("tests")[0]
    ran = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)

    assert ran.stdout.strip() == "[]"
