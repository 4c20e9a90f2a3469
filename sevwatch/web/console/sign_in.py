"""Signing in with a token, or where no credentials are needed, giving a name."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query, Request, Response

from sevwatch.governance.access.roles import PEOPLE, PersonRole
from sevwatch.governance.access.sessions import sign_in, sign_out
from sevwatch.governance.access.tokens import bearer
from sevwatch.model.identity import MAX_NAME, tidy_name
from sevwatch.web.access import NAME_COOKIE, SESSION_COOKIE, identify, is_open
from sevwatch.web.console.layout import OWN_PATH, page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.guard import check_token, is_over_tls
from sevwatch.web.inputs import Body, Posted

router = page_router()


class SignInForm(Posted):
    token: str = ""
    name: str = ""
    role: PersonRole = "reviewer"
    next: str = "/"


@router.get("/sign-in")
def form(request: Request, deployment: Deployed, then: Annotated[str, Query(alias="next")] = "/") -> Response:
    return _form(request, deployment, then)


@router.post("/sign-in")
def submit(request: Request, deployment: Deployed, claim: Body[SignInForm]) -> Response:
    settings, store, now = deployment.settings, deployment.store, deployment.loop.wall()
    token, then = claim.token, claim.next
    response = see(then if OWN_PATH.fullmatch(then) else "/")
    # Lax, so that a link in an alert opens signed in. The guard refuses every other cross-site request.
    kept: dict[str, Any] = {"httponly": True, "samesite": "lax", "secure": is_over_tls(request, settings)}
    if is_open(deployment):
        if (tidy := tidy_name(claim.name)) is None:
            return _form(request, deployment, then, 422, f"Give a name of 1 to {MAX_NAME} characters.")
        response.set_cookie(NAME_COOKIE, f"{claim.role}.{quote(tidy, safe='')}", **kept)
    elif check_token(request, token, lambda: bearer(settings, store, token, now)) and (
        cookie := sign_in(settings, store, token, now)
    ):
        response.set_cookie(SESSION_COOKIE, cookie, int(settings.session_length), **kept)
    else:
        return _form(
            request, deployment, then, 401, "That token is unknown, expired, revoked or only for ingest."
        )
    return response


@router.post("/sign-out")
def leave(request: Request, deployment: Deployed) -> Response:
    if cookie := request.cookies.get(SESSION_COOKIE):
        sign_out(deployment.store, cookie)
    response = see("/sign-in", "Signed out.")
    response.delete_cookie(SESSION_COOKIE)
    response.delete_cookie(NAME_COOKIE)
    return response


def _form(
    request: Request, deployment: Deployed, then: str, status: int = 200, problem: str = ""
) -> Response:
    current = identify(request, deployment)
    return page(
        request, None, "sign_in.html", status, current=current, roles=PEOPLE, then=then, problem=problem
    )
