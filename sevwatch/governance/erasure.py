"""Erasing customer text on request: a preview, the erasure, and what must follow it.

An erasure event deletes a ticket's text in its own commit. A sweep then finds what takes a search (a
customer's tickets, dead letters, waiting spans), and a compaction rewrites the files that still hold the
deleted bytes.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from msgspec import Struct
from pydantic import ValidationError

from sevwatch.failures.repairs import GaveUp, attempt
from sevwatch.history.index import customer_index
from sevwatch.history.tickets import ticket_id_pages
from sevwatch.model.errors import UserError
from sevwatch.model.events import CustomerErased, Erasure, TicketErased
from sevwatch.model.facts import Classified, Opened
from sevwatch.model.time import Instant, rfc3339
from sevwatch.monitor.erasure import erasure_date
from sevwatch.store.base import Store, slices
from sevwatch.store.tables import DEAD_LETTERS, TEXTS, TICKETS, text_key
from sevwatch.store.tombstones import (
    COMPACTIONS,
    SWEEPS,
    Sweep,
    could_be_anyones,
    customers_named,
    erased_letters,
    erased_until,
    text_keys,
    tickets_named,
)
from sevwatch.store.transaction import Transaction, transact
from sevwatch.streams.batch import Batch
from sevwatch.streams.intake import unless_set_aside
from sevwatch.streams.kafka.settings import KafkaSettings
from sevwatch.streams.live import Live
from sevwatch.streams.otlp.waiting import erase_waiting, waiting_names

MOST_NAMED = 1000
LATER_EVENTS = (
    "Text that arrives later is not kept for these tickets, nor for these customers if it is dated up to now."
)
_AT_ONCE = 100
_ALL = sys.maxsize


class Preview(Struct, frozen=True):
    tickets: list[str]
    """All that get a tombstone."""
    not_stored: list[str]
    """The ids given that nothing stored has: expired, yet to come, or misspelt."""
    unknown_customers: int
    """How many of the customers no stored text names."""
    texts: int
    dead_letters: int
    merged_not_included: list[str]
    """Tickets that a merge links to these. They keep their own text unless they are named too."""
    cannot_reach: list[str]
    matched: bool
    """False if nothing stored has any of the ids. An erasure then covers only what arrives later."""


class Receipt(Struct, frozen=True):
    at: str
    by: str
    erased: Preview
    compacted: bool
    problem: str | None = None


def preview(deployment: Live[KafkaSettings], tickets: Sequence[str], customers: Sequence[str]) -> Preview:
    """What `erase` would do now."""
    store, now = deployment.store, deployment.loop.wall()
    asked = _events(tickets, customers, "preview", now)
    ids = {event.key for event in asked if event.type == "ticket.erased"}
    typed, people = set(ids), {event.key for event in asked if event.type == "customer.erased"}
    seen = set()
    for page in deployment.history().ids_of_customers(map(customer_index, people)) if people else ():
        for ticket_id, customer_id, _ in _customers_in(store, page, now):
            if customer_id in people:
                ids.add(ticket_id)
                seen.add(customer_id)
    named = [
        (tickets_named(one), customers_named(one), could_be_anyones(one))
        for one in DEAD_LETTERS.listed(store, DEAD_LETTERS.name)
    ]
    for its_tickets, its_customers, _ in named:
        seen |= its_customers & people
        # In a letter of several events there is no telling whose each ticket is.
        if its_customers & people and len(its_tickets) == len(its_customers) == 1:
            ids |= its_tickets
    waiting = list(waiting_names(store))
    for traced, its_customers in waiting:
        seen |= its_customers & people
        if traced and its_customers & people:
            ids.add(traced)
    stored = [ticket for ticket in TICKETS.get_many(store, ids).values() if ticket.facts]
    known = {ticket.id for ticket in stored}.union(*(its_tickets for its_tickets, _, _ in named))
    known |= {traced for traced, _ in waiting if traced}
    return Preview(
        sorted(ids),
        sorted(typed - known),
        len(people - seen),
        sum(len(TEXTS.get_many(store, text_keys(ticket))) for ticket in stored),
        sum(bool(anyones or tickets & ids or customers & people) for tickets, customers, anyones in named),
        sorted({link for ticket in stored for link in ticket.links} - ids),
        _beyond_reach(deployment),
        bool(seen or ids & known),
    )


def erase(
    deployment: Live[KafkaSettings], tickets: Sequence[str], customers: Sequence[str], by: str
) -> Receipt:
    """Return once the text is gone from the store and, unless the receipt says otherwise, from its files."""
    found, now = preview(deployment, tickets, customers), deployment.loop.wall()
    events = _events((), customers, by, now) if customers else []
    for ticket_ids in slices(found.tickets, _AT_ONCE):
        events += _events(ticket_ids, (), by, now)
    for some in slices(events, _AT_ONCE):
        unless_set_aside(deployment.intake.submit(some))
        if deployment.settings.kafka_brokers:
            # Kafka has them for any rebuild. Applied here too, they do not wait for a worker or its backlog.
            deployment.loop.apply(some, deployment.clock, source="erasure")
    sweep(deployment)
    try:
        attempt(lambda: compact(deployment.store, math.inf, anyway=True), "compaction")
    except GaveUp as gave_up:
        problem = f"the store's files may still hold the text, and it will be tried again: {gave_up}"
        return Receipt(rfc3339(int(now)), by, found, False, problem)
    return Receipt(rfc3339(int(now)), by, found, True)


def sweep(deployment: Live[KafkaSettings]) -> None:
    """Finish the erasures that have been committed so far. It is safe to repeat."""
    store = deployment.store
    owed = SWEEPS.due(Transaction(store), math.inf, _ALL)
    if not owed:
        return
    if of_customers := [entry for entry in owed.values() if entry.customers]:
        for ticket_ids in slices(_tickets_of_erased_customers(deployment, of_customers), _AT_ONCE):
            deployment.change(partial(_erase_tickets, ticket_ids), "erasure")
    erase_waiting(store, deployment.loop.rubric())
    letters = [
        letter.id
        for letter in DEAD_LETTERS.listed(store, DEAD_LETTERS.name)
        if could_be_anyones(letter) or erased_letters(Transaction(store), [letter])
    ]

    def work(tx: Transaction) -> None:
        tx.delete_listed(DEAD_LETTERS, *letters)
        SWEEPS.remove(tx, *owed)
        COMPACTIONS.put(tx, True, deployment.loop.wall())

    transact(store, "erasure", work)


def compact(store: Store, owed_since: Instant, *, anyway: bool = False) -> None:
    """Rewrite the store's files if a sweep has been waiting for that since the given time."""
    oldest = COMPACTIONS.oldest(store)
    if anyway or (oldest is not None and oldest <= owed_since):
        owed = list(COMPACTIONS.due(Transaction(store), math.inf, _ALL))
        store.compact()
        transact(store, "compaction", lambda tx: COMPACTIONS.remove(tx, *owed))


def _events(tickets: Sequence[str], customers: Sequence[str], by: str, now: Instant) -> list[Erasure]:
    if not 0 < len(tickets) + len(customers) <= MOST_NAMED:
        raise UserError(f"name from 1 to {MOST_NAMED:,} tickets or customers")
    at = datetime.fromtimestamp(now, UTC)
    try:
        return [
            *(CustomerErased(at=at, customer_id=customer_id, by=by) for customer_id in customers),
            *(TicketErased(at=at, ticket_id=ticket_id, by=by) for ticket_id in tickets),
        ]
    except ValidationError:
        raise UserError("an id or a name must be 1 to 256 characters of text") from None


def _erase_tickets(ticket_ids: Sequence[str], batch: Batch) -> None:
    batch.load(ticket_ids)
    for ticket_id in ticket_ids:
        batch.erase(batch.ticket(ticket_id), "sevwatch")


def _tickets_of_erased_customers(deployment: Live[KafkaSettings], sweeps: Sequence[Sweep]) -> list[str]:
    store, now = deployment.store, deployment.loop.wall()
    theirs = deployment.history().ids_of_customers({index for each in sweeps for index in each.indexes})
    found: set[str] = set()
    for page in theirs if all(each.indexes for each in sweeps) else ticket_id_pages(store):
        named = list(_customers_in(store, page, now))
        until = erased_until(Transaction(store), (customer_id for _, customer_id, _ in named))
        found.update(ticket_id for ticket_id, customer_id, at in named if at <= until.get(customer_id, 0))
    return sorted(found)


def _customers_in(
    store: Store, ticket_ids: Sequence[str], now: Instant
) -> Iterator[tuple[str, str, Instant]]:
    """A ticket, a customer that one of its events names, and that event's date for erasure."""
    naming = {
        text_key((ticket.id, fact.id)): (ticket.id, fact.at)
        for ticket in TICKETS.get_many(store, ticket_ids).values()
        for fact in ticket.facts
        if type(fact) in (Opened, Classified)
    }
    for key, text in TEXTS.get_many(store, naming).items():
        if text.customer_id:
            ticket_id, at = naming[key]
            yield ticket_id, text.customer_id, erasure_date(at, text.arrived_at or now)


def _beyond_reach(deployment: Live[KafkaSettings]) -> list[str]:
    settings = deployment.settings
    places = [
        "Alerts already sent to Slack, PagerDuty, Alertmanager or a webhook, and notes written to a helpdesk",
        "Backups and disk snapshots of the store, and any Redis replicas",
        "Exports, reports, rubric examples and second-opinion models made from these tickets",
        "Dead letters that are whole but name no ticket or customer, until they expire",
        "OpenTelemetry spans whose trace has named no ticket or customer yet, for 30 minutes at most",
    ]
    if settings.kafka_brokers:
        topics = settings.input_topics + settings.output_topics
        places.append(f"Kafka, until its retention passes: {', '.join(topics)}")
    return places
