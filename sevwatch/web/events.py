"""Events in."""

from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from sevwatch.model.identity import sent_by_person
from sevwatch.model.ticket import TICKET_IS_FULL
from sevwatch.store.tables import DeadLetter
from sevwatch.streams.intake import SET_ASIDE, Incoming, Result, admit, relayed_by
from sevwatch.web.access import Caller, Sender
from sevwatch.web.bodies import read_body, split_events
from sevwatch.web.context import Deployed

router = APIRouter()

_REASONS = {"rejected": TICKET_IS_FULL, "set_aside": SET_ASIDE}


@router.post("/v1/events", status_code=202)
async def post_events(request: Request, deployment: Deployed, caller: Sender) -> JSONResponse:
    """One event, an array or JSON Lines. The answer comes once all of it is stored.

    In a cluster it is then on every in-sync replica in Kafka, and `duplicate` is always 0. A reviewer or an
    expert may send only reviews. CloudEvents may be structured, batched or binary: their `type`, `time`,
    `subject`, and `source` with `id` stand in for a missing `type`, `at`, `ticket_id` and `id`.
    """
    body = await read_body(request)
    origin = relayed_by(caller.name) if caller.role == "ingest" else "http"

    def store() -> JSONResponse:
        reader, wall = deployment.loop.reader(), deployment.loop.wall()
        incoming = [admit(raw, origin, reader, wall) for raw in split_events(body, request.headers)]
        if caller.role != "ingest":
            incoming = [_as_sent_by(caller, item) for item in incoming]
        return receipt(incoming, deployment.intake.submit(incoming))

    return await run_in_threadpool(store)


def _as_sent_by(caller: Caller, item: Incoming) -> Incoming:
    """A person reviews in their own name and role. Below owner, that is all they may send."""
    if isinstance(item, DeadLetter):
        if caller.may("ingest"):
            return item
        # Kept as a dead letter, it could be replayed later under whatever name it gives.
        raise HTTPException(422, f"{item.reason}; nothing was stored")
    if item.type == "ticket.reviewed":
        return sent_by_person(item, caller.name, caller.review_role, caller.via)
    if not caller.may("ingest"):
        raise HTTPException(403, f"the {caller.role} role may send only ticket.reviewed; nothing was stored")
    if item.type in ("ticket.erased", "customer.erased") and caller.via != "loopback":
        return item.model_copy(update={"by": caller.name})
    return item


def receipt(incoming: Sequence[Incoming], results: Sequence[Result]) -> JSONResponse:
    rejected = [
        {"index": index, "reason": item.reason if isinstance(item, DeadLetter) else _REASONS[result]}
        for index, (item, result) in enumerate(zip(incoming, results, strict=True))
        if result in _REASONS
    ]
    answer = {
        "accepted": results.count("accepted"),
        "duplicate": results.count("duplicate"),
        "rejected": rejected,
    }
    if set(results) == {"rejected"}:
        return JSONResponse(answer | {"detail": f"no usable event: {rejected[0]['reason']}"}, 422)
    return JSONResponse(answer, 202)
