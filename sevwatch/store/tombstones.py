"""What an erasure leaves behind, so that no replay or second import brings the text back.

A ticket's tombstone is its own record with `erased` or `redacted` set, which the loop loads anyway. A
customer's is kept here, under a hash of their id. Neither expires.
"""

from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct

from sevwatch.model.decoding import InvalidEvent, ids_named, load_json
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.store.outbox import Outbox
from sevwatch.store.tables import TICKETS, DeadLetter, note_key, text_key
from sevwatch.store.transaction import Table, Transaction


class Sweep(Struct, frozen=True):
    """What an erasure could not do in its own commit, because it takes a search."""

    customers: bool = False
    """The tickets of an erased customer are still to be found. Dead letters always are."""
    indexes: tuple[str, ...] = ()
    """Those that list these customers' tickets. A sweep stored in format 1 names none."""


SWEEPS = Outbox("sweeps", Sweep)
COMPACTIONS = Outbox("compactions", bool)

_CUSTOMERS = Table("erased_customers", float)
_ANY = "any"
"""Present once any customer is erased. Until then a batch need not look its customers up."""


def text_keys(ticket: Ticket) -> list[str]:
    """Every key in `TEXTS` under which the ticket may have words."""
    return [note_key(ticket.id), *(text_key((ticket.id, fact.id)) for fact in ticket.facts)]


def tombstone_of(ticket: Ticket) -> Ticket | None:
    """What must stay of a ticket that expires."""
    if ticket.erased:
        return Ticket(ticket.id, erased=True)
    return Ticket(ticket.id, redacted=ticket.redacted) if ticket.redacted else None


def bury_customer(tx: Transaction, customer_id: str, until: Instant) -> bool:
    """False if the customer is erased up to that time already."""
    key = _key(customer_id)
    if (tx.get(_CUSTOMERS, key) or 0.0) >= until:
        return False
    tx.put(_CUSTOMERS, key, until)
    if tx.get(_CUSTOMERS, _ANY) is None:
        tx.put(_CUSTOMERS, _ANY, until)
    return True


def erased_until(tx: Transaction, customer_ids: Iterable[str]) -> dict[str, Instant]:
    """Those of these customers that are erased, each with the time up to which their tickets are."""
    wanted = set(customer_ids)
    if not wanted or tx.get(_CUSTOMERS, _ANY) is None:
        return {}
    keys = {_key(customer_id): customer_id for customer_id in wanted}
    return {keys[key]: until for key, until in tx.get_many(_CUSTOMERS, keys).items()}


def tickets_named(letter: DeadLetter) -> set[str]:
    whole = letter.named[0] if letter.named else ()
    return {*ids_named(letter.raw, "ticket_id"), *filter(None, [letter.ticket_id]), *whole}


def customers_named(letter: DeadLetter) -> set[str]:
    return {*ids_named(letter.raw, "customer_id"), *(letter.named[1] if letter.named else ())}


def could_be_anyones(letter: DeadLetter) -> bool:
    """It was cut before it said whose it is. It cannot be replayed, so any erasure takes it."""
    if letter.truncated:
        return bool(letter.raw) and not (letter.named and any(letter.named))
    return not (tickets_named(letter) or customers_named(letter) or _is_json(letter.raw))


def erased_letters(tx: Transaction, letters: Iterable[DeadLetter]) -> list[DeadLetter]:
    """Those that name an erased ticket, event or customer. A letter's own date cannot be trusted."""
    return [
        letter
        for letter in letters
        if any(_covers(ticket, letter) for ticket in tx.get_many(TICKETS, tickets_named(letter)).values())
        or erased_until(tx, customers_named(letter))
    ]


def _covers(ticket: Ticket, letter: DeadLetter) -> bool:
    if ticket.erased or not ticket.redacted:
        return ticket.erased
    # What was cut off a letter may have been its id.
    return letter.truncated or not set(ticket.redacted).isdisjoint(ids_named(letter.raw, "id"))


def _is_json(raw: bytes) -> bool:
    try:
        load_json(raw)
    except InvalidEvent:
        return False
    return True


def _key(customer_id: str) -> str:
    return sha256(customer_id.encode(errors="replace")).hexdigest()[:32]
