"""A file's rows as facts, a load at a time. This is the part of gathering that processes can share."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from sevwatch.check.accounts import NO_ROW, REPEAT, ROW_BITS
from sevwatch.check.files import EventFile, Row
from sevwatch.check.spill import Entry, pack
from sevwatch.detectors.surges.feed import opening_of
from sevwatch.model.decoding import InvalidEvent
from sevwatch.model.events import AgentAction, Erasure
from sevwatch.model.facts import Classified, Fact, Merged, Opened, Reading, Text
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.monitor.family import shows_handling

_ROWS_PER_LOAD = 10_000
_TEXT_PER_LOAD = 100_000
"""In characters: a few seconds of reading, after which progress is shown."""
_SUBJECT_KEPT = 200


@dataclass
class Load:
    rows: int = 0
    packed: dict[int, bytes] = field(default_factory=dict)
    unused: list[tuple[int, str]] = field(default_factory=list)
    """The places of rows that were rejected or repeats, with the reason."""
    others: list[tuple[int, AgentAction | Erasure]] = field(default_factory=list)
    merges: list[tuple[str, str]] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)
    """The names of those that events carried."""
    text_checked: bool = False
    first_at: Instant = NEVER
    last_at: Instant = 0.0
    timed_from: Instant = NEVER
    too_late: int = 0
    progress: float | None = None
    notes: list[str] | None = None
    """Only in the last load."""


@dataclass(frozen=True)
class Loader:
    reader: Reader
    until: Instant
    whole_text: bool
    """Without it, only what findings show is kept: subjects, links, opening words and quoted sentences."""

    def loads(self, file: EventFile, positions: Iterator[int]) -> Iterator[Load]:
        """`positions` gives each row's position in the whole input."""
        rows = zip(file.rows(), positions, strict=False)
        while (load := self._load(islice(rows, _ROWS_PER_LOAD))).rows:
            load.progress = file.progress()
            yield load
        yield Load(notes=file.notes)

    def _load(self, rows: Iterator[tuple[Row, int]]) -> Load:
        load, groups = Load(), defaultdict[str, list[Entry]](list)
        read, until, whole_text = self.reader.read, self.until, self.whole_text
        times, room = [], _TEXT_PER_LOAD
        for (number, events, error, duplicate), position in rows:
            load.rows += 1
            place = position << ROW_BITS | number
            if error is not None or duplicate:
                load.unused.append((place, error or REPEAT))
                continue
            owner = None
            for event in events:
                if (
                    event.type == "agent.action"
                    or event.type == "ticket.erased"
                    or event.type == "customer.erased"
                ):
                    load.others.append((place, event))
                    continue
                try:
                    fact, text = read(event)
                except InvalidEvent as invalid:
                    load.unused.append((place, str(invalid)))
                    break
                if fact.at > until:
                    load.too_late += 1
                    continue
                times.append(fact.at)
                if text is not None and text.fields:
                    load.fields.update(text.fields)
                if fact.at < load.timed_from and shows_handling(fact):
                    load.timed_from = fact.at
                if text is not None:
                    load.text_checked = load.text_checked or _was_checked(fact, text)
                    room -= len(text.body or "") + len(text.reasoning or "")
                    text = text if whole_text else _shown(fact, text)
                ticket_id = event.ticket_id
                owner = owner or ticket_id
                groups[ticket_id].append((fact, text, place if owner == ticket_id else NO_ROW))
                if type(fact) is Merged and fact.into != ticket_id:
                    load.merges.append((ticket_id, fact.into))
            if room < 0:
                break
        load.packed = pack(groups)
        load.first_at, load.last_at = min(times, default=NEVER), max(times, default=0.0)
        return load


def _was_checked(fact: Fact, text: Text) -> bool:
    # A text in which nothing was seen has no reading.
    reading: Reading = getattr(fact, "reading", None) or Reading()
    has_words = bool(f"{text.subject or ''}{text.body or ''}".strip())
    by_customer = getattr(fact, "author", "customer") == "customer"
    return has_words and by_customer and bool(reading.signals or not reading.unchecked)


def _shown(fact: Fact, text: Text) -> Text | None:
    body = opening_of(text.body) if isinstance(fact, Opened | Classified) else None
    if not (text.subject or body or text.quotes or text.url or text.customer_id):
        return None
    subject = text.subject and text.subject[:_SUBJECT_KEPT]
    return Text(subject, body, quotes=text.quotes, url=text.url, customer_id=text.customer_id, masked=True)
