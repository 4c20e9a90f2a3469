"""The detectors about many tickets, run along a file as the service would have run them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby

from sevwatch.check.surge_feed import FileFeed
from sevwatch.detectors.confidence import confidence_conditions
from sevwatch.detectors.feed import feed_condition
from sevwatch.detectors.surges.feed import Receipt
from sevwatch.detectors.surges.label import Label, label_of
from sevwatch.detectors.surges.surge import Surge
from sevwatch.detectors.surges.watch import SurgeWatch, end_the_calm, look_after, subjects_of
from sevwatch.detectors.trends import Condition, follow
from sevwatch.model.counts import SLOT, Confident, Counts
from sevwatch.model.findings import Finding
from sevwatch.model.time import DAY, HOUR, Instant
from sevwatch.monitor.periodic import daily_conditions
from sevwatch.rules import Rubric


def trend_findings(counts: Counts, rubric: Rubric, last_event_at: Instant, now: Instant) -> list[Finding]:
    """Confidence is looked at after each slot, the rates after each day, and the feed at the final clock.

    A gap inside a file says nothing about the feed: exports are filtered, and helpdesks close at night.
    """
    policy = rubric.policy
    standing: dict[str, Finding] = {}
    found: dict[str, Finding] = {}

    def look(conditions: list[Condition], at: Instant) -> None:
        found.update((finding.id, finding) for finding in follow(standing, conditions, rubric, at))

    for at in _busy_slot_ends(counts, policy.thresholds.mean_confidence_min_tickets, now):
        look(list(confidence_conditions(counts, policy.thresholds, at)), at)
    for start in sorted(bucket.start for bucket in counts.buckets if bucket.span == "day"):
        at = min(start + DAY - 1, now)
        look(list(daily_conditions(counts, policy, at)), at)
    silent_from = last_event_at + policy.thresholds.feed_silent_after
    look([feed_condition(last_event_at, policy.thresholds, now)], min(silent_from, now))
    return list(found.values())


def labelled_surges(feed: FileFeed, rubric: Rubric, now: Instant) -> list[tuple[Surge, Label]]:
    found = surges_in(SurgeWatch(feed, subjects_of(rubric)), feed.finish(), rubric, now)
    return [(surge, label_of(surge, feed)) for surge in found]


def surges_in(watch: SurgeWatch, receipts: Iterable[Receipt], rubric: Rubric, now: Instant) -> list[Surge]:
    """`receipts` are sorted. Each surge is dated when the service would have seen it."""
    found: dict[str, Surge] = {}
    surges: list[Surge] = []
    recent: list[Receipt] = []
    for end, new in groupby(receipts, lambda receipt: look_after(receipt[0])):
        recent += new
        del recent[: bisect_left(recent, (end - HOUR, ""))]
        surges = end_the_calm(surges, min(end, now))
        watch.look(surges, recent, end, min(end, now), rubric)
        found.update((surge.id, surge) for surge in surges)
    end_the_calm(surges, now)
    return list(found.values())


def _busy_slot_ends(counts: Counts, least: int, now: Instant) -> list[Instant]:
    """The last seconds of the slots whose hour holds enough tickets to be judged."""
    tickets: dict[int, int] = {}
    for start, _, amount in counts.dated(Confident):
        tickets[start] = tickets.get(start, 0) + amount.n
    return [
        min(start + SLOT - 1, now)
        for start in tickets
        if sum(tickets.get(earlier, 0) for earlier in range(start - HOUR, start + 1, SLOT)) >= least
    ]
