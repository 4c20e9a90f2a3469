"""A call to an outside watchdog, made only while a P1 arriving now would reach someone."""

import math

import structlog

from sevwatch.alerts import tables
from sevwatch.alerts.destinations.base import Destination, accepted
from sevwatch.alerts.reading import waiting
from sevwatch.alerts.routing import Routing
from sevwatch.deployment import Deployment
from sevwatch.model.time import MINUTE

log = structlog.get_logger()

_TOO_LATE = 5 * MINUTE


def hindrances(deployment: Deployment) -> list[str]:
    """Why a page might not get through."""
    store, now = deployment.store, deployment.loop.wall()
    found = [] if deployment.settled() else ["the store is being rebuilt"]
    if now - deployment.now() > _TOO_LATE:
        found.append("input is waiting")
    if store.scan("timers", -math.inf, now - _TOO_LATE, 1):
        found.append("deadlines are not being checked")
    outboxes = waiting(deployment)
    if outboxes["incidents"].age > _TOO_LATE:
        found.append("findings are not being read")
    for name in Routing(deployment.settings).targets:
        stalled = store.scan(tables.queue(name, "pages"), -math.inf, now - _TOO_LATE, 1)
        if stalled or (outboxes[name].failing and outboxes[name].age > _TOO_LATE):
            found.append(f"{name} is not taking alerts")
    return found


def beat(deployment: Deployment, watchdog: Destination) -> None:
    if reasons := hindrances(deployment):
        log.warning("heartbeat withheld", because=reasons)
    else:
        accepted(watchdog.ask("GET", watchdog.url))
