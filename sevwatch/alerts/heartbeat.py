"""A call to an outside watchdog, made only while a P1 arriving now would be stored and reach someone."""

import math
from collections.abc import Mapping

import structlog

from sevwatch.alerts import tables
from sevwatch.alerts.destinations.base import Destination
from sevwatch.alerts.lookup import deliveries, waiting
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.failures.repairs import Failure
from sevwatch.model.time import MINUTE
from sevwatch.store.base import Store, UnusableStore
from sevwatch.store.escalations import jobs_putting_off
from sevwatch.streams.helpdesks.polling import lagging
from sevwatch.streams.http_client import accepted
from sevwatch.streams.live import Live

log = structlog.get_logger()

_TOO_LATE = 5 * MINUTE
_POLLED_TOO_LATE = 15 * MINUTE
_MOST_LOOKED_AT = 1000


def hindrances(deployment: Live[AlertSettings], pagers: Mapping[str, Destination] = {}) -> list[str]:
    """Why a page might not get through. `pagers` are asked whether they would take one."""
    store, now = deployment.store, deployment.loop.wall()
    if not _commits(store):
        return ["the store takes no writes"]
    found = [] if deployment.settled() else ["the store is being rebuilt"]
    if now - deployment.now() > _TOO_LATE:
        found.append("input is waiting")
    if store.scan("timers", -math.inf, now - _TOO_LATE, 1):
        found.append("deadlines are not being checked")
    outboxes, routing = waiting(deployment), Routing(deployment.settings)
    if outboxes["incidents"].age > _TOO_LATE:
        found.append("findings are not being read")
    if store.scan(tables.TIMERS, -math.inf, now - _TOO_LATE, 1):
        found.append("incidents are not being followed")
    found += (f"a bug holds up work of {job}" for job in jobs_putting_off(store, now - _TOO_LATE))
    for name in lagging(store, deployment.settings, now - _POLLED_TOO_LATE):
        if not getattr(deployment.settings, f"{name}_webhook_secret"):
            found.append(f"{name} has no webhook and is not being read")
    if not routing.pagers():
        found.append("no destination takes pages")
    late = now - deployment.settings.alert_fallback_after
    refusing = _refusing_pages(store, late)
    for name in routing.targets:
        stalled = name in refusing or store.scan(tables.queue(name, "pages"), -math.inf, late, 1)
        failing = outboxes[name].failing and outboxes[name].age > _TOO_LATE
        if stalled or failing or (name in pagers and not _answers(pagers[name])):
            found.append(f"{name} is not taking alerts")
    return found


def beat(deployment: Live[AlertSettings], watchdog: Destination, pagers: Mapping[str, Destination]) -> None:
    if reasons := hindrances(deployment, pagers):
        log.warning("heartbeat withheld", because=reasons)
    else:
        accepted(watchdog.ask("GET", watchdog.url))


def _commits(store: Store) -> bool:
    try:
        store.probe()
    except (Failure, UnusableStore):
        return False
    return True


def _refusing_pages(store: Store, since: float) -> set[str]:
    """Destinations at which an open page has failed from that time on, or was given up."""
    failing = deliveries(store, _MOST_LOOKED_AT, failing=True)
    incidents = tables.INCIDENTS.get_many(store, {each.incident for each in failing})
    return {
        each.destination
        for each in failing
        if (each.failing_since or math.inf) <= since
        and (incident := incidents.get(each.incident))
        and (wanted := incident.audience.get(each.destination))
        and (wanted.status, wanted.lane) == ("open", "page")
    }


def _answers(pager: Destination) -> bool:
    try:
        pager.probe()
    except Failure as failure:
        # Being told to slow down shows that it is there. Pages that wait too long are noticed as such.
        return failure.symptom == "rate_limit"
    return True
