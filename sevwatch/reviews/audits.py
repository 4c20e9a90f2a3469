"""The audit queue: what a person is offered next, their answer, and its correction."""

from collections.abc import Collection, Iterator
from hashlib import blake2b

from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.facts import Reviewed
from sevwatch.model.severity import Severity
from sevwatch.model.ticket import Ticket
from sevwatch.reviews import turns
from sevwatch.reviews.blind import BlindTicket, blind_ticket
from sevwatch.reviews.reviewer import ReviewerView
from sevwatch.store.tables import read_texts

_COUNTED_ONE_BY_ONE = 30


def next_audit(
    view: ReviewerView, key: bytes, passed_over: Collection[str] = ()
) -> tuple[str, BlindTicket] | None:
    """A ticket, now reserved, and its handle. Newest first, so that a backlog does not age the estimate."""
    named = ((t.id, _handle(key, t.id, t.listed["audits"]), blind) for t, blind in _auditable(view))
    waiting = (
        (ticket_id, (handle, blind)) for ticket_id, handle, blind in named if handle not in passed_over
    )
    return turns.take_next(view, "audits", waiting)


def count_audits(view: ReviewerView) -> int:
    """How many this person could answer. Of a long backlog, all are counted."""
    size = view.store.size("audits")
    return size if size > _COUNTED_ONE_BY_ONE else sum(1 for _ in _auditable(view))


def open_audit(view: ReviewerView, key: bytes, handle: str) -> BlindTicket | None:
    """Reserves it if it still waits. None if its words are gone."""
    ticket = _audited_ticket(view, key, handle)
    if "audits" in ticket.listed:
        turns.reserve(view, "audits", ticket.id)
    return read_blind(view, ticket)


def skip_audit(view: ReviewerView, key: bytes, handle: str) -> None:
    for ticket_id in _named_by(view, key, handle):
        turns.skip(view, "audits", ticket_id)


def give_audit(view: ReviewerView, key: bytes, handle: str, severity: Severity, reason: str) -> None:
    """A second answer by the same person takes the place of their first."""
    ticket = _audited_ticket(view, key, handle)
    probability = ticket.draw.probability if ticket.draw else None
    view.send(ticket, severity=severity, reason=reason, purpose="audit", audit_probability=probability)
    turns.note_audit(view, handle, turns.GivenAudit(ticket.id, severity, view.loop.wall()))
    turns.release(view, "audits", ticket.id)


def read_blind(view: ReviewerView, ticket: Ticket) -> BlindTicket | None:
    keys = ((ticket.id, fact.id) for fact in ticket.facts if type(fact) is not Reviewed)
    return blind_ticket(ticket, read_texts(view.store, keys))


def _audited_ticket(view: ReviewerView, key: bytes, handle: str) -> Ticket:
    """The ticket behind a handle, if this person may answer it or correct their answer."""
    if given := turns.sitting_of(view).audited.get(handle):
        for ticket, _ in view.tickets([given.ticket_id]):
            return ticket
    for ticket, attention in view.tickets(_named_by(view, key, handle)):
        if not view.may_audit(ticket, attention):
            raise UserError("you have opened or reviewed this ticket, so someone else must audit it")
        if not attention.in_flight(ticket, view.loop.wall()):
            return ticket
    raise StaleForm("someone else answered this audit first, so yours cannot be recorded; skip to the next")


def _named_by(view: ReviewerView, key: bytes, handle: str) -> list[str]:
    """The id of the ticket, as long as it waits for an audit."""
    try:
        score = float(int(handle.partition("-")[0]))
    except ValueError:
        raise UserError("handle: pass the one that came with the audit") from None
    members = view.store.scan("audits", score, score + 1, 100_000)
    return [ticket_id for ticket_id, at in members if _handle(key, ticket_id, at) == handle]


def _auditable(view: ReviewerView) -> Iterator[tuple[Ticket, BlindTicket]]:
    for _, ticket, attention in view.listed("audits", reverse=True):
        free = view.may_audit(ticket, attention) and not attention.in_flight(ticket, view.loop.wall())
        if free and (blind := read_blind(view, ticket)):
            yield ticket, blind


def _handle(key: bytes, ticket_id: str, received: float) -> str:
    """Finds the ticket in the index again without naming it."""
    digest = blake2b(ticket_id.encode(errors="replace"), key=key, person=b"audit handle", digest_size=10)
    return f"{int(received)}-{digest.hexdigest()}"
