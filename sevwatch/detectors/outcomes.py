"""Calls that outcomes contradict: P4s that end up escalated, and P1s that needed no action."""

from collections import Counter
from collections.abc import Iterator

from sevwatch.detectors.estimates.intervals import lower_bound
from sevwatch.detectors.trends import Condition
from sevwatch.model.counts import Counts, Ended, days
from sevwatch.model.findings import TrendKind
from sevwatch.model.policy import Thresholds
from sevwatch.model.time import DAY, Instant


def outcome_conditions(counts: Counts, limits: Thresholds, now: Instant) -> Iterator[Condition]:
    window = counts.within(days(now - limits.outcome_days * DAY, now))
    p4s: Counter[tuple[str, bool]] = Counter()
    p1s: Counter[tuple[str, bool]] = Counter()
    for cell, amount in window.summed(Ended).items():
        if cell.first == "P4":
            p4s[cell.agent, cell.raised] += amount.n
        elif cell.first == "P1" and cell.no_action is not None:
            p1s[cell.agent, cell.no_action] += amount.n
    yield from _shares(
        "p4_escalation_rate",
        "P4s ended up at a higher severity",
        p4s,
        limits.p4_escalation_rate,
        limits.p4_escalation_min_tickets,
    )
    yield from _shares(
        "p1_no_action_rate",
        "P1s were resolved with no action",
        p1s,
        limits.p1_no_action_rate,
        limits.p1_no_action_min_tickets,
    )


def _shares(
    kind: TrendKind, what: str, tickets: Counter[tuple[str, bool]], limit: float, least: int
) -> Iterator[Condition]:
    """Raised once the lower bound passes the limit, cleared once the share itself is back under it.

    The gap between the two keeps a share near the limit from raising an alert every day.
    """
    for agent in sorted({agent for agent, _ in tickets}):
        failed = tickets[agent, True]
        n = failed + tickets[agent, False]
        if n < least:
            continue
        share = failed / n
        bound = lower_bound(failed, n) if share > limit else 0.0
        yield Condition(
            kind,
            "raised" if bound > limit else "clear" if share <= limit else "unknown",
            f"{failed:,} of {n:,} {what} ({share:.1%}, at least {bound:.1%}); the limit is {limit:.0%}.",
            agent=agent,
            details={"failed": failed, "n": n, "share": round(share, 4), "lower_bound": round(bound, 4)},
        )
