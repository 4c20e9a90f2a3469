"""Scoring an override in the console. The scores go in as one more review, which is never a ruling."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from sevwatch.model.annotation import Annotation
from sevwatch.model.errors import UserError
from sevwatch.model.events import TicketReviewed
from sevwatch.model.identity import identity
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET, TICKET_IS_FULL
from sevwatch.refinement.overrides import NAMING_SESSION, SCORING_SESSION, Override, override_of
from sevwatch.refinement.scoring import Note, settle
from sevwatch.streams.intake import unless_set_aside
from sevwatch.streams.live import Live


class Sheet(NamedTuple):
    """An override as one person may see it. Others' scores are hidden until they have given their own."""

    override: Override
    own: Note | None
    others: list[Note]
    to_decide: list[str]
    """The scores that two others differ on, which this person may adjudicate."""


def sheet_for(deployment: Live[object], ticket_id: str, person: str) -> Sheet:
    override = next(filter(None, map(override_of, deployment.history().named([ticket_id]))), None)
    if override is None:
        raise UserError("no such ticket has an override")
    if override.erased:
        raise UserError("this ticket was erased, and scores are kept with a ticket's text, so it takes none")
    own = next((note for note in override.notes if identity(note.reviewer) == identity(person)), None)
    others = [note for note in override.notes if note is not own]
    to_decide = [] if own and own.scores and own.role != "expert" else settle(others)[1]
    return Sheet(override, own, others if (own and own.scores) or to_decide else [], to_decide)


def next_to_score(overrides: Iterable[Override], person: str) -> Override | None:
    """The newest that this person has not scored and that wants a score. A second opinion comes first."""
    waiting = []
    for override in overrides:
        scorers = [identity(note.reviewer) for note in override.notes if note.scores]
        has_room = not override.erased and override.events < MAX_EVENTS_PER_TICKET
        wants_scores = has_room and override.direction != "reverted" and len(scorers) < 2
        if wants_scores and identity(person) not in scorers:
            waiting.append((len(scorers), override.at, override.ticket_id, override))
    return max(waiting)[-1] if waiting else None


def score(
    deployment: Live[object],
    ticket_id: str,
    person: str,
    annotation: Annotation,
    *,
    expert: bool,
    whole_pattern: bool = False,
) -> None:
    """An expert is a reviewer like any other until two people differ."""
    sheet = sheet_for(deployment, ticket_id, person)
    review = TicketReviewed(
        ticket_id=ticket_id,
        at=datetime.fromtimestamp(deployment.loop.wall(), UTC),
        seq=sheet.override.events,
        reviewer=person,
        severity=sheet.override.ruling,
        purpose="calibration",
        # A session of one's own makes no pair with anyone, so the agreement on severities is untouched.
        session=f"{NAMING_SESSION if whole_pattern else SCORING_SESSION}{person}",
        role="expert" if expert and sheet.to_decide else "reviewer",
        annotation=annotation,
    )
    if unless_set_aside(deployment.intake.submit([review])) == ["rejected"]:
        raise UserError(TICKET_IS_FULL)
