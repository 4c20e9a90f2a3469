"""The review queue and the audit queue: what a person is offered next, and their answer."""

from collections.abc import Collection, Iterator
from hashlib import blake2b

from sevwatch.model.annotation import Annotation
from sevwatch.model.errors import UserError
from sevwatch.model.events import Cause
from sevwatch.model.facts import Reviewed
from sevwatch.model.severity import Severity
from sevwatch.model.ticket import Ticket
from sevwatch.monitor.review_reasons import Reason, review_reasons
from sevwatch.monitor.step import Listing
from sevwatch.reviews.attention import Attention
from sevwatch.reviews.blind import BlindTicket, blind_ticket
from sevwatch.reviews.reviewer import ReviewerView, Shown
from sevwatch.store.base import Place
from sevwatch.store.tables import read_texts
from sevwatch.store.transaction import pages

_AT_ONCE = 100


def _listed(
    view: ReviewerView, index: Listing, after: Place | None = None, *, reverse: bool = False
) -> Iterator[tuple[Place, Ticket, Attention]]:
    for page in map(dict, pages(view.store, index, after=after, reverse=reverse, size=_AT_ONCE)):
        for ticket, attention in view.tickets(page):
            yield (ticket.id, page[ticket.id]), ticket, attention


def review_queue(
    view: ReviewerView, after: Place | None = None
) -> Iterator[tuple[Place, tuple[Shown, Attention]]]:
    """By risk and then deadline, without what this person has answered or someone just has."""
    for place, ticket, attention in _listed(view, "queue", after):
        if not attention.in_flight(ticket, view.loop.wall()) and (shown := view.show(ticket)):
            panel = shown.state.panel
            if not (panel and any(map(view.person.is_, panel.opinions))):
                yield place, (shown, attention)


def reasons_for(shown: Shown) -> list[Reason]:
    """Why a ticket wants a review, riskiest first. Of hidden answers, only their number shows."""
    reasons = review_reasons(shown.state.findings.values(), None, shown.state.ruling)
    if shown.pending:
        waiting: Reason = "disputed" if shown.pending > 1 else "second_review"
        reasons.insert(reasons.count("critical"), waiting)
    return reasons


def give_review(
    view: ReviewerView,
    ticket_id: str,
    severity: Severity,
    reason: str,
    annotation: Annotation | None = None,
    cause: Cause | None = None,
) -> None:
    found = view.tickets([ticket_id])
    if not found:
        raise UserError("no such ticket; it may have expired")
    view.send(found[0][0], severity=severity, reason=reason, annotation=annotation, cause=cause)


def next_audit(
    view: ReviewerView, key: bytes, skipped: Collection[str] = ()
) -> tuple[str, BlindTicket] | None:
    """A ticket and the handle to answer it by. Newest first, so that a backlog does not age the estimate."""
    for _, ticket, attention in _listed(view, "audits", reverse=True):
        if view.may_audit(ticket, attention) and not attention.in_flight(ticket, view.loop.wall()):
            handle = _handle(key, ticket.id, ticket.listed["audits"])
            if handle not in skipped and (blind := read_blind(view, ticket)):
                return handle, blind
    return None


def give_audit(view: ReviewerView, key: bytes, handle: str, severity: Severity, reason: str) -> bool:
    """False if the audit is no longer wanted."""
    try:
        score = float(int(handle.partition("-")[0]))
    except ValueError:
        raise UserError("handle: pass the one that came with the audit") from None
    members = view.store.scan("audits", score, score + 1, 100_000)
    for ticket, attention in view.tickets(t for t, at in members if _handle(key, t, at) == handle):
        if attention.in_flight(ticket, view.loop.wall()) or not ticket.draw:
            return False
        if not view.may_audit(ticket, attention):
            raise UserError("you have opened or reviewed this ticket, so someone else must audit it")
        probability = ticket.draw.probability
        view.send(ticket, severity=severity, reason=reason, purpose="audit", audit_probability=probability)
        return True
    return False


def read_blind(view: ReviewerView, ticket: Ticket) -> BlindTicket | None:
    keys = ((ticket.id, fact.id) for fact in ticket.facts if type(fact) is not Reviewed)
    return blind_ticket(ticket, read_texts(view.store, keys))


def _handle(key: bytes, ticket_id: str, received: float) -> str:
    """Finds the ticket in the index again without naming it."""
    digest = blake2b(ticket_id.encode(errors="replace"), key=key, person=b"audit handle", digest_size=10)
    return f"{int(received)}-{digest.hexdigest()}"
