"""Dead letters, and the failures that no repair fixed."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from msgspec import to_builtins

from sevwatch.model.decoding import MAX_EVENT_BYTES
from sevwatch.model.time import rfc3339
from sevwatch.store.tables import DEAD_LETTERS, FAILURES
from sevwatch.streams.dead_letters import describe, newest_dead_letters, replay
from sevwatch.web.access import Owner, Viewer
from sevwatch.web.bodies import read_body
from sevwatch.web.context import Deployed

router = APIRouter()

Limit = Annotated[int, Query(ge=1, le=100)]
Skip = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/v1/dead-letters")
def dead_letters(deployment: Deployed, caller: Owner, limit: Limit = 50, skip: Skip = 0) -> dict[str, Any]:
    """Newest first."""
    return {"dead_letters": list(map(describe, newest_dead_letters(deployment.store, limit, skip)))}


@router.post("/v1/dead-letters/{letter_id}/replay", status_code=202)
async def replay_letter(
    letter_id: str, request: Request, deployment: Deployed, caller: Owner
) -> dict[str, str]:
    """Send the event in again. A body, if there is one, is sent in its place."""
    mended = await read_body(request, MAX_EVENT_BYTES)
    letter = await run_in_threadpool(DEAD_LETTERS.get, deployment.store, letter_id)
    if letter is None:
        raise HTTPException(404, "no such dead letter")
    await run_in_threadpool(replay, deployment.loop, deployment.intake, letter, mended or None)
    return {"replayed": letter_id}


@router.get("/v1/failures")
def failures(deployment: Deployed, caller: Viewer, limit: Limit = 50, skip: Skip = 0) -> dict[str, Any]:
    """Newest first."""
    listed = deployment.store.scan(FAILURES.name, -math.inf, math.inf, limit, skip, reverse=True)
    records = to_builtins(list(FAILURES.get_many(deployment.store, [key for key, _ in listed]).values()))
    for record in records:
        for timed in (record, *record["trace"]):
            timed["at"] = rfc3339(timed["at"])
    return {"failures": records}
