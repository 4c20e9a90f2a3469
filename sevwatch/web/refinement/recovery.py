"""Action markers, recovery verdicts, and closing alerts about an agent."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from sevwatch.detectors.recovery import Verdict
from sevwatch.detectors.shift import comparisons, shift_window, spell_version
from sevwatch.history.versions import open_tickets, version_of
from sevwatch.model.counts import Called
from sevwatch.model.errors import UserError
from sevwatch.model.events import Action
from sevwatch.model.facts import Version
from sevwatch.recovery.actions import mark_action
from sevwatch.recovery.calls import FAILED
from sevwatch.recovery.closing import close_alert, decide, open_alerts, verdict_now
from sevwatch.recovery.record import Verification
from sevwatch.recovery.tables import DECISIONS, VERDICTS
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import ACTIONS, ONLY
from sevwatch.store.transaction import read_counts
from sevwatch.web.access import Caller, Expert, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import MAX_REASON, Posted, posted
from sevwatch.web.refinement.answers import as_response

router, pages = APIRouter(), page_router()

Name = Annotated[str, Query(max_length=256)]
_CRITICAL = "critical_underclassified"
_LISTED = 20


class MarkerForm(Posted):
    agent_id: str
    action: Action
    at: datetime | None = None
    reason: str | None = Field(None, max_length=MAX_REASON)
    model: str | None = None
    prompt_version: str | None = None


class Decided(Posted):
    agent_id: str
    kind: str = _CRITICAL
    verdict: Verdict = Field(description="The one that the person saw.")
    confirmed: bool
    note: str = Field(min_length=1, max_length=MAX_REASON)


class Closing(Posted):
    finding_id: str
    note: str = Field(min_length=1, max_length=MAX_REASON)


@router.get("/v1/recovery")
def get_verdict(
    request: Request, deployment: Deployed, caller: Viewer, agent_id: Name, kind: Name = _CRITICAL
) -> Response:
    return as_response(_verdict(request, deployment, caller, agent_id, kind))


@router.post("/v1/recovery/decisions")
def post_decision(
    request: Request, deployment: Deployed, caller: Expert, given: Annotated[Decided, posted(Decided)]
) -> Response:
    verdict = _verdict(request, deployment, caller, given.agent_id, given.kind, given)
    if verdict.verdict != given.verdict:
        raise UserError(f"the verdict is now {verdict.verdict}; look at it again")
    deployment.change(
        lambda b: decide(b, verdict, caller.name, given.note, confirmed=given.confirmed), "verdict"
    )
    return as_response(verdict)


@router.post("/v1/recovery/close")
def post_closing(
    deployment: Deployed, caller: Expert, given: Annotated[Closing, posted(Closing)]
) -> Response:
    deployment.change(lambda batch: close_alert(batch, given.finding_id, caller.name, given.note), "verdict")
    return as_response({"finding_id": given.finding_id, "status": "resolved"})


@pages.get("/recovery")
def recovery_page(
    request: Request, deployment: Deployed, caller: Viewer, agent_id: Name = "", kind: Name = _CRITICAL
) -> Response:
    store, alerts = deployment.store, open_alerts(deployment.store)
    counts = read_counts(store, shift_window(deployment.now()))
    actions = list(ACTIONS.listed(store, ACTIONS.name))
    shifts = {alert.id: version_of(alert) for alert in alerts if alert.kind == "behaviour_shift"}

    def read() -> tuple[Verification | None, dict[Version, list[str]]]:
        verdict = verdict_now(deployment.loop, deployment.now(), agent_id, kind) if agent_id else None
        return verdict, open_tickets(deployment.history("open"), shifts.values())

    verdict, still_open = in_background(request, caller, read)
    return page(
        request,
        caller,
        "refinement/recovery.html",
        alerts=alerts,
        verdicts=VERDICTS.get(store, ONLY) or {},
        still_open={alert_id: still_open[version] for alert_id, version in shifts.items()},
        verdict=verdict,
        decisions=[
            each for each in DECISIONS.listed(store, DECISIONS.name) if verdict and each.concerns(verdict)
        ],
        actions=actions[: -_LISTED - 1 : -1],
        agents=sorted({cell.version.agent for cell in counts.summed(Called)} | {a.agent for a in actions}),
        comparisons=list(comparisons(counts))[: -_LISTED - 1 : -1],
        spell_version=spell_version,
        kinds=list(FAILED),
    )


@pages.post("/recovery/actions")
def marker_form(
    deployment: Deployed, caller: Expert, given: Annotated[MarkerForm, posted(MarkerForm)]
) -> Response:
    at = given.at.replace(tzinfo=given.at.tzinfo or UTC).timestamp() if given.at else deployment.loop.wall()
    said = (given.reason, given.model, given.prompt_version)
    mark_action(deployment, given.agent_id, given.action, at, caller.name, *said)
    return see("/recovery", "The action is recorded.")


@pages.post("/recovery/decisions")
def decision_form(
    request: Request, deployment: Deployed, caller: Expert, given: Annotated[Decided, posted(Decided)]
) -> Response:
    post_decision(request, deployment, caller, given)
    said = "The verdict is confirmed." if given.confirmed else "The verdict is rejected, and closes nothing."
    return see(url("/recovery", agent_id=given.agent_id, kind=given.kind), said)


@pages.post("/recovery/close")
def closing_form(
    deployment: Deployed, caller: Expert, given: Annotated[Closing, posted(Closing)]
) -> Response:
    post_closing(deployment, caller, given)
    return see("/recovery", "The alert is closed.")


def _verdict(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    agent: str,
    kind: str,
    given: Decided | None = None,
) -> Verification:
    work = partial(verdict_now, deployment.loop, deployment.now(), agent, kind)
    return in_background(request, caller, work, given)
