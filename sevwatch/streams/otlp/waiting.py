"""The traces in the store, and how an erasure reaches them."""

from collections.abc import Iterator
from functools import partial

from sevwatch.rules import Rubric
from sevwatch.store.base import Store, slices
from sevwatch.store.tables import TICKETS
from sevwatch.store.tombstones import erased_until
from sevwatch.store.transaction import Table, Transaction, transact
from sevwatch.streams.otlp.kept import Kept
from sevwatch.streams.otlp.traces import Trace, by_ticket

TRACES = Table("otlp_traces", Trace)
"""Listed by when to look at each again."""

_AT_ONCE = 100


def conceal(tx: Transaction, trace: Trace, rubric: Rubric) -> None:
    """Take secrets, and the words that an erasure covers, out of a trace that is about to be stored."""
    for kept, has_tombstone in list(_erased(tx, trace)):
        kept.erase(rubric, has_tombstone=has_tombstone)
    for kept in trace.clues.values():
        kept.mask(rubric)


def erase_waiting(store: Store, rubric: Rubric) -> None:
    def work(keys: list[str], tx: Transaction) -> None:
        for key, trace in tx.get_many(TRACES, keys).items():
            conceal(tx, trace, rubric)
            tx.put(TRACES, key, trace)

    traces = TRACES.listed(store, TRACES.name)
    reached = [trace.id for trace in traces if any(_erased(Transaction(store), trace))]
    for keys in slices(reached, _AT_ONCE):
        transact(store, "erasure", partial(work, list(keys)))


def waiting_names(store: Store) -> Iterator[tuple[str | None, set[str]]]:
    """For each group of clues that has not been sent on, its ticket and the customers that it names."""
    for trace in TRACES.listed(store, TRACES.name):
        for ticket_id, group in _unsent(trace).items():
            yield ticket_id, _customers(group)


def _unsent(trace: Trace) -> dict[str | None, list[Kept]]:
    groups = by_ticket(trace).items() if not all(kept.sent for kept in trace.clues.values()) else ()
    return {ticket_id: left for ticket_id, group in groups if (left := [k for k in group if not k.sent])}


def _customers(group: list[Kept]) -> set[str]:
    return {kept.clue.keys["customer_id"] for kept in group if "customer_id" in kept.clue.keys}


def _erased(tx: Transaction, trace: Trace) -> Iterator[tuple[Kept, bool]]:
    """The clues that an erasure covers, each with whether its ticket has a tombstone.

    Words that belong to no ticket yet go with any erased ticket that the trace names.
    """
    groups = _unsent(trace)
    named = {kept.clue.ticket for kept in trace.clues.values() if kept.clue.ticket} if groups else ()
    buried = {ticket.id for ticket in TICKETS.get_many(tx.store, named).values() if ticket.erased}
    for ticket_id, group in groups.items():
        until = max(erased_until(tx, _customers(group)).values(), default=0.0)
        began = min(min(kept.clue.start, kept.arrived_at) for kept in group)
        if ticket_id in buried or (buried and ticket_id is None) or began <= until:
            yield from ((kept, ticket_id in buried) for kept in group)
