"""Silences. The page saves one only after a preview of what it would hold back."""

from hashlib import blake2b
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import field_validator

from sevwatch.alerts import actions
from sevwatch.alerts.lookup import matched_by, silence_json
from sevwatch.alerts.silences import LONGEST_SILENCE, MOST_NAMES, SilenceRequest
from sevwatch.alerts.tables import SILENCES, active_silences
from sevwatch.detectors.estimates.figures import agents_seen
from sevwatch.model import counts
from sevwatch.model.errors import UserError
from sevwatch.model.findings import KINDS
from sevwatch.model.time import DAY
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import read_counts
from sevwatch.web.access import Caller, Expert, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import Body, Words, alerts_for

router = APIRouter()
pages = page_router()

_LOOKS_BACK = 7 * DAY
_NAMED = 5


class SilenceForm(SilenceRequest):
    previewed: str = ""
    """The `digest` of what the person was shown."""

    @field_validator("tickets", "agents", mode="before")
    @classmethod
    def _split_at_commas(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        return [name.strip() for name in given.split(",") if name.strip()]

    @property
    def digest(self) -> str:
        return blake2b(
            repr((self.matchers(), self.duration)).encode(errors="replace"), digest_size=8
        ).hexdigest()


@router.get("/v1/silences")
def silences(deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """Those in force."""
    return {"silences": list(map(silence_json, active_silences(deployment.store, deployment.loop.wall())))}


@router.post("/v1/silences", status_code=201)
def create_silence(deployment: Deployed, caller: Expert, asked: SilenceRequest) -> dict[str, Any]:
    """Hold back the alerts that match every field given."""
    return silence_json(
        deployment.act("silences", lambda tx, now: actions.create_silence(tx, asked, caller.name, now))
    )


@router.delete("/v1/silences/{silence_id}")
def end_silence(silence_id: str, deployment: Deployed, caller: Expert) -> dict[str, Any]:
    """End a silence now."""
    ended = deployment.act("silences", lambda tx, now: actions.end_silence(tx, silence_id, caller.name, now))
    return silence_json(or_404(ended, "no such silence"))


@pages.get("/silences")
def silences_page(request: Request, deployment: Deployed, caller: Viewer, ticket: Words = "") -> Response:
    return _page(request, deployment, caller, {"tickets": [ticket]} if ticket else {})


@pages.post("/silences")
def silence_form(
    request: Request, deployment: Deployed, caller: Expert, asked: Body[SilenceForm]
) -> Response:
    """It is saved only as it was previewed, so an edit after the preview is previewed again."""
    asked = _split_at_spaces(deployment, asked)
    if asked.previewed != asked.digest:
        given = asked.matchers() | {"duration": asked.duration, "reason": asked.reason}
        return _page(request, deployment, caller, given, _preview(deployment, caller, asked))
    create_silence(deployment, caller, asked)
    return see("/silences", "The silence is in force.")


@pages.post("/silences/{silence_id}/end")
def end_form(silence_id: str, deployment: Deployed, caller: Expert) -> Response:
    end_silence(silence_id, deployment, caller)
    return see("/silences", "The silence has ended. What it held back and is still open is being sent.")


@pages.post("/silences/{silence_id}/resume")
def resume_form(silence_id: str, deployment: Deployed, caller: Expert) -> Response:
    silence = deployment.act(
        "console", lambda tx, now: actions.resume_silence(tx, silence_id, caller.name, now)
    )
    if or_404(silence, "no such silence").ends_at <= deployment.loop.wall():
        raise UserError("Its time has run out, so make a new silence.")
    return see("/silences", "The silence is in force again. What was sent meanwhile stays open.")


def _page(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    given: dict[str, Any],
    preview: dict[str, Any] | None = None,
) -> Response:
    rules, now = deployment.loop.rubric().rules, deployment.loop.wall()
    recent = list(SILENCES.listed(deployment.store, SILENCES.name, low=now - LONGEST_SILENCE))
    return page(
        request,
        caller,
        "silences.html",
        silences=[silence_json(each) for each in recent if each.ends_at > now],
        cut_short=[silence_json(each) for each in reversed(recent) if (each.planned_end or 0) > now][:_NAMED],
        choices={
            "rules": sorted(rules),
            "categories": sorted({category for rule in rules.values() for category in rule.categories}),
            "kinds": KINDS,
        },
        agents=_agents(deployment),
        given=given,
        preview=preview,
    )


def _split_at_spaces(deployment: Deployment, asked: SilenceForm) -> SilenceForm:
    """`Q-1 Q-2` is two tickets, unless a ticket has that very id."""
    known = TICKETS.get_many(deployment.store, asked.tickets)
    tickets = [name for given in asked.tickets for name in ([given] if given in known else given.split())]
    if len(tickets) > MOST_NAMES:
        raise UserError(f"tickets: name {MOST_NAMES} at most")
    return asked.model_copy(update={"tickets": tuple(tickets)})


def _preview(deployment: Deployment, caller: Caller, asked: SilenceForm) -> dict[str, Any]:
    store, now = deployment.store, deployment.loop.wall()
    silence = asked.starting(now)
    matched = matched_by(store, silence, now - _LOOKS_BACK)
    view = alerts_for(deployment, caller)
    still_open = view.states.ranked(matched)
    tickets, agents = TICKETS.get_many(store, asked.tickets), _agents(deployment)
    return {
        "digest": asked.digest,
        "ends_at": silence.ends_at,
        "open": len(still_open),
        "pages": sum(each.lane == "page" for each in still_open),
        "ended": len(matched) - len(still_open),
        "incidents": view.rows(still_open[:_NAMED]),
        "unknown": [("ticket", name) for name in asked.tickets if name not in tickets]
        + [("agent", name) for name in asked.agents if name not in agents],
    }


def _agents(deployment: Deployment) -> list[str]:
    now = deployment.loop.wall()
    return list(agents_seen(read_counts(deployment.store, counts.days(now - LONGEST_SILENCE, now))))
