"""Calibration: several people label the same tickets blind, to measure the rubric and the team.

These labels are never rulings. They stay as given, and adjudication is kept beside them.
"""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from heapq import nsmallest
from itertools import zip_longest
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sevwatch.detectors.estimates.metrics import MIN_PAIRS, State, agreement_state
from sevwatch.model.errors import UserError
from sevwatch.model.policy import Targets
from sevwatch.model.severity import SEVERITIES, Severity
from sevwatch.model.time import Instant
from sevwatch.reviews.agreement import Agreement, measure_agreement


class SessionLabel(Struct, frozen=True):
    ticket_id: str
    reviewer: str
    severity: Severity | None
    """None where the reviewer left it blank."""
    reason: str = ""


class Adjudication(Struct, frozen=True):
    ticket_id: str
    by: str
    severity: Severity
    reason: str = ""


class Session(Struct, frozen=True):
    id: str
    opened_at: Instant
    seed: str
    rubric_version: str
    tickets: tuple[str, ...]
    """In the order they are shown, which says nothing about their severity."""
    labels: tuple[SessionLabel, ...] = ()
    adjudications: tuple[Adjudication, ...] = ()
    """All that were made. A ticket's last one stands."""


class Disagreement(Struct, frozen=True):
    ticket_id: str
    labels: tuple[SessionLabel, ...]
    adjudication: Adjudication | None


Verdict = Literal["calibrated", "off_target", "retrain", "incomplete"]
_VERDICTS: Mapping[State, Verdict] = {
    "on_target": "calibrated",
    "off_target": "off_target",
    "alert": "retrain",
}


class SessionReport(Struct, frozen=True):
    agreement: Agreement
    """Of the raw labels: adjudication never improves it."""
    left_out: int
    """Tickets with fewer than two labels."""
    disagreements: tuple[Disagreement, ...]
    verdict: Verdict
    """`retrain` asks for the rubric and the team to be retrained; `off_target` is exactly on the target."""


def draw_tickets(candidates: Iterable[tuple[str, Severity]], size: int, seed: str) -> tuple[str, ...]:
    """Equal numbers of each severity; what a scarce one cannot fill goes to the others.

    Tickets are ranked by a hash, so the seed gives the same draw in any order and on any Python version.
    """

    def rank(purpose: str, ticket_id: str) -> bytes:
        return blake2b(f"{purpose}\x1f{seed}\x1f{ticket_id}".encode(errors="surrogatepass")).digest()

    # A ticket listed twice keeps its most severe entry.
    severities = dict(sorted(candidates, reverse=True))
    strata = [
        nsmallest(
            size, (t for t, given in severities.items() if given == severity), lambda t: rank("draw", t)
        )
        for severity in SEVERITIES
    ]
    in_turn = [ticket for turn in zip_longest(*strata) for ticket in turn if ticket is not None]
    return tuple(sorted(in_turn[:size], key=lambda ticket: rank("show", ticket)))


def with_label(session: Session, label: SessionLabel) -> Session:
    """Add a label. Giving the same one again changes nothing."""
    _require_ticket(session, label.ticket_id)
    for given in session.labels:
        if (given.ticket_id, given.reviewer) == (label.ticket_id, label.reviewer):
            if given.severity == label.severity:
                return session
            raise UserError(f"{label.reviewer} has already labelled {label.ticket_id}; labels stay as given")
    return replace(session, labels=(*session.labels, label))


def with_adjudication(session: Session, adjudication: Adjudication) -> Session:
    _require_ticket(session, adjudication.ticket_id)
    if adjudication.ticket_id not in {split.ticket_id for split in _disagreements(session)}:
        raise UserError(
            f"reviewers do not differ on {adjudication.ticket_id}; there is nothing to adjudicate"
        )
    return replace(session, adjudications=(*session.adjudications, adjudication))


def _require_ticket(session: Session, ticket_id: str) -> None:
    if ticket_id not in session.tickets:
        raise UserError(f"ticket {ticket_id} is not in calibration session {session.id}")


def report_session(session: Session, targets: Targets) -> SessionReport:
    agreement = measure_agreement(
        {label.reviewer: label.severity for label in labels} for labels in _opinions(session).values()
    )
    return SessionReport(
        agreement=agreement,
        left_out=len(session.tickets) - agreement.n,
        disagreements=_disagreements(session),
        verdict=_verdict(agreement, len(session.tickets), targets.reviewer_agreement),
    )


def _verdict(agreement: Agreement, size: int, target: float) -> Verdict:
    """Counted in tickets: many reviewers make many pairs out of a few, and a small session can finish."""
    if not agreement.n:
        return "incomplete"
    state = agreement_state(agreement.agreed / agreement.pairs, agreement.n, target, min(size, MIN_PAIRS))
    return _VERDICTS.get(state, "incomplete")


def _opinions(session: Session) -> dict[str, tuple[SessionLabel, ...]]:
    """Each ticket's labels without the blanks. One person has one opinion: the first, which was blind."""
    opinions: dict[str, dict[str, SessionLabel]] = {ticket: {} for ticket in session.tickets}
    for label in session.labels:
        if label.severity and label.ticket_id in opinions:
            opinions[label.ticket_id].setdefault(label.reviewer, label)
    return {ticket: tuple(labels.values()) for ticket, labels in opinions.items()}


def _disagreements(session: Session) -> tuple[Disagreement, ...]:
    adjudged = {adjudication.ticket_id: adjudication for adjudication in session.adjudications}
    return tuple(
        Disagreement(ticket, labels, adjudged.get(ticket))
        for ticket, labels in _opinions(session).items()
        if len({label.severity for label in labels}) > 1
    )
