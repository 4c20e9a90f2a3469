"""What people and other parts do to alerts. Each works inside the caller's transaction."""

import math
import os

from msgspec import structs

from sevwatch.alerts import incidents, ringing, tables
from sevwatch.alerts.incidents import Incident, incident_key, note
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.silences import Silence, SilenceRequest
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.time import Instant
from sevwatch.store.audit_log import record
from sevwatch.store.transaction import Transaction

RANG_SINCE = "it has rung since for something new. Look at it again, and acknowledge that."
_MOST_SILENCES = 200
_MOST_RETRIED = 1000
_LONGEST_MESSAGE = 20_000


def acknowledge(
    tx: Transaction, key: str, by: str, now: Instant, up_to: int | None = None
) -> Incident | None:
    """Stop notifications about the tickets that this person saw. None if there is no such incident.

    `up_to` is the incident's count of arrivals in the message or page that they acted on. The incident
    stays open if it has rung since for later tickets.
    """
    incident = tx.get(tables.INCIDENTS, key)
    if incident and ringing.acknowledge(incident, by, _sent(tx, incident) if up_to is None else up_to, now):
        tables.put_incident(tx, incident, now)
        record(tx, now, by, "incident.acknowledged", key)
        if incident.bell.arrivals > incident.bell.covered:
            tables.LOOK_AGAIN.put(tx, key, now)
    return incident


def undo_acknowledgement(tx: Transaction, key: str, by: str, now: Instant, whose: str | None = None) -> bool:
    """The incident is open again, and rings. False if it was not acknowledged.

    `whose` is the person whose acknowledgement is meant. Another's is refused.
    """
    incident = tx.get(tables.INCIDENTS, key)
    holder = incident.acknowledged_by if incident and incident.status == "acknowledged" else None
    if whose and holder and holder != whose:
        raise StaleForm(f"Not undone: {holder} has taken it since. Press again to undo that.", holder)
    if incident is None or not ringing.undo_acknowledgement(incident, by, now):
        return False
    tables.put_incident(tx, incident, now)
    tables.LOOK_AGAIN.put(tx, key, now)
    record(tx, now, by, "incident.unacknowledged", key)
    return True


def _sent(tx: Transaction, incident: Incident) -> int:
    """The most arrivals that any message has shown. With no message, the person saw a list of all."""
    keys = [
        tables.delivery_key(incident.key, name)
        for name, wanted in incident.audience.items()
        if wanted.live and wanted.arrivals >= incident.bell.rung
    ]
    sent = [each.told or each.claim for each in tables.DELIVERIES.get_many(tx.store, keys).values()]
    return max((claim.wanted.arrivals for claim in sent if claim), default=incident.bell.arrivals)


def remark(tx: Transaction, key: str, text: str, now: Instant) -> None:
    """Tell the chats that show an incident what someone did about it."""
    incident = tx.get(tables.INCIDENTS, key)
    if incident and incident.status != "resolved":
        incidents.remark(incident, text, now)
        tables.put_incident(tx, incident, now)


def retry_failing(tx: Transaction, by: str, now: Instant) -> int:
    """Try the latest failed deliveries again at once, those given up too. Gives their number."""
    listed = tx.store.scan(tables.FAILING, -math.inf, math.inf, _MOST_RETRIED, reverse=True)
    failing = tx.get_many(tables.DELIVERIES, [key for key, _ in listed])
    for key, delivery in failing.items():
        tx.put(tables.DELIVERIES, key, structs.replace(delivery, not_before=0.0, abandoned=None))
        tables.enqueue(tx, delivery.destination, delivery.incident, now)
    if failing:
        record(tx, now, by, "deliveries.retried", count=len(failing))
    return len(failing)


def create_silence(tx: Transaction, request: SilenceRequest, owner: str, now: Instant) -> Silence:
    _check_room_for_a_silence(tx, now)
    silence = request.starting(now, os.urandom(6).hex(), owner)
    _put_silence(tx, silence, now)
    record(tx, now, owner, "silence.created", silence.id, until=silence.ends_at, **request.matchers())
    return silence


def end_silence(tx: Transaction, silence_id: str, by: str, now: Instant) -> Silence | None:
    """What it held back and is still open is sent. None if there is no such silence."""
    silence = tx.get(tables.SILENCES, silence_id)
    if silence and silence.ends_at > now:
        silence = structs.replace(silence, ends_at=now, ended_by=by, planned_end=silence.ends_at)
        _put_silence(tx, silence, now)
        record(tx, now, by, "silence.ended", silence.id)
    return silence


def resume_silence(tx: Transaction, silence_id: str, by: str, now: Instant) -> Silence | None:
    """Undo an early end, if the planned one is still to come. None if there is no such silence."""
    silence = tx.get(tables.SILENCES, silence_id)
    if silence and silence.planned_end and silence.planned_end > now:
        _check_room_for_a_silence(tx, now)
        silence = structs.replace(silence, ends_at=silence.planned_end, ended_by=None, planned_end=None)
        _put_silence(tx, silence, now)
        record(tx, now, by, "silence.resumed", silence.id, until=silence.ends_at)
    return silence


def queue_message(
    tx: Transaction, settings: AlertSettings, name: str, title: str, text: str, now: Instant
) -> bool:
    """Send plain text to wherever the digest goes, once for each `name`. It must hold no customer text.

    False if a message of that name was queued before, or no destination takes digests.
    """
    key, readers = incident_key("message", name), Routing(settings).readers()
    if not readers or tx.get(tables.INCIDENTS, key) is not None:
        return False
    message = Incident(key, "message", now, summary=f"{' '.join(title.split())}\n{text}"[:_LONGEST_MESSAGE])
    note(message, readers)
    tables.put_incident(tx, message, now)
    return True


def _check_room_for_a_silence(tx: Transaction, now: Instant) -> None:
    if len(tables.active_silences(tx.store, now)) >= _MOST_SILENCES:
        raise UserError(f"{_MOST_SILENCES} silences are in force, which is the limit; end some first")


def _put_silence(tx: Transaction, silence: Silence, now: Instant) -> None:
    tx.put_listed(tables.SILENCES, silence.id, silence, silence.ends_at)
    tables.LOOK_AGAIN.put(tx, tables.EVERY_INCIDENT, now)
