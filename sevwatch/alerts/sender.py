"""Bringing one destination up to date. Any number of processes may run one for the same destination.

1. Take the first incident that is due, pages before the rest.
2. Claim it and spend the destination's rate, in one commit. Whoever loses that commit sends nothing.
3. Join the customer's text in, and send.
4. Store the outcome. A process that dies before this leaves a claim that runs out and is sent again.
"""

import os
from collections.abc import Sequence
from contextlib import suppress

import structlog

from sevwatch.alerts import tables
from sevwatch.alerts.current_alert import alert_for
from sevwatch.alerts.delivery import (
    Claim,
    Delivery,
    Next,
    Pace,
    doubt,
    fail,
    lapse,
    next_send,
    recover,
    remarked_at,
    succeed,
    take,
)
from sevwatch.alerts.destinations.base import Destination, Notification
from sevwatch.alerts.destinations.helpdesk import RAISED
from sevwatch.alerts.incidents import Incident
from sevwatch.alerts.recollection import Recollection
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.tables import Turn
from sevwatch.failures.repairs import LONGEST_RETRY_AFTER, Failure, describe_bug, escalation, isolating
from sevwatch.model.time import MINUTE, Instant
from sevwatch.store.audit_log import record
from sevwatch.store.base import Conflict
from sevwatch.store.escalations import put_escalation, report_put_off
from sevwatch.store.tables import FINDINGS
from sevwatch.store.transaction import Transaction, first_members, transact
from sevwatch.streams.live import Live

log = structlog.get_logger()

_LOOKED_AT = 50
_CLAIM_MARGIN = 3.0
_FOR_THE_TRACKER = 0.2


class Sender:
    def __init__(self, deployment: Live[AlertSettings], name: str, destination: Destination) -> None:
        self._deployment, self._store, self._wall = deployment, deployment.store, deployment.loop.wall
        self.name, self.destination = name, destination
        self.recollection = Recollection(deployment, name, destination.traits)

    def run(self) -> bool:
        """Send at most one message. True if there may be more to do."""
        now = self._wall()
        for turn in tables.TURNS:
            queue = tables.queue(self.name, turn)
            keys = first_members(self._store, queue, _LOOKED_AT, now)
            if not keys or not self._deployment.settled():
                continue
            pace = tables.PACES.get(self._store, self.name) or Pace()
            if not pace.allows(self.destination.traits, now, page=turn == "pages"):
                return False
            # Another process got there first, or the incident has just changed: look again.
            with suppress(Conflict):
                self._take_sound(keys, turn, now)
            return True
        return False

    def _take_sound(self, keys: list[str], turn: Turn, now: Instant) -> None:
        """An incident that trips a bug does not stay at the head of the queue."""

        def take(some: Sequence[str]) -> list[None]:
            self._take(list(some), turn, now)
            return []

        def put_off(key: str, error: Exception) -> list[None]:
            report_put_off(self._store, error, self.name, f"the alert for {key}", now)
            transact(
                self._store, self.name, lambda tx: tables.enqueue(tx, self.name, key, now + MINUTE, turn)
            )
            return []

        isolating(keys, take, put_off)

    def _take(self, keys: list[str], turn: Turn, now: Instant) -> None:
        """Send the first that is due. Those before it are put off or leave the queue."""
        for place, key in enumerate(keys):
            tx = Transaction(self._store)
            # Unchecked: a claim holds whatever becomes of the incident, which is looked at again afterwards.
            incident = tables.INCIDENTS.get(self._store, key)
            delivery = incident and self._delivery(tx, incident)
            step = incident and delivery and self._next(delivery, incident, now)
            if (
                incident
                and delivery
                and step
                and step.due <= now
                and turn == self._turn(incident, delivery, step)
            ):
                self._send(tx, incident, delivery, step, turn == "pages", now)
                keys = keys[:place]
                break
        if keys:
            self._put_off(keys, now)

    def _put_off(self, keys: list[str], now: Instant) -> None:
        tx = Transaction(self._store)
        incidents = tx.get_many(tables.INCIDENTS, keys)
        for key in keys:
            if incident := incidents.get(key):
                delivery = self._delivery(tx, incident)
                if step := self._next(delivery, incident, now):
                    tables.enqueue(
                        tx, self.name, key, max(step.due, now), self._turn(incident, delivery, step)
                    )
                    continue
                if delivery.failing_since and delivery.abandoned != incident.revision:
                    recover(delivery)
                    self._put(tx, delivery)
            tables.enqueue(tx, self.name, key, None)
        tx.commit()

    def _next(self, delivery: Delivery, incident: Incident, now: Instant) -> Next | None:
        lapse(delivery, now)
        step = next_send(delivery, incident, self.destination.traits)
        if step and step.due <= now and step.action in ("trigger", "note") and incident.open_findings:
            # The news that they are closed may still be waiting for the tracker, as after a restart.
            stored = FINDINGS.get_many(self._store, [finding.id for finding in incident.open_findings])
            if all(finding.status != "open" for finding in stored.values()):
                waits = stored and incident.kind != "write_back"
                return step._replace(due=now + _FOR_THE_TRACKER) if waits else None
        return step

    def _send(
        self, tx: Transaction, incident: Incident, delivery: Delivery, step: Next, page: bool, now: Instant
    ) -> None:
        settings, wanted = self._deployment.settings, incident.audience[self.name]
        alert = alert_for(self._deployment, incident, wanted)
        if not settings.sends_text(chat=self.destination.traits.chat):
            alert.subject = alert.quote = None
        until = now + settings.alert_timeout * self.destination.requests + _CLAIM_MARGIN
        claim_id, remarked = os.urandom(8).hex(), remarked_at(incident)
        claim = Claim(claim_id, until, step.action, wanted, incident.revision, remarked, step.earlier_ring)
        pace = tx.get(tables.PACES, self.name) or Pace()
        if not pace.allows(self.destination.traits, now, page=page):
            return
        pace.spend(self.destination.traits, now)
        tx.put(tables.PACES, self.name, pace)
        take(delivery, claim, self.destination.traits)
        alert.ring = step.earlier_ring or delivery.ring
        self._put(tx, delivery)
        with self.recollection.claiming(tx, incident, claim, delivery.ring):
            tx.commit()

        plain = any(earlier.decision == "normalise" for earlier in delivery.trace)
        message = Notification(step.action, alert, dict(delivery.handle), self._wall(), plain)
        failure = None
        try:
            if not settings.alert_dry_run:
                self.destination.send(message)
        except Failure as error:
            failure = error
            log.warning("not delivered", destination=self.name, incident=incident.key, cause=str(error))
        except Exception as error:  # noqa: BLE001
            failure = Failure("bug", describe_bug(error))
        transact(self._store, self.name, lambda tx: self._settle(tx, incident, claim, message, failure))

    def _settle(
        self,
        tx: Transaction,
        incident: Incident,
        claim: Claim,
        message: Notification,
        failure: Failure | None,
    ) -> None:
        now, delivery = self._wall(), self._delivery(tx, incident)
        if RAISED in message.handle and RAISED not in delivery.handle:
            delivery.handle = {**delivery.handle, RAISED: "yes"}
            details = {"helpdesk": self.name, "to": message.alert.expected}
            record(tx, now, "sevwatch", "ticket.written_back", incident.ticket_id or "", **details)
        if delivery.claim is None or delivery.claim.id != claim.id:
            # This process stalled and another took over. What it sent may have undone the other's work.
            doubt(delivery, claim, now)
            delivery.unsure = self.destination.traits.repeats or delivery.told is None
        elif failure:
            delivery.handle = message.handle
            self._failed(tx, incident, delivery, claim, failure, now)
        else:
            delivery.handle, first = message.handle, claim.action == "trigger"
            dry = self._deployment.settings.alert_dry_run
            succeed(delivery, claim, now, "dry_run" if dry else "sent", self.destination.traits)
            tx.tally("deliveries", self.name, "dry_run" if dry else "sent")
            if first and claim.wanted.lane == "page" and not dry:
                tx.tally("pages", self.name, total=round(max(0, now - claim.wanted.since) * 1000))
            if incident.undelivered:
                tables.LOOK_AGAIN.put(tx, incident.key, now)
        self._put(tx, delivery)
        tx.rank(tables.DELIVERIES.name, tables.delivery_key(incident.key, self.name), now)
        # Whether it is up to date is decided by a commit that checks the incident, which this one must not.
        latest = tables.INCIDENTS.get(self._store, incident.key) or incident
        step = next_send(delivery, latest, self.destination.traits)
        tables.enqueue(tx, self.name, latest.key, now, self._turn(latest, delivery, step) if step else "rest")

    def _failed(
        self,
        tx: Transaction,
        incident: Incident,
        delivery: Delivery,
        claim: Claim,
        failure: Failure,
        now: Instant,
    ) -> None:
        final = incident.kind == "write_back" and failure.kind not in ("timeout", "authorization")
        trace = fail(delivery, claim, failure, now, final=final)
        tx.tally("deliveries", self.name, "failed" if trace[-1].terminal else "retrying")
        if failure.retry_after:
            pace = tx.get(tables.PACES, self.name) or Pace()
            pace.paused_until = now + min(failure.retry_after, LONGEST_RETRY_AFTER)
            tx.put(tables.PACES, self.name, pace)
        if trace[-1].terminal and (delivery.rounds == 1 or delivery.abandoned == claim.revision):
            fate = "is given up" if delivery.abandoned == claim.revision else "stays in the outbox"
            put_escalation(tx, escalation(self.name, f"the {claim.action} of {incident.key} {fate}", trace))
            tables.LOOK_AGAIN.put(tx, incident.key, now)

    def _delivery(self, tx: Transaction, incident: Incident) -> Delivery:
        stored = tx.get(tables.DELIVERIES, tables.delivery_key(incident.key, self.name))
        return stored or Delivery(incident.key, self.name, incident.ticket_id)

    def _put(self, tx: Transaction, delivery: Delivery) -> None:
        key = tables.delivery_key(delivery.incident, self.name)
        tx.put(tables.DELIVERIES, key, delivery)
        tx.rank(tables.FAILING, key, delivery.failing_since)

    def _turn(self, incident: Incident, delivery: Delivery, step: Next) -> Turn:
        wanted = incident.audience[self.name]
        if step.action in ("trigger", "update") and wanted.lane == "page":
            return "pages"
        known_to_have_rung = delivery.shown or "open" in delivery.doubts
        return "blind" if wanted.blind and not known_to_have_rung else "rest"
