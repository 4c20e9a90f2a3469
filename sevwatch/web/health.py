"""Liveness and readiness."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from sevwatch.web.context import Deployed

router = APIRouter()


@router.get("/healthz")
async def live(request: Request) -> JSONResponse:
    """Fails when only a restart will help."""
    return _verdict(request.app.state.problems())


@router.get("/readyz")
def ready(request: Request, deployment: Deployed, without: Literal["kafka"] | None = None) -> JSONResponse:
    """Also fails unless events can be taken. The console works `without` Kafka."""
    readiness = deployment.readiness
    kafka = [] if without else readiness.kafka_problems
    return _verdict([*request.app.state.problems(), *readiness.store_problems(), *kafka])


def _verdict(problems: list[str]) -> JSONResponse:
    if problems:
        return JSONResponse({"status": "failing", "problems": problems}, 503)
    return JSONResponse({"status": "ok"})
