"""The ticket step: judge a ticket again, and return how that differs from what was concluded before."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import structs

from sevwatch.model.counts import Increment, Stratum
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Draw, Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.counting import increments_of
from sevwatch.monitor.family import Rubrics, findings_of, judge
from sevwatch.monitor.machine import TicketState
from sevwatch.monitor.review_reasons import queue_listings, review_reasons

Drawer = Callable[[str, Stratum, Instant], Draw]
"""Gives a ticket's place in the audit sample, from its id, stratum and the time of its first call."""

Listing = Literal["timers", "open", "queue", "audits", "ruled", "critical", "confirmed_misses"]
"""The indexes that list tickets.

- timers: by when time alone will change its findings.
- open: unresolved, by receipt.
- queue: wants a review, by risk, probability and deadline. `review_reasons` has two parts of it.
- audits: drawn for audit and not yet answered, by receipt.
- ruled: has a ruling, by the time of the last.
- critical: an enforced rule or a ruling held it to be P1, by receipt.
- confirmed_misses: has a critical miss by the agent that a ruling confirmed, by the time of the last ruling.
"""


class Difference(NamedTuple):
    ticket: Ticket
    """The ticket, with its new conclusions."""
    findings: list[tuple[Finding | None, Finding]]
    """Each finding that is new or changed, after what it was before."""
    old_increments: list[Increment]
    old_listed: dict[str, float]
    state: TicketState | None


def step(
    family: Sequence[Ticket], rubrics: Rubrics, now: Instant, timed_from: Instant, drawer: Drawer
) -> list[Difference]:
    for ticket in family:
        now = max(now, ticket.judged_at)
    states = judge(family, rubrics, now, timed_from)
    differences = []
    for ticket in family:
        state = states.get(ticket.id)
        findings = findings_of(ticket.id, states)
        if ticket.draw is None and state and state.first_call and state.stratum and not state.synthetic:
            ticket.draw = drawer(ticket.id, state.stratum, state.first_call.at)
        changed = _reconcile(ticket, findings) if findings or ticket.findings else []
        differences.append(Difference(ticket, changed, ticket.increments, ticket.listed, state))
        ticket.judged_at = now
        ticket.untimed_until = max(ticket.untimed_until or 0.0, min(now, timed_from))
        ticket.increments = increments_of(state, findings, ticket.draw) if state else []
        ticket.listed = _listed(state, findings, ticket.draw) if state else {}
    return differences


def _reconcile(ticket: Ticket, findings: list[Finding]) -> list[tuple[Finding | None, Finding]]:
    """A finding that the facts no longer give is kept, as withdrawn."""
    before = {finding.id: finding for finding in ticket.findings}
    current = {finding.id for finding in findings}
    gone = [structs.replace(old, status="withdrawn") for old in ticket.findings if old.id not in current]
    ticket.findings = findings + gone
    return [(before.get(new.id), new) for new in ticket.findings if before.get(new.id) != new]


def _listed(state: TicketState, findings: list[Finding], draw: Draw | None) -> dict[str, float]:
    listed: dict[str, float] = {}
    panel = state.panel
    if state.wake_at != NEVER:
        listed["timers"] = state.wake_at
    if state.merged_into is None and not state.done:
        listed["open"] = state.received
    if (state.findings or panel) and (
        reasons := review_reasons(state.findings.values(), panel, state.ruling)
    ):
        listed |= queue_listings(reasons, state)
    if draw and draw.drawn and state.merged_into is None and not (panel and panel.audits):
        listed["audits"] = state.received
    rulings = panel.rulings if panel else []
    if (state.case.held and state.case.floor == "P1") or (rulings and rulings[-1].severity == "P1"):
        listed["critical"] = state.received
    if rulings:
        listed["ruled"] = rulings[-1].at
    for finding in findings:
        confirmed = finding.kind == "critical_underclassified" and finding.expert_review_status == "confirmed"
        if confirmed and not finding.after_new_facts:
            listed["confirmed_misses"] = listed.get("ruled", finding.at)
    return listed
