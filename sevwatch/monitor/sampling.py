"""Which counts set a day's audit probabilities. The service and `check` must agree on it."""

from sevwatch.model.counts import Bucket, Called, Counts, days
from sevwatch.model.policy import Reviews
from sevwatch.model.time import DAY
from sevwatch.reviews.audits import AuditPlan, plan_audits


def week_before(day: int) -> list[Bucket]:
    return days(day - 7 * DAY, day - DAY)


def plan_for(day: int, counts: Counts, reviews: Reviews) -> AuditPlan:
    """From the day before, or from the same weekday a week ago if that was busier.

    A plan made from too few tickets floods the reviewers. That would happen on every Monday, and after the
    first day on record, which was seen only in part.
    """
    week = week_before(day)
    tickets = {
        bucket: sum(amount.n for _, _, amount in counts.within([bucket]).dated(Called)) for bucket in week
    }
    seen_whole = any(tickets[bucket] for bucket in week[:-1])
    busier = max(week[-1], week[0], key=tickets.__getitem__)
    return plan_audits(counts.within([busier] if seen_whole else []), reviews)
