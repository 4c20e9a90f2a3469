"""Running the surge detector. It reads what the loop has stored, so it sees every worker's tickets."""

from msgspec.msgpack import encode

from sevwatch.detectors.surges.feed import Receipt
from sevwatch.detectors.surges.watch import STEP, SurgeWatch, end_the_calm, look_after, subjects_of
from sevwatch.history.surges import SURGES, WATCHED_SURGES, StoredFeed
from sevwatch.model.time import HOUR, MINUTE
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.store.findings import delete_finding
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, first_members, members, transact
from sevwatch.streams.batch import Batch

LATEST = HOUR
"""A ticket that arrives later than this after it was received is history."""
_NEWEST = Table("newest_surge", str)


class SurgeJob:
    """A process that takes the job over goes through the last hour again, which repeats no finding."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment, self._feed = deployment, StoredFeed(deployment.store)
        self._watch = SurgeWatch(self._feed, None)
        self._seen: set[Receipt] = set()
        self._looked_at = 0

    def run(self) -> None:
        deployment = self._deployment
        end = look_after(deployment.now()) - STEP
        if end == self._looked_at or not deployment.settled():
            return
        hour = self._feed.received(end - LATEST, end)
        seen = set(hour)
        # Late tickets have the looks that they missed made again.
        ends = sorted({look_after(at) for at, _ in seen - self._seen})
        if ends or deployment.store.size(WATCHED_SURGES):
            earlier = self._feed.received(ends[0] - HOUR, end - LATEST) if ends and ends[0] < end else []
            deployment.loop.change(
                lambda batch: self._look(batch, earlier + hour, ends), deployment.clock, "surges"
            )
        self._seen, self._looked_at = seen, end

    def _look(self, batch: Batch, recent: list[Receipt], ends: list[int]) -> None:
        tx, now, rubric = batch.tx, batch.now, self._deployment.loop.rubric()
        # Each look reads this record and a new surge writes it, so of two processes only one raises it.
        tx.get(_NEWEST, ONLY)
        stored = tx.get_many(SURGES, members(tx.store, WATCHED_SURGES))
        before = {key: (surge.finding(), encode(surge)) for key, surge in stored.items()}
        surges = list(stored.values())
        if (self._watch.sketches.subjects is None) != ((subjects := subjects_of(rubric)) is None):
            self._watch = SurgeWatch(self._feed, subjects)
        self._watch.baselines.refresh(only_thin=True)
        self._watch.sketches.forget_wordless(key for at, key in recent[-200:] if at > now - 5 * MINUTE)
        for end in ends:
            self._watch.look(surges, recent, end, now, rubric)
        watched = {surge.id for surge in end_the_calm(surges, now)}
        for surge in surges:
            told, encoded = before.get(surge.id, (None, None))
            if surge.id not in watched:
                tx.rank(WATCHED_SURGES, surge.id, None)
            if encode(surge) != encoded:
                tx.put_listed(SURGES, surge.id, surge, surge.at)
            if told is None:
                tx.rank(WATCHED_SURGES, surge.id, surge.at)
                tx.put(_NEWEST, ONLY, surge.id)
            if (finding := surge.finding()) != told:
                batch.tell(told, finding)


def surge_jobs(deployment: Deployment) -> list[Job]:
    def forget(tx: Transaction) -> None:
        before = deployment.loop.wall() - deployment.settings.keep_tickets
        for surge in tx.get_many(SURGES, first_members(tx.store, SURGES.name, 100, before)).values():
            if surge.ended_at is not None:
                tx.delete_listed(SURGES, surge.id)
                tx.rank(WATCHED_SURGES, surge.id, None)
                delete_finding(tx, surge.finding())

    return [
        Job("surges", 1.0, SurgeJob(deployment).run),
        Job("surge retention", 600.0, lambda: transact(deployment.store, "retention", forget)),
    ]
