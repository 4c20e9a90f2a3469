"""A part of a deployment's history, so that a question about last week does not read the whole quarter."""

import math
from collections.abc import Iterator

from sevwatch.model.facts import Acted
from sevwatch.model.time import Instant
from sevwatch.store.transaction import pages
from sevwatch.streams.history import Past, StoredHistory
from sevwatch.streams.loop import Loop


class Excerpt:
    """The tickets that an index lists with a score of at least `low`."""

    def __init__(self, loop: Loop, now: Instant, index: str, low: float = -math.inf) -> None:
        self.rubric, self.now = loop.rubric(), now
        self._whole = StoredHistory(loop.store, loop.rubrics, self.rubric, now)
        self._store, self._index, self._low = loop.store, index, low

    def tickets(self) -> Iterator[Past]:
        seen: set[str] = set()
        for page in pages(self._store, self._index, self._low):
            yield from self._whole.named([ticket_id for ticket_id in page if ticket_id not in seen])
            seen.update(page)

    def actions(self) -> list[Acted]:
        return self._whole.actions()
