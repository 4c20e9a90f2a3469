"""The background work of refinement: verdicts on open alerts, the weekly report, and forgetting."""

import time

from sevwatch.governance.retention import KEEP_COUNTS, expire_listed
from sevwatch.recovery.closing import watch_recovery
from sevwatch.recovery.tables import DECISIONS
from sevwatch.refinement.override_index import forget_refinements
from sevwatch.refinement.weekly_report import send_weekly_report
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.store.transaction import Transaction, transact

_VERDICTS_EVERY = 15.0
_REST_PER_SECOND_OF_WORK = 20
"""A verdict reads every recent ticket, so on a large deployment it is given less often."""


def refinement_jobs(deployment: Deployment) -> list[Job]:
    loop, store = deployment.loop, deployment.store
    rest_until = 0.0

    def verdicts() -> None:
        nonlocal rest_until
        if (began := time.monotonic()) >= rest_until and deployment.settled():
            watch_recovery(loop, deployment.clock, deployment.now(), deployment.settings.closing_verdicts)
            rest_until = began + _REST_PER_SECOND_OF_WORK * (time.monotonic() - began)

    def forget(tx: Transaction) -> None:
        expire_listed(tx, DECISIONS, loop.wall() - KEEP_COUNTS)
        forget_refinements(tx, loop.wall() - deployment.settings.keep_tickets)

    def chores() -> None:
        if deployment.settled():
            transact(store, "refinement", forget)
            send_weekly_report(deployment)

    jobs = [Job("verdicts", _VERDICTS_EVERY, verdicts), Job("refinement", 60.0, chores)]
    if deployment.settings.kafka_brokers:
        from sevwatch.refinement.topic import RefinementReader

        reader = RefinementReader(deployment)
        jobs.append(Job("refinements", 1.0, reader.read, reader.close))
    return jobs
