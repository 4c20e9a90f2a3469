"""Marking a surge as expected, and taking that back."""

from sevwatch.detectors.surges.surge import Surge
from sevwatch.history.surges import SURGES
from sevwatch.store.audit_log import record
from sevwatch.streams.batch import Batch
from sevwatch.streams.live import Live


def mark_expected(deployment: Live[object], surge_id: str, by: str, *, undo: bool = False) -> Surge | None:
    """Its incident ends, and later tickets on its subject start no other. None if there is no such surge."""

    def work(batch: Batch) -> Surge | None:
        surge = batch.tx.get(SURGES, surge_id)
        if surge and bool(surge.expected) == undo:
            before, surge.unexpected = surge.finding(), undo
            surge.expected, surge.expected_at = (None, None) if undo else (f"marked by {by}", batch.wall)
            if undo and surge.ended_at is None:
                surge.choose_lane(deployment.loop.rubric().policy, batch.now)
            batch.tx.put(SURGES, surge.id, surge)
            batch.tell(before, surge.finding())
            record(batch.tx, batch.wall, by, "surge.unexpected" if undo else "surge.expected", surge.id)
        return surge

    return deployment.change(work, "surges")
