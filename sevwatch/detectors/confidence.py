"""An agent whose mean confidence sinks."""

from collections.abc import Iterator

from sevwatch.detectors.trends import Condition
from sevwatch.model.counts import MICRO, Bucket, Confident, Counts, slots
from sevwatch.model.policy import Thresholds
from sevwatch.model.time import HOUR, Instant


def last_hour(now: Instant) -> list[Bucket]:
    """The slots that the last hour touches: an hour, and up to five minutes before it."""
    return slots(now - HOUR + 1, now)


def confidence_conditions(counts: Counts, limits: Thresholds, now: Instant) -> Iterator[Condition]:
    for cell, amount in counts.within(last_hour(now)).summed(Confident).items():
        if amount.n >= limits.mean_confidence_min_tickets:
            mean = amount.total / amount.n / MICRO
            low = amount.total < round(limits.mean_confidence * MICRO) * amount.n
            yield Condition(
                "low_mean_confidence",
                "raised" if low else "clear",
                f"Mean confidence was {mean:.2f} over {amount.n:,} tickets in the last hour;"
                f" the limit is {limits.mean_confidence:.2f}.",
                agent=cell.agent,
                details={"mean": round(mean, 4), "n": amount.n},
            )
