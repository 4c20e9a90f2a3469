"""Random audits: the customer's words, with no id and no call."""

from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import to_builtins
from pydantic import Field

from sevwatch.reviews import turns
from sevwatch.reviews.audits import count_audits, give_audit, next_audit, open_audit, skip_audit
from sevwatch.views.tickets import rubric_guide
from sevwatch.web.access import Reviewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import Body, Posted, Skipped, Verdict, Words, view_of

router = APIRouter()
pages = page_router()


class NamedAudit(Posted):
    handle: str = Field(max_length=64)


class Audit(NamedAudit, Verdict):
    pass


@router.get("/v1/audits/next")
def next_one(deployment: Deployed, caller: Reviewer, skip: Skipped = ()) -> dict[str, Any]:
    """`audit` is reserved for the caller, or null when none is left. `skip` takes handles to pass over."""
    view = view_of(deployment, caller)
    found = next_audit(view, deployment.settings.draw_key, skip)
    return {
        "audit": {"handle": found[0]} | to_builtins(found[1]) if found else None,
        "waiting": count_audits(view),
        "rubric": rubric_guide(deployment.loop.rubric()),
    }


@router.post("/v1/audits", status_code=202)
def answer(deployment: Deployed, caller: Reviewer, given: Body[Audit]) -> dict[str, Any]:
    """Answering one of your last 20 audits again corrects it. 409 if someone else answered first."""
    view = view_of(deployment, caller)
    give_audit(view, deployment.settings.draw_key, given.handle, given.severity, given.reason)
    return {"handle": given.handle, "reviewer": caller.name, "severity": given.severity}


@pages.get("/audits")
def audit_page(request: Request, deployment: Deployed, caller: Reviewer, handle: Words = "") -> Response:
    """Each audit has an address of its own, so that Back and reloading keep to it."""
    view, key, audit = view_of(deployment, caller), deployment.settings.draw_key, None
    if handle:
        blind = or_404(open_audit(view, key, handle), "this ticket's words have expired or were erased")
        audit = {"handle": handle} | to_builtins(blind)
    elif found := next_audit(view, key):
        return see(url("/audits", handle=found[0]))
    return page(
        request,
        caller,
        "audits.html",
        audit=audit,
        waiting=count_audits(view),
        skipped=bool(turns.skipped(view, "audits")),
        given=turns.sitting_of(view).audited,
        rubric=rubric_guide(deployment.loop.rubric()),
    )


@pages.post("/audits")
def answer_and_go_on(deployment: Deployed, caller: Reviewer, given: Body[Audit]) -> Response:
    answer(deployment, caller, given)
    return see("/audits", f"Recorded {given.severity}.", url("/audits", handle=given.handle))


@pages.post("/audits/skip")
def skip_and_go_on(deployment: Deployed, caller: Reviewer, given: Body[NamedAudit]) -> Response:
    skip_audit(view_of(deployment, caller), deployment.settings.draw_key, given.handle)
    return see("/audits")


@pages.post("/audits/unskip")
def offer_skipped_again(deployment: Deployed, caller: Reviewer) -> Response:
    turns.forget_skips(view_of(deployment, caller), "audits")
    return see("/audits")
