"""Dead letters, and the failures that no repair fixed."""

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
from sevwatch.web.paging import Start, spell_place

router = APIRouter()

Limit = Annotated[int, Query(ge=1, le=100)]


@router.get("/v1/dead-letters")
def dead_letters(
    deployment: Deployed, caller: Owner, limit: Limit = 50, after: Start = None
) -> dict[str, Any]:
    """Newest first. The class of each is `validation`, `timeout` (whose `symptom` may be `server_error`,
    `rate_limit` or `no_connection`), `malformed_output`, `stale_state`, `authorization`, `policy`,
    `lost_state` or `bug`. It lists the repairs that were tried. Repeats of a bug or a loss within an
    hour share one record.
    """
    found = newest_dead_letters(deployment.store, limit, after)
    return {"dead_letters": list(map(describe, found)), "next": spell_place(found.next)}


@router.post("/v1/dead-letters/{letter_id}/replay", status_code=202)
async def replay_letter(
    letter_id: str, request: Request, deployment: Deployed, caller: Owner
) -> dict[str, str]:
    """Send the event in again. A body, if there is one, is sent in its place."""
    mended = await read_body(request, MAX_EVENT_BYTES)
    letter = await run_in_threadpool(DEAD_LETTERS.get, deployment.store, letter_id)
    if letter is None:
        raise HTTPException(404, "no such dead letter")
    await run_in_threadpool(replay, deployment.loop, deployment.intake, letter, caller.name, mended or None)
    return {"replayed": letter_id}


@router.get("/v1/failures")
def failures(deployment: Deployed, caller: Viewer, limit: Limit = 50, after: Start = None) -> dict[str, Any]:
    """Newest first."""
    found = FAILURES.page(deployment.store, FAILURES.name, limit, after)
    records = to_builtins(list(found))
    for record in records:
        for timed in (record, *record["trace"]):
            timed["at"] = rfc3339(timed["at"])
    return {"failures": records, "next": spell_place(found.next)}
