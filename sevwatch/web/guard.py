"""What is refused before any route runs, and the headers that every answer carries.

A page on another site can make a browser send requests here, with its cookies and from its address.
`Origin` and `Sec-Fetch-Site` give that away. If the page's own name is made to resolve to this service, the
browser takes it for the same site, and only `Host` gives it away.

A loopback service without credentials also refuses what came through a proxy or a tunnel, as far as
`Forwarded`, `X-Forwarded-For`, `X-Real-IP` or the public host name show it.
"""

import math
import re
import socket
from collections.abc import Callable
from functools import lru_cache
from ipaddress import ip_address
from typing import TypeVar

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sevwatch.governance.access.guesses import Guesses, TooManyGuesses
from sevwatch.governance.access.tokens import is_secret
from sevwatch.runtime.settings import Settings
from sevwatch.web.bodies import MAX_BODY_BYTES, MAX_OTLP_BYTES

T = TypeVar("T")

_PROBES = ("/healthz", "/readyz", "/metrics")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::\d{0,5})?")
_FORWARDED = ("forwarded", "x-forwarded-for", "x-real-ip")


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._exposed = not is_loopback(settings.host)
        self._public = _authority(settings.public_url or "")
        listed = (settings.allowed_hosts or "").replace(",", " ").split()
        own = [settings.host, socket.gethostname()] if self._exposed else []
        self._hosts = {_host(name) for name in (self._public, *listed, *own)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        most = MAX_OTLP_BYTES if scope.get("path") in ("/v1/traces", "/v1/logs") else MAX_BODY_BYTES
        await (refusal or self._app)(scope, _limited(receive, most), with_headers)

    def _refusal(self, request: Request) -> JSONResponse | None:
        path, wanted = request.scope["path"], self._settings.metrics_token
        if path == "/metrics" and wanted:
            token = bearer_token(request)
            try:
                if not (token and check_token(request, token, lambda: is_secret(token, wanted))):
                    raise HTTPException(401, "send the metrics token", {"WWW-Authenticate": "Bearer"})
            except HTTPException as error:
                return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        elif path == "/metrics" and _is_forwarded(request):
            return JSONResponse({"detail": "to scrape through a proxy, set SEVWATCH_METRICS_TOKEN"}, 403)
        if not self._is_our_host(request):
            cause = "this host name is not the service's; set SEVWATCH_PUBLIC_URL or SEVWATCH_ALLOWED_HOSTS"
            return JSONResponse({"detail": cause}, 403)
        if self._is_cross_site(request):
            return JSONResponse({"detail": "a page on another site made this request"}, 403)
        return None

    def _is_our_host(self, request: Request) -> bool:
        host = _host(request.headers.get("host", "localhost"))
        if host in self._hosts or _is_local(host) or host == (request.scope.get("server") or [None])[0]:
            return True
        if not self._exposed:
            return False
        # Programs reach a container under many names. A page gains nothing by a token that it must know,
        # unless a proxy's header could be believed in its place.
        by_token = (
            bearer_token(request) is not None and (self._settings.proxy_header or "") not in request.headers
        )
        return by_token or request.scope["path"] in _PROBES

    def _is_cross_site(self, request: Request) -> bool:
        headers = request.headers
        if site := headers.get("sec-fetch-site"):
            followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
            return site not in ("same-origin", "none") and not followed_link
        if (origin := headers.get("origin")) is None:
            return False
        return _authority(origin) not in {headers.get("host", "").lower(), self._public} - {""}


def _limited(receive: Receive, most: int) -> Receive:
    """FastAPI reads a `Body` or `Form` parameter whole, and before it asks who is calling."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise HTTPException(413, f"the body is over the limit of {most:,} bytes")
        return message

    return counted


def bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def check_token(request: Request, token: str, verify: Callable[[], T | None]) -> T | None:
    """Every token that a caller presents is verified through this, under the limit on guesses."""
    state, peer = request.app.state, request.client.host if request.client else ""
    guesses: Guesses = state.guesses
    try:
        return guesses.check(peer, token, verify, state.deployment.loop.wall())
    except TooManyGuesses as error:
        raise HTTPException(429, str(error), {"Retry-After": str(math.ceil(error.wait))}) from None


def came_from_afar(request: Request, settings: Settings) -> bool:
    """Whether a proxy or a tunnel brought the request to a loopback address."""
    host = _host(request.headers.get("host", "localhost"))
    by_public_name = host == _host(_authority(settings.public_url or "")) and not is_loopback(host)
    return by_public_name or _is_forwarded(request)


def _is_forwarded(request: Request) -> bool:
    return any(name in request.headers for name in _FORWARDED)


def is_over_tls(request: Request, settings: Settings) -> bool:
    public = (settings.public_url or "").lower()
    by_public_name = _host(request.headers.get("host", "")) == _host(_authority(public))
    from_https_page = request.headers.get("origin", "").startswith("https:")
    return from_https_page or (by_public_name and public.startswith("https:"))


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@lru_cache(maxsize=64)
def _is_local(host: str) -> bool:
    """No outside name server can point an address, or localhost, anywhere else."""
    try:
        ip_address(host)
    except ValueError:
        return is_loopback(host)
    return True


def _authority(url: str) -> str:
    return url.lower().partition("://")[2].partition("/")[0]


def _host(authority: str) -> str:
    found = _AUTHORITY.fullmatch(authority.lower()[:300])
    return (found[1] or found[2]) if found else ""
