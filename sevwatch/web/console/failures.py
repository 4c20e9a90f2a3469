"""Dead letters, and the failures that no repair fixed."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import to_builtins

from sevwatch.model.decoding import MAX_EVENT_BYTES
from sevwatch.model.time import rfc3339
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import DEAD_LETTERS, FAILURES
from sevwatch.streams.dead_letters import describe, newest_dead_letters, replay
from sevwatch.web.access import Caller, Owner, Viewer
from sevwatch.web.bodies import read_body
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import Body, Posted
from sevwatch.web.paging import Start, spell_place

router = APIRouter()
pages = page_router()

Limit = Annotated[int, Query(ge=1, le=100)]


_SHOWN = 25


class Mended(Posted):
    event: str = ""


@router.get("/v1/dead-letters")
def dead_letters(
    deployment: Deployed, caller: Owner, limit: Limit = 50, after: Start = None
) -> dict[str, Any]:
    """Newest first."""
    found = newest_dead_letters(deployment.store, limit, after)
    return {"dead_letters": list(map(describe, found)), "next": spell_place(found.next)}


@router.post("/v1/dead-letters/{letter_id}/replay", status_code=202)
async def replay_letter(
    letter_id: str, request: Request, deployment: Deployed, caller: Owner
) -> dict[str, str]:
    """Send the event in again. A body, if there is one, is sent in its place."""
    mended = await read_body(request, MAX_EVENT_BYTES)
    await run_in_threadpool(_replay, deployment, caller, letter_id, mended)
    return {"replayed": letter_id}


@router.get("/v1/failures")
def failures(deployment: Deployed, caller: Viewer, limit: Limit = 50, after: Start = None) -> dict[str, Any]:
    """Newest first. The class of each is `validation`, `timeout` (whose `symptom` may be `server_error`,
    `rate_limit` or `no_connection`), `malformed_output`, `stale_state`, `authorization`, `policy`,
    `lost_state` or `bug`. It lists the repairs that were tried. Repeats of a bug or a loss within an
    hour share one record.
    """
    found = FAILURES.page(deployment.store, FAILURES.name, limit, after)
    records = to_builtins(list(found))
    for record in records:
        for timed in (record, *record["trace"]):
            timed["at"] = rfc3339(timed["at"])
    return {"failures": records, "next": spell_place(found.next)}


@pages.get("/failures")
def failures_page(request: Request, deployment: Deployed, caller: Viewer, after: Start = None) -> Response:
    return page(request, caller, "failures.html", **failures(deployment, caller, _SHOWN, after))


@pages.get("/dead-letters")
def dead_letters_page(request: Request, deployment: Deployed, caller: Owner, after: Start = None) -> Response:
    found = dead_letters(deployment, caller, _SHOWN, after)
    return page(request, caller, "dead_letters.html", letters=found["dead_letters"], next=found["next"])


@pages.post("/dead-letters/{letter_id}/replay")
def replay_form(letter_id: str, deployment: Deployed, caller: Owner, mended: Body[Mended]) -> Response:
    _replay(deployment, caller, letter_id, mended.event.encode())
    return see("/dead-letters", "The event was accepted.")


def _replay(deployment: Deployment, caller: Caller, letter_id: str, mended: bytes) -> None:
    gone = "that dead letter is gone: someone has sent it in again, or it was erased"
    letter = or_404(DEAD_LETTERS.get(deployment.store, letter_id), gone)
    replay(deployment.loop, deployment.intake, letter, caller.name, mended or None)
