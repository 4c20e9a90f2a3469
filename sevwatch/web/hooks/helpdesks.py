"""Zendesk's and Jira's webhooks. The answer comes once the events are stored."""

from functools import partial

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import TICKETS, read_texts
from sevwatch.streams.helpdesks import jira, zendesk
from sevwatch.streams.helpdesks.changes import Raw
from sevwatch.web.context import Deployed
from sevwatch.web.events import receipt
from sevwatch.web.hooks.signed import relay, signed_body

router = APIRouter()

_OPENING_FACTS = 5


@router.post("/v1/hooks/zendesk", status_code=202)
async def from_zendesk(request: Request, deployment: Deployed) -> JSONResponse:
    settings, now = deployment.settings, deployment.loop.wall()
    signature = request.headers.get("x-zendesk-webhook-signature", "")
    timestamp = request.headers.get("x-zendesk-webhook-signature-timestamp", "")
    body = await signed_body(
        request,
        "Zendesk",
        settings.zendesk_webhook_secret,
        lambda secret, body: zendesk.is_signed(secret, body, timestamp, signature, now),
    )
    return await run_in_threadpool(
        lambda: _store(deployment, "zendesk", zendesk.read_zendesk(body, settings))
    )


@router.post("/v1/hooks/jira", status_code=202)
async def from_jira(request: Request, deployment: Deployed) -> JSONResponse:
    settings, signature = deployment.settings, request.headers.get("x-hub-signature", "")
    body = await signed_body(
        request,
        "Jira",
        settings.jira_webhook_secret,
        lambda secret, body: jira.is_signed(secret, body, signature),
    )
    return await run_in_threadpool(
        lambda: _store(deployment, "jira", jira.read_jira(body, settings, partial(_customer, deployment)))
    )


def _store(deployment: Deployment, service: str, events: list[Raw]) -> JSONResponse:
    """A dead letter is stored too, and a helpdesk that is given errors switches its webhook off."""
    answer = receipt(*relay(deployment, service, events))
    answer.status_code = 202
    return answer


def _customer(deployment: Deployment, ticket_id: str) -> str | None:
    ticket = TICKETS.get(deployment.store, ticket_id)
    keys = [(ticket_id, fact.id) for fact in ticket.facts[:_OPENING_FACTS]] if ticket else []
    return next((t.customer_id for t in read_texts(deployment.store, keys).values() if t.customer_id), None)
