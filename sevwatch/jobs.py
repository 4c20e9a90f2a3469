"""Background work: each job has its own thread, so that a slow one holds up no other."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import structlog

from sevwatch.failures import Escalation, Failure, GaveUp, attempt
from sevwatch.store.base import Store
from sevwatch.store.tables import FAILURES
from sevwatch.store.transaction import Transaction

log = structlog.get_logger()

_REST_AFTER_GIVING_UP = 2.0
_MOST_UNSAVED = 100


class Job(NamedTuple):
    name: str
    every: float
    """Seconds to rest between runs."""
    run: Callable[[], bool | None]
    """Returns True to be run again at once."""
    close: Callable[[], object] | None = None


def put_escalation(tx: Transaction, escalation: Escalation) -> None:
    key = f"{escalation.at:.6f}-{os.urandom(4).hex()}"
    tx.put(FAILURES, key, escalation)
    tx.rank(FAILURES.name, key, escalation.at)
    tx.tally("failures", escalation.kind)


class Escalations:
    """Logs what the failure handler gave up on, and stores it as soon as the store will take it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: deque[Escalation] = deque(maxlen=_MOST_UNSAVED)

    def report(self, escalation: Escalation) -> None:
        log.error(
            "gave up",
            failure=escalation.kind,
            origin=escalation.origin,
            cause=escalation.trace[-1].message,
            state=escalation.state,
            owner=escalation.owner,
        )
        self._unsaved.append(escalation)

    def save(self) -> None:
        while self._unsaved:
            tx = Transaction(self._store)
            put_escalation(tx, self._unsaved[0])
            tx.commit()
            self._unsaved.popleft()


class Jobs:
    """A job that fails in a way the failure table does not know dies, and takes the health check with it."""

    def __init__(self, jobs: Sequence[Job], escalations: Escalations) -> None:
        self._escalations = escalations
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(job,), name=job.name, daemon=True)
            for job in (*jobs, Job("failures", 1.0, escalations.save))
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def problems(self) -> list[str]:
        return [f"the {thread.name} job has died" for thread in self._threads if not thread.is_alive()]

    def stop(self, patience: float = 15.0) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(patience)

    def _repeat(self, job: Job) -> None:
        while not self._stopping.is_set():
            try:
                if not attempt(job.run, job.name, sleep=self._stopping.wait):
                    self._stopping.wait(job.every)
            except GaveUp as gave_up:
                self._escalations.report(gave_up.escalation)
                self._stopping.wait(max(job.every, _REST_AFTER_GIVING_UP))
        try:
            if job.close:
                job.close()
        except (Failure, GaveUp) as error:
            log.warning("did not close cleanly", job=job.name, cause=str(error))
