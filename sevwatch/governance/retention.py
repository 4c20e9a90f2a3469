"""Forgetting what is older than the retention periods, a little at a time."""

from collections.abc import Sequence
from typing import Any

from sevwatch.failures.repairs import describe_bug, isolating
from sevwatch.governance.access.sessions import SESSIONS
from sevwatch.history.index import forget_ticket, forget_words
from sevwatch.model.facts import Classified, Text
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import DAY, Instant
from sevwatch.monitor.family import family_of
from sevwatch.store.base import Store
from sevwatch.store.escalations import report_bug
from sevwatch.store.findings import delete_finding
from sevwatch.store.tables import (
    ACTIONS,
    AUDIT_PLANS,
    DEAD_LETTERS,
    FAILURES,
    TEXTS,
    TICKETS,
)
from sevwatch.store.tombstones import text_keys, tombstone_of
from sevwatch.store.transaction import Table, Transaction, first_members, stored_buckets, transact

KEEP_COUNTS = 400 * DAY
_KEEP_SLOTS = 2 * DAY
_AT_ONCE = 500
_SURE_OF_P1 = ("critical_underclassified", "underclassified", "sla_missed", "severity_changed")


def expire(store: Store, wall: Instant, keep_tickets: float, keep_dead_letters: float) -> bool:
    """True if more is waiting to expire."""

    before = wall - keep_tickets - DAY

    def forget(ticket_ids: Sequence[str]) -> list[None]:
        transact(store, "retention", lambda tx: _expire_tickets(tx, ticket_ids, before))
        return []

    def put_off(ticket_id: str, error: Exception) -> list[None]:
        state = f"ticket {ticket_id}, and any that fails alike, is kept and tried again every day"
        report_bug(store, describe_bug(error), "retention", state)
        transact(store, "retention", lambda tx: tx.rank(TICKETS.name, ticket_id, before + DAY))
        return []

    old = first_members(store, TICKETS.name, _AT_ONCE, before)
    isolating(old, forget, put_off)

    def work(tx: Transaction) -> bool:
        _expire_counts(tx, wall)
        most = max(
            len(old),
            expire_listed(tx, DEAD_LETTERS, wall - keep_dead_letters),
            expire_listed(tx, FAILURES, wall - keep_dead_letters),
            expire_listed(tx, SESSIONS, wall),
            expire_listed(tx, ACTIONS, wall - KEEP_COUNTS),
        )
        return most == _AT_ONCE

    return transact(store, "retention", work)


def expire_listed(tx: Transaction, table: Table[Any], before: Instant) -> int:
    """Delete some records that the index of the table's name dates earlier than `before`."""
    keys = first_members(tx.store, table.name, _AT_ONCE, before)
    tx.delete_listed(table, *keys)
    return len(keys)


def _expire_tickets(tx: Transaction, keys: Sequence[str], before: Instant) -> None:
    unhandled: dict[str, bool] = {}
    for ticket in tx.get_many(TICKETS, keys).values():
        if ticket.arrived_on > before:
            continue
        if ticket.id not in unhandled:
            family = family_of(ticket, lambda link: tx.get(TICKETS, link) or Ticket(link))
            in_family = any(
                _may_yet_page(each) or any(map(_is_unhandled_p1, each.findings)) for each in family
            )
            unhandled |= {member.id: in_family for member in family}
        if unhandled[ticket.id]:
            _keep_without_words(tx, ticket)
            tx.rank(TICKETS.name, ticket.id, before + DAY)
            continue
        tx.put(TICKETS, ticket.id, tombstone_of(ticket))
        for index in (TICKETS.name, *ticket.listed):
            tx.rank(index, ticket.id, None)
        for key in text_keys(ticket):
            tx.put(TEXTS, key, None)
        forget_ticket(tx, ticket.id)
        for finding in ticket.findings:
            delete_finding(tx, finding)


def _may_yet_page(ticket: Ticket) -> bool:
    """After a long stop, retention may come to a P1 before the timer of its deadline has fired."""
    called_p1 = any(isinstance(fact, Classified) and fact.severity == "P1" for fact in ticket.facts)
    return called_p1 and "timers" in ticket.listed


def _is_unhandled_p1(finding: Finding) -> bool:
    """Only a person may end a page, or a P1 that a rule or a ruling stands behind."""
    p1 = finding.expected == "P1" and finding.kind in _SURE_OF_P1
    return finding.status == "open" and (p1 or finding.lane == "page")


def _keep_without_words(tx: Transaction, ticket: Ticket) -> None:
    """The words expire on time. The link stays for the responder, and the customer's id for erasure."""
    for key, text in tx.get_many(TEXTS, text_keys(ticket)).items():
        kept = Text(url=text.url, customer_id=text.customer_id, arrived_at=text.arrived_at)
        if kept != text:
            tx.put(TEXTS, key, kept if text.url or text.customer_id else None)
    forget_words(tx, ticket, tx.get_many(TEXTS, text_keys(ticket)).values())


def _expire_counts(tx: Transaction, wall: Instant) -> None:
    for bucket in stored_buckets(tx.store, wall - _KEEP_SLOTS):
        if bucket.span == "slot":
            tx.drop_bucket(bucket)
    for bucket in stored_buckets(tx.store, wall - KEEP_COUNTS):
        tx.drop_bucket(bucket)
        tx.put(AUDIT_PLANS, str(bucket.start), None)
