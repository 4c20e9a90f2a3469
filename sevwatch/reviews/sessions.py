"""A calibration session's life: open, labelled blind, closed, adjudicated.

Labels and adjudications are stored in the session at once. Each is also sent as a
review event, which counts it towards agreement and keeps its reason with the ticket's texts.
"""

import os
from collections.abc import Callable, Iterator
from hashlib import blake2b
from heapq import nsmallest
from itertools import chain

from msgspec.structs import replace

from sevwatch.history.tickets import ticket_id_pages
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.facts import Reviewed
from sevwatch.model.identity import identity
from sevwatch.model.severity import Severity
from sevwatch.model.time import day_of, rfc3339
from sevwatch.reviews.audits import read_blind
from sevwatch.reviews.blind import BlindTicket
from sevwatch.reviews.calibration import (
    Adjudication,
    Session,
    SessionLabel,
    SessionReport,
    draw_tickets,
    report_session,
    with_adjudication,
    with_label,
)
from sevwatch.reviews.reviewer import ReviewerView
from sevwatch.reviews.session_tables import CALIBRATIONS, OPEN_SESSION, Calibration
from sevwatch.store.audit_log import record
from sevwatch.store.base import Store
from sevwatch.store.tables import ONLY, TICKETS, read_texts
from sevwatch.store.transaction import Transaction, transact

MOST_TICKETS = 500
_POOL = 5000


def open_session(view: ReviewerView, seed: str | None = None, size: int | None = None) -> Calibration:
    rubric, wall = view.loop.rubric(), view.loop.wall()
    seed = seed or os.urandom(6).hex()
    size = min(size or rubric.policy.reviews.calibration_size, MOST_TICKETS)
    tickets = draw_tickets(_candidates(view, seed, rubric.policy.reviews.calibration_every), size, seed)
    if not tickets:
        raise UserError("there is no recent classified ticket with the customer's words to draw from")

    def work(tx: Transaction) -> Calibration:
        if current := tx.get(OPEN_SESSION, ONLY):
            raise UserError(f"session {current} is still open; close it first")
        session_id, count = rfc3339(wall)[:10], 1
        while tx.get(CALIBRATIONS, session_id):
            count += 1
            session_id = f"{session_id[:10]}.{count}"
        session = Session(session_id, wall, seed, rubric.version, tickets)
        calibration = Calibration(session, rubric.digest, view.person.name)
        tx.put_listed(CALIBRATIONS, session_id, calibration, wall)
        tx.put(OPEN_SESSION, ONLY, session_id)
        _log(tx, view, "opened", session_id, seed=seed, rubric=rubric.version, tickets=len(tickets))
        return calibration

    return transact(view.store, "calibration", work)


def _candidates(view: ReviewerView, seed: str, period: float) -> Iterator[tuple[str, Severity]]:
    """The period's tickets with their first calls. Of more than `_POOL`, those that the seed ranks first."""
    since = day_of(view.loop.wall() - period)
    ids = chain.from_iterable(ticket_id_pages(view.store, low=since))
    pool = nsmallest(_POOL, ids, lambda key: blake2b(f"{seed}\x1f{key}".encode(errors="replace")).digest())
    for ticket in TICKETS.get_many(view.store, pool).values():
        if ticket.draw and ticket.draw.stratum.severity and read_blind(view, ticket):
            yield ticket.id, ticket.draw.stratum.severity


def to_label(view: ReviewerView, session_id: str) -> Iterator[tuple[int, BlindTicket]]:
    """The tickets that this person has yet to label, each with its number in the session."""
    if view.calibration and view.calibration.session.id == session_id:
        session = view.calibration.session
        for ticket, attention in view.tickets(session.tickets):
            if view.may_label(ticket.id, attention) and (blind := read_blind(view, ticket)):
                yield session.tickets.index(ticket.id) + 1, blind


def own_label(view: ReviewerView, session: Session, number: int) -> SessionLabel | None:
    ticket_id = _ticket_numbered(session, number)
    return next((x for x in session.labels if x.ticket_id == ticket_id and view.person.is_(x.reviewer)), None)


def numbered(view: ReviewerView, calibration: Calibration, number: int) -> BlindTicket:
    if calibration.closed_at is not None:
        raise UserError(f"session {calibration.session.id} is closed")
    for ticket, _ in view.tickets([_ticket_numbered(calibration.session, number)]):
        if blind := read_blind(view, ticket):
            return blind
    raise UserError("this ticket's words have expired or were erased")


def give_label(
    view: ReviewerView,
    session_id: str,
    number: int,
    severity: Severity | None,
    reason: str,
    *,
    correction: bool = False,
) -> None:
    """No severity leaves the ticket blank. A correction replaces the person's label, until the close."""
    as_read = find(view.store, session_id).session
    ticket_id = _ticket_numbered(as_read, number)
    found = view.tickets([ticket_id])
    earlier = own_label(view, as_read, number) if correction else None
    if earlier and earlier.severity and not severity:
        raise UserError("a label can be corrected to another severity, but not taken back")
    if severity and any(view.has_seen(attention) for _, attention in found):
        raise UserError("you have opened this ticket since the draw, so your label would not be blind")

    def change(calibration: Calibration) -> Calibration:
        if calibration.closed_at is not None:
            raise UserError(f"session {session_id} is closed")
        given = calibration.session.labels
        name = next((label.reviewer for label in given if view.person.is_(label.reviewer)), view.person.name)
        others = tuple(label for label in given if label != earlier)
        try:
            session = with_label(
                replace(calibration.session, labels=others), SessionLabel(ticket_id, name, severity)
            )
            return replace(calibration, session=session)
        except UserError:
            # The refusal names the ticket, which a reviewer must not learn.
            raise UserError(
                f"you have already labelled number {number}; open it again to correct it"
            ) from None

    transact(view.store, "calibration", lambda tx: _change(tx, session_id, change))
    for ticket, _ in found if severity else ():
        person = blake2b(identity(view.person.name).encode(), digest_size=8).hexdigest()
        once = None if earlier else f"calibration:{session_id}:{person}"
        view.send(
            ticket, id=once, severity=severity, reason=reason, purpose="calibration", session=session_id
        )


def close_session(view: ReviewerView, session_id: str) -> Calibration:
    """Take no more labels, and open the report."""

    def close(calibration: Calibration) -> Calibration:
        if calibration.closed_at is not None:
            raise UserError(f"session {session_id} is closed already")
        session = with_sent_labels(view.store, calibration.session)
        return replace(calibration, session=session, closed_at=view.loop.wall(), closed_by=view.person.name)

    def work(tx: Transaction) -> Calibration:
        tx.get(OPEN_SESSION, ONLY)
        tx.put(OPEN_SESSION, ONLY, None)
        closed = _change(tx, session_id, close)
        result = report_session(closed.session, view.loop.rubrics[closed.rubric].policy.targets)
        agreement = result.agreement
        _log(tx, view, "closed", session_id, verdict=result.verdict, percent=agreement.percent, n=agreement.n)
        return closed

    return transact(view.store, "calibration", work)


def adjudicate(
    view: ReviewerView, session_id: str, number: int, severity: Severity, reason: str, seen: int | None = None
) -> None:
    """`seen` is how many adjudications of this ticket there were when the expert read it."""

    def change(calibration: Calibration) -> Calibration:
        session = _closed(calibration).session
        adjudication = Adjudication(_ticket_numbered(session, number), view.person.name, severity)
        made = [each for each in session.adjudications if each.ticket_id == adjudication.ticket_id]
        if made and seen not in (None, len(made)):
            raise StaleForm(
                f"not recorded: {made[-1].by} adjudicated this as {made[-1].severity} while you had it open."
                " Send yours again to replace theirs.",
                str(len(made)),
            )
        return replace(calibration, session=with_adjudication(session, adjudication))

    def work(tx: Transaction) -> Session:
        _log(tx, view, "adjudicated", session_id, number=number, severity=severity)
        return _change(tx, session_id, change).session

    session = transact(view.store, "calibration", work)
    for ticket, _ in view.tickets([session.adjudications[-1].ticket_id]):
        apart = _adjudication_name(session, len(session.adjudications) - 1)
        view.send(ticket, severity=severity, reason=reason, purpose="calibration", session=apart)


def report(view: ReviewerView, calibration: Calibration) -> SessionReport:
    """With the reasons that have neither expired nor been erased."""
    session = _closed(calibration).session
    reviews = list(_reviews(view.store, session))
    texts = read_texts(view.store, ((ticket_id, fact.id) for ticket_id, fact in reviews))
    reasons = {
        (ticket_id, fact.session, identity(fact.reviewer), fact.severity): text.reason or ""
        for ticket_id, fact in reviews
        if (text := texts.get((ticket_id, fact.id)))
    }

    def reason(ticket_id: str, name: str, by: str, severity: Severity | None) -> str:
        return reasons.get((ticket_id, name, identity(by), severity), "") if severity else ""

    labels = tuple(
        replace(x, reason=reason(x.ticket_id, session.id, x.reviewer, x.severity)) for x in session.labels
    )
    adjudications = tuple(
        replace(made, reason=reason(made.ticket_id, _adjudication_name(session, n), made.by, made.severity))
        for n, made in enumerate(session.adjudications)
    )
    targets = view.loop.rubrics[calibration.rubric].policy.targets
    return report_session(replace(session, labels=labels, adjudications=adjudications), targets)


def with_sent_labels(store: Store, session: Session) -> Session:
    """Add the labels that came as events alone, from a helpdesk or a script. A person's first one stands."""
    labels = {(label.ticket_id, identity(label.reviewer)): label for label in session.labels}
    names = {identity(label.reviewer): label.reviewer for label in session.labels}
    for ticket_id, fact in _reviews(store, session):
        if fact.session == session.id:
            name = names.setdefault(identity(fact.reviewer), fact.reviewer)
            labels.setdefault((ticket_id, identity(name)), SessionLabel(ticket_id, name, fact.severity))
    return replace(session, labels=tuple(labels.values()))


def find(store: Store, session_id: str) -> Calibration:
    return _found(CALIBRATIONS.get(store, session_id))


def _found(calibration: Calibration | None) -> Calibration:
    if calibration is None:
        raise UserError("no such calibration session")
    return calibration


def _closed(calibration: Calibration) -> Calibration:
    if calibration.closed_at is None:
        raise UserError(f"the labels stay hidden until session {calibration.session.id} is closed")
    return calibration


def _change(tx: Transaction, session_id: str, change: Callable[[Calibration], Calibration]) -> Calibration:
    changed = change(_found(tx.get(CALIBRATIONS, session_id)))
    tx.put(CALIBRATIONS, session_id, changed)
    return changed


def _log(tx: Transaction, view: ReviewerView, step: str, session_id: str, **details: object) -> None:
    record(tx, view.loop.wall(), view.person.name, f"calibration.{step}", session_id, **details)


def _ticket_numbered(session: Session, number: int) -> str:
    if not 1 <= number <= len(session.tickets):
        raise UserError(f"number: session {session.id} has tickets 1 to {len(session.tickets)}")
    return session.tickets[number - 1]


def _reviews(store: Store, session: Session) -> Iterator[tuple[str, Reviewed]]:
    for ticket in TICKETS.get_many(store, session.tickets).values():
        for fact in ticket.facts:
            if type(fact) is Reviewed and fact.purpose == "calibration":
                yield ticket.id, fact


def _adjudication_name(session: Session, index: int) -> str:
    """An adjudicator has seen the labels. In a session of its own, their review pairs with none."""
    return f"{session.id}, adjudication {index + 1}"
