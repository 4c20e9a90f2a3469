"""What sevwatch has stored of a helpdesk's tickets, where a change cannot be understood without it."""

from typing import Any

from sevwatch.model.facts import Classified, Opened, Text
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.tables import TICKETS, read_texts
from sevwatch.store.transaction import pages

_RECENT = 2000


class StoredTickets:
    """Without a store, as in `sevwatch connect`, nothing is known."""

    def __init__(self, store: Store | None) -> None:
        self._store = store

    def ticket(self, ticket_id: str) -> Ticket:
        return (TICKETS.get(self._store, ticket_id) if self._store else None) or Ticket(ticket_id)

    def describing(self, ticket_id: str) -> list[str]:
        """The ids of the events that carried the ticket's description."""
        return [fact.id for fact in self.ticket(ticket_id).facts if type(fact) in (Opened, Classified)]

    def customer(self, ticket_id: str) -> str | None:
        texts = self._texts(ticket_id, self.describing(ticket_id))
        return next((text.customer_id for text in reversed(texts) if text.customer_id), None)

    def fields(self, ticket_id: str) -> dict[str, Any]:
        texts = self._texts(ticket_id, [fact.id for fact in self.ticket(ticket_id).facts])
        return {name: value for text in texts for name, value in (text.fields or {}).items()}

    def recent_ids(self) -> list[str]:
        latest = pages(self._store, TICKETS.name, reverse=True, size=_RECENT) if self._store else iter(())
        return [ticket_id for ticket_id, _ in next(latest, ())]

    def last_heard(self, event_prefix: str) -> Instant | None:
        """The time of a helpdesk's latest event on the recent tickets."""
        tickets = TICKETS.get_many(self._store, self.recent_ids()).values() if self._store else ()
        facts = (fact for ticket in tickets for fact in ticket.facts)
        return max((fact.at for fact in facts if fact.id.startswith(event_prefix)), default=None)

    def _texts(self, ticket_id: str, fact_ids: list[str]) -> list[Text]:
        keys = [(ticket_id, each) for each in fact_ids]
        return list(read_texts(self._store, keys).values()) if self._store else []
