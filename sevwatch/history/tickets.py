"""Past tickets with their words, for whatever learns from them. `check` gives them from files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from sevwatch.failures.repairs import describe_bug, isolating
from sevwatch.model.facts import Acted, Text
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.monitor.family import Rubrics, carry_over, family_of, findings_of, judge
from sevwatch.monitor.machine import Story
from sevwatch.rules import Rubric
from sevwatch.store.base import Store
from sevwatch.store.escalations import report_bug, sparing
from sevwatch.store.feed import timed_from
from sevwatch.store.tables import ACTIONS, TICKETS, read_texts
from sevwatch.store.transaction import pages

_Families = dict[str, Mapping[str, Story]]
"""For each ticket yet to be read whose family is judged already, the stories of that family."""


class Past(NamedTuple):
    """One ticket, as judged by the rubrics that its events arrived under."""

    ticket: Ticket
    story: Story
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
        seen: set[str] = set()
        families: _Families = {}
        for page in pages(self._store, self._index, self._low):
            # A ticket that changes while this runs moves up its index, and would come a second time.
            yield from self._named([ticket_id for ticket_id in page if ticket_id not in seen], families)
            seen.update(page)

    def named(self, ticket_ids: list[str]) -> list[Past]:
        """Those of these tickets that exist, in the order asked for. One that trips a bug is left out."""
        return self._named(ticket_ids, {})

    def sparing(self, past: Past) -> AbstractContextManager[None]:
        return sparing(self._store, "history", _left_out(past.ticket.id))

    def _named(self, ticket_ids: list[str], families: _Families) -> list[Past]:
        return isolating(ticket_ids, lambda some: self._read(some, families), self._leave_out)

    def _leave_out(self, ticket_id: str, error: Exception) -> list[Past]:
        report_bug(self._store, describe_bug(error), "history", _left_out(ticket_id))
        return []

    def _read(self, ticket_ids: Sequence[str], families: _Families) -> list[Past]:
        tickets = TICKETS.get_many(self._store, ticket_ids).values()
        texts = read_texts(self._store, ((ticket.id, fact.id) for ticket in tickets for fact in ticket.facts))
        found, timed = [], timed_from(self._store)
        for ticket in tickets:
            stories = families.pop(ticket.id, None)
            if stories is None:
                family = family_of(ticket, lambda link: TICKETS.get(self._store, link) or Ticket(link))
                carry_over(family, self._rubrics)
                stories = judge(family, self._rubrics, max(self.now, ticket.judged_at), timed)
                families |= {member.id: stories for member in family[1:]}
            own = {fact.id: text for fact in ticket.facts if (text := texts.get((ticket.id, fact.id)))}
            if ticket.id in stories:
                found.append(Past(ticket, stories[ticket.id], findings_of(ticket.id, stories), own))
        return found

    def actions(self) -> list[Acted]:
        return list(ACTIONS.listed(self._store, ACTIONS.name))


def _left_out(ticket_id: str) -> str:
    return f"verdicts, reports and lists leave out ticket {ticket_id}, and any that fails alike"
