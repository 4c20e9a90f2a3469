import pytest

from sevwatch.model.counts import Bucket, Called, Counts, Stratum
from sevwatch.model.facts import Version
from sevwatch.model.policy import Reviews
from sevwatch.model.time import DAY
from sevwatch.monitor.sampling import plan_for

ROUTINE = Stratum("P3")


@pytest.mark.parametrize(
    ("tickets_days_ago", "probability"),
    [
        ({}, 0.01),
        ({1: 300}, 0.01),
        ({2: 300, 1: 2000}, 0.1),
        ({7: 4000, 1: 50}, 0.05),
        ({7: 50, 1: 4000}, 0.05),
    ],
)
def test_a_partial_first_day_or_a_quiet_sunday_does_not_flood_the_reviewers(tickets_days_ago, probability):
    counts = Counts()
    for ago, n in tickets_days_ago.items():
        counts.add(Bucket("day", (100 - ago) * DAY), Called(Version(), ROUTINE, None), n)
    assert plan_for(100 * DAY, counts, Reviews(audits_per_day=200)).probability(ROUTINE) == pytest.approx(
        probability
    )
