"""What the surge detector makes of each ticket: whose it is, and what it is about."""

import heapq
import re
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np

from sevwatch.detectors.surges.feed import Feed, Letter, Receipt
from sevwatch.reading.automatic import is_automatic
from sevwatch.reading.encoder.base import Floats

_REMEMBERED = 12_000
_NOT_TYPED_TWICE = 100
"""Two people do not write the same text of this length."""
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class SubjectReader(Protocol):
    """`reading.encoder.subjects` has the one that is used."""

    def roughly(self, texts: Sequence[str]) -> Floats: ...

    def closely(self, text: str) -> Floats: ...


def lot(receipt: Receipt) -> int:
    """A number that is as good as random, and the same in every process."""
    return crc32(receipt[1].encode(errors="replace")) * 2654435761 % 2**32


def sample(receipts: Sequence[Receipt], most: int) -> list[Receipt]:
    return sorted(heapq.nsmallest(most, receipts, key=lot)) if len(receipts) > most else list(receipts)


class Sketch(NamedTuple):
    marks: tuple[int, ...]
    """Tickets that share a mark count as one customer's. One with no mark counts as nobody's."""
    vector: Floats | None = None


class Sketches:
    """What was made of the tickets last asked about. It holds no words."""

    def __init__(self, feed: Feed, subjects: SubjectReader | None) -> None:
        self.feed, self.subjects = feed, subjects
        self._rough = OrderedDict[str, Sketch]()
        self._close = OrderedDict[str, Floats]()

    def customers(self, receipts: Sequence[Receipt]) -> dict[Receipt, Floats | None]:
        """The first ticket of each customer, with its vector if it has words."""
        sketches = self.of([ticket_id for _, ticket_id in receipts])
        seen: set[int] = set()
        found = {}
        for receipt, (marks, vector) in zip(receipts, sketches, strict=True):
            if marks and seen.isdisjoint(marks):
                found[receipt] = vector
            seen.update(marks)
        return found

    def of(self, ticket_ids: Sequence[str]) -> list[Sketch]:
        known = self._rough
        if missing := [ticket_id for ticket_id in ticket_ids if ticket_id not in known]:
            known.update(dict.fromkeys(missing, Sketch(())) | self._sketched(self.feed.letters(missing)))
        found = [known[ticket_id] for ticket_id in ticket_ids]
        _keep_latest(known, ticket_ids, _REMEMBERED)
        return found

    def vectors(self, ticket_ids: Sequence[str]) -> Floats:
        """Of those that have words."""
        return np.array([sketch.vector for sketch in self.of(ticket_ids) if sketch.vector is not None])

    def closely(self, ticket_ids: Sequence[str]) -> Floats | None:
        """None if a ticket has gone meanwhile."""
        known, subjects = self._close, self.subjects
        missing = [ticket_id for ticket_id in ticket_ids if ticket_id not in known]
        letters = self.feed.letters(missing)
        if subjects is None or len(letters) < len(missing):
            return None
        known.update((ticket_id, subjects.closely(letter.words)) for ticket_id, letter in letters.items())
        found = np.array([known[ticket_id] for ticket_id in ticket_ids])
        _keep_latest(known, ticket_ids, _REMEMBERED // 4)
        return found

    def forget_wordless(self, ticket_ids: Iterable[str]) -> None:
        """A ticket's words may come with its second event."""
        for ticket_id in ticket_ids:
            if (sketch := self._rough.get(ticket_id)) and sketch.marks and sketch.vector is None:
                del self._rough[ticket_id]

    def _sketched(self, letters: Mapping[str, Letter]) -> dict[str, Sketch]:
        words = {
            ticket_id: letter.words
            for ticket_id, letter in letters.items()
            if not (letter.synthetic or is_automatic(letter.subject, letter.opening))
        }
        by_id: dict[str, Floats] = {}
        if self.subjects and (worded := {ticket_id: text for ticket_id, text in words.items() if text}):
            # Copied, or one row that is still remembered would keep all the others.
            by_id = dict(zip(worded, map(np.copy, self.subjects.roughly(list(worded.values()))), strict=True))
        return {
            ticket_id: Sketch(_marks(ticket_id, letters[ticket_id].customer_id, text), by_id.get(ticket_id))
            for ticket_id, text in words.items()
        }


def _marks(ticket_id: str, customer_id: str | None, words: str) -> tuple[int, ...]:
    wording = _NOT_LETTERS.sub("", words.lower())
    marks = [hash(("customer", customer_id) if customer_id else ("ticket", ticket_id))]
    if wording and (not customer_id or len(words) >= _NOT_TYPED_TWICE):
        marks.append(hash(wording))
    return tuple(marks)


def _keep_latest(
    known: "OrderedDict[str, Sketch] | OrderedDict[str, Floats]", used: Iterable[str], most: int
) -> None:
    for key in used:
        known.move_to_end(key)
    while len(known) > most:
        known.popitem(last=False)
