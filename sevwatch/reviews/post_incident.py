"""Post-incident review items. Each confirmed critical miss is one; only the work done on it is stored.

An item that someone has worked on stays, whatever is ruled later.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sevwatch.model.errors import StaleForm, UserError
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
    revision: int = 1


WORK = Table("post_incident", Work)
"""By ticket, and listed by the time of the last change."""


def items(store: Store, status: ItemStatus, after: Place | None = None) -> list[Place]:
    """Tickets, the latest ruling first."""
    closed = set(members(store, _CLOSED))
    scores = {key: at for index in (WORK.name, _MISSES) for page in pages(store, index) for key, at in page}
    places = (place for place in scores.items() if (place[0] in closed) == (status == "closed"))
    return sorted((p for p in places if after is None or _rank(p) < _rank(after)), key=_rank, reverse=True)


def _rank(place: Place) -> tuple[float, str]:
    return place[1], place[0]


def record_work(tx: Transaction, ticket_id: str, work: Work, note: str, seen: int | None = None) -> None:
    """An empty note leaves the write-up as it is. `seen` is the revision that was edited, 0 before any."""
    ticket, before = tx.get(TICKETS, ticket_id), tx.get(WORK, ticket_id)
    written = text.reason if (text := tx.get(TEXTS, note_key(ticket_id))) else None
    if ticket is None or not (before or _MISSES in ticket.listed):
        raise UserError("this ticket has no confirmed critical miss, so it has no post-incident item")
    if before and seen not in (None, before.revision):
        raise StaleForm(
            f"not saved: {before.by} saved this item while you had it open. It is {before.status},"
            f" its owner is {before.owner or 'nobody'}, and it reads:\n\n{written or '(nothing)'}\n\n"
            "Add what should stay to your text and save again, which replaces theirs.",
            str(before.revision),
        )
    if ticket.erased and note:
        raise UserError("note: this ticket was erased, so no write-up can be kept; save it without one")
    if work.status == "closed" and not (note or written or ticket.erased):
        raise UserError("note: say what went wrong and what was changed before closing the item")
    tx.put_listed(WORK, ticket_id, replace(work, revision=before.revision + 1 if before else 1), work.at)
    tx.rank(_CLOSED, ticket_id, work.at if work.status == "closed" else None)
    if note:
        tx.put(TEXTS, note_key(ticket_id), Text(reason=note))
    record(tx, work.at, work.by, "post_incident.updated", ticket_id, status=work.status, owner=work.owner)


def forget_expired(tx: Transaction) -> None:
    """An item goes with its ticket, also where a tombstone stays in its place."""
    for page in map(dict, pages(tx.store, WORK.name)):
        kept = {key for key, ticket in TICKETS.get_many(tx.store, page).items() if ticket.facts}
        for ticket_id in page.keys() - kept:
            tx.delete_listed(WORK, ticket_id)
            tx.put(TEXTS, note_key(ticket_id), None)
            tx.rank(_CLOSED, ticket_id, None)
