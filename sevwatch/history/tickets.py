"""Past tickets with their words, for whatever learns from them. `check` gives them from files."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain
from typing import NamedTuple, Protocol

from sevwatch.failures.repairs import describe_bug, isolating
from sevwatch.history.index import index_tickets
from sevwatch.history.progress import watched
from sevwatch.history.search import Query, matches
from sevwatch.model.facts import Acted, Text
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.monitor.corrections import corrected
from sevwatch.monitor.family import Rubrics, carry_over, family_of, findings_of, judge
from sevwatch.monitor.machine import TicketState
from sevwatch.rules import Rubric
from sevwatch.store.base import Place, Store
from sevwatch.store.escalations import report_bug, sparing
from sevwatch.store.feed import timed_from
from sevwatch.store.tables import ACTIONS, ONLY, TICKETS, read_texts
from sevwatch.store.transaction import Table, Transaction, pages, transact

_INDEXED_AT_ONCE = 200


class _Indexing(NamedTuple):
    """How far the tickets of an earlier format have been put into the search index."""

    after: Place | None = None
    finished: bool = False


_INDEXING = Table("indexing", _Indexing)

_Families = dict[str, tuple[list[Ticket], Mapping[str, TicketState]]]
"""For each ticket yet to be read whose family is judged already, that family and its states."""


class Past(NamedTuple):
    """One ticket, as judged by the rubrics that its events arrived under."""

    ticket: Ticket
    state: TicketState
    findings: list[Finding]
    """Without the withdrawn."""
    texts: Mapping[str, Text]
    """By fact id. Text that has expired or was erased is absent."""


class History(Protocol):
    @property
    def now(self) -> Instant: ...

    @property
    def rubric(self) -> Rubric:
        """The one in force."""
        ...

    def tickets(self) -> Iterator[Past]:
        """Every ticket, in no useful order. Each call starts again."""
        ...

    def actions(self) -> list[Acted]:
        """Oldest first."""
        ...

    def sparing(self, past: Past) -> AbstractContextManager[None]:
        """Goes around the work on one ticket. In a deployment, a bug there is reported and costs no other."""
        ...


class StoredHistory:
    """A deployment's tickets: all of them, or those that an index lists with a score of at least `low`."""

    def __init__(
        self,
        store: Store,
        rubrics: Rubrics,
        rubric: Rubric,
        now: Instant,
        index: str | None = None,
        low: float = -math.inf,
    ) -> None:
        self.rubric, self.now = rubric, now
        self._store, self._rubrics, self._index, self._low = store, rubrics, index or TICKETS.name, low

    def tickets(self) -> Iterator[Past]:
        families: _Families = {}
        for ticket_ids in ticket_id_pages(self._store, self._index, self._low):
            yield from self._named(ticket_ids, families)

    def find(self, query: Query, after: Place | None = None) -> Iterator[Place]:
        """The ids of all the deployment's tickets that match, the latest received first.

        An index that is still being built is finished first. A listing alone comes in its own order.
        """
        if query.among and query == Query(among=query.among):
            return chain.from_iterable(pages(self._store, query.among, after=after, reverse=True))
        for _ in watched(iter(self.index_some, []), partial(count, self._store)):
            pass
        return matches(self._store, query, after)

    def ids_of_customers(self, indexes: Iterable[str]) -> Iterator[list[str]]:
        """All tickets in these customers' indexes, or all there are while the indexes are being built."""
        if not (_INDEXING.get(self._store, ONLY) or _Indexing()).finished:
            return ticket_id_pages(self._store)
        return (page for index in indexes for page in ticket_id_pages(self._store, index))

    def index_some(self) -> list[Place]:
        """Index the next few tickets that format 1 stored, and return them. Any process may, at any time."""
        state = _INDEXING.get(self._store, ONLY)
        if state is None:
            # After this commit an earlier release can store no more tickets behind the scan.
            state = self._note(_Indexing())
        if state.finished:
            return []
        page = self._store.scan(TICKETS.name, -math.inf, math.inf, _INDEXED_AT_ONCE, state.after)
        isolating(
            list(dict(page)),
            lambda ticket_ids: transact(self._store, "index", partial(self._add_to_index, ticket_ids)),
            self._leave_out,
        )
        self._note(_Indexing(page[-1]) if page else _Indexing(finished=True))
        return page

    def named(self, ticket_ids: list[str]) -> list[Past]:
        """Those of these tickets that exist, in the order asked for. One that trips a bug is left out."""
        return self._named(ticket_ids, {})

    def sparing(self, past: Past) -> AbstractContextManager[None]:
        return sparing(self._store, "history", _left_out(past.ticket.id))

    def _named(self, ticket_ids: list[str], families: _Families) -> list[Past]:
        return isolating(ticket_ids, lambda some: self._read(some, families), self._leave_out)

    def _note(self, state: _Indexing) -> _Indexing:
        transact(self._store, "index", lambda tx: tx.put(_INDEXING, ONLY, state))
        return state

    def _add_to_index(self, ticket_ids: Sequence[str], tx: Transaction) -> list[Past]:
        """A ticket that cannot be judged still gets its words and its customer."""
        indexed = tx.entries(ticket_ids)
        tickets = tx.get_many(TICKETS, (each for each in ticket_ids if each not in indexed))
        states = {past.ticket.id: past.state for past in self.named(list(tickets))}
        for ticket in tickets.values():
            tx.put(TICKETS, ticket.id, ticket)
        index_tickets(tx, [(ticket, states.get(ticket.id)) for ticket in tickets.values()], {})
        return []

    def _leave_out(self, ticket_id: str, error: Exception) -> list[Past]:
        report_bug(self._store, describe_bug(error), "history", _left_out(ticket_id))
        return []

    def _read(self, ticket_ids: Sequence[str], families: _Families) -> list[Past]:
        tickets = TICKETS.get_many(self._store, ticket_ids).values()
        texts = read_texts(self._store, ((ticket.id, fact.id) for ticket in tickets for fact in ticket.facts))
        found, timed = [], timed_from(self._store)
        for ticket in tickets:
            family, states = families.pop(ticket.id, ([], None))
            if states is None:
                family = stored_family(self._store, ticket)
                carry_over(family, self._rubrics)
                states = judge(family, self._rubrics, max(self.now, ticket.judged_at), timed)
                families |= {member.id: (family, states) for member in family[1:]}
            own = {fact.id: text for fact in ticket.facts if (text := texts.get((ticket.id, fact.id)))}
            if ticket.id in states:
                standing = corrected(ticket, family)
                found.append(Past(standing, states[ticket.id], findings_of(ticket.id, states), own))
        return found

    def actions(self) -> list[Acted]:
        return list(ACTIONS.listed(self._store, ACTIONS.name))


def stored_family(store: Store, ticket: Ticket) -> list[Ticket]:
    """The ticket first, and then all that merges link it to."""
    return family_of(ticket, lambda link: TICKETS.get(store, link) or Ticket(link))


def count(store: Store, index: str = TICKETS.name, low: float = -math.inf) -> int:
    return store.size(index, low, math.inf)


def ticket_id_pages(store: Store, index: str = TICKETS.name, low: float = -math.inf) -> Iterator[list[str]]:
    """Each ticket of an index once. The default lists all, by the day on which an event last arrived."""
    seen: set[str] = set()
    for page in map(dict, watched(pages(store, index, low), partial(count, store, index, low))):
        # A ticket that changes while this runs moves up its index, and would come a second time.
        yield [ticket_id for ticket_id in page if ticket_id not in seen]
        seen.update(page)


def _left_out(ticket_id: str) -> str:
    return f"verdicts, reports and lists leave out ticket {ticket_id}, and any that fails alike"
