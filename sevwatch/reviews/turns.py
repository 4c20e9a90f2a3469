"""Taking turns at a queue: who has which ticket open, and what each person has skipped or just audited.

A reservation decides only what is offered next. Anyone may still open the ticket and answer it.
"""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from msgspec import Struct

from sevwatch.model.identity import identity
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, HOUR, MINUTE, Instant
from sevwatch.reviews.reviewer import ReviewerView
from sevwatch.store.transaction import Table, Transaction, first_members, transact

T = TypeVar("T")
Queue = Literal["queue", "audits"]

RESERVED_FOR: dict[Queue, float] = {"queue": 5 * MINUTE, "audits": 15 * MINUTE}
"""Short for a review, since a P1 may be waiting behind someone who has walked away."""
SKIPPED_FOR = 8 * HOUR
_MOST_SKIPPED = 5000
_MOST_AUDITED = 20
_KEEP_SITTINGS = 7 * DAY


class Reservation(Struct, frozen=True):
    ticket_id: str
    until: Instant


class GivenAudit(Struct, frozen=True):
    ticket_id: str
    severity: Severity
    at: Instant


class Sitting(Struct):
    skipped: dict[Queue, dict[str, Instant]] = {}
    audited: dict[str, GivenAudit] = {}
    """The latest last, by handle. An answered ticket is no longer in the index that a handle points into."""


RESERVATIONS = Table("reservations", dict[str, Reservation])
"""By queue, and in it by person. In one record, a commit that gives a ticket out twice must conflict."""
SITTINGS = Table("sittings", Sitting)
"""By person, and listed by the time of the last change."""


def take_next(view: ReviewerView, queue: Queue, waiting: Iterable[tuple[str, T]]) -> T | None:
    """Reserve the first of the waiting tickets that is neither skipped nor with someone else."""
    passed = skipped(view, queue) | with_others(view, queue).keys()
    for ticket_id, item in waiting:
        if ticket_id not in passed and reserve(view, queue, ticket_id):
            return item
    release(view, queue)
    return None


def with_others(view: ReviewerView, queue: Queue) -> dict[str, str]:
    """The tickets that other people have reserved, and who."""
    held = _unexpired(RESERVATIONS.get(view.store, queue), view.loop.wall())
    return {each.ticket_id: person for person, each in held.items() if not view.person.is_(person)}


def reserve(view: ReviewerView, queue: Queue, ticket_id: str) -> bool:
    """Take a ticket in place of the one before. False if someone else has it."""
    me, wall = identity(view.person.name), view.loop.wall()

    def work(tx: Transaction) -> bool:
        held = _unexpired(tx.get(RESERVATIONS, queue), wall)
        if any(each.ticket_id == ticket_id and person != me for person, each in held.items()):
            return False
        tx.put(RESERVATIONS, queue, held | {me: Reservation(ticket_id, wall + RESERVED_FOR[queue])})
        return True

    return transact(view.store, "review", work)


def release(view: ReviewerView, queue: Queue, ticket_id: str | None = None) -> None:
    """Give back this person's reservation; with `ticket_id`, only if it is for that ticket."""

    def work(tx: Transaction) -> None:
        held = tx.get(RESERVATIONS, queue) or {}
        mine = held.pop(identity(view.person.name), None)
        if mine and ticket_id in (None, mine.ticket_id):
            tx.put(RESERVATIONS, queue, held)

    transact(view.store, "review", work)


def skipped(view: ReviewerView, queue: Queue) -> set[str]:
    since = view.loop.wall() - SKIPPED_FOR
    return {key for key, at in sitting_of(view).skipped.get(queue, {}).items() if at > since}


def skip(view: ReviewerView, queue: Queue, ticket_id: str) -> None:
    def change(sitting: Sitting) -> None:
        wall = view.loop.wall()
        recent = [each for each in sitting.skipped.get(queue, {}).items() if each[1] > wall - SKIPPED_FOR]
        sitting.skipped[queue] = dict(recent[-_MOST_SKIPPED:]) | {ticket_id: wall}

    _change(view, change)
    release(view, queue, ticket_id)


def forget_skips(view: ReviewerView, queue: Queue) -> None:
    _change(view, lambda sitting: sitting.skipped.pop(queue, None))


def note_audit(view: ReviewerView, handle: str, audit: GivenAudit) -> None:
    def change(sitting: Sitting) -> None:
        sitting.audited = dict(list((sitting.audited | {handle: audit}).items())[-_MOST_AUDITED:])

    _change(view, change)


def sitting_of(view: ReviewerView) -> Sitting:
    return SITTINGS.get(view.store, identity(view.person.name)) or Sitting()


def expire_sittings(tx: Transaction, wall: Instant) -> None:
    tx.delete_listed(SITTINGS, *first_members(tx.store, SITTINGS.name, 500, wall - _KEEP_SITTINGS))


def _change(view: ReviewerView, change: Callable[[Sitting], object]) -> None:
    def work(tx: Transaction) -> None:
        me = identity(view.person.name)
        sitting = tx.get(SITTINGS, me) or Sitting()
        change(sitting)
        tx.put_listed(SITTINGS, me, sitting, view.loop.wall())

    transact(view.store, "review", work)


def _unexpired(held: dict[str, Reservation] | None, wall: Instant) -> dict[str, Reservation]:
    return {person: each for person, each in (held or {}).items() if each.until > wall}
