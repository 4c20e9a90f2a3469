"""The review queue: what a person is offered next, their answer, and its correction."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sevwatch.model.errors import StaleForm, UserError
from sevwatch.model.facts import Classified, Fact, Message, Reviewed
from sevwatch.model.identity import identity
from sevwatch.monitor.corrections import SLIP_WINDOW
from sevwatch.monitor.review_reasons import FOR_EXPERTS, Reason, answered_by, review_reasons
from sevwatch.reviews import turns
from sevwatch.reviews.attention import Attention
from sevwatch.reviews.reviewer import ReviewerView, Shown
from sevwatch.store.base import Place


class OwnAnswer(NamedTuple):
    review: Reviewed
    likely_slip: bool
    """Another answer now is more likely a correction than a new opinion."""


def review_queue(
    view: ReviewerView, after: Place | None = None
) -> Iterator[tuple[Place, tuple[Shown, Attention]]]:
    """By risk and then deadline, without what this person has answered or someone just has."""
    for place, ticket, attention in view.listed("queue", after):
        if (shown := view.show(ticket)) and _is_asked(view, shown, attention):
            yield place, (shown, attention)


def count_reviews(view: ReviewerView) -> int:
    size = view.store.size
    answered = size(answered_by(identity(view.person.name)))
    for_others = 0 if view.person.expert else size(FOR_EXPERTS)
    return max(size("queue") - answered - for_others, 0)


def next_review(view: ReviewerView) -> str | None:
    """The id of a ticket, which is now reserved."""
    ids = (shown.ticket.id for _, (shown, _) in review_queue(view))
    return turns.take_next(view, "queue", ((ticket_id, ticket_id) for ticket_id in ids))


def start_review(view: ReviewerView, ticket_id: str) -> None:
    """Reserve a ticket that was picked from the queue, unless someone else has it."""
    for ticket, attention in view.tickets([ticket_id]):
        if (shown := view.show(ticket)) and _is_asked(view, shown, attention):
            turns.reserve(view, "queue", ticket_id)


def _is_asked(view: ReviewerView, shown: Shown, attention: Attention) -> bool:
    ticket, panel = shown.ticket, shown.state.panel
    if "queue" not in ticket.listed or attention.in_flight(shown.stored, view.loop.wall()):
        return False
    if FOR_EXPERTS in ticket.listed:
        return view.person.expert
    return not (panel and any(map(view.person.is_, panel.opinions)))


def reasons_for(shown: Shown) -> list[Reason]:
    """Why a ticket wants a review, riskiest first. Of hidden answers, only their number shows."""
    reasons = review_reasons(shown.state.findings.values(), None, shown.state.ruling)
    challenged = shown.state.panel is not None and shown.state.panel.challenge is not None
    if shown.pending or challenged:
        waiting: Reason = "disputed" if challenged or shown.pending > 1 else "second_review"
        reasons.insert(reasons.count("critical"), waiting)
    return reasons


def own_answer(view: ReviewerView, shown: Shown) -> OwnAnswer | None:
    """This person's last review or audit of the ticket, which they may correct."""
    facts, panel = shown.ticket.facts, shown.state.panel
    for n, fact in reversed(list(enumerate(facts))):
        if type(fact) is Reviewed and fact.purpose != "calibration" and view.person.is_(fact.reviewer):
            since = facts[n + 1 :]
            waits = not since and panel is not None and fact in panel.opinions.values()
            recent = view.loop.wall() - fact.at <= SLIP_WINDOW and not any(map(_wants_an_answer, since))
            # An answer given here is not blind, so it replaces an audit only on request.
            return OwnAnswer(fact, (waits or recent) and fact.purpose == "override")
    return None


def _wants_an_answer(fact: Fact) -> bool:
    """A correction is dated as its slip, and so would leave this standing."""
    if type(fact) is Reviewed:
        return fact.purpose != "calibration"
    return type(fact) is Classified or (type(fact) is Message and fact.author == "customer")


def last_ruling(shown: Shown) -> str:
    """What a review form carries, to tell whether a ruling was made while it was open."""
    panel = shown.state.panel
    return panel.rulings[-1].reviews[-1].id if panel and panel.rulings else "none"


def give_review(
    view: ReviewerView, ticket_id: str, *, seen: str | None = None, corrects: str | None = None, **review: Any
) -> None:
    """`seen` is the `last_ruling` that the person had before them, and `corrects` the id of their slip."""
    shown = next((view.show(ticket) for ticket, _ in view.tickets([ticket_id])), None)
    if shown is None:
        raise UserError("no such ticket; it may have expired")
    if seen not in (None, last_ruling(shown)) and shown.state.panel and shown.state.panel.rulings:
        ruling = shown.state.panel.rulings[-1]
        if others := [each.reviewer for each in ruling.reviews if not view.person.is_(each.reviewer)]:
            raise StaleForm(
                f"not recorded: {' and '.join(others)} ruled {ruling.severity} while you had this open."
                " Send yours again if it should count all the same.",
                last_ruling(shown),
            )
    if corrects:
        own = own_answer(view, shown)
        if own is None or corrects not in (own.review.id, own.review.corrects):
            raise UserError("corrects: only your own last answer on a ticket can be corrected")
        review["purpose"] = own.review.purpose
    view.send(shown.stored, corrects=corrects, **review)
    turns.release(view, "queue", ticket_id)
