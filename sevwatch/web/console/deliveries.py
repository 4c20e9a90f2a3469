"""What each destination was told."""

from typing import Any

from fastapi import APIRouter, Request, Response

from sevwatch.alerts import actions, lookup
from sevwatch.store.transaction import Page
from sevwatch.web.access import Expert, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import alerts_for
from sevwatch.web.paging import LongLimit, Start, spell_place

router = APIRouter()
pages = page_router()

_SHOWN = 50


@router.get("/v1/deliveries")
def deliveries(
    deployment: Deployed,
    caller: Viewer,
    ticket_id: str | None = None,
    failing: bool = False,
    limit: LongLimit = 100,
    after: Start = None,
) -> dict[str, Any]:
    """The latest first."""
    store = deployment.store
    if ticket_id is None:
        found = lookup.deliveries(store, limit, after, failing=failing)
    else:
        own = lookup.deliveries_of(store, lookup.incidents_of_ticket(store, ticket_id))
        found = Page(each for each in own if each.failing_since or not failing)
    return {"deliveries": alerts_for(deployment, caller).deliveries(found), "next": spell_place(found.next)}


@router.post("/v1/deliveries/retry")
def retry(deployment: Deployed, caller: Expert) -> dict[str, int]:
    """Try every failed delivery again now."""
    return {
        "retried": deployment.act("deliveries", lambda tx, now: actions.retry_failing(tx, caller.name, now))
    }


@pages.get("/deliveries")
def deliveries_page(
    request: Request, deployment: Deployed, caller: Viewer, failing: bool = False, after: Start = None
) -> Response:
    found = deliveries(deployment, caller, failing=failing, limit=_SHOWN, after=after)
    destinations = {name: each for name, each in lookup.waiting(deployment).items() if name != "incidents"}
    return page(request, caller, "deliveries.html", destinations=destinations, failing=failing, **found)


@pages.post("/deliveries/retry")
def retry_form(deployment: Deployed, caller: Expert) -> Response:
    return see("/deliveries", f"Trying {retry(deployment, caller)['retried']:,} again.")
