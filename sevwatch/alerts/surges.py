"""Marking a surge as expected."""

from sevwatch.detectors.surges.surge import Surge
from sevwatch.history.surges import SURGES
from sevwatch.store.audit_log import record
from sevwatch.streams.batch import Batch
from sevwatch.streams.live import Live


def mark_expected(deployment: Live[object], surge_id: str, by: str) -> Surge | None:
    """Its incident ends, and later tickets on its subject start no other. None if there is no such surge."""

    def work(batch: Batch) -> Surge | None:
        surge = batch.tx.get(SURGES, surge_id)
        if surge and not surge.expected:
            before = surge.finding()
            surge.expected, surge.expected_at = f"marked by {by}", batch.wall
            batch.tx.put(SURGES, surge.id, surge)
            batch.tell(before, surge.finding())
            record(batch.tx, batch.wall, by, "surge.expected", surge.id)
        return surge

    return deployment.change(work, "surges")
