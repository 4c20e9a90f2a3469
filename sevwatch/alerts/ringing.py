"""When an incident rings: every unhandled ticket must have rung since any acknowledgement that missed it.

- Each ticket that comes to need attention in an incident is an arrival, and arrivals are numbered.
- A ring covers the arrivals so far. An acknowledgement covers those in the message or page it was made on.
- Arrivals that neither covers ring again, at gaps that double. An acknowledgement made at the pager may
  not be reported, so a page counts as acknowledged once it is `LONGEST_GAP` old.
"""

from collections.abc import Collection, Iterable

from msgspec import structs

from sevwatch.alerts.incidents import Acknowledgement, Bell, Incident, address, covers, most_urgent
from sevwatch.model.facts import Classified, Message, Opened, Reviewed
from sevwatch.model.findings import Finding, Lane
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE, Instant
from sevwatch.monitor.corrections import corrected
from sevwatch.rules import Rubric

FIRST_GAP = 15.0
LONGEST_GAP = 15 * MINUTE
_MOST_ACKNOWLEDGEMENTS = 20


def merged_in(findings: Collection[Finding], family: list[Ticket], rubric: Rubric) -> set[str]:
    """The P1s merged into the survivor, first in `family`, that have only its findings to ring for them.

    One that was filed as a P1 is in order until the deadline passes. A routine duplicate never counts.
    """
    overdue = any(finding.kind == "sla_missed" for finding in findings)
    return {
        ticket.id
        for ticket in family[1:]
        if _is_p1(corrected(ticket, family), rubric, overdue=overdue)
        and not any(finding.lane == "page" and finding.status == "open" for finding in ticket.findings)
    }


def _is_p1(ticket: Ticket, rubric: Rubric, *, overdue: bool) -> bool:
    if levels := [fact.severity for fact in ticket.facts if isinstance(fact, Classified | Reviewed)]:
        return overdue and "P1" in levels
    readings = (fact.reading for fact in ticket.facts if isinstance(fact, Opened | Message))
    return any(rule.severity == "P1" for each in readings for rule in rubric.assess_reading(each).enforced)


def hear(bell: Bell, lane: Lane | None, tickets: Iterable[str], *, acknowledged: bool) -> bool:
    """Note which tickets call for attention, with None if all is silenced. True if that is an arrival.

    A silence makes the bell forget, so that its end is an arrival, unless someone has taken the ticket on.
    """
    calling = dict.fromkeys(tickets, lane) if lane else {}
    new = {ticket: wanted for ticket, wanted in calling.items() if not covers(bell.heard.get(ticket), wanted)}
    bell.heard = bell.heard | new if acknowledged else calling
    bell.arrivals += bool(new)
    return bool(new)


def end_page(bell: Bell) -> None:
    """What it paged for is over, so the next page is a first one."""
    bell.heard = dict.fromkeys(bell.heard, "notify")
    bell.lane = bell.lane and "notify"


def settle(incident: Incident) -> None:
    """Have the bell follow an incident that has ended or fallen to the notify lane."""
    if incident.status == "resolved":
        incident.bell.lane, incident.bell.heard = None, {}
    elif incident.lane != "page":
        end_page(incident.bell)


def ring_due(incident: Incident, lane: Lane) -> Instant | None:
    """When an arrival in this lane that nothing covers is to ring. Reminders do for an open notification."""
    bell = incident.bell
    if not covers(bell.lane, lane):
        return 0.0
    if incident.status == "acknowledged":
        return bell.rang_at + min(FIRST_GAP * 2.0 ** min(bell.again, 10), LONGEST_GAP)
    return bell.rang_at + LONGEST_GAP if lane == "page" else None


def ring(incident: Incident, lane: Lane, now: Instant) -> None:
    bell = incident.bell
    if covers(bell.lane, lane):
        bell.again, bell.new_after = bell.again + (incident.status == "acknowledged"), bell.covered
    else:
        bell.lane, bell.again, bell.new_after = lane, 0, None
    bell.rang_at, bell.rung, bell.covered = now, bell.arrivals, bell.arrivals
    bell.page_resolved = False
    incident.status, incident.acknowledged_by = "open", None


def acknowledge(incident: Incident, by: str, up_to: int, now: Instant) -> bool:
    """False if that changes nothing: it has ended, or has rung since for more than this person saw."""
    bell, up_to = incident.bell, min(up_to, incident.bell.arrivals)
    if incident.status == "resolved" or up_to < bell.rung:
        return False
    if incident.status == "acknowledged" and up_to <= bell.covered:
        return False
    incident.status, incident.acknowledged_by, bell.covered = "acknowledged", by, max(up_to, bell.covered)
    given = (*incident.acknowledgements, Acknowledgement(now, by, bell.covered))
    incident.acknowledgements = given[-_MOST_ACKNOWLEDGEMENTS:]
    address(incident, {}, now)
    return True


def undo_acknowledgement(incident: Incident, by: str, now: Instant) -> bool:
    """Have it ring afresh, since a pager cannot take an acknowledgement back. False if it has none."""
    if not lapse(incident, by, now):
        return False
    incident.bell.lane, incident.bell.covered = None, 0
    incident.bell.arrivals += 1
    return True


def lapse(incident: Incident, by: str, now: Instant) -> bool:
    """Open it again under the ring that it has. False if it is not acknowledged."""
    if incident.status != "acknowledged":
        return False
    incident.status, incident.acknowledged_by = "open", None
    undone = (structs.replace(last, undone_at=now, undone_by=by) for last in incident.acknowledgements[-1:])
    incident.acknowledgements = (*incident.acknowledgements[:-1], *undone)
    return True


def acknowledged_in_group(member: Incident, group: Incident) -> str | None:
    """Who last acknowledged the group with this ticket in it, though it may have rung since for others."""
    arrival = member.bell.in_group
    if group.status == "acknowledged" and arrival <= group.bell.covered:
        return group.acknowledged_by
    standing = (each for each in reversed(group.acknowledgements) if each.undone_at is None)
    return next((each.by for each in standing if arrival <= each.up_to), None)


def lane_told_without_a_bell(incident: Incident) -> Lane | None:
    """Store format 1 began without bells. What it had sent counts as rung, so an upgrade repeats nothing."""
    if incident.bell.lane or incident.bell.arrivals:
        return None
    lanes = [wanted.lane for wanted in incident.audience.values() if wanted.live]
    return most_urgent(lanes) if lanes and not incident.group else incident.placed
