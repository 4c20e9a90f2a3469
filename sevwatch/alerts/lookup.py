"""Looking incidents and deliveries up, for the console, the API, metrics and senders."""

import math
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, NamedTuple

from sevwatch.alerts import tables
from sevwatch.alerts.delivery import Delivery
from sevwatch.alerts.incidents import Incident, ticket_key
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.silences import Silence, silenced_until
from sevwatch.alerts.write_back import RAISING, write_back_key
from sevwatch.model.findings import Lane
from sevwatch.model.time import Instant, rfc3339, stamp
from sevwatch.store.base import Place, Store
from sevwatch.store.outbox import FOR_ALERTS
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import Page, page_of, pages
from sevwatch.streams.live import Live

_MOST_SCANNED = 5000
_PAGES_SCANNED = 10


class Waiting(NamedTuple):
    """One destination's outbox."""

    depth: int
    """Incidents that are due to be looked at, or whose delivery is failing."""
    age: float
    """Seconds for which the oldest of them has waited."""
    failing: int


def open_incidents(store: Store, limit: int = 100, after: Place | None = None) -> Page[Incident]:
    """Newest first. A folded ticket is left out: its storm or summary is there."""
    return tables.INCIDENTS.page(store, tables.OPEN, limit, after)


def count_open(store: Store) -> dict[Lane, int]:
    paging, every = (store.size(index) for index in (tables.OPEN_PAGES, tables.OPEN))
    return {"page": paging, "notify": max(0, every - paging)}


def resolved_incidents(store: Store, limit: int = 100, after: Place | None = None) -> Page[Incident]:
    """The latest to end first."""
    ended = tables.INCIDENTS.placed(store, pages(store, tables.INCIDENTS.name, after=after, reverse=True))
    return page_of(ended, limit, lambda each: each.kind in ("ticket", "trend", "storm") or _summarises(each))


def members_of(store: Store, group: str, limit: int = 500, after: Place | None = None) -> Page[Incident]:
    """The open tickets of a storm or a summary, oldest first."""
    return tables.INCIDENTS.page(store, tables.members_index(group), limit, after, reverse=False)


def incidents_of_ticket(store: Store, ticket_id: str) -> list[Incident]:
    """Its own in every cycle, its write-backs, and the groups it was folded into."""
    findings = ticket.findings if (ticket := TICKETS.get(store, ticket_id)) else []
    keys = [ticket_key(ticket_id, cycle) for cycle in sorted({finding.cycle or 1 for finding in findings})]
    keys += (write_back_key(finding) for finding in findings if finding.kind in RAISING)
    own = tables.INCIDENTS.get_many(store, keys)
    return list((own | tables.INCIDENTS.get_many(store, [i.group for i in own.values() if i.group])).values())


def deliveries_of(store: Store, incidents: Iterable[Incident]) -> list[Delivery]:
    keys = (tables.delivery_key(incident.key, name) for incident in incidents for name in incident.audience)
    return list(tables.DELIVERIES.get_many(store, keys).values())


def deliveries(
    store: Store, limit: int = 100, after: Place | None = None, *, failing: bool = False
) -> Page[Delivery]:
    """The latest first. With `failing`, those whose last attempt failed."""
    index = tables.FAILING if failing else tables.DELIVERIES.name
    return tables.DELIVERIES.page(store, index, limit, after)


def destination_names(deployment: Live[AlertSettings]) -> list[str]:
    routing, helpdesk = Routing(deployment.settings), deployment.settings.write_back
    return [*routing.targets, *([routing.named(helpdesk)] if helpdesk else [])]


def waiting(deployment: Live[AlertSettings]) -> dict[str, Waiting]:
    """By destination. Under "incidents" are the announcements that the tracker has not read yet."""
    store, now = deployment.store, deployment.loop.wall()
    found = {"incidents": Waiting(FOR_ALERTS.depth(store), _age(FOR_ALERTS.oldest(store), now), 0)}
    failing = [d for d in deliveries(store, _MOST_SCANNED, failing=True) if d.abandoned is None]
    for name in destination_names(deployment):
        queues = [tables.queue(name, turn) for turn in tables.TURNS]
        since = [d.failing_since or now for d in failing if d.destination == name]
        due = [at for queue in queues for _, at in store.scan(queue, -math.inf, now, 1)]
        depth = max(sum(store.size(queue, -math.inf, now) for queue in queues), len(since))
        found[name] = Waiting(depth, _age(min(due + since, default=None), now), len(since))
    return found


def incident_json(incident: Incident) -> dict[str, Any]:
    members = incident.members
    return {
        "key": incident.key,
        "kind": incident.kind,
        "status": incident.status,
        "lane": incident.lane,
        "summary": incident.summary,
        "opened_at": rfc3339(incident.opened_at),
        "resolved_at": stamp(incident.resolved_at),
        "acknowledged_by": incident.acknowledged_by,
        "arrivals": incident.bell.arrivals,
        "silenced_until": stamp(incident.silenced_until),
        "ticket_id": incident.ticket_id,
        "cycle": incident.cycle,
        "findings": [finding.id for finding in incident.findings],
        "group": incident.group,
        "members": members
        and {"tickets": members.tickets, "open": members.open, "findings": members.findings},
        "destinations": {name: wanted.status for name, wanted in incident.audience.items()},
        "undelivered": list(incident.undelivered),
    }


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    retried = delivery.failing_since is not None and delivery.abandoned is None
    return {
        "incident": delivery.incident,
        "destination": delivery.destination,
        "ticket_id": delivery.ticket_id,
        "told": delivery.told.wanted.status if delivery.told else None,
        "failing_since": stamp(delivery.failing_since),
        "next_try_at": stamp(delivery.not_before) if retried else None,
        "attempts": [
            {"at": rfc3339(each.at), "action": each.action, "result": each.result, "error": each.error}
            for each in delivery.attempts
        ],
    }


def matched_by(store: Store, silence: Silence, since: Instant) -> list[Incident]:
    """The open incidents, and then the latest that ended after `since`, with a finding that it holds back."""
    ended = pages(store, tables.INCIDENTS.name, since, reverse=True)
    every = tables.INCIDENTS.placed(store, chain(pages(store, tables.TIMERS), islice(ended, _PAGES_SCANNED)))
    return [
        incident
        for _, incident in every
        if incident.kind in ("ticket", "trend")
        and any(silenced_until(each, [silence]) for each in incident.open_findings or incident.findings)
    ]


def silence_json(silence: Silence) -> dict[str, Any]:
    fields = {name: getattr(silence, name) for name in silence.__struct_fields__}
    return fields | {name: stamp(fields[name]) for name in ("starts_at", "ends_at", "planned_end")}


def _summarises(incident: Incident) -> bool:
    return incident.kind == "backlog" and bool(incident.audience)


def _age(since: Instant | None, now: Instant) -> float:
    return 0.0 if since is None else max(0.0, now - since)
