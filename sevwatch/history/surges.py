"""A deployment's tickets as the surge detector's feed, and the surges that it found."""

from collections.abc import Sequence

from sevwatch.detectors.surges.feed import Letter, Receipt, letter_of, opening_facts
from sevwatch.detectors.surges.label import Label, label_of
from sevwatch.detectors.surges.surge import Surge
from sevwatch.store.base import Store, slices
from sevwatch.store.tables import TICKETS, read_texts
from sevwatch.store.transaction import Table

SURGES = Table("surges", Surge)
"""By the id of their finding, and listed by when they were seen."""
WATCHED_SURGES = "surges:watched"
"""An index of those that are going on, or have only just ended."""

_PAGE, _READ_AT_ONCE = 5000, 200


class StoredFeed:
    def __init__(self, store: Store) -> None:
        self._store = store

    def received(self, start: int, end: int) -> list[Receipt]:
        found = page = self._store.search((), start, end, _PAGE)
        while len(page) == _PAGE:
            page = self._store.search((), start, end, _PAGE, page[-1])
            found = found + page
        return sorted((int(at), ticket_id) for ticket_id, at in found if at < end)

    def letters(self, ticket_ids: Sequence[str]) -> dict[str, Letter]:
        letters = {}
        for some in slices(ticket_ids, _READ_AT_ONCE):
            tickets = [ticket for ticket in TICKETS.get_many(self._store, some).values() if ticket.facts]
            keys = {ticket.id: [(ticket.id, fact.id) for fact in opening_facts(ticket)] for ticket in tickets}
            texts = read_texts(self._store, (key for own in keys.values() for key in own))
            for ticket in tickets:
                own = {key[1]: texts[key] for key in keys[ticket.id] if key in texts}
                letters[ticket.id] = letter_of(ticket, ticket.findings, own)
        return letters


def stored_label(store: Store, surge_id: str) -> Label:
    surge = SURGES.get(store, surge_id)
    return label_of(surge, StoredFeed(store)) if surge else Label(None, {})
