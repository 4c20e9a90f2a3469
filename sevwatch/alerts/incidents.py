"""Incidents, and what each destination should show of them.

- A ticket has one incident in each cycle. It holds the ticket's page and notify findings as they stand
  now, and is open while any of them is.
- An acknowledgement lasts until the incident is resolved, or rings again as `ringing` decides.
- A destination that was called stays open while the incident is as urgent as it was then, whatever
  becomes of routes and silences. Only the end of the trouble resolves an alert.
"""

import math
import re
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Literal, NamedTuple

from msgspec import Struct, field, structs

from sevwatch.model.findings import Finding, Lane
from sevwatch.model.time import Instant

IncidentKind = Literal["ticket", "trend", "storm", "backlog", "message", "write_back"]
IncidentStatus = Literal["open", "acknowledged", "resolved"]
Status = Literal[IncidentStatus, "noted"]
"""What is "noted" is said once and never resolved."""

_PLAIN = re.compile(r"[A-Za-z0-9._-]{1,100}")
_MOST_REMARKS = 10


class AlertReason(NamedTuple):
    """A reason to have a destination show an incident."""

    lane: Lane
    news: tuple[str, ...]
    """A mark for each thing worth a notification."""


class DesiredState(Struct, frozen=True):
    """What one destination should show."""

    status: Status
    lane: Lane
    since: Instant
    """When it was last called for afresh. A page with a new `since` must ring."""
    news: tuple[str, ...] = ()
    blind: bool = False
    """It may have been told before the store was rebuilt, so it is resolved whatever the record says."""
    arrivals: int = 0
    """The incident's count when this was wanted: what a reader of the message can have seen."""

    @property
    def live(self) -> bool:
        return self.status in ("open", "acknowledged")


class Bell(Struct, omit_defaults=True):
    """What an incident has rung for. `ringing` has the rules."""

    arrivals: int = 0
    rung: int = 0
    """The arrivals that there were at the last ring."""
    covered: int = 0
    """The arrivals that the last ring, or an acknowledgement since, covers."""
    new_after: int | None = None
    """The arrivals that were covered before the last ring. None for a first ring."""
    lane: Lane | None = None
    rang_at: Instant = 0.0
    again: int = 0
    """How often it has rung after an acknowledgement."""
    heard: dict[str, Lane] = {}
    """For a ticket's incident: it and the tickets merged into it, with the lane in which each arrived."""
    in_group: int = 0
    """For a folded ticket: the number of its arrival in the group."""
    page_resolved: bool = False
    """The last ring was resolved at the pager, so the next finding that pages is an arrival."""
    pager_events: dict[str, Instant] = {}
    """The latest that were taken from the pager, by id, with when each happened."""


class Acknowledgement(Struct, frozen=True, omit_defaults=True):
    at: Instant
    by: str
    up_to: int
    """The arrivals that it covers."""
    undone_at: Instant | None = None
    undone_by: str | None = None


class Incident(Struct, omit_defaults=True):
    """It holds no customer text."""

    key: str
    kind: IncidentKind
    opened_at: Instant
    status: IncidentStatus = "resolved"
    lane: Lane = "notify"
    summary: str = ""
    revision: int = 0
    resolved_at: Instant | None = None
    acknowledged_by: str | None = None
    ticket_id: str | None = None
    cycle: int | None = None
    findings: list[Finding] = []
    remarks: tuple[tuple[Instant, str], ...] = ()
    """What people did from a chat message."""
    audience: dict[str, DesiredState] = {}
    undelivered: tuple[str, ...] = ()
    """Destinations whose fallback is called."""
    silenced_until: Instant | None = None
    placed: Lane | None = None
    """The lane for which it was decided whether it is told alone or in a group."""
    setup: str = ""
    """The routing under which that was decided."""
    held: bool = False
    """Waiting for the rest of a backlog."""
    backlog: str | None = None
    """The summary that has counted it."""
    group: str | None = None
    """The storm or summary that speaks for it."""
    asks: tuple[tuple[Lane, str], ...] = ()
    """Where it needs that group to be shown."""
    members: "Members | None" = None
    bell: Bell = field(default_factory=Bell)
    acknowledgements: tuple[Acknowledgement, ...] = ()
    """The latest ones, oldest first. They outlast a ring, which clears `acknowledged_by`."""

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == "open"]


class Members(Struct, omit_defaults=True):
    """The tickets that a storm or a summary speaks for."""

    cause: str = ""
    tickets: int = 0
    findings: dict[str, int] = {}
    """By kind."""
    surfaced: int = 0
    """Tickets of a backlog that were told on their own."""
    asks: dict[Lane, dict[str, int]] = {}
    """How many open members need each destination. Under "" is how many are open."""
    before: int = 0
    """Tickets of a storm that were told on their own before it formed. `tickets` leaves them out."""
    alone: list[str] = []
    """Their incidents."""

    @property
    def open(self) -> int:
        return sum(counts.get("", 0) for counts in self.asks.values())


def incident_key(kind: IncidentKind, *parts: object) -> str:
    """Short and plain enough for any destination and any URL, whatever the parts are."""
    plain = (
        text if _PLAIN.fullmatch(text) else "~" + blake2b(text.encode(), digest_size=12).hexdigest()
        for text in map(str, parts)
    )
    return ":".join(("sevwatch", kind, *plain))


def ticket_key(ticket_id: str, cycle: int | None) -> str:
    """Nothing else goes into it, so a store rebuilt from its input pages under the same key."""
    return incident_key("ticket", ticket_id, cycle or 1)


def most_urgent(lanes: Iterable[Lane]) -> Lane:
    return "page" if "page" in lanes else "notify"


def covers(lane: Lane | None, other: Lane) -> bool:
    """Whether `lane` is at least as urgent."""
    return lane in ("page", other)


def leading(findings: Iterable[Finding]) -> Finding:
    """The finding that says best what is wrong: the cause, before the clock that it set off."""
    return min(
        findings,
        key=lambda f: (f.status != "open", f.lane != "page", f.kind.startswith("sla_"), not f.rules, -f.at),
    )


def take_findings(incident: Incident, findings: Iterable[Finding], now: Instant) -> list[Finding]:
    """Replace the findings with their current state, and return those that are new."""
    known = {finding.id for finding in incident.findings}
    incident.findings = [finding for finding in findings if finding.lane != "digest"]
    if incident.findings:
        incident.summary = leading(incident.findings).summary
    lanes = [finding.lane for finding in incident.open_findings]
    move(incident, most_urgent(lanes) if lanes else None, now)
    return [finding for finding in incident.findings if finding.id not in known]


def move(incident: Incident, lane: Lane | None, now: Instant) -> None:
    """Open it in `lane`, or with None resolve it."""
    if lane is None:
        incident.resolved_at = incident.resolved_at or now
        incident.status, incident.placed, incident.undelivered = "resolved", None, ()
        return
    if incident.status == "resolved":
        incident.opened_at, incident.resolved_at, incident.remarks = now, None, ()
    if incident.status == "resolved" or not covers(incident.lane, lane):
        incident.status, incident.acknowledged_by = "open", None
    incident.lane = lane


def remark(incident: Incident, text: str, now: Instant) -> None:
    if all(text != said for _, said in incident.remarks):
        incident.remarks = (*incident.remarks, (now, text))[-_MOST_REMARKS:]


def address(
    incident: Incident, calls: Mapping[str, AlertReason], now: Instant, *, anew: bool = False
) -> None:
    """Work out what each destination should show, given those that are called for now."""
    for name in dict.fromkeys((*incident.audience, *calls)):
        before = incident.audience.get(name)
        if call := calls.get(name):
            since = max(now, math.nextafter(before.since, math.inf)) if before else now
            if before and before.live and before.lane == call.lane and not anew:
                since = before.since
            arrivals = incident.bell.arrivals
            incident.audience[name] = DesiredState(
                incident.status, call.lane, since, call.news, arrivals=arrivals
            )
        elif before and before.live:
            status = incident.status if covers(incident.lane, before.lane) else "resolved"
            incident.audience[name] = structs.replace(before, status=status)


def note(incident: Incident, destinations: Iterable[str], news: tuple[str, ...] = ()) -> None:
    """Have it said once, in those of the destinations that do not follow it already."""
    for name in destinations:
        if name not in incident.audience or incident.audience[name].status == "noted":
            incident.audience[name] = DesiredState("noted", "notify", incident.opened_at, news)
