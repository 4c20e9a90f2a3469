"""Which tickets a query matches. The store names candidates, and each one's entry has the last word."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sevwatch.history.index import customer_index
from sevwatch.history.progress import watched
from sevwatch.history.terms import holds, tag, words_asked
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant
from sevwatch.store.base import Place, Store
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import pages

_AT_ONCE = 250


class Query(NamedTuple):
    """A ticket must match all that is given."""

    words: str = ""
    """Each must be in its id, its customer's id, its subject or its messages."""
    among: Literal["open", "critical", "ruled"] | None = None
    agent: str = ""
    """This, `model` and `prompt` may be those of any of its calls."""
    model: str = ""
    prompt: str = ""
    rule: str = ""
    """A rule that has held on it, in any mode."""
    customer: str = ""
    severity: Severity | None = None
    """That of the agent's latest call."""
    since: Instant = -math.inf
    until: Instant = math.inf
    """It was received at or after `since`, and before this."""


def matches(store: Store, query: Query, after: Place | None) -> Iterator[Place]:
    """The latest received first."""
    kinds = ("among", "agent", "model", "prompt", "rule", "customer", "severity")
    terms = [tag(kind, value) for kind in kinds if (value := getattr(query, kind))]
    if query.words.strip():
        if not (words := words_asked(query.words)):
            return
        terms += words
    candidates = _candidates(store, query, terms, after)
    for page in watched(candidates, lambda: store.size(TICKETS.name)):
        entries = store.entries([ticket_id for ticket_id, _ in page])
        for place in page:
            entry = entries.get(place[0])
            if entry and query.since <= entry.at < query.until and all(holds(entry.terms, t) for t in terms):
                yield place


def _candidates(store: Store, query: Query, terms: list[str], after: Place | None) -> Iterator[list[Place]]:
    if query.customer:
        index = customer_index(query.customer)
        yield from pages(store, index, query.since, query.until, after=after, reverse=True)
        return
    while page := store.search(terms, query.since, query.until, _AT_ONCE, after):
        yield page
        after = page[-1]
