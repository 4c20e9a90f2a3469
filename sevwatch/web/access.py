"""Who is calling, and whether they may."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, HTTPException, Request

from sevwatch.governance.access.roles import PEOPLE, Caller, Role
from sevwatch.governance.access.sessions import signed_in
from sevwatch.governance.access.tokens import bearer
from sevwatch.model.errors import UserError
from sevwatch.model.identity import tidy_name
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.settings import Settings
from sevwatch.web.context import Deployed
from sevwatch.web.guard import bearer_token, came_from_afar, check_token, is_loopback

__all__ = ["Caller", "Expert", "Ingest", "Owner", "Reviewer", "Role", "Sender", "Viewer", "check_exposure"]

SESSION_COOKIE = "sevwatch_session"
NAME_COOKIE = "sevwatch_as"
"""Where no credentials are needed: the role and name that a person has chosen."""

_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def check_exposure(deployment: Deployment) -> None:
    """Refuse to listen beyond this machine without credentials."""
    settings = deployment.settings
    if not (deployment.door.is_locked() or is_loopback(settings.host)):
        raise UserError(
            f"{settings.host} can be reached from other machines; set SEVWATCH_TOKEN first,"
            " or make a token with sevwatch token create"
        )


def is_open(deployment: Deployment) -> bool:
    return is_loopback(deployment.settings.host) and not deployment.door.is_locked()


def identify(request: Request, deployment: Deployment) -> Caller | None:
    settings, store, now = deployment.settings, deployment.store, deployment.loop.wall()
    if is_open(deployment):
        if came_from_afar(request, settings):
            raise HTTPException(
                403, "this came through a proxy, and the service has no credentials; set some"
            )
        return _self_named(request.cookies.get(NAME_COOKIE, ""))
    token = bearer_token(request)
    # A proxy may pass on a bearer token of its own, so one that is not ours does not hide its header.
    try:
        caller = check_token(request, token, lambda: bearer(settings, store, token, now)) if token else None
    except HTTPException:
        if (caller := _vouched_for(request, settings)) is None:
            raise
    caller = caller or _vouched_for(request, settings)
    if caller is None and token is None and (cookie := request.cookies.get(SESSION_COOKIE)):
        return signed_in(settings, store, cookie, now)
    return caller


def _self_named(cookie: str) -> Caller:
    given, _, quoted = cookie.partition(".")
    name = tidy_name(unquote(quoted))
    role = next((role for role in PEOPLE if role == given), None)
    return Caller(name, role, "loopback") if name and role else Caller("owner", "owner", "loopback")


def _vouched_for(request: Request, settings: Settings) -> Caller | None:
    names = request.headers.getlist(settings.proxy_header) if settings.proxy_header else []
    if not (names and request.client and _is_proxy(request.client.host, settings)):
        return None
    name = tidy_name(names[0].encode("latin-1").decode(errors="replace"))
    # A proxy that appends to the header, and does not replace it, lets a client choose the first name.
    if name is None or len(names) > 1 or "," in name:
        raise HTTPException(403, f"the proxy must send one name in {settings.proxy_header}")
    role = settings.proxy_roles.get(name, settings.proxy_default_role)
    if role == "none":
        raise HTTPException(403, "your name has no role here; ask an owner to add it to proxy_roles")
    return Caller(name, role, "proxy")


def _is_proxy(peer: str, settings: Settings) -> bool:
    try:
        address = ip_address(peer)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in network for network in settings.proxy_networks)


@dataclass(frozen=True)
class Needs:
    """A route's access: a caller who has one of these roles."""

    roles: tuple[Role, ...]

    def __call__(self, request: Request, deployment: Deployed) -> Caller:
        caller = identify(request, deployment)
        if caller is None:
            raise _unknown(request)
        if not any(map(caller.may, self.roles)):
            raise HTTPException(403, f"this needs the {' or '.join(self.roles)} role; yours is {caller.role}")
        return caller


def _unknown(request: Request) -> HTTPException:
    if bearer_token(request) is not None:
        return HTTPException(401, "the token is unknown, expired or revoked", _CHALLENGE)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        asked = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return HTTPException(303, "sign in first", {"Location": f"/sign-in?next={quote(asked)}"})
    return HTTPException(401, "sign in, or send a token: Authorization: Bearer …", _CHALLENGE)


Ingest = Annotated[Caller, Depends(Needs(("ingest",)))]
Viewer = Annotated[Caller, Depends(Needs(("viewer",)))]
Reviewer = Annotated[Caller, Depends(Needs(("reviewer",)))]
Expert = Annotated[Caller, Depends(Needs(("expert",)))]
Owner = Annotated[Caller, Depends(Needs(("owner",)))]
Sender = Annotated[Caller, Depends(Needs(("ingest", "reviewer")))]
"""A program with events, or a person with their own reviews."""
