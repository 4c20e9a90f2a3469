"""Running the periodic step on a store. Its state is compared and set, so each finding is raised once."""

from sevwatch.detectors.feed import feed_condition
from sevwatch.detectors.trends import follow
from sevwatch.model.time import Instant
from sevwatch.monitor.periodic import buckets_read, conditions
from sevwatch.store.tables import ONLY, TRENDS, Trends, last_event_at
from sevwatch.store.transaction import read_counts
from sevwatch.streams.batch import Batch
from sevwatch.streams.loop import Loop

EVERY = 5.0


def watch_trends(loop: Loop, now: Instant) -> None:
    """Run the detectors about many tickets, unless some process has just done so."""
    rubric = loop.rubric()
    policy = rubric.policy

    def work(batch: Batch) -> None:
        trends = batch.tx.get(TRENDS, ONLY) or Trends(first_ran_at=now)
        if now - trends.ran_at < EVERY:
            return
        counts = read_counts(loop.store, buckets_read(policy, now))
        seen = [
            *conditions(counts, policy, now),
            feed_condition(last_event_at(loop.store) or trends.first_ran_at, policy.thresholds, now),
        ]
        before = {finding.id: finding for finding in trends.standing.values()}
        for finding in follow(trends.standing, seen, rubric, now):
            batch.tell(before.get(finding.id), finding)
        trends.ran_at = now
        batch.tx.put(TRENDS, ONLY, trends)

    loop.change(work, now, "trends")
