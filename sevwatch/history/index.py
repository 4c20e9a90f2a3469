"""Keeping each ticket's entry in the search index, in the commit that changes the ticket or its texts.

Entries have no stamp of their own. Whoever writes one has read its ticket and writes that too, so of two
that race, one meets a conflict.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from sevwatch.history.terms import tag, words_in
from sevwatch.model.facts import Classified, Text
from sevwatch.model.ticket import Ticket
from sevwatch.monitor.machine import TicketState
from sevwatch.reading.markup import shown_text
from sevwatch.store.base import Entry
from sevwatch.store.tables import TEXTS, TICKETS, text_key
from sevwatch.store.transaction import Transaction

MOST_WORDS = 100_000
"""Once a ticket has so many different words, those of further messages are not indexed."""
_EACH_END = 100_000
"""How many characters are indexed at each end of a message, so that a huge one does not hold up a page."""
_CUSTOMER = "_customer_"
_CUSTOMERS = re.compile(_CUSTOMER + r"\S+")


def customer_index(customer_id: str) -> str:
    """The customer's tag, which is also the name of an index of their tickets."""
    return tag("customer", customer_id)


def index_tickets(
    tx: Transaction,
    judged: Sequence[tuple[Ticket, TicketState | None]],
    added: Mapping[tuple[str, str], Text | None],
) -> None:
    """`added` has the facts that are new in this transaction, by ticket and fact id, with their texts.

    A ticket without a state has not been judged again, and keeps its tags.
    """
    entries = tx.entries(ticket.id for ticket, _ in judged)
    unread = (_text_keys(ticket, added) for ticket, _ in judged if ticket.id not in entries)
    older = tx.get_many(TEXTS, (key for keys in unread for key in keys))
    for ticket, state in judged:
        if state is None and not ticket.facts:
            continue
        if old := entries.get(ticket.id):
            terms = {term for term in old.terms.split() if state is None or not _is_about_the_call(term)}
        else:
            terms = words_in(ticket.id)
            _add_texts(terms, map(older.get, _text_keys(ticket, added)))
        if not ticket.erased:
            _add_texts(terms, (added.get((ticket.id, fact.id)) for fact in ticket.facts))
        at = state.received if state else old.at if old else ticket.facts[0].at
        _replace(tx, ticket.id, old, Entry(at, " ".join(sorted(terms | _tags(ticket, state)))))


def forget_words(tx: Transaction, ticket: Ticket, left: Iterable[Text] = ()) -> None:
    """The ticket's texts were deleted, or cut down to those `left`."""
    tx.put(TICKETS, ticket.id, ticket)
    if old := tx.entries([ticket.id]).get(ticket.id):
        terms = words_in(ticket.id).union(filter(_is_about_the_call, old.terms.split()))
        _add_texts(terms, left)
        _replace(tx, ticket.id, old, Entry(old.at, " ".join(sorted(terms))))


def forget_ticket(tx: Transaction, ticket_id: str) -> None:
    _replace(tx, ticket_id, tx.entries([ticket_id]).get(ticket_id), None)


def _text_keys(ticket: Ticket, but: Mapping[tuple[str, str], object]) -> list[str]:
    return [text_key(key) for fact in ticket.facts if (key := (ticket.id, fact.id)) not in but]


def _add_texts(terms: set[str], texts: Iterable[Text | None]) -> None:
    """Reviews and the agent's reasoning stay out: a search would give away what is hidden from a reviewer."""
    for text in filter(None, texts):
        if text.customer_id:
            terms.update(words_in(text.customer_id), [customer_index(text.customer_id)])
        for written in (text.subject, text.body):
            if written and len(terms) < MOST_WORDS:
                shown = shown_text(written)
                if len(shown) > 2 * _EACH_END:
                    shown = f"{shown[:_EACH_END]} {shown[-_EACH_END:]}"
                terms.update(words_in(shown))


def _tags(ticket: Ticket, state: TicketState | None) -> set[str]:
    tags = {tag("among", listing) for listing in ("open", "critical", "ruled") if listing in ticket.listed}
    for version in {fact.version for fact in ticket.facts if type(fact) is Classified}:
        named = {"agent": version.agent, "model": version.model, "prompt": version.prompt}
        tags.update(tag(kind, name) for kind, name in named.items() if name)
    if state:
        tags.update(tag("rule", rule.id) for rule, _ in state.case.held)
        if state.call and state.call.severity:
            tags.add(tag("severity", state.call.severity))
    return tags


def _is_about_the_call(term: str) -> bool:
    return term[0] == "_" and not term.startswith(_CUSTOMER)


def _replace(tx: Transaction, ticket_id: str, old: Entry | None, new: Entry | None) -> None:
    if new == old:
        return
    tx.put_entry(ticket_id, new)
    before, after = _customers(old), _customers(new)
    for index in before.keys() | after.keys():
        if before.get(index) != after.get(index):
            tx.rank(index, ticket_id, after.get(index))


def _customers(entry: Entry | None) -> dict[str, float]:
    return dict.fromkeys(_CUSTOMERS.findall(entry.terms), entry.at) if entry else {}
