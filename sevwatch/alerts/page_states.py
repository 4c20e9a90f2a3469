"""Where an open incident stands for whoever is on call, and the order in which to take incidents up.

Nothing here is stored: deadlines move without a finding, so they are worked out when someone looks.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from sevwatch.alerts import lookup, tables
from sevwatch.alerts.alert import is_overdue, running_deadline
from sevwatch.alerts.incidents import Incident, ticket_key
from sevwatch.alerts.ringing import acknowledged_in_group
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.silences import Silence, silenced_until
from sevwatch.history.tickets import stored_family
from sevwatch.model.findings import Lane
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE, Instant
from sevwatch.store.tables import TICKETS
from sevwatch.streams.live import Live

_MOST_RANKED = 200
"""Each costs a replay of its ticket. Incidents beyond these follow in the order that their records give."""
_MEMBERS_READ = 50
_SENT_WITHIN = MINUTE


class PageState(NamedTuple):
    key: str
    """The incident's."""
    lane: Lane
    opened_at: Instant
    arrivals: int
    seconds_left: float | None
    """Zero or less once the deadline is missed. For a group, the least of its tickets'."""
    acknowledged_by: str | None
    by_group: bool
    """The acknowledgement is that of the group which speaks for it."""
    unseen: int
    """Tickets that have joined since the acknowledgement."""
    silenced_until: Instant | None
    """Set only if all that is urgent about it is silenced."""
    unreached: tuple[str, ...]
    """Destinations that should have been told by now."""
    reached_nobody: bool
    group: str | None

    @property
    def untaken(self) -> bool:
        return self.silenced_until is None and (self.acknowledged_by is None or self.unseen > 0)

    @property
    def urgency(self) -> tuple[bool, bool, float, Instant, str]:
        """Least is first: pages, then what nobody has taken, then the earliest deadline, then the oldest.

        Without a deadline nothing says that it can wait, so it counts as due now.
        """
        return self.lane != "page", not self.untaken, self.seconds_left or 0.0, self.opened_at, self.key


class PageStates:
    """As of one instant."""

    def __init__(self, deployment: Live[AlertSettings]) -> None:
        self._deployment, self._store, self._now = deployment, deployment.store, deployment.loop.wall()
        self._known: dict[str, PageState] = {}

    def of_incidents(self, incidents: Iterable[Incident]) -> dict[str, PageState]:
        """By key, for those that are not resolved."""
        incidents = [each for each in incidents if each.status != "resolved"]
        new = [each for each in incidents if each.key not in self._known]
        deadlines = self._deadlines([each.ticket_id for each in new if each.ticket_id])
        groups = tables.INCIDENTS.get_many(self._store, {each.group for each in new if each.group})
        for each in new:
            group, due = groups.get(each.group or ""), deadlines.get(each.ticket_id or "")
            self._known[each.key] = self._state(each, group, due)
        return {each.key: self._known[each.key] for each in incidents}

    def of_tickets(self, ticket_ids: Iterable[str]) -> dict[str, PageState]:
        """Each ticket's most urgent open incident. Tickets that are merged share theirs."""
        keys = {
            ticket.id: self._keys(ticket) for ticket in TICKETS.get_many(self._store, ticket_ids).values()
        }
        incidents = tables.INCIDENTS.get_many(self._store, set(chain.from_iterable(keys.values())))
        states = self.of_incidents(incidents.values())
        return {
            ticket_id: min(found, key=lambda state: state.urgency)
            for ticket_id, some in keys.items()
            if (found := [states[key] for key in some if key in states])
        }

    def by_urgency(self, *, pages_only: bool = False) -> Iterator[Incident]:
        """The open incidents that no group speaks for. Notifications are read only once pages run out."""
        yield from self.ranked(list(tables.INCIDENTS.listed(self._store, tables.OPEN_PAGES)))
        latest = None if pages_only else lookup.open_incidents(self._store, _MOST_RANKED)
        while latest:
            yield from self.ranked([each for each in latest if each.lane != "page"])
            latest = lookup.open_incidents(self._store, _MOST_RANKED, latest.next) if latest.next else None

    def count_untaken(self, ranked: Sequence[Incident]) -> int:
        states = self.of_incidents(ranked[:_MOST_RANKED]).values()
        return sum(state.untaken for state in states) + sum(map(_looks_untaken, ranked[_MOST_RANKED:]))

    def members_by_urgency(self, group: str) -> list[Incident]:
        return self.ranked(list(tables.INCIDENTS.listed(self._store, tables.members_index(group))))

    def ranked(self, incidents: Sequence[Incident]) -> list[Incident]:
        """Those that are not resolved, the most urgent first."""
        rough = sorted(
            (each for each in incidents if each.status != "resolved"),
            key=lambda each: (each.lane != "page", not _looks_untaken(each), each.opened_at),
        )
        states = self.of_incidents(rough[:_MOST_RANKED])
        return sorted(rough[:_MOST_RANKED], key=lambda each: states[each.key].urgency) + rough[_MOST_RANKED:]

    @cached_property
    def _silences(self) -> list[Silence]:
        return tables.active_silences(self._store, self._now)

    def _keys(self, ticket: Ticket) -> set[str]:
        return {
            ticket_key(member.id, finding.cycle)
            for member in stored_family(self._store, ticket)
            for finding in member.findings
            if finding.status == "open" and finding.lane != "digest"
        }

    def _deadlines(self, ticket_ids: list[str]) -> dict[str, Instant | None]:
        """A merged ticket has its survivor's."""
        if not ticket_ids:
            return {}
        states = {past.ticket.id: past.state for past in self._deployment.history().named(ticket_ids)}
        survivors = self._deadlines(
            list({state.merged_into for state in states.values() if state.merged_into})
        )
        return {
            ticket_id: survivors.get(state.merged_into) if state.merged_into else running_deadline(state)
            for ticket_id, state in states.items()
        }

    def _state(self, incident: Incident, group: Incident | None, due: Instant | None) -> PageState:
        left = None if due is None else due - self._now
        if due is not None and is_overdue(incident, due, self._now):
            left = min(due - self._now, 0.0)
        by = incident.acknowledged_by if incident.status == "acknowledged" else None
        by_group = acknowledged_in_group(incident, group) if group and not by else None
        unseen = incident.bell.arrivals - incident.bell.covered if by else 0
        ends = [silenced_until(f, self._silences) for f in incident.open_findings if f.lane == incident.lane]
        if incident.members:
            members = self.of_incidents(lookup.members_of(self._store, incident.key, _MEMBERS_READ)).values()
            left = min((m.seconds_left for m in members if m.seconds_left is not None), default=None)
            ends = [member.silenced_until for member in members]
            index = tables.arrivals_index(incident.key, incident.lane)
            unseen = unseen and self._store.size(index, incident.bell.covered + 1, math.inf)
        silenced = min(filter(None, ends)) if ends and all(ends) else None
        unheard, unreached = self._reach(incident, group)
        return PageState(
            incident.key,
            incident.lane,
            incident.opened_at,
            incident.bell.arrivals,
            left,
            by or by_group,
            bool(by_group),
            unseen,
            silenced,
            unreached,
            unheard and not (by or by_group or silenced or incident.held),
            incident.group,
        )

    def _reach(self, incident: Incident, group: Incident | None) -> tuple[bool, tuple[str, ...]]:
        """Whether no destination has it although one should by now, and those that are failing or late."""
        settings = self._deployment.settings
        if settings.alert_dry_run or not settings.targets():
            return True, ()
        calls = {
            tables.delivery_key(speaker.key, name): (name, wanted)
            for speaker in (incident, group)
            if speaker and speaker.status == "open"
            for name, wanted in speaker.audience.items()
            if wanted.live
        }
        if not calls:
            return self._now - incident.opened_at > _SENT_WITHIN, ()
        deliveries = tables.DELIVERIES.get_many(self._store, calls)
        reached, unreached = False, set()
        for key, (name, wanted) in calls.items():
            delivery = deliveries.get(key)
            if delivery and delivery.shows(wanted):
                reached = True
            elif (delivery and delivery.failing_since) or self._now - wanted.since > _SENT_WITHIN:
                unreached.add(name)
        return bool(unreached) and not reached, tuple(sorted(unreached))


def _looks_untaken(incident: Incident) -> bool:
    """By its record alone."""
    return incident.status == "open" and incident.silenced_until is None
