"""The review queue, and giving a review."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from sevwatch.model.annotation import Annotation
from sevwatch.model.events import Cause
from sevwatch.reviews import turns
from sevwatch.reviews.queues import count_reviews, give_review, next_review, review_queue, start_review
from sevwatch.store.transaction import page_of
from sevwatch.views.rows import queue_row
from sevwatch.web.access import Reviewer
from sevwatch.web.console import tickets
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Body, Posted, Verdict, Words, alerts_for, view_of
from sevwatch.web.paging import Limit, Start, spell_place

router = APIRouter()
pages = page_router()


class NamedTicket(Posted):
    ticket_id: str = Field(max_length=256)


class ReviewForm(NamedTicket, Verdict):
    annotation: Annotation | None = None
    cause: Cause | None = None
    pattern: str | None = Field(None, max_length=200, description="Short for `annotation.pattern`.")
    corrects: str | None = Field(None, max_length=256, description="The id of your answer that was a slip.")
    seen: str | None = Field(None, max_length=256, description="The ticket's `last_ruling` as you read it.")


@router.get("/v1/queue")
def queue(deployment: Deployed, caller: Reviewer, after: Start = None, limit: Limit = 50) -> dict[str, Any]:
    """What the caller can review, by risk and then time left. Pass `next` as `start` for more."""
    view = view_of(deployment, caller)
    others, skipped = turns.with_others(view, "queue"), turns.skipped(view, "queue")
    found = page_of(review_queue(view, after), limit)
    rows = [queue_row(view, shown, attention) for shown, attention in found]
    for row in rows:
        row |= {"reserved_by": others.get(row["ticket_id"]), "skipped": row["ticket_id"] in skipped}
    return {"tickets": rows, "total": count_reviews(view), "next": spell_place(found.next)}


@router.post("/v1/reviews", status_code=202)
def review(deployment: Deployed, caller: Reviewer, given: Body[ReviewForm]) -> dict[str, Any]:
    """A review in the caller's name and role. `corrects` takes the ticket's `own_answer.id`. With its
    `last_ruling` as `seen`, the answer is 409 if someone has ruled since.
    """
    annotation = given.annotation
    if given.pattern:
        annotation = (annotation or Annotation()).model_copy(update={"pattern": given.pattern})
    said = given.model_dump(include={"severity", "reason", "cause", "corrects", "seen"})
    give_review(view_of(deployment, caller), given.ticket_id, annotation=annotation, **said)
    return {"ticket_id": given.ticket_id, "reviewer": caller.name, "severity": given.severity}


@pages.get("/queue")
def queue_page(request: Request, deployment: Deployed, caller: Reviewer, after: Start = None) -> Response:
    found = queue(deployment, caller, after)
    found["tickets"] = alerts_for(deployment, caller).with_page_states(found["tickets"])
    return page(request, caller, "queue.html", **found)


@pages.get("/queue/review")
def review_page(request: Request, deployment: Deployed, caller: Reviewer, id: Words = "") -> Response:
    """Each ticket has an address of its own, so that Back and reloading keep to it."""
    view = view_of(deployment, caller)
    if not id:
        return see(url("/queue/review", id=chosen) if (chosen := next_review(view)) else "/queue")
    start_review(view, id)
    return tickets.shown_page(request, caller, tickets.ticket(id, deployment, caller), in_queue=True)


@pages.post("/queue/review")
def review_and_go_on(deployment: Deployed, caller: Reviewer, given: Body[ReviewForm]) -> Response:
    review(deployment, caller, given)
    back = url("/queue/review", id=given.ticket_id)
    return see("/queue/review", f"Recorded {given.severity} for {given.ticket_id}.", back)


@pages.post("/queue/skip")
def skip_ticket(deployment: Deployed, caller: Reviewer, given: Body[NamedTicket]) -> Response:
    turns.skip(view_of(deployment, caller), "queue", given.ticket_id)
    return see("/queue/review")


@pages.post("/queue/unskip")
def offer_skipped_again(deployment: Deployed, caller: Reviewer) -> Response:
    turns.forget_skips(view_of(deployment, caller), "queue")
    return see("/queue/review")


@pages.post("/tickets/view")
def review_and_stay(deployment: Deployed, caller: Reviewer, given: Body[ReviewForm]) -> Response:
    review(deployment, caller, given)
    return see(url("/tickets/view", id=given.ticket_id), f"Recorded {given.severity}.")
