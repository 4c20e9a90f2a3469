"""Which counts set a day's audit probabilities. The service and `check` must agree on it."""

from sevwatch.model.counts import Bucket, Called, Counts, days
from sevwatch.model.policy import Reviews
from sevwatch.model.time import DAY
from sevwatch.reviews.audits import AuditPlan, plan_audits


def week_before(day: int) -> list[Bucket]:
    return days(day - 7 * DAY, day - DAY)


def plan_for(day: int, counts: Counts, reviews: Reviews) -> AuditPlan:
    """The first day on record was seen only in part. Planning from it would flood the reviewers."""
    *earlier, day_before = week_before(day)
    seen_whole = any(counts.within(earlier).dated(Called))
    return plan_audits(counts.within([day_before] if seen_whole else []), reviews)
