"""Files as a history: their events are read once, and their tickets judged on request."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from sevwatch.model.decoding import InvalidEvent
from sevwatch.model.events import Erasure
from sevwatch.model.facts import Acted, Fact, Merged, Text, in_order
from sevwatch.model.findings import TextKey
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET, TICKET_IS_FULL, Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.arrival import Reader, read_action
from sevwatch.monitor.judging import family_of, findings_of, judge
from sevwatch.replay.accounts import NO_ROW, Accounts, FileAccount
from sevwatch.replay.spill import Entry, Spill
from sevwatch.streams.files import EventFile, ReadOptions, open_events
from sevwatch.streams.history import Past

Progress = Callable[[str, float | None], object]
"""Told now and then what is being done, and the share done if that is known."""

_ROWS_PER_PROGRESS = 2000
_BYTES_PER_FACT = 500
_SUBJECT_KEPT = 200


class FileHistory:
    """Without `whole_text`, only what findings show is kept: subjects, links and quoted sentences."""

    def __init__(
        self,
        reader: Reader,
        *,
        until: Instant | None = None,
        whole_text: bool = True,
        accounts: Accounts | None = None,
        spill: Spill | None = None,
    ) -> None:
        self.rubric = reader.rubric
        self.accounts = accounts or Accounts()
        """Duplicates are known only once `tickets` has run to its end."""
        self.first_at, self.last_at = NEVER, 0.0
        self.too_late = 0
        """Events after `until`, which are not applied."""
        self.merged_texts: dict[TextKey, Text] = {}
        """The words of tickets that merges link: a survivor's finding may quote another ticket."""
        self._reader, self._until, self._whole_text = reader, until, whole_text
        self._spill = spill or Spill()
        self._actions: dict[tuple[str, str], Acted] = {}
        self._links: dict[str, set[str]] = {}
        self._erased_tickets: set[str] = set()
        self._erased_customers: dict[str, Instant] = {}
        self._accounted = False

    @property
    def now(self) -> Instant:
        return self.last_at if self._until is None else self._until

    def read(self, file: EventFile, progress: Progress | None = None) -> None:
        accounts, read = self.accounts, self._reader.read
        accounts.files.append(FileAccount(file.name, file.format, file.times_escalations, accounts.read))
        for number, events, error, duplicate in file.rows():
            place = accounts.next_place(number)
            if progress and not accounts.read % _ROWS_PER_PROGRESS:
                progress(f"Reading {file.name}", file.progress())
            if error is not None:
                accounts.reject(place, error)
            elif duplicate:
                accounts.repeat(place)
            else:
                owner = None
                for event in events:
                    if event.type == "agent.action":
                        self._add_action(read_action(event), place)
                        continue
                    if event.type == "ticket.erased" or event.type == "customer.erased":
                        self._add_erasure(event, place)
                        continue
                    try:
                        fact, text = read(event)
                    except InvalidEvent as invalid:
                        accounts.reject(place, str(invalid))
                        break
                    owner = owner or event.ticket_id
                    self._add(event.ticket_id, fact, text, place if owner == event.ticket_id else NO_ROW)
        accounts.files[-1].notes = file.notes

    def tickets(self) -> Iterator[Past]:
        rubrics, now, files = {self.rubric.digest: self.rubric}, self.now, self.accounts.files
        all_timed = all(file.times_escalations for file in files)
        linked: dict[str, tuple[Ticket, Mapping[str, Text], bool]] = {}
        for ticket_id, entries in self._spill:
            timed = all_timed or self._timed(entries)
            ticket, texts = self._assemble(ticket_id, entries)
            if ticket_id in self._links:
                linked[ticket_id] = ticket, texts, timed
                self.merged_texts |= {(ticket_id, fact_id): text for fact_id, text in texts.items()}
            else:
                story = judge((ticket,), rubrics, now, timed=timed)[ticket_id]
                yield Past(ticket, story, list(story.book.values()), texts)
        self._accounted = True

        for ticket_id, links in self._links.items():
            linked.setdefault(ticket_id, (Ticket(ticket_id), {}, False))[0].links = sorted(links)
        while linked:
            family = family_of(next(iter(linked.values()))[0], lambda link: linked[link][0])
            stories = judge(family, rubrics, now, timed=any(linked[member.id][2] for member in family))
            for member in family:
                _, words, _ = linked.pop(member.id)
                if member.id in stories:
                    yield Past(member, stories[member.id], findings_of(member.id, stories), words)

    def actions(self) -> list[Acted]:
        return sorted(self._actions.values(), key=lambda action: (action.at, action.id))

    def close(self) -> None:
        self._spill.close()

    def _in_time(self, at: Instant) -> bool:
        if self._until is not None and at > self._until:
            self.too_late += 1
            return False
        if at > self.last_at:
            self.last_at = at
        if at < self.first_at:
            self.first_at = at
        return True

    def _add(self, ticket_id: str, fact: Fact, text: Text | None, place: int) -> None:
        if not self._in_time(fact.at):
            return
        weight = 1
        if text is not None and self._whole_text:
            weight += (len(text.body or "") + len(text.reasoning or "")) // _BYTES_PER_FACT + 1
        elif text is not None:
            subject = text.subject and text.subject[:_SUBJECT_KEPT]
            text = (
                Text(subject, quotes=text.quotes, url=text.url, customer_id=text.customer_id)
                if subject or text.quotes or text.url or text.customer_id
                else None
            )
        self._spill.add(ticket_id, (fact, text, place), weight)
        if type(fact) is Merged and fact.into != ticket_id:
            self._links.setdefault(ticket_id, set()).add(fact.into)
            self._links.setdefault(fact.into, set()).add(ticket_id)

    def _add_action(self, action: Acted, place: int) -> None:
        if (
            self._in_time(action.at)
            and self._actions.setdefault((action.agent, action.id), action) is not action
        ):
            self.accounts.repeat(place)

    def _add_erasure(self, erasure: Erasure, place: int) -> None:
        """It holds whatever `until` is, and does not move the clock."""
        if erasure.type == "ticket.erased":
            repeated = erasure.ticket_id in self._erased_tickets
            self._erased_tickets.add(erasure.ticket_id)
        else:
            before = self._erased_customers.get(erasure.customer_id, 0.0)
            repeated = before >= erasure.at.timestamp()
            self._erased_customers[erasure.customer_id] = max(before, erasure.at.timestamp())
        if repeated:
            self.accounts.repeat(place)

    def _is_erased(self, ticket_id: str, entries: list[Entry]) -> bool:
        until = self._erased_customers
        return ticket_id in self._erased_tickets or (
            bool(until) and any(t and fact.at <= until.get(t.customer_id or "", 0) for fact, t, _ in entries)
        )

    def _timed(self, entries: list[Entry]) -> bool:
        return any(
            place != NO_ROW and self.accounts.file_of(place).times_escalations for _, _, place in entries
        )

    def _assemble(self, ticket_id: str, entries: list[Entry]) -> tuple[Ticket, Mapping[str, Text]]:
        if len(entries) > MAX_EVENTS_PER_TICKET or len({entry[0].id for entry in entries}) < len(entries):
            entries = self._without_repeats(entries)
        facts = sorted([entry[0] for entry in entries], key=in_order)
        if self._is_erased(ticket_id, entries):
            return Ticket(ticket_id, facts, erased=True), {}
        return Ticket(ticket_id, facts), {fact.id: text for fact, text, _ in entries if text is not None}

    def _without_repeats(self, entries: list[Entry]) -> list[Entry]:
        """A row is a duplicate if it brought nothing new."""
        kept: dict[str, Entry] = {}
        overflow = set()
        for entry in entries:
            if len(kept) < MAX_EVENTS_PER_TICKET:
                kept.setdefault(entry[0].id, entry)
            elif entry[0].id not in kept:
                overflow.add(entry[2])
        if not self._accounted:
            unused = {entry[2] for entry in entries} - {entry[2] for entry in kept.values()} - {NO_ROW}
            for place in sorted(unused):
                if place in overflow:
                    self.accounts.reject(place, TICKET_IS_FULL)
                else:
                    self.accounts.repeat(place)
        return list(kept.values())


@contextmanager
def gathered(
    history: FileHistory,
    paths: Sequence[str | Path],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Iterator[FileHistory]:
    """Read files into a history, and remove its temporary files when the block ends."""
    options = replace(options or ReadOptions(), severity=history.rubric.severity)
    with closing(history):
        for path in paths:
            with open_events(path, options) as file:
                history.read(file, progress)
        yield history
