"""Dead letters and the failures that no repair fixed. The data is that of their JSON routes."""

from typing import Annotated

from fastapi import HTTPException, Request, Response

from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.streams.dead_letters import replay
from sevwatch.web.access import Owner, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.failures import dead_letters, failures
from sevwatch.web.inputs import Posted, Start, posted

router = page_router()

_SHOWN = 25


class Mended(Posted):
    event: str = ""


@router.get("/failures")
def failures_page(request: Request, deployment: Deployed, caller: Viewer, start: Start = 0) -> Response:
    found = failures(deployment, caller, _SHOWN + 1, start)["failures"]
    following = start + _SHOWN if found[_SHOWN:] else None
    return page(request, caller, "failures.html", failures=found[:_SHOWN], next=following)


@router.get("/dead-letters")
def dead_letters_page(request: Request, deployment: Deployed, caller: Owner, start: Start = 0) -> Response:
    found = dead_letters(deployment, caller, _SHOWN + 1, start)["dead_letters"]
    following = start + _SHOWN if found[_SHOWN:] else None
    return page(request, caller, "dead_letters.html", letters=found[:_SHOWN], next=following)


@router.post("/dead-letters/{letter_id}/replay")
def replay_form(
    letter_id: str, deployment: Deployed, caller: Owner, mended: Annotated[Mended, posted(Mended)]
) -> Response:
    letter = DEAD_LETTERS.get(deployment.store, letter_id)
    if letter is None:
        raise HTTPException(404, "no such dead letter")
    replay(deployment.loop, deployment.intake, letter, mended.event.encode() or None)
    return see("/dead-letters", "The event was accepted.")
