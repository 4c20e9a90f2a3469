"""The HTTP application: which routes it has, and how errors become answers."""

import importlib
from collections.abc import Callable, Sequence

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from sevwatch.governance.access.guesses import Guesses
from sevwatch.model.errors import StaleForm
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.background import BackgroundJobs, Unfinished
from sevwatch.web.console.layout import show_refusal, wants_page
from sevwatch.web.errors import EXPECTED, Refusal, refusal_for, report_bug
from sevwatch.web.guard import Guard

PROBES = ("health", "metrics")
"""All that a worker serves."""
ROUTES = (
    *PROBES,
    "events",
    "otlp",
    "gate",
    "hooks.slack",
    "hooks.pagerduty",
    "hooks.helpdesks",
    "console.layout",
    "console.sign_in",
    "console.audit_log",
    "console.erasure",
    "console.overview",
    "console.weekly",
    "console.incidents",
    "console.deliveries",
    "console.silences",
    "console.surges",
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
    for error in EXPECTED:
        app.add_exception_handler(error, _refuse)
    app.add_exception_handler(404, _find_nothing)
    app.add_exception_handler(405, _find_nothing)
    app.add_exception_handler(Unfinished, _show_progress)
    app.add_exception_handler(Exception, _own_up)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    refusal = refusal_for(request, error)
    seen = {"seen": refusal.seen} if isinstance(error, StaleForm) else {}
    return JSONResponse({"detail": refusal.cause} | seen, refusal.status, refusal.headers)


async def _find_nothing(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if wants_page(request):
        return await show_refusal(request, Refusal(error.status_code, "there is no page at this address"))
    return await _refuse(request, error)


async def _show_progress(request: Request, job: Exception) -> JSONResponse:
    assert isinstance(job, Unfinished)
    return JSONResponse({"done": job.done, "total": job.total}, 202, {"Retry-After": "1"})


async def _own_up(request: Request, error: Exception) -> Response:
    cause = f"{report_bug(request, error, 500)}; see its failures"
    if wants_page(request):
        return await show_refusal(request, Refusal(500, cause))
    return JSONResponse({"detail": cause}, 500)
