"""Who is calling, and whether they may."""

import hmac
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, HTTPException, Request

from sevwatch.deployment import Deployment
from sevwatch.errors import UserError
from sevwatch.web.context import Deployed

Role = Literal["ingest", "viewer", "reviewer", "expert", "owner"]


class Caller(NamedTuple):
    name: str
    role: Role


def check_exposure(deployment: Deployment) -> None:
    """Refuse to listen beyond this machine without credentials."""
    settings = deployment.settings
    if not (settings.token or _is_loopback(settings.host)):
        raise UserError(f"{settings.host} can be reached from other machines; set SEVWATCH_TOKEN first")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _needs(role: Role) -> Callable[[Request, Deployment], Awaitable[Caller]]:
    async def caller(request: Request, deployment: Deployed) -> Caller:
        if token := deployment.settings.token:
            given = request.headers.get("authorization", "")
            if not hmac.compare_digest(given.encode(), f"Bearer {token.get_secret_value()}".encode()):
                raise HTTPException(
                    401, "send a token: Authorization: Bearer …", {"WWW-Authenticate": "Bearer"}
                )
        return Caller("owner", "owner")

    return caller


Ingest = Annotated[Caller, Depends(_needs("ingest"))]
Viewer = Annotated[Caller, Depends(_needs("viewer"))]
Reviewer = Annotated[Caller, Depends(_needs("reviewer"))]
Expert = Annotated[Caller, Depends(_needs("expert"))]
Owner = Annotated[Caller, Depends(_needs("owner"))]
