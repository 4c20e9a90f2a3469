"""Post-incident review items. Each confirmed critical miss is one; only the work done on it is stored."""

from typing import Literal

from msgspec import Struct

from sevwatch.model.errors import UserError
from sevwatch.model.facts import Text
from sevwatch.model.time import Instant
from sevwatch.store.audit_log import record
from sevwatch.store.base import Place, Store
from sevwatch.store.tables import TEXTS, TICKETS, note_key
from sevwatch.store.transaction import Table, Transaction, members, pages

ItemStatus = Literal["open", "closed"]

_MISSES = "confirmed_misses"
_CLOSED = "post_incident:closed"


class Work(Struct, frozen=True):
    status: ItemStatus
    owner: str | None
    by: str
    at: Instant


WORK = Table("post_incident", Work)
"""By ticket, and listed by the time of the last change."""


def items(store: Store, status: ItemStatus, after: Place | None = None) -> list[Place]:
    """Tickets, the latest ruling first."""
    closed = set(members(store, _CLOSED))
    misses = (place for page in pages(store, _MISSES, after=after, reverse=True) for place in page)
    return [place for place in misses if (place[0] in closed) == (status == "closed")]


def record_work(tx: Transaction, ticket_id: str, work: Work, note: str) -> None:
    ticket = tx.get(TICKETS, ticket_id)
    if ticket is None or _MISSES not in ticket.listed:
        raise UserError("this ticket has no confirmed critical miss, so it has no post-incident item")
    if work.status == "closed" and not note:
        raise UserError("note: say what went wrong and what was changed before closing the item")
    tx.put_listed(WORK, ticket_id, work, work.at)
    tx.rank(_CLOSED, ticket_id, work.at if work.status == "closed" else None)
    tx.put(TEXTS, note_key(ticket_id), Text(reason=note) if note and not ticket.erased else None)
    record(tx, work.at, work.by, "post_incident.updated", ticket_id, status=work.status, owner=work.owner)


def forget_expired(tx: Transaction) -> None:
    """An item goes with its ticket, also where a tombstone stays in its place."""
    for page in map(dict, pages(tx.store, WORK.name)):
        kept = {key for key, ticket in TICKETS.get_many(tx.store, page).items() if ticket.facts}
        for ticket_id in page:
            if ticket_id not in kept:
                tx.put(WORK, ticket_id, None)
                tx.put(TEXTS, note_key(ticket_id), None)
                for index in (WORK.name, _CLOSED):
                    tx.rank(index, ticket_id, None)
