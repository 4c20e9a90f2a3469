"""What every page shares: the frame, the static files, and errors shown as pages."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import cache
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from sevwatch.failures.repairs import Failure, GaveUp
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.streams.intake import Overloaded
from sevwatch.web.access import Caller
from sevwatch.web.background import Unfinished
from sevwatch.web.console.navigation import GROUPS, NAVIGATION, MenuLink
from sevwatch.web.console.rendering import STATIC, TEMPLATES

_NOTICE = "sevwatch_notice"
_MEDIA = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}

router = APIRouter()


def page(
    request: Request, caller: Caller | None, template: str, status: int = 200, /, **data: Any
) -> Response:
    """A template inside the frame. Without a caller there is no sidebar. It reads the store, so it blocks."""
    links = [link for link in NAVIGATION if caller and caller.may(link.role)]
    store = request.app.state.deployment.store
    html = TEMPLATES.get_template(template).render(
        caller=caller,
        may=lambda role: caller is not None and caller.may(role),
        menu={
            group: [
                (link, store.size(link.waiting) if link.waiting else 0)
                for link in links
                if link.group == group
            ]
            for group in GROUPS
        },
        here=_current(links, request.url.path),
        notice=unquote(request.cookies.get(_NOTICE, "")),
        no_encoder=caller and request.app.state.deployment.loop.encoder.warning,
        edition=_edition(),
        **data,
    )
    response = HTMLResponse(html, status)
    if _NOTICE in request.cookies:
        response.delete_cookie(_NOTICE)
    return response


def see(path: str, notice: str = "") -> Response:
    """The answer to a form. The notice goes in a cookie, so that no link can put words on a page."""
    response = RedirectResponse(path, 303)
    if notice:
        response.set_cookie(_NOTICE, quote(one_line(notice, 250)), 30, httponly=True, samesite="strict")
    return response


def _current(links: list[MenuLink], path: str) -> MenuLink | None:
    holding = [link for link in links if path == link.path or path.startswith(link.path + "/")]
    return max(holding, key=lambda link: len(link.path), default=None)


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await answer(request)
            except HTTPException as error:
                response = _refusal(request, error.status_code, error.detail)
                response.headers.update(error.headers or {})
                return response
            except Unfinished as job:
                posted = request.method == "POST"
                response = page(request, None, "progress.html", 202, posted=posted, **vars(job))
                response.headers.update({} if posted else {"Refresh": "1"})
                return response
            except UserError as error:
                return _refusal(request, 422, str(error))
            except RequestValidationError as error:
                problems = (f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors()[:5])
                return _refusal(request, 422, "; ".join(problems))
            except (Overloaded, Failure, GaveUp) as error:
                if isinstance(error, GaveUp):
                    request.app.state.deployment.escalations.report(error.escalation)
                return _refusal(request, 503, "the store or the broker is busy or down; try again")

        return handle


def _refusal(request: Request, status: int, cause: str) -> Response:
    return page(request, None, "refusal.html", status, code=status, cause=cause)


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
