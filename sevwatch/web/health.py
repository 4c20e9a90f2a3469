"""Liveness and readiness."""

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from sevwatch.failures import Failure
from sevwatch.store.tables import last_event_at
from sevwatch.web.context import Deployed

router = APIRouter()


@router.get("/healthz")
async def live(request: Request) -> JSONResponse:
    """Fails when only a restart will help."""
    return _verdict(request.app.state.problems())


@router.get("/readyz")
def ready(request: Request, deployment: Deployed) -> JSONResponse:
    """Also fails while the store does not answer."""
    problems = list(request.app.state.problems())
    try:
        last_event_at(deployment.store)
    except Failure:
        problems.append("the store does not answer")
    return _verdict(problems)


def _verdict(problems: list[str]) -> JSONResponse:
    if problems:
        return JSONResponse({"status": "failing", "problems": problems}, 503)
    return JSONResponse({"status": "ok"})
