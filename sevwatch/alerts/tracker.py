"""Reading the monitor's announcements, and the incidents' timers. Several processes may do it at once."""

import math
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from sevwatch.alerts import tables
from sevwatch.alerts.careful_updating import ODD_INCIDENTS, CarefulUpdate
from sevwatch.alerts.incidents import Incident, incident_key, ticket_key
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.updating import IncidentUpdate
from sevwatch.alerts.write_back import RAISING, queue_write_backs
from sevwatch.failures.repairs import FORESEEN
from sevwatch.store.base import slices
from sevwatch.store.outbox import FOR_ALERTS
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import Table, Transaction, first_members, members, transact
from sevwatch.streams.live import Live

_ENTRIES_READ = 500
_DECODED_AT_ONCE = 5
_AT_ONCE = 250
_KEEP_TIME_EVERY = 0.2
_RULES_EDITION = 2
"""Raise it when the rules for incidents change, to have every open one looked at after the upgrade."""


class _Mention(Struct, frozen=True, gc=False):
    """As much of a finding as it takes to know where to look. Most need nothing, so no more is decoded."""

    id: str
    kind: str
    lane: str
    ticket_id: str | None = None
    cycle: int | None = None


class _Mentions(Struct):
    findings: list[_Mention] = []
    merged: list[_Mention] = []


class _Subject(NamedTuple):
    ticket_id: str | None
    cycle: int | None
    trend: str | None = None


class _Pending(NamedTuple):
    """What is left to do for one entry of the outbox."""

    subjects: dict[_Subject, None]
    pages: dict[_Subject, None]
    raised: set[str]
    """Tickets that may need a write-back."""

    def without(self, followed: Container[_Subject]) -> "_Pending":
        subjects = {subject: None for subject in self.subjects if subject not in followed}
        return _Pending(subjects, {page: None for page in self.pages if page in subjects}, self.raised)


_ANNOUNCEMENTS = Table(FOR_ALERTS.name, _Mentions)


class Tracker:
    """An entry only says where to look, so reading it twice or out of order changes nothing."""

    def __init__(self, deployment: Live[AlertSettings]) -> None:
        self._deployment, self._store, self._settings = deployment, deployment.store, deployment.settings
        self._routing = Routing(deployment.settings)
        self._read: dict[str, _Pending] = {}
        self._setup_checked = self._rebuilding = False
        self._time_kept_at = -math.inf

    def run(self) -> bool:
        """True if more is waiting."""
        busy, now = self._take_announcements(), self._deployment.loop.wall()
        if abs(now - self._time_kept_at) >= _KEEP_TIME_EVERY:
            if self._keep_time():
                return True
            self._time_kept_at = now
        return busy

    def _take_announcements(self) -> bool:
        keys = first_members(self._store, FOR_ALERTS.name, _ENTRIES_READ)
        if not keys or not self._settled():
            return False
        fresh = dict(self._entries([key for key in keys if key not in self._read]))
        read = self._read | fresh
        self._read = read = {key: read[key] for key in keys if key in read}
        if fresh and len(keys) < _ENTRIES_READ and not any(e.subjects or e.raised for e in read.values()):
            # While only digest findings come, their entries are left to gather and removed in one commit.
            return False
        # Pages overtake the queue. What is left of their entries stays in it.
        subjects = dict.fromkeys(islice((page for e in read.values() for page in e.pages), _AT_ONCE))
        room = _AT_ONCE // 10 if subjects else _AT_ONCE
        done: dict[str, _Pending] = {}
        for key, entry in read.items():
            rest = [subject for subject in entry.subjects if subject not in subjects]
            subjects |= dict.fromkeys(rest[:room])
            room -= len(rest)
            if room < 0:
                break
            done[key] = entry

        def work(update: IncidentUpdate) -> None:
            update.follow(_blank(subject, update.now) for subject in subjects)
            raised = {ticket_id for entry in done.values() for ticket_id in entry.raised}
            queue_write_backs(update.tx, self._deployment, self._routing, raised, update.now)
            FOR_ALERTS.remove(update.tx, *done)

        self._update(work)
        self._read = {key: entry.without(subjects) for key, entry in read.items() if key not in done}
        return bool(self._read) or len(keys) == _ENTRIES_READ

    def _keep_time(self) -> bool:
        """End silences, ring again, call fallbacks and release backlogs. True if more is waiting."""
        store, now = self._store, self._deployment.loop.wall()
        if not self._settled():
            return False
        if not self._setup_checked:
            transact(store, "incidents", self._notice_new_setup)
            self._setup_checked = True
        backlog = tables.BACKLOG.get(store, ONLY)
        if backlog and backlog.holding_since and backlog.ripe(now, self._deployment.now()):
            self._update(self._release)
            return True
        if store.scan(ODD_INCIDENTS.name, -math.inf, now, 1):
            self._update(self._try_odd_ones)
            return True
        if tables.LOOK_AGAIN.oldest(store) is None and not store.scan(tables.TIMERS, -math.inf, now, 1):
            return False
        self._update(self._look_again)
        return True

    def _settled(self) -> bool:
        if not self._deployment.settled():
            self._rebuilding = True
            return False
        if self._rebuilding:
            now = self._deployment.loop.wall()
            transact(self._store, "incidents", lambda tx: tx.put(tables.REBUILT, ONLY, now))
            self._rebuilding = self._setup_checked = False
        return True

    def _entries(self, keys: list[str]) -> Iterator[tuple[str, _Pending]]:
        """A few at a time: one may hold a whole batch's findings."""
        for some in slices(keys, _DECODED_AT_ONCE):
            for key, announcement in _ANNOUNCEMENTS.get_many(self._store, some).items():
                yield key, self._entry(announcement)

    def _entry(self, announcement: _Mentions) -> _Pending:
        entry = _Pending({}, {}, set())
        for each in (*announcement.findings, *announcement.merged):
            if each.lane != "digest":
                subject = _Subject(each.ticket_id, each.cycle, None if each.ticket_id else each.id)
                entry.subjects[subject] = None
                if each.lane == "page":
                    entry.pages[subject] = None
            if self._settings.write_back and each.ticket_id and each.kind in RAISING:
                entry.raised.add(each.ticket_id)
        return entry

    def _update(self, work: Callable[[IncidentUpdate], None]) -> None:
        loop = self._deployment.loop

        def in_transaction(tx: Transaction, kind: type[IncidentUpdate] = IncidentUpdate) -> None:
            update = kind(tx, self._settings, self._routing, loop.rubric(), loop.wall())
            work(update)
            update.finish()

        try:
            transact(self._store, "incidents", in_transaction)
        except FORESEEN:
            raise
        except Exception:  # noqa: BLE001
            transact(self._store, "incidents", lambda tx: in_transaction(tx, CarefulUpdate))

    def _notice_new_setup(self, tx: Transaction) -> None:
        setup = f"{self._routing.setup} {_RULES_EDITION}"
        if tx.get(tables.SETUP, ONLY) != setup:
            tx.put(tables.SETUP, ONLY, setup)
            tables.LOOK_AGAIN.put(tx, tables.EVERY_INCIDENT, self._deployment.loop.wall())

    def _look_again(self, update: IncidentUpdate) -> None:
        tx = update.tx
        asked = tables.LOOK_AGAIN.due(tx, math.inf, _AT_ONCE)
        tables.LOOK_AGAIN.remove(tx, *asked)
        if tables.EVERY_INCIDENT in asked.values():
            for key in members(self._store, tables.TIMERS):
                tx.rank(tables.TIMERS, key, update.now)
        due = first_members(self._store, tables.TIMERS, _AT_ONCE, update.now)
        update.follow(_stored(tx, [*asked.values(), *due], tables.TIMERS))

    def _try_odd_ones(self, update: IncidentUpdate) -> None:
        odd = ODD_INCIDENTS.due(update.tx, update.now, _AT_ONCE)
        ODD_INCIDENTS.remove(update.tx, *odd)
        update.follow(odd.values())

    def _release(self, update: IncidentUpdate) -> None:
        tx = update.tx
        if (backlog := tx.get(tables.BACKLOG, ONLY)) is None:
            return
        held = first_members(self._store, tables.HELD, _AT_ONCE)
        update.follow(_stored(tx, held, tables.HELD), release=backlog)
        if len(held) < _AT_ONCE:
            backlog.holding_since = None
            update.load(Incident(backlog.key, "backlog", update.now)).held = False
        tx.put(tables.BACKLOG, ONLY, backlog)


def _blank(subject: _Subject, now: float) -> Incident:
    ticket_id, cycle, trend = subject
    if ticket_id is None:
        return Incident(incident_key("trend", trend), "trend", now)
    return Incident(ticket_key(ticket_id, cycle), "ticket", now, ticket_id=ticket_id, cycle=cycle)


def _stored(tx: Transaction, keys: list[str], index: str) -> Iterable[Incident]:
    """A key without an incident leaves the index, so that it cannot be due for ever."""
    found = tx.get_many(tables.INCIDENTS, keys)
    for key in keys:
        if key not in found:
            tx.rank(index, key, None)
    return found.values()
