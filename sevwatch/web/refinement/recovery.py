"""Action markers, recovery verdicts, and closing alerts about an agent."""

from datetime import UTC, datetime
from functools import partial

from fastapi import APIRouter, Request, Response
from msgspec import structs
from pydantic import Field

from sevwatch.detectors.recovery import Verdict
from sevwatch.detectors.shift import FIGURE_WORDS, comparisons, shift_window, spell_version
from sevwatch.history.versions import open_tickets, version_of
from sevwatch.model.errors import UserError
from sevwatch.model.events import Action
from sevwatch.model.facts import Version
from sevwatch.recovery.actions import known_agents, mark_action, remove_action
from sevwatch.recovery.calls import FAILED
from sevwatch.recovery.closing import close_alert, decide, reopen_alert
from sevwatch.recovery.record import Counted, Verification
from sevwatch.recovery.tables import CLOSED, DECISIONS, VERDICTS
from sevwatch.recovery.verdicts import open_alerts, tickets_of_verdict, verdict_now
from sevwatch.recovery.verification import marker
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import ACTIONS, ONLY
from sevwatch.store.transaction import read_counts
from sevwatch.web.access import Caller, Expert, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url, words
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import MAX_REASON, Body, Posted, Words
from sevwatch.web.paging import Skip
from sevwatch.web.refinement.answers import as_response
from sevwatch.web.refinement.listing import listing

router, pages = APIRouter(), page_router()

_CRITICAL = "critical_underclassified"
_LISTED = 20


class MarkerForm(Posted):
    agent_id: str
    action: Action
    at: datetime | None = None
    reason: str | None = Field(None, max_length=MAX_REASON)
    model: str | None = None
    prompt_version: str | None = None


class RemovalForm(Posted):
    id: str
    agent_id: str | None = None


class DecisionForm(Posted):
    agent_id: str
    kind: str = _CRITICAL
    verdict: Verdict = Field(description="The one that the person saw.")
    confirmed: bool
    note: str = Field(min_length=1, max_length=MAX_REASON)


class CloseForm(Posted):
    finding_id: str
    note: str = Field(min_length=1, max_length=MAX_REASON)


class ReopenForm(Posted):
    finding_id: str


@router.get("/v1/recovery/actions")
def get_actions(deployment: Deployed, caller: Viewer) -> Response:
    """Newest first."""
    actions = [
        {"id": each.id, "agent_id": each.agent, "removed": each.removed_at is not None}
        | structs.asdict(marker(each))
        for each in reversed(deployment.history().actions())
    ]
    return as_response({"actions": actions})


@router.post("/v1/recovery/actions", status_code=202)
def post_action(deployment: Deployed, caller: Expert, given: Body[MarkerForm]) -> Response:
    """Record an action. It refuses a future time and, once any agent is known, an unknown agent."""
    at = given.at.replace(tzinfo=given.at.tzinfo or UTC).timestamp() if given.at else deployment.loop.wall()
    said = (given.reason, given.model, given.prompt_version)
    return as_response(
        {"id": mark_action(deployment, given.agent_id, given.action, at, caller.name, *said)}, 202
    )


@router.post("/v1/recovery/actions/remove", status_code=202)
def post_removal(deployment: Deployed, caller: Expert, given: Body[RemovalForm]) -> Response:
    """Take back an action that was recorded by mistake."""
    return as_response({"id": remove_action(deployment, given.id, caller.name, given.agent_id).id}, 202)


@router.post("/v1/recovery/reopen")
def post_reopening(deployment: Deployed, caller: Expert, given: Body[ReopenForm]) -> Response:
    """Open an alert that a person closed by mistake."""
    deployment.change(lambda batch: reopen_alert(batch, given.finding_id, caller.name), "verdict")
    return as_response({"finding_id": given.finding_id, "status": "open"})


@router.get("/v1/recovery")
def get_verdict(
    request: Request, deployment: Deployed, caller: Viewer, agent_id: Words, kind: Words = _CRITICAL
) -> Response:
    """Whether the agent has recovered."""
    return as_response(_verdict(request, deployment, caller, agent_id, kind))


@router.post("/v1/recovery/decisions")
def post_decision(
    request: Request, deployment: Deployed, caller: Expert, given: Body[DecisionForm]
) -> Response:
    """Confirm or reject the verdict."""
    verdict = _verdict(request, deployment, caller, given.agent_id, given.kind, given)
    if verdict.verdict != given.verdict:
        raise UserError(f"the verdict is now {verdict.verdict}; look at it again")
    deployment.change(
        lambda b: decide(b, verdict, caller.name, given.note, confirmed=given.confirmed), "verdict"
    )
    return as_response(verdict)


@router.post("/v1/recovery/close")
def post_closing(deployment: Deployed, caller: Expert, given: Body[CloseForm]) -> Response:
    """Close an alert about an agent without a verdict."""
    deployment.change(lambda batch: close_alert(batch, given.finding_id, caller.name, given.note), "verdict")
    return as_response({"finding_id": given.finding_id, "status": "resolved"})


@pages.get("/recovery")
def recovery_page(
    request: Request, deployment: Deployed, caller: Viewer, agent_id: Words = "", kind: Words = _CRITICAL
) -> Response:
    store, alerts = deployment.store, open_alerts(deployment.store)
    counts = read_counts(store, shift_window(deployment.now()))
    actions = list(ACTIONS.listed(store, ACTIONS.name))
    shifts = {alert.id: version_of(alert) for alert in alerts if alert.kind == "behaviour_shift"}

    def read() -> tuple[Verification | None, str, dict[Version, list[str]]]:
        opened = open_tickets(deployment.history("open"), shifts.values())
        try:
            found = verdict_now(deployment.loop, deployment.now(), agent_id, kind) if agent_id else None
            return found, "", opened
        except UserError as unknown:
            return None, str(unknown), opened

    verdict, problem, still_open = in_background(request, caller, read)
    return page(
        request,
        caller,
        "refinement/recovery.html",
        422 if problem else 200,
        problem=problem,
        agent_id=agent_id,
        asked_kind=kind,
        alerts=alerts,
        verdicts=VERDICTS.get(store, ONLY) or {},
        still_open={alert_id: still_open[version] for alert_id, version in shifts.items()},
        verdict=verdict,
        decisions=[
            each for each in DECISIONS.listed(store, DECISIONS.name) if verdict and each.concerns(verdict)
        ],
        actions=actions[::-1],
        agents=known_agents(store),
        closed=[each for each in (CLOSED.get(store, ONLY) or {}).values() if each.verdict is None],
        comparisons=list(comparisons(counts))[: -_LISTED - 1 : -1],
        spell_version=spell_version,
        figure_words=FIGURE_WORDS,
        kinds=list(FAILED),
    )


@pages.get("/recovery/tickets")
def tickets_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    agent_id: Words,
    kind: Words,
    counted: Counted,
    skip: Skip = 0,
) -> Response:
    work = partial(tickets_of_verdict, deployment.loop, deployment.now(), agent_id, kind, counted)
    found, back = in_background(request, caller, work)[::-1], url("/recovery", agent_id=agent_id, kind=kind)
    title = f"{words(counted)}: {agent_id}, {kind.replace('_', ' ')}"
    return listing(request, deployment, caller, found, skip, title=title, back=back)


@pages.post("/recovery/actions")
def marker_form(deployment: Deployed, caller: Expert, given: Body[MarkerForm]) -> Response:
    post_action(deployment, caller, given)
    return see(
        "/recovery", f"Recorded: {given.action.replace('_', ' ')} of {given.agent_id}.", "/recovery#actions"
    )


@pages.post("/recovery/actions/remove")
def removal_form(deployment: Deployed, caller: Expert, given: Body[RemovalForm]) -> Response:
    post_removal(deployment, caller, given)
    return see("/recovery", "The action is removed, and counts in no verdict.")


@pages.post("/recovery/reopen")
def reopening_form(deployment: Deployed, caller: Expert, given: Body[ReopenForm]) -> Response:
    post_reopening(deployment, caller, given)
    return see("/recovery", "The alert is open again.")


@pages.post("/recovery/decisions")
def decision_form(
    request: Request, deployment: Deployed, caller: Expert, given: Body[DecisionForm]
) -> Response:
    post_decision(request, deployment, caller, given)
    said = "The verdict is confirmed." if given.confirmed else "The verdict is rejected, and closes nothing."
    return see(url("/recovery", agent_id=given.agent_id, kind=given.kind), said)


@pages.post("/recovery/close")
def closing_form(deployment: Deployed, caller: Expert, given: Body[CloseForm]) -> Response:
    post_closing(deployment, caller, given)
    return see("/recovery", "The alert is closed.")


def _verdict(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    agent: str,
    kind: str,
    given: DecisionForm | None = None,
) -> Verification:
    work = partial(verdict_now, deployment.loop, deployment.now(), agent, kind)
    return in_background(request, caller, work, given)
