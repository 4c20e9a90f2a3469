"""One transaction's work on incidents: bring them into line with the findings as they are stored now."""

import math
from collections.abc import Iterable
from functools import cached_property

import msgspec

from sevwatch.alerts import groups, ringing, tables
from sevwatch.alerts.groups import Backlog, StormRate
from sevwatch.alerts.incidents import (
    AlertReason,
    DesiredState,
    Incident,
    address,
    covers,
    most_urgent,
    note,
    take_findings,
)
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.silences import Silence, silenced_until
from sevwatch.history.tickets import stored_family
from sevwatch.model.facts import Merged
from sevwatch.model.findings import Finding, Lane
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import HOUR, Instant
from sevwatch.rules import Rubric
from sevwatch.store.tables import FINDINGS, ONLY, TICKETS
from sevwatch.store.transaction import Transaction

_LOOK_AT_LEAST_EVERY = 6 * HOUR
"""Retention deletes findings without a word, and their incidents must still end."""

_LANES: tuple[Lane, ...] = ("page", "notify")
_encode = msgspec.msgpack.Encoder().encode


class IncidentUpdate:
    def __init__(
        self, tx: Transaction, settings: AlertSettings, routing: Routing, rubric: Rubric, now: Instant
    ) -> None:
        self.tx, self.now = tx, now
        self._settings, self._routing, self._rubric = settings, routing, rubric
        self._loaded: dict[str, tuple[Incident, bytes]] = {}
        self._rates: dict[str, StormRate] = {}
        self._backlog: Backlog | None = None
        self._arrivals: dict[str, dict[str, int | None]] = {}
        """This transaction's changes to the indexes of arrivals, which a scan does not show yet."""
        self._rings_at: dict[str, Instant] = {}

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
            self._follow(incident, findings, tickets.get(incident.ticket_id or ""), release)

    def load(self, blank: Incident) -> Incident:
        if blank.key not in self._loaded:
            stored = self.tx.get(tables.INCIDENTS, blank.key)
            self._loaded[blank.key] = (stored or blank, _encode(stored))
            if stored and stored.members and (lane := ringing.lane_told_without_a_bell(stored)):
                stored.bell.lane, stored.bell.rang_at = lane, stored.opened_at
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
            tx.put_listed(tables.RATES, cause, rate, now)
        if self._backlog:
            tx.put(tables.BACKLOG, ONLY, self._backlog)

    @cached_property
    def _silences(self) -> list[Silence]:
        return tables.active_silences(self.tx.store, self.now)

    @cached_property
    def _rebuilt_at(self) -> Instant:
        return tables.REBUILT.get(self.tx.store, ONLY) or 0.0

    def _follow(
        self, incident: Incident, findings: list[Finding], ticket: Ticket | None, release: Backlog | None
    ) -> None:
        if lane := ringing.lane_told_without_a_bell(incident):
            self._adopt(incident, lane, ticket)
        paged = _paging(incident)
        new = take_findings(incident, findings, self.now)
        ringing.settle(incident)
        if paged and not paged & _paging(incident):
            ringing.end_page(incident.bell)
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
        lane = most_urgent([finding.lane for finding in audible]) if audible else None
        group = self._group(incident.group) if incident.group else None
        acknowledged = "acknowledged" in (incident.status, group and group.status) or bool(
            group and ringing.acknowledged_in_group(incident, group)
        )
        tickets = self._tickets_in(audible, ticket)
        page_resolved = incident.bell.page_resolved or (group and group.bell.page_resolved)
        if page_resolved and any(finding.lane == "page" and finding.status == "open" for finding in new):
            incident.bell.heard = {}
        arrived = ringing.hear(incident.bell, lane, tickets, acknowledged=acknowledged)
        own = calls
        if incident.group or incident.held:
            own = {name: call for name, call in calls.items() if _shows(incident, name, call.lane)}
        if group:
            groups.count(group, new if incident.group == was_in else ())
            asks = [(call.lane, name) for name, call in calls.items() if name not in own]
            if lane and (arrived or incident.group != was_in):
                incident.bell.in_group = group.bell.arrivals = group.bell.arrivals + 1
            self._ask(group, incident, asks, lane)
        uncovered = incident.bell.arrivals > incident.bell.covered
        self._address(incident, own, anew=lane is not None and uncovered and self._ring(incident, lane))
        if incident.status == "resolved" and self._rebuilt_at:
            self._resolve_forgotten(incident)

    def _tickets_in(self, findings: list[Finding], ticket: Ticket | None) -> set[str]:
        """The tickets that an incident's findings call for attention to. A trend counts as one."""
        if ticket is None:
            return {""}
        if any(type(fact) is Merged for fact in ticket.facts):
            return {ticket.id}
        family = stored_family(self.tx.store, ticket)
        return {ticket.id} | ringing.merged_in(findings, family, self._rubric)

    def _adopt(self, incident: Incident, lane: Lane, ticket: Ticket | None) -> None:
        """Count it as rung, unless it was folded into a group that had been acknowledged already."""
        if incident.group and (group := self._group(incident.group)).status == "acknowledged":
            keys = [tables.delivery_key(group.key, name) for name in group.audience]
            deliveries = tables.DELIVERIES.get_many(self.tx.store, keys).values()
            sent = [each for delivery in deliveries for each in delivery.attempts]
            if incident.opened_at > max((a.at for a in sent if a.action == "acknowledge"), default=math.inf):
                return
        incident.bell.lane, incident.bell.rang_at = lane, incident.opened_at
        incident.bell.heard = dict.fromkeys(self._tickets_in(incident.open_findings, ticket), lane)

    def _ring(self, incident: Incident, lane: Lane) -> bool:
        """Ring for arrivals that nothing covers, or else come back when that is due."""
        due = ringing.ring_due(incident, lane)
        if due is not None and due <= self.now:
            ringing.ring(incident, lane, self.now)
            return True
        if due is not None:
            self._rings_at[incident.key] = due
        return False

    def _has_uncovered(self, group: Incident) -> bool:
        index, covered = tables.arrivals_index(group.key, group.lane), group.bell.covered
        if group.bell.arrivals == covered:
            return False
        changed = self._arrivals.get(index, {})
        stored = dict(self.tx.store.scan(index, covered + 1, math.inf, len(changed) + 1))
        return any((number or 0) > covered for number in (stored | changed).values())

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
                incident.audience.setdefault(name, DesiredState("resolved", "page", self.now, blind=True))

    def _needs_a_place(
        self, incident: Incident, audible: list[Finding], calls: dict[str, AlertReason]
    ) -> bool:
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
            self._ask(self._group(incident.group), incident, None, None)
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
            most, window = settings.storm_after, settings.storm_window
            if storm := groups.storm_for(incident.key, rates, at, arrival, most, window):
                groups.fold(incident, self.load(storm))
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

    def _rate(self, cause: str) -> StormRate:
        if cause not in self._rates:
            self._rates[cause] = self.tx.get(tables.RATES, cause) or StormRate()
        return self._rates[cause]

    def _group(self, key: str) -> Incident:
        return self.load(
            Incident(key, "backlog" if key.startswith("sevwatch:backlog") else "storm", self.now)
        )

    def _ask(
        self, group: Incident, member: Incident, asks: list[tuple[Lane, str]] | None, calling: Lane | None
    ) -> None:
        """With no `asks` the member leaves. `calling` is its lane, unless it is silenced or over."""
        is_open = asks is not None and member.status != "resolved"
        groups.ask(group, member, [(member.lane, ""), *(asks or ())] if is_open else ())
        self.tx.rank(tables.members_index(group.key), member.key, member.opened_at if is_open else None)
        for lane in _LANES:
            index = tables.arrivals_index(group.key, lane)
            number = member.bell.in_group if lane == calling else None
            self._arrivals.setdefault(index, {})[member.key] = number
            self.tx.rank(index, member.key, number)

    def _speak_for_members(self, group: Incident) -> None:
        calls, members = groups.restate(group, self.now), group.members
        ringing.settle(group)
        if group.held or members is None:
            return
        self._address(group, calls, anew=self._has_uncovered(group) and self._ring(group, group.lane))
        if group.kind == "backlog" and members.tickets - members.surfaced > self._settings.storm_after:
            note(group, self._routing.readers(), groups.news_of(members))

    def _address(self, incident: Incident, calls: dict[str, AlertReason], *, anew: bool) -> None:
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
            if not (delivery and delivery.shows(wanted)) and (late or (delivery and delivery.rounds)):
                undelivered.append(name)
        incident.undelivered = tuple(undelivered)
        address(incident, self._routing.with_fallbacks(calls, undelivered), self.now, anew=anew)

    def _next_look(self, incident: Incident) -> Instant | None:
        if incident.status == "resolved":
            return None
        wait = self._settings.alert_fallback_after
        times = [self.now + (wait if incident.undelivered else _LOOK_AT_LEAST_EVERY), incident.silenced_until]
        times += (w.since + wait for w in incident.audience.values() if w.lane == "page" and w.live)
        times.append(self._rings_at.get(incident.key))
        return min(time for time in times if time and time > self.now)


def _paging(incident: Incident) -> set[str]:
    return {finding.id for finding in incident.open_findings if finding.lane == "page"}


def _shows(incident: Incident, destination: str, lane: Lane) -> bool:
    wanted = incident.audience.get(destination)
    return wanted is not None and wanted.live and covers(wanted.lane, lane)
