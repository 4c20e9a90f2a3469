"""What every page shares: the frame, the static files, and errors shown as pages."""

import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from sevwatch.model.escaping import one_line
from sevwatch.reviews.audits import count_audits
from sevwatch.reviews.queues import count_reviews
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller, identify
from sevwatch.web.background import Unfinished
from sevwatch.web.console.navigation import GROUPS, NAVIGATION, MenuLink
from sevwatch.web.console.rendering import STATIC, TEMPLATES
from sevwatch.web.errors import EXPECTED, TROUBLE, Refusal, refusal_for
from sevwatch.web.inputs import view_of

_NOTICE = "sevwatch_notice"
_CHANGE = "sevwatch_change"
_MEDIA = {
    "console.css": "text/css",
    "console.js": "text/javascript",
    "figures.js": "text/javascript",
    "forms.js": "text/javascript",
    "oncall.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}

# A browser reads `//host` and `/\host` as another site, and drops tabs and line breaks before it looks.
OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,2000}")

router = APIRouter()


def page(
    request: Request, caller: Caller | None, template: str, status: int = 200, /, **data: Any
) -> Response:
    """A template inside the frame. Without a caller there is no sidebar. It reads the store, so it blocks."""
    links = [link for link in NAVIGATION if caller and caller.may(link.role)]
    deployment = request.app.state.deployment
    change = unquote(request.cookies.get(_CHANGE, ""))
    html = TEMPLATES.get_template(template).render(
        caller=caller,
        may=lambda role: caller is not None and caller.may(role),
        menu={
            group: [
                (link, _waiting(deployment, caller, link.waiting) if caller and link.waiting else 0)
                for link in links
                if link.group == group
            ]
            for group in GROUPS
        },
        here=_current(links, request.url.path),
        notice=unquote(request.cookies.get(_NOTICE, "")),
        notice_link=change if OWN_PATH.fullmatch(change) else "",
        no_encoder=caller and deployment.loop.encoder.warning,
        edition=_edition(),
        **data,
    )
    response = HTMLResponse(html, status, {"Sevwatch-Page": "1"})
    for name in request.cookies.keys() & {_NOTICE, _CHANGE}:
        response.delete_cookie(name)
    return response


def see(path: str, notice: str = "", change: str = "") -> Response:
    """The answer to a form that succeeded. `change` is the page on which a slip can be put right.

    The notice goes in a cookie, so that no link can put words on a page.
    """
    response = RedirectResponse(path, 303)
    if notice:
        for name, text in ((_NOTICE, one_line(notice, 250)), (_CHANGE, change)):
            response.set_cookie(name, quote(text, safe=""), 30, httponly=True, samesite="strict")
    return response


def _is_from_script(request: Request) -> bool:
    """Whether forms.js sent this, and will show a refusal inside the form."""
    return "sevwatch-form" in request.headers


def _waiting(deployment: Deployment, caller: Caller, index: str) -> int:
    """The two queues count what this person could answer."""
    count = {"queue": count_reviews, "audits": count_audits}.get(index)
    return count(view_of(deployment, caller)) if count else deployment.store.size(index)


def _current(links: list[MenuLink], path: str) -> MenuLink | None:
    holding = [link for link in links if path == link.path or path.startswith(link.path + "/")]
    return max(holding, key=lambda link: len(link.path), default=None)


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                response = await answer(request)
            except EXPECTED as error:
                response = await show_refusal(request, refusal_for(request, error))
            except Unfinished as job:
                posted = request.url.path if request.method == "POST" else ""
                response = page(request, None, "progress.html", 202, posted=posted, **vars(job))
                response.headers.update({} if posted else {"Refresh": "1"})
            if response.status_code == 303 and _is_from_script(request):
                # A script cannot read a redirect, and following it would use the notice up.
                response.status_code = 200
                response.headers["Sevwatch-Next"] = response.headers["location"]
            return response

        return handle


async def show_refusal(request: Request, refusal: Refusal) -> Response:
    """Words for the form that was sent, or else a page with the navigation."""
    status, cause, headers, seen = refusal
    if _is_from_script(request):
        return JSONResponse({"detail": cause} | ({} if seen is None else {"seen": seen}), status, headers)

    def render() -> Response:
        # The navigation needs the store, and to ask again who is calling would count a wrong token twice.
        if status < 500 and "authorization" not in request.headers:
            with suppress(HTTPException, *TROUBLE):
                caller = identify(request, request.app.state.deployment)
                return page(request, caller, "refusal.html", status, code=status, cause=cause)
        return page(request, None, "refusal.html", status, code=status, cause=cause)

    response = await run_in_threadpool(render)
    response.headers.update(headers or {})
    return response


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/v1/")


def page_router() -> APIRouter:
    """A router whose errors are pages, not JSON."""
    return APIRouter(route_class=_PageRoute, include_in_schema=False)


@router.get("/static/{name}", include_in_schema=False)
def static_file(name: str) -> Response:
    """Open to all: the sign-in page needs them, and they hold no data."""
    if name not in _MEDIA:
        raise HTTPException(404, "no such file")
    headers = {"Cache-Control": "max-age=86400"}
    return Response((STATIC / name).read_bytes(), media_type=_MEDIA[name], headers=headers)


@cache
def _edition() -> str:
    """Changes with the static files, so that no browser keeps an old one."""
    return blake2b(b"".join((STATIC / name).read_bytes() for name in _MEDIA), digest_size=4).hexdigest()
