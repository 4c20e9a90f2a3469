"""The gate over HTTP."""

from typing import Any

import structlog
from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from msgspec import to_builtins
from pydantic import BaseModel, ValidationError

from sevwatch.model.decoding import MAX_EVENT_BYTES, InvalidEvent, load_json
from sevwatch.rules.gate import Gate
from sevwatch.web.access import Ingest
from sevwatch.web.bodies import read_body
from sevwatch.web.context import Deployed

log = structlog.get_logger()
router = APIRouter()


class GateRequest(BaseModel):
    subject: str | None = None
    body: str | None = None
    fields: dict[str, Any] | None = None


@router.post("/v1/check")
async def check(request: Request, deployment: Deployed, caller: Ingest) -> dict[str, Any]:
    """The severity that the rubric gives `{subject, body, fields}`. Nothing is stored."""
    question = _question(await read_body(request, MAX_EVENT_BYTES))

    def ask() -> dict[str, Any]:
        gate = Gate(deployment.loop.rubric())
        answer: dict[str, Any] = to_builtins(gate.check(question.subject, question.body, question.fields))
        log.info("gate answered", **answer)
        return answer

    return await run_in_threadpool(ask)


def _question(raw: bytes) -> GateRequest:
    try:
        question = GateRequest.model_validate(load_json(raw))
    except InvalidEvent as error:
        raise HTTPException(400, str(error)) from None
    except ValidationError:
        raise HTTPException(
            422, "send an object with subject and body as text, and fields as an object"
        ) from None
    if not question.model_fields_set:
        raise HTTPException(422, "there is nothing to check; send subject, body or fields")
    return question
