"""The jobs that seal and trim the audit log, and finish erasures."""

from sevwatch.governance.erasure import compact, sweep
from sevwatch.model.time import day_of
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.store.audit_log import cut, seal


def upkeep_jobs(deployment: Deployment) -> list[Job]:
    store, settings, wall = deployment.store, deployment.settings, deployment.loop.wall

    def keep_audit_log() -> bool:
        # By whole days, or every run would add a checkpoint.
        return cut(store, wall(), day_of(wall() - settings.keep_audit_log))

    # A Redis that forbids it fails every time, so compaction is looked at far less often than the sweep.
    rest = min(300.0, settings.compact_within / 2)

    return [
        Job("audit log", 1.0, lambda: seal(store)),
        Job("audit retention", 600.0, keep_audit_log),
        Job("erasure", 2.0, lambda: sweep(deployment)),
        Job("compaction", rest, lambda: compact(store, wall() + rest - settings.compact_within)),
    ]
