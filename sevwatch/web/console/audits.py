"""Random audits: the customer's words, with no id and no call."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from msgspec import to_builtins
from pydantic import Field

from sevwatch.reviews.queues import give_audit, next_audit
from sevwatch.web.access import Reviewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.console.ticket_view import guide
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Skipped, Verdict, posted, view_of

router = APIRouter()
pages = page_router()

_TOO_LATE = "Someone else answered that audit first, so yours was not recorded."


class Audit(Verdict):
    handle: str = Field(max_length=64)


Auditing = Annotated[Audit, posted(Audit)]


@router.get("/v1/audits/next")
def next_one(deployment: Deployed, caller: Reviewer, skip: Skipped = ()) -> dict[str, Any]:
    """`audit` is null when none is left for the caller. `skip` takes handles to pass over."""
    found = next_audit(view_of(deployment, caller), deployment.settings.draw_key, skip)
    return {
        "audit": {"handle": found[0]} | to_builtins(found[1]) if found else None,
        "waiting": deployment.store.size("audits"),
        "rubric": guide(deployment.loop.rubric()),
    }


@router.post("/v1/audits", status_code=202)
def answer(deployment: Deployed, caller: Reviewer, given: Auditing) -> dict[str, Any]:
    view = view_of(deployment, caller)
    if not give_audit(view, deployment.settings.draw_key, given.handle, given.severity, given.reason):
        raise HTTPException(409, _TOO_LATE)
    return {"handle": given.handle, "reviewer": caller.name, "severity": given.severity}


@pages.get("/audits")
def audit_page(request: Request, deployment: Deployed, caller: Reviewer, skip: Skipped = ()) -> Response:
    return page(request, caller, "audits.html", skipped=skip, **next_one(deployment, caller, skip))


@pages.post("/audits")
def answer_and_go_on(deployment: Deployed, caller: Reviewer, given: Auditing, skip: Skipped = ()) -> Response:
    view = view_of(deployment, caller)
    taken = give_audit(view, deployment.settings.draw_key, given.handle, given.severity, given.reason)
    return see(url("/audits", skip=skip), f"Recorded {given.severity}." if taken else _TOO_LATE)
