"""Files as a history: their events are read once, and their tickets judged on request."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from operator import itemgetter
from pathlib import Path

from sevwatch.check.accounts import NO_ROW, REPEAT, Accounts, FileAccount
from sevwatch.check.erasures import FileErasures
from sevwatch.check.files import EventFile, ReadOptions, open_events
from sevwatch.check.files.json_events import ABSENCES
from sevwatch.check.loading import Load, Loader
from sevwatch.check.shares import Share, in_shares
from sevwatch.check.spill import PARTS, Entry, Spill, pack, part_of
from sevwatch.history.tickets import Past
from sevwatch.model.events import AgentAction, TicketEvent
from sevwatch.model.facts import Acted, Text, in_order
from sevwatch.model.findings import TextKey
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET, TICKET_IS_FULL, Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.admission import admission
from sevwatch.monitor.arrival import Reader, read_action
from sevwatch.monitor.corrections import corrected
from sevwatch.monitor.family import family_of, findings_of, judge

Progress = Callable[[str, float | None], object]
"""Told now and then what is being done, and the share done if that is known."""
SetAside = Callable[[int, str], object]
"""Told the place of each row that turns out to be unused, and why."""

_WORTH_SHARING = 2_000_000
"""In bytes of a file. A row is taken as 200."""
_WORTH_READING_IN_SHARES = 200_000
_TIMED_FROM = {True: 0.0, False: NEVER, None: None}
"""A table of tickets has a column of escalation times, or it has not."""


class FileHistory:
    def __init__(
        self,
        reader: Reader,
        *,
        until: Instant | None = None,
        whole_text: bool = True,
        accounts: Accounts | None = None,
        processes: int = 1,
    ) -> None:
        self.rubric = reader.rubric
        self.accounts = accounts or Accounts()
        """Duplicates show only when tickets are judged."""
        self.first_at, self.last_at = NEVER, 0.0
        self.too_late = 0
        """Events after `until`, which are not applied."""
        self._loader = Loader(reader, NEVER if until is None else until, whole_text)
        self._spill, self._processes = Spill(), processes
        self._actions: dict[tuple[str, str], Acted] = {}
        self._links: dict[str, set[str]] = {}
        self._merged_texts: dict[TextKey, Text] = {}
        self._erasures = FileErasures()

    @property
    def now(self) -> Instant:
        return self.last_at if self._loader.until == NEVER else self._loader.until

    @property
    def processes(self) -> int:
        """How many it pays to judge with."""
        return self._processes if self.accounts.read * 200 >= _WORTH_SHARING else 1

    def read(self, path: str | Path, options: ReadOptions, progress: Progress | None = None) -> None:
        first = self.accounts.read
        with open_events(path, options) as file:
            shared = file.divisible and str(path) != "-" and _size(path) >= _WORTH_READING_IN_SHARES

            def read_share(share: Share) -> Iterator[Load]:
                if share.of == 1:
                    yield from self._loader.loads(file, count(first))
                    return
                with open_events(path, replace(options, rows=slice(share.first, None, share.of))) as own:
                    yield from self._loader.loads(own, count(first + share.first, share.of))

            self._take_all(file, in_shares(read_share, self._processes if shared else 1), progress)

    def read_rows(self, rows: EventFile) -> None:
        """Read rows that come from no file."""
        self._take_all(rows, self._loader.loads(rows, count(self.accounts.read)), None)

    def _take_all(self, file: EventFile, loads: Iterable[Load], progress: Progress | None) -> None:
        account = FileAccount(file.name, file.format, _TIMED_FROM[file.times_escalations], self.accounts.read)
        self.accounts.files.append(account)
        notes, others = [], []
        for load in loads:
            self._take(load)
            others += load.others
            if load.notes is not None:
                notes.append(load.notes)
            elif progress:
                progress(f"Reading {account.name}", load.progress)
        for place, event in sorted(others, key=itemgetter(0)):
            if event.type == "agent.action":
                new = self._add_action(event)
            else:
                new = self._erasures.add(event, place)
            if not new:
                self.accounts.set_aside(place, REPEAT)
        said = dict.fromkeys(note for some in sorted(notes) for note in some)
        account.notes = [note for note in said if note not in ABSENCES or all(note in some for some in notes)]

    def add(self, events: Iterable[TicketEvent]) -> None:
        """Take events that come from no file. They do not move the clock."""
        groups: dict[str, list[Entry]] = {}
        for event in events:
            groups.setdefault(event.ticket_id, []).append((*self._loader.reader.read(event), NO_ROW))
        self._spill.add(pack(groups))

    def tickets(self) -> Iterator[Past]:
        for part in range(PARTS):
            yield from self.alone(part)
        yield from self.linked()

    def alone(self, part: int, set_aside: SetAside | None = None) -> Iterator[Past]:
        """The tickets of one part that no merge links."""
        rubrics, now = {self.rubric.digest: self.rubric}, self.now
        timed, *others = set(map(self.accounts.timed_from_of, self.accounts.files)) or {NEVER}
        for ticket_id, entries in self._spill.part(part).items():
            if ticket_id not in self._links:
                ticket, texts = self._assemble(ticket_id, entries, set_aside)
                timed_from = self._timed_from(entries) if others else timed
                state = judge([ticket], rubrics, now, timed_from)[ticket_id]
                yield Past(corrected(ticket), state, list(state.findings.values()), texts)

    def linked(self, set_aside: SetAside | None = None) -> Iterator[Past]:
        entries: dict[str, list[Entry]] = {ticket_id: [] for ticket_id in self._links}
        for part in set(map(part_of, self._links)):
            entries.update(group for group in self._spill.part(part).items() if group[0] in entries)
        left = {ticket_id: self._assemble(ticket_id, own, set_aside) for ticket_id, own in entries.items()}
        for ticket, texts in left.values():
            ticket.links = sorted(self._links[ticket.id])
            self._merged_texts |= {(ticket.id, fact_id): text for fact_id, text in texts.items()}
        for ticket_id in entries:
            family = family_of(left[ticket_id][0], lambda link: left[link][0]) if ticket_id in left else []
            timed = min((self._timed_from(entries[member.id]) for member in family), default=NEVER)
            states = judge(family, {self.rubric.digest: self.rubric}, self.now, timed) if family else {}
            for member in family:
                _, texts = left.pop(member.id)
                if member.id in states:
                    standing = corrected(member, family)
                    yield Past(standing, states[member.id], findings_of(member.id, states), texts)

    def text(self, past: Past, key: TextKey) -> Text | None:
        """The words that a ticket's finding quotes. After a merge they may be another ticket's."""
        return self._merged_texts.get(key) if past.ticket.links else past.texts.get(key[1])

    def sparing(self, past: Past) -> AbstractContextManager[None]:
        """A command over files has no pager to keep running, so a bug ends it."""
        return nullcontext()

    def actions(self) -> list[Acted]:
        return sorted(self._actions.values(), key=lambda action: (action.at, action.id))

    def close(self) -> None:
        self._spill.close()

    def _take(self, load: Load) -> None:
        self.accounts.read += load.rows
        self.accounts.fields |= load.fields
        self.accounts.text_checked |= load.text_checked
        self.accounts.timed_from = min(self.accounts.timed_from, load.timed_from)
        self.too_late += load.too_late
        self.first_at, self.last_at = min(self.first_at, load.first_at), max(self.last_at, load.last_at)
        self._spill.add(load.packed)
        for place, reason in load.unused:
            self.accounts.set_aside(place, reason)
        for merged, into in load.merges:
            self._links.setdefault(merged, set()).add(into)
            self._links.setdefault(into, set()).add(merged)

    def _add_action(self, event: AgentAction) -> bool:
        """False for a repeat."""
        action = read_action(event)
        if action.at > self._loader.until:
            self.too_late += 1
            return True
        self.first_at, self.last_at = min(self.first_at, action.at), max(self.last_at, action.at)
        if kept := action.on_top_of(self._actions.get((action.agent, action.id))):
            self._actions[action.agent, action.id] = kept
        return kept is not None

    def _timed_from(self, entries: list[Entry]) -> Instant:
        places = (place for _, _, place in entries if place != NO_ROW)
        return min(map(self.accounts.timed_from_of, map(self.accounts.file_of, places)), default=NEVER)

    def _assemble(
        self, ticket_id: str, entries: list[Entry], set_aside: SetAside | None
    ) -> tuple[Ticket, dict[str, Text]]:
        if len({fact.id for fact, _, _ in entries}) < len(entries) or len(entries) > MAX_EVENTS_PER_TICKET:
            entries = _without_repeats(entries, set_aside)
        texts = self._erasures.texts_left(ticket_id, entries)
        facts = sorted([fact for fact, _, _ in entries], key=in_order)
        return Ticket(ticket_id, facts, erased=texts is None), texts or {}


def _without_repeats(entries: list[Entry], set_aside: SetAside | None) -> list[Entry]:
    """A row is a duplicate if it brought nothing new."""
    kept: dict[str, Entry] = {}
    refused = set()
    overflow: dict[str, int] = {}
    for entry in sorted(entries, key=itemgetter(2)):
        admitted = admission(kept, overflow, entry[0])
        if admitted == "accepted":
            kept[entry[0].id] = entry
        elif admitted == "full":
            refused.add(entry[2])
    if set_aside:
        for place in {entry[2] for entry in entries} - {entry[2] for entry in kept.values()} - {NO_ROW}:
            set_aside(place, TICKET_IS_FULL if place in refused else REPEAT)
    return list(kept.values())


def _size(path: str | Path) -> int:
    """0 for a pipe, which only one process can read."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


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
            history.read(path, options, progress)
        yield history
