"""The review queue, and giving a review."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from sevwatch.model.annotation import Annotation
from sevwatch.model.events import Cause
from sevwatch.reviews.queues import give_review, review_queue
from sevwatch.store.transaction import page_of
from sevwatch.web.access import Reviewer
from sevwatch.web.console import tickets
from sevwatch.web.console.incident_view import with_page_states
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.console.ticket_filters import Words
from sevwatch.web.console.ticket_view import listed_row
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Limit, Skipped, Verdict, posted, view_of
from sevwatch.web.paging import Start, spell_place

router = APIRouter()
pages = page_router()


class ReviewForm(Verdict):
    ticket_id: str = Field(max_length=256)
    annotation: Annotation | None = None
    cause: Cause | None = None
    pattern: str | None = Field(None, max_length=200, description="Short for `annotation.pattern`.")


Reviewing = Annotated[ReviewForm, posted(ReviewForm)]


@router.get("/v1/queue")
def queue(deployment: Deployed, caller: Reviewer, after: Start = None, limit: Limit = 50) -> dict[str, Any]:
    """What the caller can review, by risk and then time left. Pass `next` as `start` for more."""
    view = view_of(deployment, caller)
    total = view.store.size("queue")
    found = page_of(review_queue(view, after), limit)
    rows = [listed_row(shown, view.withholds(shown.ticket, attention)) for shown, attention in found]
    return {"tickets": rows, "total": total, "next": spell_place(found.next)}


@router.post("/v1/reviews", status_code=202)
def review(deployment: Deployed, caller: Reviewer, given: Reviewing) -> dict[str, Any]:
    """A review in the caller's name and role."""
    annotation = given.annotation
    if given.pattern:
        annotation = (annotation or Annotation()).model_copy(update={"pattern": given.pattern})
    give_review(
        view_of(deployment, caller), given.ticket_id, given.severity, given.reason, annotation, given.cause
    )
    return {"ticket_id": given.ticket_id, "reviewer": caller.name, "severity": given.severity}


@pages.get("/queue")
def queue_page(request: Request, deployment: Deployed, caller: Reviewer, after: Start = None) -> Response:
    found = queue(deployment, caller, after)
    found["tickets"] = with_page_states(deployment, caller, found["tickets"])
    return page(request, caller, "queue.html", **found)


@pages.get("/queue/review")
def review_page(
    request: Request, deployment: Deployed, caller: Reviewer, id: Words = "", skip: Skipped = ()
) -> Response:
    """The ticket named, or else the first in the queue that was not skipped."""
    waiting = (shown.ticket.id for _, (shown, _) in review_queue(view_of(deployment, caller)))
    chosen = id or next((ticket_id for ticket_id in waiting if ticket_id not in skip), None)
    if chosen is None:
        return queue_page(request, deployment, caller)
    return tickets.shown_page(request, caller, tickets.ticket(chosen, deployment, caller), skip)


@pages.post("/queue/review")
def review_and_go_on(
    deployment: Deployed, caller: Reviewer, given: Reviewing, skip: Skipped = ()
) -> Response:
    review(deployment, caller, given)
    return see(url("/queue/review", skip=skip), f"Recorded {given.severity} for {given.ticket_id}.")


@pages.post("/tickets/view")
def review_and_stay(deployment: Deployed, caller: Reviewer, given: Reviewing) -> Response:
    review(deployment, caller, given)
    return see(url("/tickets/view", id=given.ticket_id), f"Recorded {given.severity}.")
