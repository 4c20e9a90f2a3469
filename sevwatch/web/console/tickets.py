"""Finding a ticket, and its page."""

from datetime import datetime
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from sevwatch.history.index import customer_index
from sevwatch.history.tickets import count, stored_family
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import Page, page_of
from sevwatch.views.rows import search_rows
from sevwatch.views.tickets import for_reviewer, ticket_json
from sevwatch.web.access import Caller, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.figure_list import figure_list
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.console.ticket_filters import Filtered
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import Words, alerts_for, view_of
from sevwatch.web.paging import Limit, Start, spell_place

router = APIRouter()
pages = page_router()


@router.get("/v1/tickets")
def search(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    filters: Filtered,
    after: Start = None,
    limit: Limit = 50,
) -> dict[str, Any]:
    """The tickets that match every filter, the latest received first (with `among=ruled` alone, the latest
    ruled). `q` is words. `among` is `open`, `critical` (held to be P1) or `ruled`, and `total` counts its
    tickets whatever the other filters. `severity` is the agent's latest call, and `rule` one that held in any
    mode. `since` and `until` bound the time of receipt. `figure` lists the tickets behind a figure of the
    overview from `first_day` to `last_day`; `agent` and `model` then mean the first call's. Its `total` is
    the rows' `times` (deadlines or pairs of reviews), plus `figure.withheld` (you may still be asked to
    review them blind) and `figure.expired` (no longer stored).
    """
    view, query = view_of(deployment, caller), filters.query()
    if selection := filters.selection():
        behind = partial(figure_list, view, deployment.history(), selection, query, after, limit)
        return in_background(request, caller, behind)

    def look() -> Page[str]:
        return page_of(((place, place[0]) for place in deployment.history().find(query, after)), limit)

    found = in_background(request, caller, look)
    total = count(view.store, query.among or TICKETS.name)
    return {"tickets": search_rows(view, query, found), "total": total, "next": spell_place(found.next)}


@router.get("/v1/tickets/{ticket_id:path}")
def ticket(ticket_id: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """Its whole history. A caller who reads it is no longer asked to audit or label the ticket."""
    view = view_of(deployment, caller)
    shown = or_404(view.open(ticket_id), "no such ticket; it may have expired")
    linked = [] if shown.state.merged_into else stored_family(deployment.store, shown.ticket)[1:]
    merged = (past.state for past in deployment.history().named([each.id for each in linked]))
    data = ticket_json(shown, deployment.loop.rubrics, merged) | for_reviewer(view, shown)
    return data | alerts_for(deployment, caller).of_ticket(shown)


@pages.get("/tickets")
def search_page(
    request: Request, deployment: Deployed, caller: Viewer, filters: Filtered, after: Start = None
) -> Response:
    """A search for a customer's id lists their tickets, and one for a ticket's id opens it."""
    given = filters.given()
    if typed := given.get("q"):
        if "customer" not in given and count(deployment.store, customer_index(typed)):
            return see(url("/tickets", **given | {"q": "", "customer": typed}))
        named = view_of(deployment, caller).tickets([typed, typed.removeprefix("#")])
        if named and given.keys() == {"q"}:
            return see(url("/tickets/view", id=named[0][0].id))
    found: dict[str, Any] = {"figure": None} | search(request, deployment, caller, filters, after)
    found["tickets"] = alerts_for(deployment, caller).with_page_states(found["tickets"])
    return page(request, caller, "tickets.html", given=given, rules=deployment.loop.rubric().rules, **found)


@pages.get("/tickets/view")
def ticket_page(request: Request, deployment: Deployed, caller: Viewer, id: Words) -> Response:
    return shown_page(request, caller, ticket(id, deployment, caller))


def shown_page(request: Request, caller: Caller, data: dict[str, Any], *, in_queue: bool = False) -> Response:
    """`in_queue` says that the page is a step through the queue."""
    sent = [
        attempt | {"to": each["destination"]} for each in data["deliveries"] for attempt in each["attempts"]
    ]
    entries = {"event": data["events"], "finding": data["findings"], "delivery": sent}
    entries["acknowledgement"] = data["acknowledgements"]
    history = [(kind, entry) for kind, some in entries.items() for entry in some]
    history.sort(key=lambda each: datetime.fromisoformat(each[1]["at"]))
    return page(request, caller, "ticket.html", ticket=data, history=history, in_queue=in_queue)
