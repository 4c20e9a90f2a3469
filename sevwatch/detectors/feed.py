"""A feed that has gone quiet."""

from sevwatch.detectors.trends import Condition
from sevwatch.model.policy import Thresholds
from sevwatch.model.time import Instant, rfc3339, spell_duration


def feed_condition(last_event_at: Instant, limits: Thresholds, now: Instant) -> Condition:
    silent = now - last_event_at > limits.feed_silent_after
    since = rfc3339(int(last_event_at))
    return Condition(
        "feed_silent",
        "raised" if silent else "clear",
        f"No event for over {spell_duration(limits.feed_silent_after)}, since {since}."
        " Tickets are not being checked.",
        details={"since": since},
    )
