"""Events in."""

from collections.abc import Sequence

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from sevwatch.model.ticket import TICKET_IS_FULL
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import Incoming, Result, admit
from sevwatch.web.access import Ingest
from sevwatch.web.bodies import read_body, split_events
from sevwatch.web.context import Deployed

router = APIRouter()


@router.post("/v1/events", status_code=202)
async def post_events(request: Request, deployment: Deployed, caller: Ingest) -> JSONResponse:
    """One event, an array or JSON Lines. The answer comes once all of it is stored."""
    body = await read_body(request)

    def store() -> JSONResponse:
        reader, wall = deployment.loop.reader(), deployment.loop.wall()
        incoming = [admit(raw, "http", reader, wall) for raw in split_events(body, request.headers)]
        return receipt(incoming, deployment.intake.submit(incoming))

    return await run_in_threadpool(store)


def receipt(incoming: Sequence[Incoming], results: Sequence[Result]) -> JSONResponse:
    rejected = [
        {"index": index, "reason": item.reason if isinstance(item, DeadLetter) else TICKET_IS_FULL}
        for index, (item, result) in enumerate(zip(incoming, results, strict=True))
        if result == "rejected"
    ]
    answer = {
        "accepted": results.count("accepted"),
        "duplicate": results.count("duplicate"),
        "rejected": rejected,
    }
    if rejected and len(rejected) == len(results):
        return JSONResponse(answer | {"detail": f"no usable event: {rejected[0]['reason']}"}, 422)
    return JSONResponse(answer, 202)
