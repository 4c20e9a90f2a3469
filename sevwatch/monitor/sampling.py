"""Which counts set a day's audit probabilities. The service and `check` must agree on it."""

from sevwatch.detectors.estimates.audit_plan import AuditPlan, plan_audits
from sevwatch.model.counts import Bucket, Called, Counts, Stratum, days
from sevwatch.model.policy import Reviews
from sevwatch.model.time import DAY

_ROUTINE = Stratum("P3")
_OUTGROWN = 1.5


def week_before(day: int) -> list[Bucket]:
    return days(day - 7 * DAY, day - DAY)


def revised(plan: AuditPlan, day: int, counts: Counts, reviews: Reviews) -> AuditPlan:
    """A past day's plan, given the counts as they are by now.

    If they have outgrown it, history is arriving out of order and the days before are still not whole. The
    day is then planned for no fewer tickets than a first day.
    """
    fresh = plan_for(day, counts, reviews)
    if plan.probability(_ROUTINE) <= _OUTGROWN * fresh.probability(_ROUTINE):
        return plan
    return min(fresh, plan_audits(Counts(), reviews), key=lambda each: each.probability(_ROUTINE))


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
