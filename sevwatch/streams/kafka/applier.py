"""Puts what was fetched through the loop, and says where in each partition to fetch from."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sevwatch.failures.repairs import FORESEEN, Escalation, GaveUp, attempt, unrepairable
from sevwatch.store.escalations import Escalations
from sevwatch.store.transaction import Transaction, transact
from sevwatch.streams.intake import Incoming, set_aside
from sevwatch.streams.kafka.admin import Admin, Partition
from sevwatch.streams.kafka.clock import begin_rebuild
from sevwatch.streams.kafka.fetcher import MOST_RECORDS, Progress
from sevwatch.streams.kafka.positions import (
    POSITIONS,
    Misplaced,
    Position,
    Resumption,
    Spans,
    claim,
    claim_early,
    count,
    halves,
    resume,
)
from sevwatch.streams.kafka.records import origin, payload, read_records
from sevwatch.streams.loop import Clock, Loop

_FEWEST_RECORDS = 50
_REST_BEFORE_FETCHING_AGAIN = 1.0
_NOT_IN_EVENTS = (
    "what the retained events imply comes back; acknowledgements, silences, accounts, rubric"
    " promotions and audit entries that the store has lost do not"
)


class Applier:
    def __init__(
        self, loop: Loop, clock: Clock, admin: Admin, progress: Progress, escalations: Escalations
    ) -> None:
        self._loop, self._clock, self._admin = loop, clock, admin
        self._progress, self._escalations = progress, escalations
        self._turn = threading.Lock()
        """Spares the worker and its scout their conflicts."""

    def apply(self, spans: Spans) -> None:
        """Whatever is not applied when this returns will be fetched again."""
        self._progress.applying_since = time.monotonic()
        try:
            self._apply(spans)
        except Misplaced:
            self._progress.start_over()
        except GaveUp as gave_up:
            self._escalations.report(gave_up.escalation)
            if not gave_up.escalation.repairs:
                time.sleep(_REST_BEFORE_FETCHING_AGAIN)
            self._progress.start_over()
        finally:
            self._progress.applying_since = None

    def overtake(self, early: Sequence[tuple[Partition, int, Incoming]]) -> None:
        """Apply these records now as well. Whatever goes wrong here is met, and dealt with, in their turn."""
        places = [(partition, offset) for partition, offset, _ in early]
        with suppress(Exception):
            ready = self._loop.read([event for _, _, event in early])
            with self._turn:
                self._loop.apply(
                    ready, self._clock, source=str(early[0][0]), fence=lambda tx: claim_early(tx, places)
                )

    def locate(self, acknowledged: Mapping[Partition, int]) -> dict[Partition, Position]:
        """Give each partition a stored position that Kafka can serve, and report what that took."""
        try:
            resumptions = transact(self._loop.store, "positions", lambda tx: self._resume(tx, acknowledged))
        except GaveUp as gave_up:
            self._escalations.report(gave_up.escalation)
            return {}
        if any(resumption.trouble for resumption in resumptions.values()):
            self._escalations.report(_troubles(resumptions))
        positions = {partition: resumption.position for partition, resumption in resumptions.items()}
        self._progress.reached(positions)
        return positions

    def _apply(self, spans: Spans) -> None:
        """A batch that keeps meeting other workers on its tickets, or trips a bug, is halved."""
        records = [record for span in spans.values() for record in span.records]
        wall = self._loop.wall()
        try:
            return self._commit(spans, lambda: read_records(records, self._loop.reader(), wall))
        except GaveUp as gave_up:
            if gave_up.escalation.kind != "stale_state" or len(records) < 2:
                raise
        except (Misplaced, *FORESEEN):
            raise
        except Exception as error:  # noqa: BLE001
            if len(records) < 2:
                letters = [set_aside(payload(record), origin(record), error, wall) for record in records]
                return self._commit(spans, lambda: letters)
        for half in halves(spans):
            self._apply(half)
        return None

    def _commit(self, spans: Spans, read: Callable[[], Sequence[Incoming]]) -> None:
        tries = 0

        def fence(tx: Transaction) -> int:
            nonlocal tries
            tries += 1
            return claim(tx, spans)

        def commit() -> None:
            ready = self._loop.read(read())
            with self._turn:
                self._loop.apply(ready, self._clock, source=source, fence=fence)

        source = str(min(spans))
        try:
            attempt(commit, source, "the input stays unacknowledged")
        finally:
            self._resize(count(spans), contended=tries > 1)
        self._progress.reached({p: Position(span.topic_id, span.end) for p, span in spans.items()})

    def _resize(self, size: int, *, contended: bool) -> None:
        limit = self._progress.limit
        limit = min(limit, size) * 3 // 4 if contended else limit + limit // 8
        self._progress.limit = max(_FEWEST_RECORDS, min(MOST_RECORDS, limit))

    def _resume(self, tx: Transaction, acknowledged: Mapping[Partition, int]) -> dict[Partition, Resumption]:
        # Read in this order, a healthy partition has acknowledged <= stored <= end whatever others do.
        applied = self._progress.applied
        stored = tx.get_many(POSITIONS, map(str, acknowledged))
        extents = self._admin.extents(sorted({partition.topic for partition in acknowledged}))
        resumptions = {}
        for partition in sorted(acknowledged.keys() & extents.keys()):
            extent, own, before = extents[partition], applied.get(partition), stored.get(str(partition))
            held = max(acknowledged[partition], own.offset if own and own.topic_id == extent.topic_id else 0)
            resumptions[partition] = resumption = resume(before, extent, held)
            if resumption.position != before:
                tx.put(POSITIONS, str(partition), resumption.position)
            if resumption.rebuilds:
                begin_rebuild(tx, self._loop.wall())
        return resumptions


def _troubles(resumptions: Mapping[Partition, Resumption]) -> Escalation:
    partitions = defaultdict(list)
    for partition, resumption in resumptions.items():
        if resumption.trouble:
            partitions[resumption.trouble].append(str(partition))
    message = "; ".join(f"{', '.join(names)}: {trouble}" for trouble, names in partitions.items())
    rebuilds = any(resumption.rebuilds for resumption in resumptions.values())
    state = _NOT_IN_EVENTS if rebuilds else "the worker reads on"
    return unrepairable("stale_state", message, "positions", state, time.time())
