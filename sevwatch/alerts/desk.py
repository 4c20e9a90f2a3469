"""One transaction's work on incidents: bring them into line with the findings as they are stored now."""

from collections.abc import Iterable
from functools import cached_property

import msgspec

from sevwatch.alerts import groups, tables
from sevwatch.alerts.groups import Backlog, Rate
from sevwatch.alerts.incidents import (
    Call,
    Incident,
    Wanted,
    address,
    covers,
    most_urgent,
    note,
    take_findings,
)
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.silences import Silence, silenced_until
from sevwatch.model.findings import Finding, Lane
from sevwatch.model.time import HOUR, Instant
from sevwatch.store.tables import FINDINGS, ONLY, TICKETS
from sevwatch.store.transaction import Transaction

_LOOK_AT_LEAST_EVERY = 6 * HOUR
"""Retention deletes findings without a word, and their incidents must still end."""

_encode = msgspec.msgpack.Encoder().encode


class Desk:
    def __init__(self, tx: Transaction, settings: AlertSettings, routing: Routing, now: Instant) -> None:
        self.tx, self.now = tx, now
        self._settings, self._routing = settings, routing
        self._loaded: dict[str, tuple[Incident, bytes]] = {}
        self._rates: dict[str, Rate] = {}
        self._backlog: Backlog | None = None

    def follow(self, blanks: Iterable[Incident], *, release: Backlog | None = None) -> None:
        """Update these incidents; a blank one stands in for any not stored yet. Backlogs end by `release`."""
        blanks = list(blanks)
        self.tx.get_many(tables.INCIDENTS, [blank.key for blank in blanks])
        incidents = [self.load(blank) for blank in blanks]
        # Read after the incidents, whose versions the commit checks: older findings never replace newer.
        # A ticket holds all of its findings, so one that gave way is never seen without its successor.
        store = self.tx.store
        tickets = TICKETS.get_many(store, {each.ticket_id for each in incidents if each.ticket_id})
        found = []
        for incident in incidents:
            if incident.kind == "trend":
                finding = FINDINGS.get(store, incident.key.rpartition(":")[2])
                found.append((incident, [finding] if finding else []))
            elif incident.kind == "ticket":
                ticket = tickets.get(incident.ticket_id or "")
                found.append(
                    (incident, [f for f in ticket.findings if f.cycle == incident.cycle] if ticket else [])
                )
        # The tickets that have waited longest are the ones told alone.
        found.sort(key=lambda pair: (min((f.at for f in pair[1]), default=0.0), pair[0].key))
        for incident, findings in found:
            self._follow(incident, findings, release)

    def load(self, blank: Incident) -> Incident:
        if blank.key not in self._loaded:
            stored = self.tx.get(tables.INCIDENTS, blank.key)
            self._loaded[blank.key] = (stored or blank, _encode(stored))
        return self._loaded[blank.key][0]

    def finish(self) -> None:
        tx, now = self.tx, self.now
        for incident, before in self._loaded.values():
            if incident.members:
                self._speak_for_members(incident)
            if incident.status != "resolved" or incident.revision:
                tx.rank(tables.TIMERS, incident.key, self._next_look(incident))
            if _encode(incident) != before:
                tables.put_incident(tx, incident, now)
        for cause, rate in self._rates.items():
            tx.put(tables.RATES, cause, rate)
            tx.rank(tables.RATES.name, cause, now)
        if self._backlog:
            tx.put(tables.BACKLOG, ONLY, self._backlog)

    @cached_property
    def _silences(self) -> list[Silence]:
        return tables.active_silences(self.tx.store, self.now)

    @cached_property
    def _rebuilt_at(self) -> Instant:
        return tables.REBUILT.get(self.tx.store, ONLY) or 0.0

    def _follow(self, incident: Incident, findings: list[Finding], release: Backlog | None) -> None:
        new = take_findings(incident, findings, self.now)
        ends = {finding.id: silenced_until(finding, self._silences) for finding in incident.open_findings}
        incident.silenced_until = min(filter(None, ends.values()), default=None)
        audible = [finding for finding in incident.open_findings if not ends[finding.id]]
        calls = self._routing.calls(audible)
        was_held, incident.held, was_in = incident.held, False, incident.group
        if incident.kind == "ticket":
            if audible and self._needs_a_place(incident, audible, calls):
                self._place(incident, audible, new, release)
            elif new and not incident.audience and not incident.group and self._old(new):
                self._count_as_late(incident, new)
        if incident.held or was_held:
            rank = float(incident.lane != "page") if incident.held else None
            self.tx.rank(tables.HELD, incident.key, rank)
        own = calls
        if incident.group or incident.held:
            own = {name: call for name, call in calls.items() if _shows(incident, name, call.lane)}
        if incident.group:
            group = self._group(incident.group)
            groups.count(group, new if incident.group == was_in else ())
            asks = [(call.lane, name) for name, call in calls.items() if name not in own]
            self._ask(group, incident, asks)
        self._address(incident, own)
        if incident.status == "resolved" and self._rebuilt_at:
            self._resolve_forgotten(incident)

    def _resolve_forgotten(self, incident: Incident) -> None:
        """A page from before a rebuild may be open with no record of it. A needless resolve is ignored."""
        since = self._rebuilt_at - self._settings.backlog_age
        paged = [
            finding
            for finding in incident.findings
            if finding.lane == "page" and finding.at < self._rebuilt_at and (finding.resolved_at or 0) > since
        ]
        for name in self._routing.calls(paged):
            if self._routing.targets[name].type == "pagerduty":
                incident.audience.setdefault(name, Wanted("resolved", "page", self.now, blind=True))

    def _needs_a_place(self, incident: Incident, audible: list[Finding], calls: dict[str, Call]) -> bool:
        lane = most_urgent([finding.lane for finding in audible])
        if incident.group and (group := self.tx.get(tables.INCIDENTS, incident.group)):
            # What follows from a folded ticket, such as its missed deadline, joins it in the group.
            rejoins = group.status != "resolved" and covers(group.lane, lane)
            if rejoins and not covers(incident.placed, lane):
                incident.placed = lane
        # A destination that is new must not get every incident of the past weeks one by one.
        rerouted = incident.setup != self._routing.setup and not incident.group
        if rerouted and any(name not in incident.audience for name in calls):
            incident.placed = None
        incident.setup = self._routing.setup
        return not covers(incident.placed, lane)

    def _place(
        self, incident: Incident, audible: list[Finding], new: list[Finding], release: Backlog | None
    ) -> None:
        """Decide whether a ticket is told alone, in a group, or once the backlog is in."""
        settings, causes = self._settings, groups.causes_of(audible)
        if incident.group:
            self._ask(self._group(incident.group), incident, None)
            incident.group = None
        if release:
            summary = self._group(release.key)
            if not release.surfaces(causes, settings.storm_after):
                incident.group = summary.key
            elif summary.members:
                summary.members.surfaced += 1
        elif self._old(audible):
            incident.held = True
            self._count_as_late(incident, new)
            return
        elif settings.storm_after:
            rates = {cause: self._rate(cause) for cause in causes}
            at = min(finding.at for finding in audible)
            # A rebuild reads hours in seconds. By their own times its tickets fold as they did before.
            arrival = at if at < self._rebuilt_at else self.now
            if storm := groups.storm_for(rates, at, arrival, settings.storm_after, settings.storm_window):
                groups.count(self.load(storm), incident.open_findings, 1)
                incident.group = storm.key
        incident.placed = most_urgent([finding.lane for finding in audible])

    def _old(self, findings: list[Finding]) -> bool:
        return all(self.now - finding.at > self._settings.backlog_age for finding in findings)

    def _count_as_late(self, incident: Incident, new: list[Finding]) -> None:
        self._backlog = groups.backlog_now(self._backlog or self.tx.get(tables.BACKLOG, ONLY), self.now)
        summary, first = self._group(self._backlog.key), incident.backlog != self._backlog.key
        summary.held = summary.held or not summary.revision
        groups.count(summary, incident.findings if first else new, first)
        incident.backlog = summary.key

    def _rate(self, cause: str) -> Rate:
        if cause not in self._rates:
            self._rates[cause] = self.tx.get(tables.RATES, cause) or Rate()
        return self._rates[cause]

    def _group(self, key: str) -> Incident:
        return self.load(
            Incident(key, "backlog" if key.startswith("sevwatch:backlog") else "storm", self.now)
        )

    def _ask(self, group: Incident, member: Incident, asks: list[tuple[Lane, str]] | None) -> None:
        """With None the member leaves."""
        is_open = asks is not None and member.status != "resolved"
        groups.ask(group, member, [(member.lane, ""), *(asks or ())] if is_open else ())
        self.tx.rank(tables.members_index(group.key), member.key, member.opened_at if is_open else None)

    def _speak_for_members(self, group: Incident) -> None:
        calls, members = groups.restate(group, self.now), group.members
        if group.held or members is None:
            return
        self._address(group, calls)
        if group.kind == "backlog" and members.tickets - members.surfaced > self._settings.storm_after:
            note(group, self._routing.readers(), groups.news_of(members))

    def _address(self, incident: Incident, calls: dict[str, Call]) -> None:
        waiting = {
            tables.delivery_key(incident.key, name): (name, wanted)
            for name, wanted in incident.audience.items()
            if wanted.status == "open" and incident.status == "open" and self._routing.fallback(name)
        }
        stored = tables.DELIVERIES.get_many(self.tx.store, waiting) if waiting else {}
        undelivered = []
        for key, (name, wanted) in waiting.items():
            delivery = stored.get(key)
            late = wanted.lane == "page" and self.now >= wanted.since + self._settings.alert_fallback_after
            if not (delivery and delivery.shown) and (late or (delivery and delivery.rounds)):
                undelivered.append(name)
        incident.undelivered = tuple(undelivered)
        address(incident, self._routing.with_fallbacks(calls, undelivered), self.now)

    def _next_look(self, incident: Incident) -> Instant | None:
        if incident.status == "resolved":
            return None
        wait = self._settings.alert_fallback_after
        times = [self.now + (wait if incident.undelivered else _LOOK_AT_LEAST_EVERY), incident.silenced_until]
        times += (w.since + wait for w in incident.audience.values() if w.lane == "page" and w.live)
        return min(time for time in times if time and time > self.now)


def _shows(incident: Incident, destination: str, lane: Lane) -> bool:
    wanted = incident.audience.get(destination)
    return wanted is not None and wanted.live and covers(wanted.lane, lane)
