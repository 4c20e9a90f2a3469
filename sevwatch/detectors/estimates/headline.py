"""What a lead can be told from the first day, with no audit: how soon misses are caught, and their trend."""

from typing import Literal, NamedTuple

from sevwatch.detectors.estimates.countable import COUNTABLES
from sevwatch.detectors.estimates.intervals import proportion_interval
from sevwatch.detectors.estimates.samples import EVERYONE, Slice
from sevwatch.model.counts import SPEED_BOUNDS, Counts

Movement = Literal["rising", "falling", "no_clear_change"]


class MissTrend(NamedTuple):
    """Missed P1s caught for each 1,000 tickets. None where there were no tickets."""

    now: float | None
    before: float | None
    direction: Movement | None


def usual_delay(counts: Counts, part: Slice) -> int | None:
    """The shortest of `SPEED_BOUNDS` within which rules caught more than half of what they caught."""
    caught = COUNTABLES["caught_by_rule"].total(counts, part)
    bounds = (b for b in SPEED_BOUNDS if 2 * COUNTABLES[f"caught_within_{b}"].total(counts, part) > caught)
    return next(bounds, None)


def miss_trend(latest: Counts, earlier: Counts, part: Slice) -> MissTrend:
    """It rises or falls only if the misses are split between the periods otherwise than the tickets are."""
    (caught, tickets), (caught_before, tickets_before) = (
        [COUNTABLES[name].total(counts, part) for name in ("caught", "classified")]
        for counts in (latest, earlier)
    )
    now = 1000 * caught / tickets if tickets and is_attributed(latest, part) else None
    before = (
        1000 * caught_before / tickets_before if tickets_before and is_attributed(earlier, part) else None
    )
    if now is None or before is None:
        return MissTrend(now, before, None)
    low, high = proportion_interval(caught, caught + caught_before)
    share = tickets / (tickets + tickets_before)
    return MissTrend(
        now, before, "rising" if low > share else "falling" if high < share else "no_clear_change"
    )


def is_attributed(counts: Counts, part: Slice) -> bool:
    """An earlier release did not note whose miss it was, so one agent's share of those is not known."""
    return part == EVERYONE or not COUNTABLES["caught_earlier"].total(counts)
