"""The HTTP application: which routes it has, and how errors become answers."""

import importlib
from collections.abc import Callable, Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sevwatch.failures.repairs import Failure, GaveUp, describe_bug, unrepairable
from sevwatch.governance.access.guesses import Guesses
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.base import UnusableStore
from sevwatch.streams.intake import Overloaded
from sevwatch.web.background import BackgroundJobs, Unfinished
from sevwatch.web.console.layout import refusal, wants_page
from sevwatch.web.guard import Guard

PROBES = ("health", "metrics")
"""All that a worker serves."""
ROUTES = (
    *PROBES,
    "events",
    "otlp",
    "gate",
    "findings",
    "failures",
    "incidents",
    "surges",
    "hooks.slack",
    "hooks.pagerduty",
    "hooks.helpdesks",
    "audit_log",
    "erasure",
    "console.layout",
    "console.sign_in",
    "console.audit_log",
    "console.erasure",
    "console.overview",
    "console.weekly",
    "console.incidents",
    "console.silences",
    "console.findings",
    "console.tickets",
    "console.queue",
    "console.audits",
    "console.calibration",
    "console.post_incident",
    "console.explain",
    "console.failures",
    "refinement.overrides",
    "refinement.rubric",
    "refinement.recovery",
)
"""Modules of this package that offer a `router`. One with both JSON routes and pages has `pages` too."""


def create_app(
    deployment: Deployment, problems: Callable[[], list[str]] = list, routes: Sequence[str] = ROUTES
) -> FastAPI:
    """`problems` names whatever makes this process unhealthy."""
    # The interactive docs pages load their scripts from another site.
    app = FastAPI(title="sevwatch", docs_url=None, redoc_url=None, openapi_url=None)
    app.state.deployment, app.state.problems = deployment, problems
    app.state.guesses, app.state.jobs = Guesses(), BackgroundJobs()
    app.add_middleware(Guard, settings=deployment.settings)
    for name in routes:
        module = importlib.import_module(f"sevwatch.web.{name}")
        app.include_router(module.router)
        if hasattr(module, "pages"):
            app.include_router(module.pages)
    for error in (UserError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error, _refuse)
    for trouble in (Overloaded, Failure, GaveUp, UnusableStore):
        app.add_exception_handler(trouble, _ask_to_retry)
    app.add_exception_handler(404, _find_nothing)
    app.add_exception_handler(405, _find_nothing)
    app.add_exception_handler(Unfinished, _show_progress)
    app.add_exception_handler(Exception, _own_up)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    detail = str(error)
    if isinstance(error, StaleForm):
        return JSONResponse({"detail": detail, "seen": error.seen}, 409)
    if isinstance(error, RequestValidationError):
        # The default answer repeats the input, which may be huge or not even encodable.
        problems = error.errors()[:5]
        detail = "; ".join(f"{'.'.join(map(str, p['loc'][1:])) or 'body'}: {p['msg']}" for p in problems)
    return JSONResponse({"detail": detail}, 422)


async def _find_nothing(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if wants_page(request):
        return await refusal(request, error.status_code, "there is no page at this address")
    return await http_exception_handler(request, error)


async def _show_progress(request: Request, job: Exception) -> JSONResponse:
    assert isinstance(job, Unfinished)
    return JSONResponse({"done": job.done, "total": job.total}, 202, {"Retry-After": "1"})


async def _own_up(request: Request, error: Exception) -> Response:
    deployment, bug = request.app.state.deployment, describe_bug(error)
    route = getattr(request.scope.get("route"), "path", "http")
    deployment.escalations.report(unrepairable("bug", bug, route, "it answered 500", deployment.loop.wall()))
    cause = "sevwatch failed through a fault of its own; see its failures"
    return await refusal(request, 500, cause) if wants_page(request) else JSONResponse({"detail": cause}, 500)


async def _ask_to_retry(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, GaveUp):
        request.app.state.deployment.escalations.report(error.escalation)
    cause = (
        "too much is waiting" if isinstance(error, Overloaded) else "the store or the broker did not answer"
    )
    if isinstance(error, GaveUp) and error.escalation.kind == "bug":
        cause = "sevwatch fails on all events, through a fault of its own"
    return JSONResponse({"detail": f"{cause}; send it again"}, 503, {"Retry-After": "1"})
