"""The tickets behind a figure: those whose own increments are in it."""

from collections.abc import Iterator
from itertools import islice

from sevwatch.detectors.estimates.countable import Selection
from sevwatch.history.search import Query
from sevwatch.history.tickets import StoredHistory
from sevwatch.model.counts import Found, Ruled, days
from sevwatch.model.time import DAY
from sevwatch.store.base import Store
from sevwatch.store.tables import FINDINGS, TICKETS, findings_of_kind
from sevwatch.store.transaction import read_counts

_AT_ONCE = 250


def figure_total(store: Store, selection: Selection) -> int:
    counts = read_counts(store, days(selection.first, selection.last))
    return selection.countable.total(counts, selection.part)


def counted_tickets(
    store: Store, history: StoredHistory, selection: Selection, query: Query, total: int
) -> Iterator[tuple[str, int]]:
    """Each that also matches `query`, with how much it adds. It stops as soon as they add up to `total`."""
    found = _candidates(store, history, selection, query)
    while total > 0 and (some := list(islice(found, _AT_ONCE))):
        for ticket in TICKETS.get_many(store, some).values():
            if times := selection.times(ticket.increments):
                total -= times
                yield ticket.id, times


def _candidates(store: Store, history: StoredHistory, selection: Selection, query: Query) -> Iterator[str]:
    """The latest first, from the narrowest index that holds them all."""
    end, kind = selection.last + DAY, selection.countable.kind
    if kind is Found and query == Query():
        critical = FINDINGS.listed(store, findings_of_kind("critical_underclassified"), selection.first, end)
        return iter(dict.fromkeys(each.ticket_id for each in reversed(list(critical)) if each.ticket_id))
    if kind is Ruled and not query.among:
        query = query._replace(among="ruled")
    # A ticket received after the last day is counted in it only through a merge, so those are read last.
    spans = (query._replace(until=min(query.until, end)), query._replace(since=max(query.since, end)))
    return (ticket_id for span in spans if span.since < span.until for ticket_id, _ in history.find(span))
