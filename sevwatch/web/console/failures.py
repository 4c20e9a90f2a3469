"""Dead letters and the failures that no repair fixed. The data is that of their JSON routes."""

from typing import Annotated

from fastapi import HTTPException, Request, Response

from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.streams.dead_letters import replay
from sevwatch.web.access import Owner, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.failures import dead_letters, failures
from sevwatch.web.inputs import Posted, posted
from sevwatch.web.paging import Start

router = page_router()

_SHOWN = 25


class Mended(Posted):
    event: str = ""


@router.get("/failures")
def failures_page(request: Request, deployment: Deployed, caller: Viewer, after: Start = None) -> Response:
    return page(request, caller, "failures.html", **failures(deployment, caller, _SHOWN, after))


@router.get("/dead-letters")
def dead_letters_page(request: Request, deployment: Deployed, caller: Owner, after: Start = None) -> Response:
    found = dead_letters(deployment, caller, _SHOWN, after)
    return page(request, caller, "dead_letters.html", letters=found["dead_letters"], next=found["next"])


@router.post("/dead-letters/{letter_id}/replay")
def replay_form(
    letter_id: str, deployment: Deployed, caller: Owner, mended: Annotated[Mended, posted(Mended)]
) -> Response:
    letter = DEAD_LETTERS.get(deployment.store, letter_id)
    if letter is None:
        raise HTTPException(404, "that dead letter is gone: someone has sent it in again, or it was erased")
    replay(deployment.loop, deployment.intake, letter, caller.name, mended.event.encode() or None)
    return see("/dead-letters", "The event was accepted.")
