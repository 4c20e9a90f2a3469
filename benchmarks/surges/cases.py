"""What is planted in the traffic, and what must pass in silence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.surges.traffic import MONDAY, Traffic, Written, model_written, times
from sevwatch.detectors.surges.surge import Surge
from sevwatch.model.time import DAY, HOUR, MINUTE

START = MONDAY + 7 * DAY
"""Scoring starts here, after a week of history."""


class Trial(NamedTuple):
    name: str
    found_after: float
    paged_after: float
    """In minutes from the start of the surge; infinite for never."""
    findings: int
    listed: float
    """The share of the planted tickets that the finding lists."""


def spread(traffic: Traffic, texts: Sequence[str], start: int, span: int) -> list[Written]:
    return [Written(start + int(traffic.random.integers(span)), text) for text in texts]


def trial(traffic: Traffic, name: str, planted: list[Written], start: int, watched: int) -> Trial:
    def ours(surge: Surge) -> int:
        return sum(ticket_id.startswith("X") for ticket_id in surge.tickets)

    found = [
        each for each in traffic.surges(start - 15 * MINUTE, start + watched, planted) if ours(each) >= 5
    ]
    seen, paged = [surge.at for surge in found], [surge.paged_at for surge in found if surge.paged_at]
    after = [(min(some, default=float("inf")) - start) / MINUTE for some in (seen, paged)]
    return Trial(name, *after, len(found), sum(map(ours, found)) / len(planted))


def trials(
    traffic: Traffic,
    surges: dict[str, list[str]],
    each: int,
    days: range,
    *,
    copies: int = 1,
    span: int = 600,
) -> list[Trial]:
    """At random times of the day and night. Where `copies` are asked for, two wordings make one ticket."""
    random, found = traffic.random, []
    starts = sorted(random.integers(START + days.start * DAY, START + days.stop * DAY, each * len(surges)))
    for start, name in zip(map(int, starts), list(surges) * each, strict=True):
        texts = surges[name]
        more = [" ".join(random.choice(texts, 2, replace=False)) for _ in range((copies - 1) * len(texts))]
        planted = spread(traffic, texts + more, start, span)
        found.append(trial(traffic, name, planted, start, span + 30 * MINUTE))
    return found


def quiet_cases(background: str, per_day: int, outage: list[str]) -> Iterator[tuple[str, list[Surge]]]:
    """Each has only the Sunday before as its history."""
    noon = START + 12 * HOUR

    def traffic(since: int = START - DAY) -> Traffic:
        return Traffic(background, per_day, since, START + DAY, seed=7)

    def at_noon(extra: list[Written]) -> list[Surge]:
        return feed.surges(noon - HOUR, noon + 2 * HOUR, extra)

    feed = traffic()
    feed.add([feed.ordinary(at) for at in times(feed.random, 3 * per_day, START, START + DAY)])
    yield "a Monday of four times the volume", feed.surges(START, START + DAY)
    feed = traffic()
    again = spread(feed, [f"{text} ({n})" for n in range(5) for text in outage], noon, 20 * MINUTE)
    yield "one customer, 200 times", at_noon([each._replace(customer_id="C-1") for each in again])
    mails = [(mail["body"], mail["subject"]) for mail in model_written("automatic")] * 5
    yield (
        "300 auto-replies and bounces",
        at_noon([Written(noon + 2 * n, *mail) for n, mail in enumerate(mails)]),
    )
    yield "2,000 tickets stamped at once", at_noon([feed.ordinary(noon + n // 200) for n in range(2000)])
    yield "a backlog stamped over 20 minutes", at_noon([feed.ordinary(noon + n) for n in range(1200)])
    feed = traffic(START + 8 * HOUR)
    yield "the first hours", feed.surges(START, START + DAY)
