"""The helpdesks' webhooks. The answer comes once the events are stored."""

from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from sevwatch.model.decoding import InvalidEvent, load_json
from sevwatch.model.errors import UserError
from sevwatch.runtime.deployment import Deployment
from sevwatch.streams.helpdesks.base import Connector
from sevwatch.streams.helpdesks.settings import HELPDESKS
from sevwatch.streams.payloads import Raw, dig, unusable
from sevwatch.web.context import Deployed
from sevwatch.web.events import receipt
from sevwatch.web.hooks.signed import relay, signed_body

router = APIRouter()

_TO_LOOK_UP = 2.0
"""For each request to the helpdesk, which is waiting for its answer meanwhile."""


def _hook(kind: type[Connector[Any]]) -> Callable[[Request, Deployment], Awaitable[JSONResponse]]:
    async def hook(request: Request, deployment: Deployed) -> JSONResponse:
        """Takes the helpdesk's signed webhooks.

        It answers 202, or 401 to a wrong signature, 404 without a secret, 413 over 5 MB, 422 to a body that
        is not the helpdesk's, and 503 if nothing could be stored.
        """
        helpdesk = kind(deployment.settings, deployment.store, _TO_LOOK_UP, deployment.loop.wall)
        body = await signed_body(
            request,
            kind.name.title(),
            helpdesk.setting("webhook_secret"),
            lambda secret, body: helpdesk.is_signed(secret, body, request.headers),
        )
        return await run_in_threadpool(_take, deployment, helpdesk, body)

    return hook


def _take(deployment: Deployment, helpdesk: Connector[Any], body: bytes) -> JSONResponse:
    """An event's dead letter is no error, since a helpdesk that is given errors switches its webhook off."""
    try:
        with closing(helpdesk):
            events, status = helpdesk.read(body), 202
    except UserError as error:
        events, status = [_unusable(helpdesk, body, str(error))], 422
    answer = receipt(*relay(deployment, helpdesk.name, events))
    answer.status_code = status
    return answer


def _unusable(helpdesk: Connector[Any], body: bytes, reason: str) -> Raw:
    """It names its ticket if it can, so that an erasure finds it."""
    with suppress(InvalidEvent):
        payload = load_json(body)
        return unusable(dig(payload, *helpdesk.ticket_path), reason, payload)
    return unusable(None, reason, body)


for _name, _kind in HELPDESKS.items():
    router.post(f"/v1/hooks/{_name}", status_code=202, name=f"from_{_name}")(_hook(_kind))
