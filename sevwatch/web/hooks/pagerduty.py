"""PagerDuty's V3 webhooks. Three refusals in a row switch them off, so all that is signed is taken."""

import hmac
from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import AwareDatetime, Field

from sevwatch.alerts import tables
from sevwatch.alerts.at_pager import PageChange, PagerEvent, take_pager_event
from sevwatch.alerts.destinations.pagerduty import PagerDutyApi, split_key
from sevwatch.failures.repairs import Failure
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.model.setting_types import names_in
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.transaction import Transaction
from sevwatch.streams.intake import dead_letter, relayed_by
from sevwatch.streams.payloads import Part, parse
from sevwatch.web.context import Deployed
from sevwatch.web.hooks.signed import signed_body

router = APIRouter()

_CHANGES: dict[str, PageChange] = {
    "incident.acknowledged": "acknowledged",
    "incident.resolved": "resolved",
    "incident.unacknowledged": "unacknowledged",
    "incident.escalated": "unacknowledged",
    "incident.reassigned": "unacknowledged",
    "incident.delegated": "unacknowledged",
    "incident.reopened": "unacknowledged",
}
_Id = Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]


class _PagerDutyAgent(Part):
    id: _Id
    type: str = ""
    summary: str | None = None


class _PagerDutyIncident(Part):
    id: _Id
    status: str | None = None
    incident_key: str | None = None


class _AnyEvent(Part):
    event_type: str


class _IncidentEvent(_AnyEvent):
    id: _Id
    occurred_at: AwareDatetime
    agent: _PagerDutyAgent | None = None
    data: _PagerDutyIncident


class _AnyWebhook(Part):
    event: _AnyEvent


class _IncidentWebhook(Part):
    event: _IncidentEvent


def is_signed(secrets: str, body: bytes, signatures: str) -> bool:
    """Each subscription has its own secret, and PagerDuty signs with two while one is being replaced."""
    right = ["v1=" + hmac.digest(key.encode(), body, "sha256").hex() for key in names_in(secrets)]
    given = [signature.encode() for signature in names_in(signatures)]
    return any(hmac.compare_digest(one.encode(), other) for one in right for other in given)


@router.post("/v1/hooks/pagerduty", status_code=202)
async def from_pagerduty(request: Request, deployment: Deployed) -> Response:
    """Takes incident events, signed by PagerDuty."""
    signatures = request.headers.get("x-pagerduty-signature", "")
    body = await signed_body(
        request,
        "PagerDuty",
        deployment.settings.pagerduty_webhook_secret,
        lambda secrets, body: is_signed(secrets, body, signatures),
    )
    try:
        await run_in_threadpool(_take, deployment, body)
    except UserError as error:
        letter = dead_letter(body, relayed_by("pagerduty"), str(error), deployment.loop.wall())
        await run_in_threadpool(deployment.intake.submit, [letter])
    return Response(status_code=202)


def _take(deployment: Deployment, body: bytes) -> None:
    change = _CHANGES.get(parse(body, _AnyWebhook).event.event_type)
    if change is None:
        return
    sent, settings = parse(body, _IncidentWebhook).event, deployment.settings
    if change == "unacknowledged" and sent.data.status not in (None, "triggered"):
        return
    by = None
    if sent.agent and sent.agent.type in ("user", "user_reference"):
        person = settings.person("pagerduty", sent.agent.id)
        by = f"{one_line(sent.agent.summary, 60)} ({person})" if sent.agent.summary else person
    # A clock that runs ahead must not make this event outrank those that follow it.
    at = min(sent.occurred_at.timestamp(), deployment.loop.wall())
    event, pages = PagerEvent(sent.id, at, change, by), _pages(deployment, sent.data)

    def work(tx: Transaction, now: float) -> None:
        for key, ring in pages:
            take_pager_event(tx, settings, key, ring, event._replace(id=f"{event.id} {ring}"), now)

    deployment.act("pagerduty", work)


def _pages(deployment: Deployment, incident: _PagerDutyIncident) -> list[tuple[str, int]]:
    """The key and ring of each of sevwatch's pages in it. If PagerDuty's API is down, it sends this again."""
    settings = deployment.settings
    if page := split_key(incident.incident_key or ""):
        return [page]
    if not deployment.store.size(tables.TIMERS):
        return []
    if settings.pagerduty_api_token is None:
        if incident.incident_key:
            return []
        raise UserError(
            "incident_key: missing; set SEVWATCH_PAGERDUTY_API_TOKEN, so that it can be looked up"
        )
    token = settings.pagerduty_api_token.get_secret_value()
    try:
        with closing(PagerDutyApi(settings.pagerduty_api_url, token)) as api:
            return sorted({page for key in api.alert_keys(incident.id) if (page := split_key(key))})
    except Failure as failure:
        if failure.kind == "timeout":
            raise
        raise UserError(
            f"incident_key: missing, and SEVWATCH_PAGERDUTY_API_TOKEN failed: {failure}"
        ) from None
