"""Polling each helpdesk whose credentials are set."""

import structlog
from pydantic import SecretStr

from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.streams.helpdesks.polling import Poller
from sevwatch.streams.helpdesks.settings import HELPDESKS, variable

log = structlog.get_logger()


def polling_jobs(deployment: Deployment) -> list[Job]:
    settings, jobs = deployment.settings, []
    for name, kind in HELPDESKS.items():
        helpdesk = kind(settings, deployment.store, wall=deployment.loop.wall)
        if helpdesk.polled:
            log.info("polling", helpdesk=name)
            poller = Poller(deployment, helpdesk)
            jobs.append(Job(poller.origin, 0.5, poller.run, helpdesk.close))
        elif settings.poll and any(
            isinstance(getattr(settings, each), SecretStr) for each in kind.credentials
        ):
            log.warning(
                "not polling", helpdesk=name, missing=list(map(variable, helpdesk.missing_credentials()))
            )
    return jobs
