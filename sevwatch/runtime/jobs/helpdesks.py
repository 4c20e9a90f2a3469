"""Polling each helpdesk whose credentials are set."""

from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.streams.helpdesks.known import Known
from sevwatch.streams.helpdesks.polling import Poller, polled
from sevwatch.streams.helpdesks.settings import HELPDESKS


def polling_jobs(deployment: Deployment) -> list[Job]:
    settings, jobs = deployment.settings, []
    for name in polled(settings):
        helpdesk = HELPDESKS[name](settings, Known(deployment.store), wall=deployment.loop.wall)
        poller = Poller(deployment, helpdesk)
        jobs.append(Job(poller.origin, 0.5, poller.run, helpdesk.close))
    return jobs
