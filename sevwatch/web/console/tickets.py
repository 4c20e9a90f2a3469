"""Finding a ticket, and its page."""

import math
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response

from sevwatch.alerts.lookup import deliveries_of, delivery_json, incident_row, incidents_of_ticket
from sevwatch.model.facts import Reviewed
from sevwatch.model.ticket import Ticket
from sevwatch.reviews.attention import Attention
from sevwatch.reviews.queues import MOST_SCANNED, listed
from sevwatch.reviews.reviewer import Desk
from sevwatch.store.tables import read_texts
from sevwatch.web.access import Caller, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.console.ticket_view import row, whole
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Limit, Start, desk_of

router = APIRouter()
pages = page_router()

Among = Literal["all", "open", "critical", "ruled"]
Words = Annotated[str, Query(max_length=256)]
_CONCLUSIONS = ("sentence", "assigned", "confidence", "expected", "ruling", "clock")


@router.get("/v1/tickets")
def search(
    deployment: Deployed,
    caller: Viewer,
    q: Words = "",
    among: Among = "all",
    start: Start = 0,
    limit: Limit = 50,
) -> dict[str, Any]:
    """Latest first. One call looks through 5,000 tickets; while `next` is not null, pass it as `start`."""
    desk, index = desk_of(deployment, caller), "tickets" if among == "all" else among
    total = desk.store.size(index, -math.inf, math.inf)
    found = list(islice(_matching(desk, listed(desk, index, start, reverse=True), q), limit))
    following = found[-1][0] + 1 if len(found) == limit else start + MOST_SCANNED
    rows = []
    for _, ticket, attention in found:
        if shown := desk.show(ticket):
            blind = desk.awaited(ticket, attention)
            hidden: dict[str, Any] = dict.fromkeys(_CONCLUSIONS) | {"review_reasons": []} if blind else {}
            rows.append(row(shown) | hidden | {"blind": blind})
    return {"tickets": rows, "total": total, "next": following if following < total else None}


def _matching(
    desk: Desk, tickets: Iterator[tuple[int, Ticket, Attention]], query: str
) -> Iterator[tuple[int, Ticket, Attention]]:
    """Those whose id, subject and messages hold every word. Reviews and reasoning are not searched."""
    wanted = query.casefold().split()
    while wanted and (some := list(islice(tickets, 100))):
        keys = [(t.id, fact.id) for _, t, _ in some for fact in t.facts if type(fact) is not Reviewed]
        words = {ticket.id: [ticket.id] for _, ticket, _ in some}
        for (ticket_id, _), text in read_texts(desk.store, keys).items():
            words[ticket_id] += filter(None, (text.subject, text.body, text.customer_id))
        for entry in some:
            written = "\n".join(words[entry[1].id]).casefold()
            if all(word in written for word in wanted):
                yield entry
    yield from tickets


@router.get("/v1/tickets/{ticket_id:path}")
def ticket(ticket_id: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """Its whole history. A caller who reads it is no longer asked to audit or label the ticket."""
    shown = desk_of(deployment, caller).open(ticket_id)
    if shown is None:
        raise HTTPException(404, "no such ticket; it may have expired")
    # Where an alert went would give a hidden answer away.
    incidents = [] if shown.hidden else incidents_of_ticket(deployment.store, ticket_id)
    deliveries = [delivery_json(each) for each in deliveries_of(deployment.store, incidents)]
    own = [incident_row(deployment, each) for each in incidents if each.kind == "ticket"]
    return whole(shown, deployment.loop.rubrics) | {"incidents": own, "deliveries": deliveries}


@pages.get("/tickets")
def search_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    q: Words = "",
    among: Among = "all",
    start: Start = 0,
) -> Response:
    if desk_of(deployment, caller).tickets([q.strip()]):
        return see(url("/tickets/view", id=q.strip()))
    found = search(deployment, caller, q, among, start)
    return page(request, caller, "tickets.html", q=q, among=among, **found)


@pages.get("/tickets/view")
def ticket_page(request: Request, deployment: Deployed, caller: Viewer, id: Words) -> Response:
    return shown_page(request, caller, ticket(id, deployment, caller))


def shown_page(
    request: Request, caller: Caller, data: dict[str, Any], skipped: tuple[str, ...] | None = None
) -> Response:
    """`skipped` is given where the page is a step through the queue."""
    sent = [
        attempt | {"to": each["destination"]} for each in data["deliveries"] for attempt in each["attempts"]
    ]
    entries = {"event": data["events"], "finding": data["findings"], "delivery": sent}
    history = [(kind, entry) for kind, some in entries.items() for entry in some]
    history.sort(key=lambda each: datetime.fromisoformat(each[1]["at"]))
    return page(request, caller, "ticket.html", ticket=data, history=history, skipped=skipped)


router.include_router(pages)
