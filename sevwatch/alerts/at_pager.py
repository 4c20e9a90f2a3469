"""What people do to a page at the pager, and what that does to its incident.

- An acknowledgement counts only if it was made on the latest ring, after that rang. It covers the tickets
  that the ring was for, so those that came later ring again.
- Resolving a page handles no ticket. It counts as an acknowledgement that a missed deadline breaks.
- When an acknowledgement lapses the pager rings by itself, so the incident is open again without a new ring.
"""

from typing import Literal, NamedTuple

from msgspec import structs

from sevwatch.alerts import incidents, ringing, tables
from sevwatch.alerts.delivery import Delivery
from sevwatch.alerts.incidents import Incident, covers
from sevwatch.alerts.settings import AlertSettings
from sevwatch.model.time import Instant
from sevwatch.store.audit_log import record
from sevwatch.store.transaction import Transaction

PageChange = Literal["acknowledged", "unacknowledged", "resolved"]

_MOST_REMEMBERED = 20
_ACTIONS = {
    "acknowledged": "incident.acknowledged",
    "unacknowledged": "incident.unacknowledged",
    "resolved": "incident.page_resolved",
}


class PagerEvent(NamedTuple):
    id: str
    at: Instant
    change: PageChange
    by: str | None
    """None if no person did it."""


def take_pager_event(
    tx: Transaction, settings: AlertSettings, key: str, ring: int, event: PagerEvent, now: Instant
) -> None:
    """Nothing happens for an unknown or ended incident, or for an event that was taken or overtaken."""
    incident = tx.get(tables.INCIDENTS, key)
    if incident is None or incident.status == "resolved":
        return
    taken = incident.bell.pager_events
    if event.id in taken or event.at < max(taken.values(), default=0.0):
        return
    pagers = (name for name, target in settings.targets().items() if target.type == "pagerduty")
    stored = tx.get_many(tables.DELIVERIES, [tables.delivery_key(key, name) for name in pagers])
    # The event does not say which of several pagers it is from, so it must hold for each that has this key.
    rung = [
        delivery
        for delivery in stored.values()
        if delivery.ring >= ring and incident.audience[delivery.destination].live
    ]
    latest = bool(rung) and all(_is_latest(incident, delivery, ring, event.at) for delivery in rung)
    if rung:
        happened = (event.id, event.at if latest else 0.0)
        incident.bell.pager_events = dict([*taken.items(), happened][-_MOST_REMEMBERED:])
        tx.put(tables.INCIDENTS, key, incident)
    if event.change == "unacknowledged":
        counts = latest and ringing.lapse(incident, event.by or "PagerDuty", now)
    elif event.by is None:
        # sevwatch's own acknowledgements and resolves come back without a person, as does a time-out.
        counts = latest and event.change == "resolved" and incident.status == "acknowledged"
    else:
        counts = bool(rung)
    if not counts:
        return
    if latest and event.by and event.change != "unacknowledged":
        ringing.acknowledge(incident, event.by, incident.bell.rung, now)
        if len(rung) == 1:
            _spare_the_echo(tx, incident, rung[0])
    if latest:
        incident.bell.page_resolved = event.change == "resolved"
    if said := _remark(event, latest):
        incidents.remark(incident, said, now)
    tables.put_incident(tx, incident, now)
    tables.LOOK_AGAIN.put(tx, key, now)
    details = {"at": "pagerduty", "ring": ring, "latest_ring": latest}
    record(tx, now, event.by or "pagerduty", _ACTIONS[event.change], key, **details)


def _is_latest(incident: Incident, delivery: Delivery, ring: int, at: Instant) -> bool:
    """A key is used again when an incident reopens, so the event's time counts too."""
    wanted = incident.audience[delivery.destination]
    since = delivery.ring_since or (delivery.told and delivery.told.wanted.since)
    return delivery.ring == ring and since == wanted.since <= at and covers(wanted.lane, incident.lane)


def _spare_the_echo(tx: Transaction, incident: Incident, delivery: Delivery) -> None:
    """Sent back late, the acknowledgement would quiet a page that has been handed to someone else since."""
    if delivery.told and delivery.shown and not (delivery.claim or delivery.unsure):
        delivery.told = structs.replace(delivery.told, wanted=incident.audience[delivery.destination])
        tx.put(tables.DELIVERIES, tables.delivery_key(incident.key, delivery.destination), delivery)


def _remark(event: PagerEvent, latest: bool) -> str | None:
    if not latest:
        return f"{event.by} {event.change} an earlier page in PagerDuty, but it has rung since."
    if event.change == "resolved":
        who = f"{event.by} resolved the page" if event.by else "The page ended"
        return f"{who} in PagerDuty. That is no escalation: clocks run on, and a missed deadline pages."
    return "PagerDuty is paging again: nobody has it now." if event.change == "unacknowledged" else None
