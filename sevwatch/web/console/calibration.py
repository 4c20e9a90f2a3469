"""Calibration sessions."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from msgspec import to_builtins
from pydantic import Field

from sevwatch.reviews import sessions
from sevwatch.reviews.session_tables import CALIBRATIONS, newest_calibrations
from sevwatch.reviews.session_view import detail, outline
from sevwatch.views.tickets import rubric_guide
from sevwatch.web.access import Expert, Reviewer, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import MAX_REASON, Body, Level, Posted, Verdict, view_of

router = APIRouter()
pages = page_router()


class DrawForm(Posted):
    seed: str | None = Field(None, max_length=64)
    size: int | None = Field(None, ge=1, le=sessions.MOST_TICKETS)


class LabelForm(Posted):
    number: int
    severity: Level | None = None
    blank: bool = False
    correction: bool = False
    reason: str = Field("", max_length=MAX_REASON)


class AdjudicationForm(Verdict):
    number: int
    seen: int | None = None


@router.get("/v1/calibrations")
def calibrations(deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """Newest first."""
    return {"sessions": [outline(deployment.loop, each) for each in newest_calibrations(deployment.store)]}


@router.post("/v1/calibrations", status_code=201)
def open_session(deployment: Deployed, caller: Expert, given: Body[DrawForm]) -> dict[str, Any]:
    """Draw a session of up to 500 tickets."""
    return outline(
        deployment.loop, sessions.open_session(view_of(deployment, caller), given.seed, given.size)
    )


@router.get("/v1/calibrations/{session_id}")
def session(session_id: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """`report` is null until the session is closed."""
    found = or_404(CALIBRATIONS.get(deployment.store, session_id), "no such calibration session")
    return detail(view_of(deployment, caller), found)


@router.get("/v1/calibrations/{session_id}/next")
def next_ticket(session_id: str, deployment: Deployed, caller: Reviewer) -> dict[str, Any]:
    """`ticket` is null when the caller has none left to label."""
    found = sessions.find(deployment.store, session_id)
    left = list(sessions.to_label(view_of(deployment, caller), session_id))
    return {
        "ticket": {"number": left[0][0]} | to_builtins(left[0][1]) if left else None,
        "left": len(left),
        "size": len(found.session.tickets),
        "rubric": rubric_guide(deployment.loop.rubrics[found.rubric]),
    }


@router.post("/v1/calibrations/{session_id}/labels", status_code=202)
def label(session_id: str, deployment: Deployed, caller: Reviewer, given: Body[LabelForm]) -> dict[str, Any]:
    """A severity, or `blank: true`. A label stays as given, unless `correction` is true."""
    if not (given.severity or given.blank):
        raise HTTPException(422, "severity: give P1 to P4, or send blank: true")
    severity = None if given.blank else given.severity
    sessions.give_label(
        view_of(deployment, caller),
        session_id,
        given.number,
        severity,
        given.reason,
        correction=given.correction,
    )
    return {"number": given.number, "reviewer": caller.name, "severity": severity}


@router.post("/v1/calibrations/{session_id}/close")
def close(session_id: str, deployment: Deployed, caller: Expert) -> dict[str, Any]:
    """Close the session, and answer with its report."""
    closed = sessions.close_session(view_of(deployment, caller), session_id)
    return detail(view_of(deployment, caller), closed)


@router.post("/v1/calibrations/{session_id}/adjudications", status_code=202)
def adjudicate(
    session_id: str, deployment: Deployed, caller: Expert, given: Body[AdjudicationForm]
) -> dict[str, Any]:
    """Settle a disagreement. It changes no figure."""
    sessions.adjudicate(
        view_of(deployment, caller), session_id, given.number, given.severity, given.reason, given.seen
    )
    return {"number": given.number, "by": caller.name, "severity": given.severity}


@pages.get("/calibration")
def calibrations_page(request: Request, deployment: Deployed, caller: Viewer) -> Response:
    reviews = deployment.loop.rubric().policy.reviews
    return page(request, caller, "calibrations.html", policy=reviews, **calibrations(deployment, caller))


@pages.post("/calibration")
def open_form(deployment: Deployed, caller: Expert, given: Body[DrawForm]) -> Response:
    return see(f"/calibration/{open_session(deployment, caller, given)['id']}", "The tickets are drawn.")


@pages.get("/calibration/{session_id}")
def session_page(session_id: str, request: Request, deployment: Deployed, caller: Viewer) -> Response:
    return page(request, caller, "calibration.html", session=session(session_id, deployment, caller))


@pages.get("/calibration/{session_id}/label")
def label_page(
    session_id: str, request: Request, deployment: Deployed, caller: Reviewer, number: int | None = None
) -> Response:
    """Each ticket has an address of its own, so that Back and reloading keep to it."""
    view, found = view_of(deployment, caller), next_ticket(session_id, deployment, caller)
    if number is None:
        here = f"/calibration/{session_id}"
        return see(f"{here}/label?number={found['ticket']['number']}" if found["ticket"] else here)
    calibration = sessions.find(deployment.store, session_id)
    found["ticket"] = {"number": number} | to_builtins(sessions.numbered(view, calibration, number))
    given = sessions.own_label(view, calibration.session, number)
    return page(request, caller, "calibration_label.html", session_id=session_id, given=given, **found)


@pages.post("/calibration/{session_id}/label")
def label_form(session_id: str, deployment: Deployed, caller: Reviewer, given: Body[LabelForm]) -> Response:
    severity = label(session_id, deployment, caller, given)["severity"]
    here = f"/calibration/{session_id}/label"
    return see(here, f"Number {given.number}: {severity or 'blank'}.", f"{here}?number={given.number}")


@pages.post("/calibration/{session_id}/close")
def close_form(session_id: str, deployment: Deployed, caller: Expert) -> Response:
    sessions.close_session(view_of(deployment, caller), session_id)
    return see(f"/calibration/{session_id}")


@pages.post("/calibration/{session_id}/adjudicate")
def adjudicate_form(
    session_id: str, deployment: Deployed, caller: Expert, given: Body[AdjudicationForm]
) -> Response:
    adjudicate(session_id, deployment, caller, given)
    return see(f"/calibration/{session_id}#ticket-{given.number}", f"Recorded {given.severity}.")
