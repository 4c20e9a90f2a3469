"""Running the periodic step on a store. Its state is compared and set, so each finding is raised once."""

from collections.abc import Callable, Iterable

from sevwatch.detectors.feed import feed_condition
from sevwatch.detectors.trends import Condition, follow, heeded
from sevwatch.history.tickets import StoredHistory
from sevwatch.history.versions import list_open_tickets
from sevwatch.model.policy import Policy
from sevwatch.model.time import Instant
from sevwatch.monitor.periodic import buckets_read, conditions
from sevwatch.recovery.tables import CLOSED
from sevwatch.reviews.upkeep import calibration_conditions
from sevwatch.store.base import Store
from sevwatch.store.escalations import sparing
from sevwatch.store.tables import ONLY, TRENDS, Trends, last_event_at
from sevwatch.store.transaction import read_counts
from sevwatch.streams.batch import Batch
from sevwatch.streams.loop import Clock, Loop
from sevwatch.streams.otlp.receiving import unmapped_feed

EVERY = 5.0

Watch = Callable[[Store, Policy, Instant, Instant], Iterable[Condition]]
"""Gives conditions from the store, the policy, the time of the deployment's first look, and the clock."""


def _counts(store: Store, policy: Policy, since: Instant, now: Instant) -> Iterable[Condition]:
    return conditions(read_counts(store, buckets_read(policy, now)), policy, now)


def _feed(store: Store, policy: Policy, since: Instant, now: Instant) -> Iterable[Condition]:
    return [feed_condition(last_event_at(store) or since, policy.thresholds, now)]


WATCHES: tuple[Watch, ...] = (
    _counts,
    _feed,
    unmapped_feed,
    calibration_conditions,
)


def watch_trends(loop: Loop, clock: Clock) -> None:
    """Run the detectors about many tickets, unless some process has just done so."""
    rubric = loop.rubric()

    def work(batch: Batch) -> None:
        now = batch.now
        trends = batch.tx.get(TRENDS, ONLY) or Trends(first_ran_at=now)
        if now - trends.ran_at < EVERY:
            return
        seen: list[Condition] = []
        for watch in WATCHES:
            with sparing(loop.store, "trends", "the findings of this detector stay as they are"):
                seen += watch(loop.store, rubric.policy, trends.first_ran_at, now)
        before = {finding.id: finding for finding in trends.standing.values()}
        closed = batch.tx.get(CLOSED, ONLY)
        changes = follow(trends.standing, heeded(seen, closed or {}, now), rubric, now)
        if closed is not None:
            batch.tx.put(CLOSED, ONLY, closed or None)
        list_open_tickets(changes, StoredHistory(loop.store, loop.rubrics, rubric, now, "open"))
        for finding in changes:
            batch.tell(before.get(finding.id), finding)
        trends.ran_at = now
        batch.tx.put(TRENDS, ONLY, trends)

    loop.change(work, clock, "trends")
