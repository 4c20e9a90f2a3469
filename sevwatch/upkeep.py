"""The jobs that seal and trim the audit log, and finish erasures."""

from sevwatch.deployment import Deployment
from sevwatch.erasure import compact, sweep
from sevwatch.jobs import Job
from sevwatch.model.time import day_of
from sevwatch.store.audit_log import cut, seal


def upkeep_jobs(deployment: Deployment) -> list[Job]:
    store, settings, wall = deployment.store, deployment.settings, deployment.loop.wall

    def keep_audit_log() -> bool:
        # By whole days, or every run would add a checkpoint.
        return cut(store, wall(), day_of(wall() - settings.keep_audit_log))

    def finish_erasures() -> None:
        sweep(deployment)
        compact(store, wall() - settings.compact_within)

    return [
        Job("audit log", 1.0, lambda: seal(store)),
        Job("audit retention", 600.0, keep_audit_log),
        Job("erasure", 2.0, finish_erasures),
    ]
