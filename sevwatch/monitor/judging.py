"""Telling the stories of a ticket and of those merged with it, as of one instant."""

from collections.abc import Callable, Mapping, Sequence

from sevwatch.model.facts import Merged, in_order
from sevwatch.model.findings import Finding
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.monitor.story import Story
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


def story_of(ticket: Ticket, rubrics: Rubrics, now: Instant, timed: bool = True) -> Story:
    """The story of a ticket that has facts, and that no merge links to another."""
    first, ticket_id = ticket.facts[0], ticket.id
    story = Story(ticket_id, first.at, rubrics[first.rubric], now, timed)
    for fact in ticket.facts:
        if type(fact) is not Merged:
            story.tell(fact, rubrics[fact.rubric], ticket_id)
    story.end()
    return story


def judge(
    family: Sequence[Ticket], rubrics: Rubrics, now: Instant, *, timed: bool = True
) -> dict[str, Story]:
    """The story of each ticket, by id. `family` is one ticket, or all that merges link."""
    if len(family) == 1 and family[0].facts:
        return {family[0].id: story_of(family[0], rubrics, now, timed)}
    told = [(fact, ticket.id) for ticket in family for fact in ticket.facts]
    told.sort(key=lambda entry: (in_order(entry[0]), entry[1]))
    stories: dict[str, Story] = {}

    def survivor(ticket_id: str, at: Instant, rubric: Rubric) -> Story:
        story = stories.get(ticket_id)
        if story is None:
            story = stories[ticket_id] = Story(ticket_id, at, rubric, now, timed)
        while story.merged_into is not None:
            story = stories[story.merged_into]
        return story

    for fact, ticket_id in told:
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
    story = stories.get(ticket_id)
    while story is not None and story.merged_into is not None:
        story = stories[story.merged_into]
    return [finding for finding in story.book.values() if finding.ticket_id == ticket_id] if story else []
