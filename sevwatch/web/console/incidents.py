"""Incidents and their deliveries. `/v1/incidents` and `/v1/deliveries` have the same data."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import HTTPException, Query, Request, Response

from sevwatch.alerts import lookup
from sevwatch.alerts.actions import RANG_SINCE, acknowledge, retry_failing
from sevwatch.alerts.incidents import Incident
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.base import Place, Store
from sevwatch.store.transaction import Page
from sevwatch.web.access import Caller, Expert, Reviewer, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Posted, posted, view_of
from sevwatch.web.paging import Start, spell_place

router = page_router()

_SHOWN = 50
_LISTINGS: dict[str, Callable[[Store, int, Place | None], Page[Incident]]] = {
    "open": lookup.open_incidents,
    "paging": partial(lookup.open_incidents, pages_only=True),
    "resolved": lookup.resolved_incidents,
}
_HIDDEN = "Its reviews wait for a ruling, so what was sent is not shown to reviewers."


class Chosen(Posted):
    key: str
    up_to: int | None = None
    """The incident's arrivals when the page was shown."""
    on_ticket: bool = False
    """It was chosen on its ticket's page, which is where to go back to."""


def incident_rows(deployment: Deployment, caller: Caller, incidents: list[Incident]) -> list[dict[str, Any]]:
    """Without the customer's words, which beside the call would unblind an audit."""
    hiding = view_of(deployment, caller).hiding(each.ticket_id for each in incidents if each.ticket_id)
    rows = []
    for incident in incidents:
        row = lookup.incident_row(deployment, incident)
        if incident.ticket_id in hiding:
            row |= dict.fromkeys((*lookup.TOLD, "lane"))
            row |= {"title": f"Ticket {incident.ticket_id}", "summary": _HIDDEN}
        rows.append(row)
    return rows


def most_urgent(deployment: Deployment, caller: Caller) -> dict[str, Any]:
    """What `open_pages.html` shows."""
    store = deployment.store
    latest = lookup.open_incidents(store, 4, pages_only=True) + lookup.open_incidents(store, 4)
    incidents = list({incident.key: incident for incident in latest}.values())[:4]
    return {
        "incidents": incident_rows(deployment, caller, incidents),
        "open_incidents": sum(lookup.count_open(store).values()),
        "destinations": lookup.destination_names(deployment),
    }


@router.get("/incidents")
def incidents_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    status: Literal["open", "paging", "resolved"] = "open",
    group: Annotated[str, Query(max_length=300)] = "",
    after: Start = None,
) -> Response:
    """With `group`, the open tickets of a storm or a summary."""
    store = deployment.store
    listing = _LISTINGS[status]
    found = lookup.members_of(store, group, _SHOWN, after) if group else listing(store, _SHOWN, after)
    return page(
        request,
        caller,
        "incidents.html",
        incidents=incident_rows(deployment, caller, found),
        counts=lookup.count_open(store),
        destinations=lookup.destination_names(deployment),
        status=status,
        group=group,
        next=spell_place(found.next),
    )


@router.post("/incidents/acknowledge")
def acknowledge_form(
    deployment: Deployed, caller: Reviewer, chosen: Annotated[Chosen, posted(Chosen)]
) -> Response:
    incident = deployment.act(
        "console", lambda tx, now: acknowledge(tx, chosen.key, caller.name, now, chosen.up_to)
    )
    if incident is None:
        raise HTTPException(404, "no such incident")
    back = (
        url("/tickets/view", id=incident.ticket_id)
        if chosen.on_ticket and incident.ticket_id
        else "/incidents"
    )
    if incident.status == "resolved":
        return see(back, "That incident is resolved already.")
    if incident.status == "open":
        return see(back, f"Not acknowledged: {RANG_SINCE}")
    return see(back, f"Acknowledged by {incident.acknowledged_by}. That is no escalation: clocks run on.")


@router.get("/deliveries")
def deliveries_page(
    request: Request, deployment: Deployed, caller: Viewer, failing: bool = False, after: Start = None
) -> Response:
    found = lookup.deliveries(deployment.store, _SHOWN, after, failing=failing)
    hiding = view_of(deployment, caller).hiding(each.ticket_id for each in found if each.ticket_id)
    return page(
        request,
        caller,
        "deliveries.html",
        deliveries=[lookup.delivery_json(each) for each in found if each.ticket_id not in hiding],
        destinations={name: each for name, each in lookup.waiting(deployment).items() if name != "incidents"},
        failing=failing,
        next=spell_place(found.next),
    )


@router.post("/deliveries/retry")
def retry_form(deployment: Deployed, caller: Expert) -> Response:
    retried = deployment.act("console", lambda tx, now: retry_failing(tx, caller.name, now))
    return see("/deliveries", f"Trying {retried:,} again.")
