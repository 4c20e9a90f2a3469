"""One overridden ticket, with all that its reviewers said about it."""

from typing import Literal, NamedTuple

from sevwatch.history.tickets import Past
from sevwatch.history.wording import messages_of
from sevwatch.model.annotation import Annotation, Family
from sevwatch.model.facts import Message, Reviewed, Version
from sevwatch.model.identity import identity
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant
from sevwatch.refinement.scoring import Note, propose_scores
from sevwatch.refinement.taxonomy import propose_families
from sevwatch.rules import labelled

SCORING_SESSION = "scores:"
"""Starts the session of a review that only carries an annotation. As calibration, it is never a ruling."""
NAMING_SESSION = f"{SCORING_SESSION}whole pattern:"
"""Likewise, where the annotation's `pattern` names all the tickets of this ticket's pattern."""

Direction = Literal["raised", "lowered", "reverted"]


class Override(NamedTuple):
    ticket_id: str
    at: Instant
    version: Version
    call: Severity | None
    ruling: Severity
    rules: tuple[str, ...]
    rubric_version: str
    reviewers: list[str]
    reasons: list[str]
    notes: list[Note]
    messages: tuple[labelled.LabelledMessage, ...]
    proposed_scores: dict[str, int]
    proposed_families: list[Family]
    erased: bool
    events: int

    @property
    def direction(self) -> Direction:
        if self.call == self.ruling:
            return "reverted"
        return "lowered" if self.call and self.call < self.ruling else "raised"

    @property
    def pattern(self) -> str | None:
        """The name that an expert gave this ticket alone, or else the latest."""
        ranked = sorted(
            (note for note in self.notes if not note.named_all_at), key=lambda note: note.role == "expert"
        )
        names = [" ".join((note.annotation.pattern or "").split()) for note in ranked]
        return next(filter(None, reversed(names)), None)

    @property
    def namings(self) -> list[tuple[Instant, str]]:
        """The names that were given here to its whole pattern, and when."""
        said = ((note.named_all_at, " ".join((note.annotation.pattern or "").split())) for note in self.notes)
        return [(at, name) for at, name in said if at and name]


def notes_of(past: Past) -> list[Note]:
    """A person has one note: what they said later replaces, key by key, what they said before."""
    people: dict[str, Note] = {}
    for fact in past.ticket.facts:
        if type(fact) is Reviewed and (text := past.texts.get(fact.id)) and text.annotation:
            earlier = people.get(identity(fact.reviewer))
            whole = fact.session is not None and fact.session.startswith(SCORING_SESSION)
            kept = earlier.annotation.model_dump(exclude_defaults=True) if earlier and not whole else {}
            annotation = Annotation.model_validate(kept | text.annotation)
            named_all_at = (
                earlier.named_all_at if earlier and kept and "pattern" not in text.annotation else None
            )
            if fact.session and fact.session.startswith(NAMING_SESSION):
                named_all_at = fact.at
            people[identity(fact.reviewer)] = Note(fact.reviewer, fact.role, annotation, named_all_at)
    return list(people.values())


def override_of(past: Past) -> Override | None:
    """The ticket's latest override, if a ruling ever differed from the agent's call."""
    state, ruling = past.state, past.state.deserved
    finding = max((f for f in past.findings if f.kind == "override"), key=lambda f: f.at, default=None)
    if finding is None or ruling is None or state.synthetic or state.first_call is None:
        return None
    calls = (state.call, state.first_call)
    call = next((c for c in calls if c and c.at <= finding.at and c.severity == finding.assigned), calls[1])
    raised = ruling < (finding.assigned or "P3")
    sure = (finding.confidence or 0) >= state.rubric.policy.targets.confidence
    later = {fact.id for fact in past.ticket.facts if type(fact) is Message and fact.at > state.received}
    reviews = [fact for fact in past.ticket.facts if type(fact) is Reviewed]
    reasons = (text.reason for review in reviews if (text := past.texts.get(review.id)))
    return Override(
        past.ticket.id,
        finding.at,
        call.version,
        finding.assigned,
        ruling,
        finding.rules,
        finding.rubric_version,
        finding.details.get("reviewers", []),
        list(dict.fromkeys(filter(None, reasons))),
        notes_of(past),
        messages_of(past),
        propose_scores(
            finding.assigned,
            ruling,
            flagged=bool(state.stratum and state.stratum.flagged),
            sure=sure,
            overdue=any(each.kind == "sla_missed" for each in past.findings),
            closed=finding.resolved_at == finding.at,
        ),
        propose_families(
            invalid=bool(call.invalid),
            missed_escalation=raised and ruling in ("P1", "P2"),
            sure=sure,
            later_fact=raised and any(seen.event_id in later for seen in state.case.sources.values()),
        ),
        past.ticket.erased,
        len(past.ticket.facts),
    )
