"""The override report, and scoring an override."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, model_validator

from sevwatch.model.annotation import Annotation
from sevwatch.model.time import DAY
from sevwatch.refinement.exports import fix_queue_csv, regression_set
from sevwatch.refinement.fix_queue import Order
from sevwatch.refinement.override_index import gather_overrides
from sevwatch.refinement.report import Gathered, OverrideReport, override_report
from sevwatch.refinement.score_entry import next_to_score, score, sheet_for
from sevwatch.refinement.scoring import POLICY_TAGS, SCALES
from sevwatch.refinement.taxonomy import FAMILIES, METHODS, RELATIONS
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller, Expert, Reviewer, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import MAX_REASON, posted, view_of
from sevwatch.web.refinement.answers import as_response

router, pages = APIRouter(), page_router()

Days = Annotated[int, Query(ge=0, le=3660, description="How far back to look; 0 is all that is kept.")]
TicketId = Annotated[str, Query(alias="id", max_length=256)]
_LISTS = ("policy_tags", "secondary_families", "relations", "methods")


class Scores(Annotation):
    ticket_id: str = Field(min_length=1, max_length=256)
    source_of_truth: str | None = Field(None, max_length=MAX_REASON)
    evidence_note: str | None = Field(None, max_length=MAX_REASON)

    @model_validator(mode="before")
    @classmethod
    def _from_a_form(cls, given: Any) -> Any:
        """A ticked box arrives as `relations.stale`, and failed objects with commas between."""
        if not isinstance(given, dict):
            return given
        ticked = [key.partition(".") for key in given]
        lists = {name: [value for key, _, value in ticked if key == name and value] for name in _LISTS}
        if isinstance(objects := given.get("failed_objects"), str):
            given = given | {"failed_objects": [name.strip() for name in objects.split(",") if name.strip()]}
        return lists | given


@router.get("/v1/overrides")
def get_overrides(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 0
) -> Response:
    return as_response(_report(request, deployment, caller, order, days))


@router.post("/v1/overrides/scores", status_code=202)
def post_scores(deployment: Deployed, caller: Reviewer, given: Annotated[Scores, posted(Scores)]) -> Response:
    annotation = Annotation.model_validate(given.model_dump())
    score(deployment, given.ticket_id, caller.name, annotation, expert=caller.may("expert"))
    return as_response({"ticket_id": given.ticket_id}, 202)


@pages.get("/overrides")
def overrides_page(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 30
) -> Response:
    report = _report(request, deployment, caller, order, days)
    return page(request, caller, "refinement/overrides.html", report=report, days=days, families=FAMILIES)


@pages.get("/overrides/fix-queue.csv")
def fix_queue_file(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 30
) -> Response:
    return _download(
        fix_queue_csv(_report(request, deployment, caller, order, days)).encode("utf-8-sig"), "text/csv"
    )


@pages.get("/overrides/regressions.jsonl")
def regressions_file(request: Request, deployment: Deployed, caller: Expert, days: Days = 30) -> Response:
    lines = in_background(request, caller, lambda: b"".join(regression_set(_gathered(deployment, days))))
    return _download(lines, "application/jsonl")


@pages.get("/overrides/score")
def score_page(
    request: Request, deployment: Deployed, caller: Reviewer, ticket_id: TicketId = ""
) -> Response:
    gathered = in_background(request, caller, lambda: _gathered(deployment, 30))
    if not ticket_id:
        if waiting := next_to_score(gathered.overrides, caller.name):
            return see(url("/overrides/score", id=waiting.ticket_id))
        return see("/overrides", "No override of the last 30 days waits for your scores.")
    sheet = sheet_for(deployment, ticket_id, caller.name)
    _saw(deployment, caller, [ticket_id])
    return page(
        request,
        caller,
        "refinement/score.html",
        sheet=sheet,
        own=sheet.own.annotation if sheet.own else Annotation(),
        patterns=sorted({name for override in gathered.overrides if (name := override.pattern)})[:200],
        scales=SCALES,
        policy_tags=POLICY_TAGS,
        families=FAMILIES,
        relations=RELATIONS,
        methods=METHODS,
    )


@pages.post("/overrides/score")
def score_form(deployment: Deployed, caller: Reviewer, given: Annotated[Scores, posted(Scores)]) -> Response:
    post_scores(deployment, caller, given)
    return see("/overrides", "Your scores are saved.")


def _gathered(deployment: Deployment, days: int) -> Gathered:
    return gather_overrides(deployment, deployment.now() - days * DAY if days else -math.inf)


def _report(
    request: Request, deployment: Deployment, caller: Caller, order: Order, days: int
) -> OverrideReport:
    report = in_background(request, caller, lambda: override_report(_gathered(deployment, days), order))
    _saw(
        deployment,
        caller,
        [example.ticket_id for pattern in report.fix_queue for example in pattern.examples],
    )
    return report


def _saw(deployment: Deployment, caller: Caller, ticket_ids: list[str]) -> None:
    """Whoever has seen a ticket's ruling is not asked for a blind answer on it."""
    view = view_of(deployment, caller)
    for ticket, attention in view.tickets(ticket_ids):
        view.sees(ticket, attention)


def _download(content: bytes, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": "attachment"})
