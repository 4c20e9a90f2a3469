"""Work that reads many tickets runs in a thread of its own, while the request for it may come and go.

A job is known by its request, so asking again shows its progress and, in the end, its result. That needs
no job id, and still works where the next request reaches another process, which starts the job too.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import nullcontext
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel

from sevwatch.history.progress import WATCHER
from sevwatch.streams.intake import Overloaded
from sevwatch.web.access import Caller

T = TypeVar("T")

PATIENCE = 3.0
"""Seconds for which a request waits before it is answered with the progress."""
ABANDONED_AFTER = 120.0
"""A job that nobody has asked about for so long is stopped, or its result forgotten."""
MOST_JOBS = 16


class Unfinished(Exception):
    """The job goes on. `form` is what must be posted to ask about it again."""

    def __init__(self, done: int, total: int | None, form: dict[str, Any]) -> None:
        self.done, self.total, self.form = done, total, form


class _Job:
    def __init__(self) -> None:
        self.result: Future[Any] = Future()
        self.progress: tuple[int, int | None] = (0, None)
        self.asked_at = time.monotonic()

    @property
    def abandoned(self) -> bool:
        return time.monotonic() - self.asked_at > ABANDONED_AFTER

    def note(self, done: int, total: int) -> None:
        self.progress = (done, total)
        if self.abandoned:
            raise Overloaded


class BackgroundJobs:
    """Those of one process."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, _Job] = {}
        self._lock, self._heavy = threading.Lock(), threading.Lock()

    def join(self, key: Hashable, work: Callable[[], object], heavy: bool) -> _Job:
        with self._lock:
            self._jobs = {key: job for key, job in self._jobs.items() if not job.abandoned}
            if key not in self._jobs:
                if sum(not job.result.done() for job in self._jobs.values()) >= MOST_JOBS:
                    raise Overloaded
                job = self._jobs[key] = _Job()
                threading.Thread(target=self._run, args=(job, work, heavy), daemon=True).start()
            return self._jobs[key]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._jobs.pop(key, None)

    def _run(self, job: _Job, work: Callable[[], object], heavy: bool) -> None:
        WATCHER.set(job.note)
        try:
            with self._heavy if heavy else nullcontext():
                if job.abandoned:
                    raise Overloaded
                job.result.set_result(work())
        except BaseException as error:  # noqa: BLE001
            job.result.set_exception(error)


def in_background(
    request: Request,
    caller: Caller,
    work: Callable[[], T],
    given: BaseModel | None = None,
    heavy: bool = False,
) -> T:
    """The result of `work`, or `Unfinished`. A program waits for it unless it sent `Prefer: respond-async`.

    `given` is the request's body. `heavy` jobs run the encoder, and take turns to leave it to new tickets.
    """
    jobs: BackgroundJobs = request.app.state.jobs
    form = given.model_dump(exclude_defaults=True) if given else {}
    polls = not request.url.path.startswith("/v1/") or "respond-async" in request.headers.get("prefer", "")
    key = (caller, request.method, request.url.path, request.url.query, repr(form)) if polls else object()
    job = jobs.join(key, work, heavy)
    job.asked_at = time.monotonic()
    while not wait([job.result], PATIENCE).done:
        job.asked_at = time.monotonic()
        if polls:
            raise Unfinished(*job.progress, form)
    jobs.forget(key)
    result: T = job.result.result()
    return result
