"""What the review queues must know of a ticket besides its facts."""

from msgspec import Struct

from sevwatch.model.ticket import Ticket
from sevwatch.model.time import HOUR, Instant
from sevwatch.store.transaction import Table, Transaction

_LONGEST_IN_FLIGHT = HOUR
"""A review that no worker has applied by then no longer keeps its ticket out of the queues."""


class Attention(Struct):
    seen_by: list[str] = []
    """Those who saw the agent's call while a blind answer was wanted. They can no longer give one."""
    sent: dict[str, Instant] = {}
    """Reviews that the intake took and had not yet applied, by event id."""

    def in_flight(self, ticket: Ticket, wall: Instant) -> bool:
        recent = {key for key, at in self.sent.items() if wall - at < _LONGEST_IN_FLIGHT}
        return bool(recent - {fact.id for fact in ticket.facts})


ATTENTION = Table("attention", Attention)
"""By ticket, and listed by the time of the last change."""


def _attend(tx: Transaction, ticket_id: str, wall: Instant) -> Attention:
    """The record to change and put back."""
    tx.rank(ATTENTION.name, ticket_id, wall)
    return tx.get(ATTENTION, ticket_id) or Attention()


def note_seen(tx: Transaction, ticket_id: str, person: str, wall: Instant) -> None:
    attention = _attend(tx, ticket_id, wall)
    attention.seen_by = sorted({*attention.seen_by, person})
    tx.put(ATTENTION, ticket_id, attention)


def note_sent(tx: Transaction, ticket_id: str, event_id: str, wall: Instant) -> None:
    attention = _attend(tx, ticket_id, wall)
    attention.sent[event_id] = wall
    tx.put(ATTENTION, ticket_id, attention)
