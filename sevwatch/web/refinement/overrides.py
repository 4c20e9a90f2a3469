"""The override report, and scoring an override."""

import math
from calendar import timegm
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, model_validator

from sevwatch.model.annotation import Annotation
from sevwatch.model.escaping import FOR_EXCEL
from sevwatch.model.time import DAY, Instant, day_of
from sevwatch.refinement.exports import fix_queue_csv, regression_set
from sevwatch.refinement.fix_queue import Order
from sevwatch.refinement.override_index import gather_overrides, tickets_of_rule
from sevwatch.refinement.overrides import Override
from sevwatch.refinement.report import COUNTED_IN, Gathered, OverrideReport, Total, override_report
from sevwatch.refinement.score_entry import next_to_score, score, sheet_for
from sevwatch.refinement.scoring import POLICY_TAGS, SCALES
from sevwatch.refinement.taxonomy import FAMILIES, METHODS, RELATIONS
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller, Expert, Reviewer, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import MAX_REASON, Body, Words, view_of
from sevwatch.web.paging import Skip
from sevwatch.web.refinement.answers import as_response
from sevwatch.web.refinement.listing import listing

router, pages = APIRouter(), page_router()

Days = Annotated[int, Query(ge=0, le=3660, description="How far back to look; 0 is all that is kept.")]
TicketId = Annotated[str, Query(alias="id", max_length=256)]
_TITLES: dict[Total, str] = {
    "tickets": "Overridden",
    "raised": "Raised",
    "lowered": "Lowered",
    "reverted": "Put back",
    "missed_p1": "Missed P1s",
}
_LISTS = ("policy_tags", "secondary_families", "relations", "methods")


class Scores(Annotation):
    ticket_id: str = Field(min_length=1, max_length=256)
    source_of_truth: str | None = Field(None, max_length=MAX_REASON)
    evidence_note: str | None = Field(None, max_length=MAX_REASON)
    whole_pattern: bool = Field(False, description="`pattern` names all the tickets of this one's pattern.")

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


class ScoreForm(Scores):
    whole_pattern: bool = True


@router.get("/v1/overrides")
def get_overrides(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 0
) -> Response:
    """The override report. `order` is `combined`, `count`, `severity` or `burden`."""
    since = deployment.now() - days * DAY if days else -math.inf
    return as_response(_report(request, deployment, caller, order, since))


@router.post("/v1/overrides/scores", status_code=202)
def post_scores(deployment: Deployed, caller: Reviewer, given: Body[Scores]) -> Response:
    """Score an override. With `whole_pattern`, `pattern` names its whole pattern."""
    annotation = Annotation.model_validate(given.model_dump())
    how = {"expert": caller.may("expert"), "whole_pattern": given.whole_pattern}
    score(deployment, given.ticket_id, caller.name, annotation, **how)
    return as_response({"ticket_id": given.ticket_id}, 202)


@pages.get("/overrides")
def overrides_page(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 30
) -> Response:
    report = _report(request, deployment, caller, order, _since(deployment, days))
    return page(
        request,
        caller,
        "refinement/overrides.html",
        report=report,
        days=days,
        families=FAMILIES,
        methods=METHODS,
    )


@pages.get("/overrides/tickets")
def tickets_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    days: Days = 30,
    among: Total = "tickets",
    like: Words = "",
    last_day: date | None = None,
    skip: Skip = 0,
) -> Response:
    """`like` is one ticket of a pattern. The pattern's name may quote customers, so it is in no address."""
    gathered = in_background(request, caller, lambda: _gathered(deployment, days, last_day))
    name, members = _pattern_holding(gathered.patterns(), like) if like else ("", gathered.overrides)
    counted = sorted(filter(COUNTED_IN[among], members), key=lambda override: -override.at)
    title = ": ".join(filter(None, (_TITLES[among], name)))
    found = [override.ticket_id for override in counted]
    return listing(request, deployment, caller, found, skip, title=title, back=url("/overrides", days=days))


@pages.get("/overrides/findings")
def findings_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    rule: Words,
    review: Literal["confirmed", "dismissed"] | None = None,
    days: Days = 30,
    skip: Skip = 0,
) -> Response:
    found = in_background(
        request, caller, lambda: tickets_of_rule(deployment, rule, review, _since(deployment, days))
    )
    title = f"{rule}: {review or 'all'} findings"
    return listing(request, deployment, caller, found, skip, title=title, back=url("/overrides", days=days))


@pages.get("/overrides/fix-queue.csv")
def fix_queue_file(
    request: Request, deployment: Deployed, caller: Viewer, order: Order = "combined", days: Days = 30
) -> Response:
    report = _report(request, deployment, caller, order, _since(deployment, days))
    return _download(fix_queue_csv(report).encode(FOR_EXCEL), "text/csv")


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
    groups = gathered.patterns()
    name, members = _pattern_holding(groups, ticket_id)
    named = sorted(name for name, its in groups.items() if any(m.pattern or m.namings for m in its))
    return page(
        request,
        caller,
        "refinement/score.html",
        sheet=sheet,
        own=sheet.own.annotation if sheet.own else Annotation(),
        pattern=name,
        pattern_size=len(members),
        patterns=named[:200],
        scales=SCALES,
        policy_tags=POLICY_TAGS,
        families=FAMILIES,
        relations=RELATIONS,
        methods=METHODS,
    )


@pages.post("/overrides/score")
def score_form(deployment: Deployed, caller: Reviewer, given: Body[ScoreForm]) -> Response:
    post_scores(deployment, caller, given)
    return see("/overrides", "Your scores are saved.", url("/overrides/score", id=given.ticket_id))


def _gathered(deployment: Deployment, days: int, last_day: date | None = None) -> Gathered:
    if last_day:
        end = timegm(last_day.timetuple()) + DAY
        return gather_overrides(deployment, end - days * DAY, end)
    return gather_overrides(deployment, _since(deployment, days))


def _since(deployment: Deployment, days: int) -> Instant:
    """Today and the whole days before it, as on the overview."""
    return day_of(deployment.loop.wall()) - (days - 1) * DAY if days else -math.inf


def _pattern_holding(patterns: dict[str, list[Override]], ticket_id: str) -> tuple[str, list[Override]]:
    holding = (each for each in patterns.items() if any(member.ticket_id == ticket_id for member in each[1]))
    return next(holding, ("", []))


def _report(
    request: Request, deployment: Deployment, caller: Caller, order: Order, since: Instant
) -> OverrideReport:
    report = in_background(
        request, caller, lambda: override_report(gather_overrides(deployment, since), order)
    )
    _saw(deployment, caller, [each.ticket_id for pattern in report.fix_queue for each in pattern.examples])
    return report


def _saw(deployment: Deployment, caller: Caller, ticket_ids: list[str]) -> None:
    """Whoever has seen a ticket's ruling is not asked for a blind answer on it."""
    view = view_of(deployment, caller)
    for ticket, attention in view.tickets(ticket_ids):
        view.sees(ticket, attention)


def _download(content: bytes, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": "attachment"})
