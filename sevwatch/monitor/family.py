"""Judging a ticket together with those merged with it, as of one instant."""

from collections.abc import Callable, Mapping, Sequence

from sevwatch.model.facts import Escalated, Fact, Merged, Message, Reviewed, StatusChanged
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.admission import in_sequence
from sevwatch.monitor.corrections import corrected
from sevwatch.monitor.machine import TicketState
from sevwatch.monitor.state import Hindsight
from sevwatch.rules import Rubric

Rubrics = Mapping[str, Rubric]
"""Every rubric that facts name, by digest."""


def family_of(ticket: Ticket, find: Callable[[str], Ticket]) -> list[Ticket]:
    """A ticket and all that merges link it to, however indirectly."""
    family, seen = [ticket], {ticket.id}
    for member in family:
        for link in member.links:
            if link not in seen:
                seen.add(link)
                family.append(find(link))
    return family


def shows_handling(fact: Fact) -> bool:
    """Whether a feed with this fact in it tells what staff do, so that clocks can be measured."""
    handling = type(fact) is StatusChanged or type(fact) is Escalated
    return (handling or (type(fact) is Message and fact.author == "staff")) and not fact.synthetic


def judge(
    family: Sequence[Ticket], rubrics: Rubrics, now: Instant, timed_from: Instant | None
) -> dict[str, TicketState]:
    """The state of each ticket, by id. `family` is one ticket, or all that merges link.

    `timed_from` is the time of the first fact in the feed that shows handling, and `NEVER` without one.
    With None, no clock runs whatever the rubric says.
    """
    return judge_corrected([corrected(member, family) for member in family], rubrics, now, timed_from)


def judge_corrected(
    family: Sequence[Ticket], rubrics: Rubrics, now: Instant, timed_from: Instant | None
) -> dict[str, TicketState]:
    """The same for tickets whose slips have been taken out already."""
    hindsight = _hindsight(family, timed_from)
    ticket = family[0]
    if len(family) == 1 and ticket.facts and not any(type(f) is Message and f.after for f in ticket.facts):
        state = TicketState(ticket.id, ticket.facts[0].at, rubrics[ticket.facts[0].rubric], now, hindsight)
        for fact in ticket.facts:
            if type(fact) is not Merged:
                state.apply(fact, rubrics[fact.rubric], ticket.id)
        state.end()
        return {ticket.id: state}
    states: dict[str, TicketState] = {}

    def survivor(ticket_id: str, at: Instant, rubric: Rubric) -> TicketState:
        if ticket_id not in states:
            states[ticket_id] = TicketState(ticket_id, at, rubric, now, hindsight)
        return _survivor(ticket_id, states)

    for fact, ticket_id in in_sequence([(fact, member.id) for member in family for fact in member.facts]):
        rubric = rubrics[fact.rubric]
        state = survivor(ticket_id, fact.at, rubric)
        if type(fact) is not Merged:
            state.apply(fact, rubric, ticket_id)
        elif state.ticket_id == ticket_id and (into := survivor(fact.into, fact.at, rubric)) is not state:
            into.absorb(state, fact.at)
    for state in states.values():
        state.end()
    return states


def findings_of(ticket_id: str, states: Mapping[str, TicketState]) -> list[Finding]:
    """A ticket's own findings. Those of a merged ticket are kept by its survivor."""
    return _survivor(ticket_id, states).findings.of_ticket(ticket_id) if ticket_id in states else []


def carry_over(family: Sequence[Ticket], rubrics: Rubrics) -> None:
    """Migrate tickets that the first release judged: a deadline that it saw pass without a miss stays so."""
    if all(ticket.untimed_until is not None or not ticket.judged_at for ticket in family):
        return
    states = judge(family, rubrics, max(ticket.judged_at for ticket in family), 0.0)
    told = {f.id for ticket in family for f in ticket.findings if f.status != "withdrawn"}
    for ticket in family:
        unheard = (f for f in findings_of(ticket.id, states) if f.kind == "sla_missed" and f.id not in told)
        ticket.excused = tuple(finding.at for finding in unheard)
        ticket.untimed_until = 0.0


def _survivor(ticket_id: str, states: Mapping[str, TicketState]) -> TicketState:
    state = states[ticket_id]
    while state.lives_in is not None:
        state.lives_in = states[state.lives_in].lives_in or state.lives_in
        state = states[state.lives_in]
    return state


def _hindsight(family: Sequence[Ticket], timed_from: Instant | None) -> Hindsight:
    excused: tuple[Instant, ...] = ()
    stated = []
    for ticket in family:
        excused += ticket.excused
        stated += [f for f in ticket.facts if type(f) is Reviewed and f.cause and f.purpose != "calibration"]
        if timed_from is not None and ticket.untimed_until:
            timed_from = max(timed_from, ticket.untimed_until)
    late = timed_from and any(t.facts and t.facts[0].at < timed_from < NEVER for t in family)
    if timed_from and late and any(_times_itself(f, timed_from) for t in family for f in t.facts):
        timed_from = 0.0
    causes = {f.severity: f.cause for f in sorted(stated, key=lambda f: (f.at, f.seq, f.id)) if f.cause}
    return Hindsight(timed_from, causes, excused)


def _times_itself(fact: Fact, timed_from: Instant) -> bool:
    """Whether a fact shows when its ticket was taken up, although the ticket is older than `timed_from`.

    An answer or a close after `timed_from` does not: an earlier one may have gone unrecorded.
    """
    if type(fact) is Escalated:
        return True
    closes = type(fact) is StatusChanged and fact.status == "resolved" and fact.author == "staff"
    return (closes or (type(fact) is Message and fact.author == "staff")) and fact.at <= timed_from
