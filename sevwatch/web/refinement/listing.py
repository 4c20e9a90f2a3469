"""The tickets behind a figure of these pages. They come from the code that counts it, so the two agree."""

from typing import Annotated

from fastapi import Query, Request, Response

from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller
from sevwatch.web.console.layout import page
from sevwatch.web.console.rendering import url
from sevwatch.web.console.ticket_view import row
from sevwatch.web.inputs import view_of

Skip = Annotated[int, Query(ge=0)]
_A_PAGE = 50


def listing(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    ticket_ids: list[str],
    skip: int,
    *,
    title: str,
    back: str,
    template: str = "refinement/listing.html",
    **data: object,
) -> Response:
    """Being listed here gives a ticket's call or ruling away, so the reader is not asked to audit it."""
    view, rows = view_of(deployment, caller), []
    wanted = ticket_ids[skip : skip + _A_PAGE]
    found = {ticket.id: (ticket, attention) for ticket, attention in view.tickets(wanted)}
    for ticket, attention in (found[each] for each in wanted if each in found):
        if shown := view.show(ticket):
            view.sees(ticket, attention)
            first = shown.state.first_call
            rows.append(row(shown) | {"assigned": first.severity if first else None})
    more = skip + _A_PAGE < len(ticket_ids)
    older = (
        url(request.url.path, **dict(request.query_params) | {"skip": str(skip + _A_PAGE)}) if more else ""
    )
    told = {"heading": title, "back": back, "total": len(ticket_ids), "tickets": rows, "older": older}
    return page(request, caller, template, **told, **data)
