"""Alerting's background work. Each destination has its own thread, so a slow one holds up nothing else."""

from sevwatch.alerts.delivery import GIVE_UP_AFTER
from sevwatch.alerts.destinations import open_destination, open_helpdesk
from sevwatch.alerts.destinations.base import Destination
from sevwatch.alerts.digest import send_digest
from sevwatch.alerts.heartbeat import beat
from sevwatch.alerts.retention import expire_alerts
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.sender import Sender
from sevwatch.alerts.tracker import Tracker
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job

_POLL = 0.025


def alert_jobs(deployment: Deployment) -> list[Job]:
    settings, routing, tracker = deployment.settings, Routing(deployment.settings), Tracker(deployment)

    def expire() -> bool:
        keep = max(settings.keep_tickets, GIVE_UP_AFTER)
        return expire_alerts(deployment.store, deployment.loop.wall(), keep)

    jobs = [
        Job("incidents", _POLL, tracker.run),
        Job("digest", 30.0, lambda: send_digest(deployment)),
        Job("incident retention", 60.0, expire),
    ]
    destinations = {name: open_destination(target, settings) for name, target in routing.targets.items()}
    if settings.write_back:
        destinations[routing.named(settings.write_back)] = open_helpdesk(settings)
    for name, destination in destinations.items():
        sender = Sender(deployment, name, destination)
        jobs.append(Job(f"recalling {name}", 1.0, sender.recollection.run, leased=False))
        jobs.append(Job(f"sending to {name}", _POLL, sender.run, destination.close))
    if settings.heartbeat_url and not settings.alert_dry_run:
        jobs.append(_heartbeat(deployment, settings.heartbeat_url.get_secret_value(), routing))
    return jobs


def _heartbeat(deployment: Deployment, url: str, routing: Routing) -> Job:
    """It has connections of its own, since each belongs to one thread."""
    settings = deployment.settings
    watchdog = Destination(url, settings.alert_timeout)
    pagers = {name: open_destination(routing.targets[name], settings) for name in routing.pagers()}

    def close() -> None:
        for destination in (watchdog, *pagers.values()):
            destination.close()

    return Job("heartbeat", settings.heartbeat_every, lambda: beat(deployment, watchdog, pagers), close)
