"""What alerting stores. Incidents are written by the tracker and by people, deliveries only by senders."""

import math
from typing import Literal, get_args

from sevwatch.alerts.delivery import Delivery, Pace
from sevwatch.alerts.groups import Backlog, StormRate
from sevwatch.alerts.incidents import Incident
from sevwatch.alerts.silences import Silence
from sevwatch.model.findings import Lane
from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.outbox import Outbox
from sevwatch.store.transaction import Table, Transaction

INCIDENTS = Table("incidents", Incident)
"""The index of the same name has those that are over, by when they last changed."""
DELIVERIES = Table("deliveries", Delivery)
"""Listed by the last attempt."""
SILENCES = Table("silences", Silence)
"""Listed by their end."""
PACES = Table("paces", Pace)
RATES = Table("storm_rates", StormRate)
"""Listed by the last arrival."""
BACKLOG = Table("backlog", Backlog)
SETUP = Table("alert_setup", str)
REBUILT = Table("alerts_rebuilt", float)
"""When the store was last being filled from old input. What was sent before that is not on record."""

OPEN = "incidents:open"
"""Unresolved incidents that no group speaks for, by when they opened. Pages are in `OPEN_PAGES` too."""
OPEN_PAGES = "incidents:pages"
HELD = "incidents:held"
TIMERS = "incidents:timers"
"""Every unresolved incident, by when to look at it again."""
FAILING = "deliveries:failing"
"""By the first failure since the last good send."""

LOOK_AGAIN = Outbox("incidents", str)
"""Keys of incidents for the tracker to look at, or `EVERY_INCIDENT`."""
EVERY_INCIDENT = "*"

Turn = Literal["pages", "rest", "blind"]
TURNS: tuple[Turn, ...] = get_args(Turn)
"""A destination's queues, in the order served. Most blind resolves are needless, and a rebuild makes many."""


def members_index(group: str) -> str:
    return f"incidents:in:{group}"


def arrivals_index(group: str, lane: Lane) -> str:
    """A group's tickets that call for attention in this lane, by the number of their arrival."""
    return f"incidents:arrived:{lane}:{group}"


def queue(destination: str, turn: Turn) -> str:
    """Incidents that the destination may be behind on, by when to look."""
    return f"outbox:{turn}:{destination}"


def enqueue(tx: Transaction, destination: str, key: str, due: Instant | None, turn: Turn = "rest") -> None:
    for each in TURNS:
        tx.rank(queue(destination, each), key, due if each == turn else None)


def delivery_key(incident: str, destination: str) -> str:
    return f"{incident} {destination}"


def put_incident(tx: Transaction, incident: Incident, now: Instant) -> None:
    """Store a change, and have every destination that knows of the incident look at it."""
    key, over = incident.key, incident.status == "resolved"
    incident.revision += 1
    tx.put(INCIDENTS, key, incident)
    tx.rank(INCIDENTS.name, key, now if over else None)
    if incident.revision > 1 or not over:
        listed = not (over or incident.group)
        tx.rank(OPEN, key, incident.opened_at if listed else None)
        tx.rank(OPEN_PAGES, key, incident.opened_at if listed and incident.lane == "page" else None)
    # Tickets that are told alone go out before the group that was formed in the same commit.
    due = now if incident.members else now - 0.001
    for name, wanted in incident.audience.items():
        pages = wanted.status == "open" and wanted.lane == "page"
        enqueue(tx, name, key, due, "pages" if pages else "rest")


def active_silences(store: Store, now: Instant) -> list[Silence]:
    return list(SILENCES.listed(store, SILENCES.name, low=math.nextafter(now, math.inf)))
