"""Telling the stories of a ticket and of those merged with it, as of one instant."""

from collections.abc import Callable, Mapping, Sequence

from sevwatch.model.facts import Escalated, Fact, Merged, Message, Reviewed, StatusChanged
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.admission import in_sequence
from sevwatch.monitor.machine import Story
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
) -> dict[str, Story]:
    """The story of each ticket, by id. `family` is one ticket, or all that merges link.

    `timed_from` is the time of the first fact in the feed that shows handling, and `NEVER` without one.
    With None, no clock runs whatever the rubric says.
    """
    hindsight = _hindsight(family, timed_from)
    ticket = family[0]
    if len(family) == 1 and ticket.facts and not any(type(f) is Message and f.after for f in ticket.facts):
        story = Story(ticket.id, ticket.facts[0].at, rubrics[ticket.facts[0].rubric], now, hindsight)
        for fact in ticket.facts:
            if type(fact) is not Merged:
                story.tell(fact, rubrics[fact.rubric], ticket.id)
        story.end()
        return {ticket.id: story}
    stories: dict[str, Story] = {}

    def survivor(ticket_id: str, at: Instant, rubric: Rubric) -> Story:
        if ticket_id not in stories:
            stories[ticket_id] = Story(ticket_id, at, rubric, now, hindsight)
        return _survivor(ticket_id, stories)

    for fact, ticket_id in in_sequence([(fact, member.id) for member in family for fact in member.facts]):
        rubric = rubrics[fact.rubric]
        story = survivor(ticket_id, fact.at, rubric)
        if type(fact) is not Merged:
            story.tell(fact, rubric, ticket_id)
        elif story.ticket_id == ticket_id and (into := survivor(fact.into, fact.at, rubric)) is not story:
            into.absorb(story, fact.at)
    for story in stories.values():
        story.end()
    return stories


def findings_of(ticket_id: str, stories: Mapping[str, Story]) -> list[Finding]:
    """A ticket's own findings. Those of a merged ticket are in its survivor's book."""
    return _survivor(ticket_id, stories).book.of_ticket(ticket_id) if ticket_id in stories else []


def carry_over(family: Sequence[Ticket], rubrics: Rubrics) -> None:
    """Migrate tickets that the first release judged: a deadline that it saw pass without a miss stays so."""
    if all(ticket.untimed_until is not None or not ticket.judged_at for ticket in family):
        return
    stories = judge(family, rubrics, max(ticket.judged_at for ticket in family), 0.0)
    told = {f.id for ticket in family for f in ticket.findings if f.status != "withdrawn"}
    for ticket in family:
        unheard = (f for f in findings_of(ticket.id, stories) if f.kind == "sla_missed" and f.id not in told)
        ticket.excused = tuple(finding.at for finding in unheard)
        ticket.untimed_until = 0.0


def _survivor(ticket_id: str, stories: Mapping[str, Story]) -> Story:
    story = stories[ticket_id]
    while story.lives_in is not None:
        story.lives_in = stories[story.lives_in].lives_in or story.lives_in
        story = stories[story.lives_in]
    return story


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
