"""The tickets behind a figure of these pages. They come from the code that counts it, so the two agree."""

from fastapi import Request, Response

from sevwatch.runtime.deployment import Deployment
from sevwatch.views.rows import revealed_rows
from sevwatch.web.access import Caller
from sevwatch.web.console.layout import page
from sevwatch.web.console.rendering import url
from sevwatch.web.inputs import view_of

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
    rows = revealed_rows(view_of(deployment, caller), ticket_ids[skip : skip + _A_PAGE])
    more = skip + _A_PAGE < len(ticket_ids)
    older = (
        url(request.url.path, **dict(request.query_params) | {"skip": str(skip + _A_PAGE)}) if more else ""
    )
    told = {"heading": title, "back": back, "total": len(ticket_ids), "tickets": rows, "older": older}
    return page(request, caller, template, **told, **data)
