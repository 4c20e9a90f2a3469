"""The events that every side gets: the demo's helpdesk, with the tickets' lives interleaved."""

import heapq
import itertools
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from sevwatch.demo.traffic import Traffic
from sevwatch.model.time import DAY, Instant, rfc3339
from sevwatch.streams.kafka.producer import OutgoingRecord
from training import corpus

RUBRIC = "payments"
"""It extends the default rubric, so both shipped ones are in force."""

_BETWEEN_TICKETS = 10.0
_LONGEST_LIFE = 5 * DAY
_BETWEEN_STEPS = 10
"""Tickets that open between two events of one."""


class Event(NamedTuple):
    at: Instant
    ticket_id: str
    undated: bytes
    """Its JSON without `at`."""

    def json(self, at: Instant | None = None) -> bytes:
        """Dated `at`, or else as it happened."""
        return b'{"at":"%s",%s' % (rfc3339(at or self.at).encode(), self.undated[1:])

    def message(self, topic: str, at: Instant | None = None) -> OutgoingRecord:
        return OutgoingRecord(topic, self.ticket_id, self.json(at))


def undated(data: dict[str, object], at: Instant = 0.0) -> Event:
    rest = {key: value for key, value in data.items() if key != "at"}
    return Event(at, str(data["ticket_id"]), msgspec.json.encode(rest))


def real_messages() -> list[corpus.Row]:
    """Those that the encoder was not trained on, in a fixed random order."""
    rows = [row for source in (*corpus.HELD_OUT, corpus.VALIDATION) for row in corpus.messages(source)]
    return random.Random(0).sample(rows, len(rows))


def events(tickets: int | None = None, prefix: str = "T-", *, real: bool = False) -> Iterator[Event]:
    """The whole lives of so many tickets, in order of time and all in the past. Without a number, no end.

    The demo has few sentences, which the encoder soon knows by heart. With `real`, a real message opens
    each ticket.
    """
    texts = itertools.cycle(real_messages() if real else ())
    traffic, waiting = Traffic(prefix=prefix), []
    start = time.time() // DAY * DAY - _LONGEST_LIFE - (tickets or 0) * _BETWEEN_TICKETS
    for number in itertools.islice(itertools.count(), tickets):
        now = start + number * _BETWEEN_TICKETS
        opening = {"subject": None, "body": next(texts).text} if real else {}
        for at, data in traffic.ticket(now).events:
            heapq.heappush(waiting, undated(data | opening if "subject" in data else data, at))
        while waiting and waiting[0].at <= now:
            yield heapq.heappop(waiting)
    yield from sorted(waiting)


def steady(tickets: int) -> list[Event]:
    """Whole lives of real messages, to be dated anew. Any stretch of them has the same mix of events.

    In order of time, the start of a stream is mostly openings, and those cost most.
    """
    lives = defaultdict(list)
    for event in events(tickets, real=True):
        lives[event.ticket_id].append(event)
    placed = (
        (number + step * _BETWEEN_STEPS, event)
        for number, life in enumerate(lives.values())
        for step, event in enumerate(life)
    )
    return [event for _, event in sorted(placed)]


def paced(source: Iterator[Event], rate: float, seconds: float, tick: float) -> Iterator[list[Event]]:
    """Every `tick` seconds, the events due by then. A slow caller gets more at once, not a lower rate."""
    start, sent = time.monotonic(), 0
    while sent < round(rate * seconds):
        time.sleep(tick - (time.monotonic() - start) % tick)
        due = round(rate * min(seconds, time.monotonic() - start))
        yield list(itertools.islice(source, due - sent))
        sent = due
