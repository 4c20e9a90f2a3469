"""What a running process does besides taking input. Any number of processes may do it at once."""

import gc
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import structlog

from sevwatch.failures.repairs import Failure
from sevwatch.governance.retention import expire
from sevwatch.model.time import HOUR, MINUTE
from sevwatch.reading import language
from sevwatch.reviews.upkeep import expire_reviewing
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.runtime.jobs.governance import upkeep_jobs
from sevwatch.runtime.jobs.helpdesks import polling_jobs
from sevwatch.runtime.jobs.judge import judge_jobs
from sevwatch.runtime.jobs.lease import Leases
from sevwatch.runtime.jobs.refinement import refinement_jobs
from sevwatch.runtime.jobs.rubric_file import RubricFile
from sevwatch.runtime.jobs.runner import Job, Jobs
from sevwatch.runtime.jobs.surges import surge_jobs
from sevwatch.runtime.jobs.trends import watch_trends
from sevwatch.streams.helpdesks.polling import lagging
from sevwatch.streams.otlp.receiving import finish_traces

log = structlog.get_logger()

_START_GRACE = 3.0
"""After a restart, senders get this long to deliver what they held before timers fire without it."""
_POLLING_GRACE = 2 * MINUTE
"""The same for polling to catch up on what a helpdesk's staff did meanwhile."""


def _timers(deployment: Deployment) -> Job:
    loop = deployment.loop
    first = loop.wall() + _START_GRACE

    def fire() -> bool:
        if loop.wall() < first + _POLLING_GRACE and lagging(loop.store, deployment.settings, first - MINUTE):
            return False
        with deployment.turn:
            return loop.wall() >= first and loop.fire_timers(deployment.clock)

    return Job("timers", 0.1, fire)


def _retention(deployment: Deployment) -> list[Job]:
    store, settings, wall = deployment.store, deployment.settings, deployment.loop.wall

    def tickets() -> bool:
        with deployment.turn:
            keep = (settings.keep_tickets, settings.keep_dead_letters)
            return deployment.settled() and expire(store, wall(), *keep)

    def reviewing() -> bool:
        return deployment.settled() and expire_reviewing(store, wall(), settings.keep_tickets)

    def purge() -> bool:
        more = store.purge()
        # A lock is not fair, so without a pause input might wait for every step.
        time.sleep(0.01)
        return more

    return [
        Job("retention", 60.0, tickets),
        Job("review-retention", 600.0, reviewing),
        Job("purge", HOUR, purge),
    ]


def _encoder(deployment: Deployment) -> Job:
    """Input waits for the first attempt, since text is read only once. A lack is reported until it ends."""
    supply = deployment.loop.encoder
    supply.attempt()
    # The language identifier takes a second to load, which the first page should not wait for.
    language.covers("¿Dónde está mi pedido?", frozenset({"en"}))

    def run() -> None:
        if supply.warning:
            supply.attempt()
        if supply.warning:
            raise Failure("policy", supply.warning)

    return Job("encoder", 300.0, run, leased=False)


def shared_jobs(deployment: Deployment) -> list[Job]:
    """The jobs of `serve` on one machine, and of every worker in a cluster."""
    return [
        _timers(deployment),
        Job("traces", 1.0, lambda: finish_traces(deployment)),
        Job("trends", 1.0, lambda: watch_trends(deployment.loop, deployment.clock)),
        Job("index", 60.0, lambda: bool(deployment.history().index_some())),
        *surge_jobs(deployment),
        *_retention(deployment),
        *refinement_jobs(deployment),
        *upkeep_jobs(deployment),
        *alert_jobs(deployment),
        *polling_jobs(deployment),
        *judge_jobs(deployment),
    ]


@contextmanager
def running(deployment: Deployment, jobs: Sequence[Job]) -> Iterator[Jobs]:
    """Examine the store, follow the rubric file, and run `jobs` until the block ends."""
    for risk in deployment.store.examine():
        log.warning("state may be lost", cause=risk)
    jobs = [*jobs, Job("store", 5.0, deployment.store.probe, leased=False)]
    deployment.loop.rubrics.upgrade(deployment.loop.wall())
    if deployment.settings.rubric is not None:
        rubric_file = RubricFile(deployment.settings.rubric, deployment.loop, deployment.escalations)
        rubric_file.adopt()
        jobs = [*jobs, Job("rubric", 1.0, rubric_file.reload, leased=False)]
    jobs = [*jobs, _encoder(deployment)]
    with ExitStack() as stack:
        in_cluster = deployment.settings.kafka_brokers
        leases = stack.enter_context(closing(Leases(deployment.store))) if in_cluster else None
        started = Jobs(jobs, deployment.escalations, leases)
        started.start()
        stack.callback(started.stop)
        yield started


def tune_interpreter() -> None:
    """For a process that has started up."""
    # A page takes dozens of store calls, and after each waits this long for a busy batch to give way.
    sys.setswitchinterval(0.0005)
    # Otherwise a tenth of the time goes to looking for cycles.
    gc.freeze()
    # Above what one batch holds at a time, all of which is freed by reference counts.
    gc.set_threshold(50_000)
