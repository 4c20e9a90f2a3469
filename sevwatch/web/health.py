"""Liveness and readiness."""

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from sevwatch.failures.repairs import Failure, unrepairable
from sevwatch.store.base import UnusableStore
from sevwatch.web.context import Deployed

router = APIRouter()


@router.get("/healthz")
async def live(request: Request) -> JSONResponse:
    """Fails when only a restart will help."""
    return _verdict(request.app.state.problems())


@router.get("/readyz")
def ready(request: Request, deployment: Deployed) -> JSONResponse:
    """Also fails unless a write commits. The cause names hosts and paths, so only the log gives it."""
    problems = list(request.app.state.problems())
    try:
        deployment.store.probe()
    except (Failure, UnusableStore) as error:
        lost = isinstance(error, Failure) and error.kind == "lost_state"
        problems.append("the store is damaged or may have lost data" if lost else "the store takes no writes")
        if lost:
            state = "the service is not ready"
            deployment.escalations.report(
                unrepairable("lost_state", str(error), "readyz", state, deployment.loop.wall())
            )
    return _verdict(problems)


def _verdict(problems: list[str]) -> JSONResponse:
    if problems:
        return JSONResponse({"status": "failing", "problems": problems}, 503)
    return JSONResponse({"status": "ok"})
