"""Background work. Each job has its own thread, so that a slow or failing one holds up no other."""

import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import structlog

from sevwatch.failures.repairs import Failure, GaveUp, attempt, describe_bug, unrepairable
from sevwatch.runtime.jobs.lease import Leases
from sevwatch.store.base import UnusableStore
from sevwatch.store.escalations import Escalations

log = structlog.get_logger()

_REST_AFTER_GIVING_UP = 2.0
_AGAIN = "the job will run again"


class Job(NamedTuple):
    name: str
    every: float
    """Seconds to rest between runs."""
    run: Callable[[], bool | None]
    """Returns True to be run again at once."""
    close: Callable[[], object] | None = None
    leased: bool = True
    """In a cluster one worker at a time does the job, which spares the others their conflicts."""


class Jobs:
    """However a run fails, that is reported and the job runs again. A restart would mend nothing."""

    def __init__(self, jobs: Sequence[Job], escalations: Escalations, leases: Leases | None = None) -> None:
        """Without `leases`, this process does every job."""
        self._escalations, self._leases = escalations, leases
        self._stopping = threading.Event()
        self._stopped = False
        self._threads = [
            threading.Thread(target=self._repeat, args=(job,), name=job.name, daemon=True)
            for job in (*jobs, Job("failures", 1.0, escalations.save, leased=False))
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def problems(self) -> list[str]:
        return [f"the {thread.name} job has died" for thread in self._threads if not thread.is_alive()]

    def stop(self, patience: float = 15.0) -> None:
        """A run that outlasts `patience` is left behind. The store closes under it, which is no failure."""
        self._stopping.set()
        for thread in self._threads:
            thread.join(patience)
        self._stopped = True

    def _repeat(self, job: Job) -> None:
        while not self._stopping.is_set():
            if rest := self._take_turn(job):
                self._stopping.wait(rest)
        if self._stopped:
            return
        try:
            if self._leases:
                self._leases.release(job.name)
        except (Failure, UnusableStore) as error:
            log.warning("did not hand over", job=job.name, cause=str(error))
        try:
            if job.close:
                job.close()
        except (Failure, GaveUp) as error:
            log.warning("did not close cleanly", job=job.name, cause=str(error))

    def _take_turn(self, job: Job) -> float:
        """Returns how long to rest."""
        try:
            return 0 if attempt(lambda: self._run(job), job.name, sleep=self._stopping.wait) else job.every
        except GaveUp as gave_up:
            failed = gave_up.escalation
        except UnusableStore as error:
            failed = unrepairable("lost_state", str(error), job.name, _AGAIN, time.time())
        except (Exception, CancelledError) as error:  # noqa: BLE001
            failed = unrepairable("bug", describe_bug(error), job.name, _AGAIN, time.time())
        if not self._stopped:
            self._escalations.report(failed)
        return max(job.every, _REST_AFTER_GIVING_UP)

    def _run(self, job: Job) -> bool | None:
        with self._leases.holding(job.name) if self._leases and job.leased else nullcontext(True) as mine:
            return mine and job.run()
