"""Incidents, their deliveries, and silences."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query

from sevwatch.alerts import actions, lookup
from sevwatch.alerts.destinations.webhook import alert_json
from sevwatch.alerts.lookup import delivery_json, silence_json
from sevwatch.alerts.silences import SilenceRequest
from sevwatch.alerts.tables import INCIDENTS, active_silences
from sevwatch.store.transaction import Page
from sevwatch.web.access import Expert, Reviewer, Viewer
from sevwatch.web.console.incident_view import incident_rows
from sevwatch.web.context import Deployed
from sevwatch.web.paging import Start, spell_place

router = APIRouter()

Limit = Annotated[int, Query(ge=1, le=1000)]
UpTo = Annotated[int | None, Query(ge=0)]


@router.get("/v1/incidents")
def incidents(
    deployment: Deployed,
    caller: Viewer,
    status: Literal["open", "resolved"] = "open",
    ticket_id: str | None = None,
    group: str | None = None,
    limit: Limit = 100,
    after: Start = None,
) -> dict[str, Any]:
    """Newest first; or all of one ticket's; or the open tickets of a storm or a summary."""
    store = deployment.store
    if ticket_id is not None:
        found = Page(lookup.incidents_of_ticket(store, ticket_id))
    elif group is not None:
        found = lookup.members_of(store, group, limit, after)
    else:
        found = (lookup.open_incidents if status == "open" else lookup.resolved_incidents)(
            store, limit, after
        )
    return {"incidents": incident_rows(deployment, caller, found), "next": spell_place(found.next)}


@router.get("/v1/incidents/{key}")
def incident(key: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """With its deliveries, and the alert as it would be sent now."""
    if (found := INCIDENTS.get(deployment.store, key)) is None:
        raise HTTPException(404, "no such incident")
    # The customer's words beside the agent's call would unblind someone who reviews.
    blind = caller.may("reviewer") and not caller.may("owner")
    return incident_rows(deployment, caller, [found])[0] | {
        "alert": None if blind else alert_json(lookup.alert_for(deployment, found)),
        "deliveries": list(map(delivery_json, lookup.deliveries_of(deployment.store, [found]))),
    }


@router.post("/v1/incidents/{key}/acknowledge")
def acknowledge(key: str, deployment: Deployed, caller: Reviewer, up_to: UpTo = None) -> dict[str, Any]:
    """It covers the incident's `arrivals` up to `up_to`, and by default those that an alert has shown."""
    found = deployment.act("incidents", lambda tx, now: actions.acknowledge(tx, key, caller.name, now, up_to))
    if found is None:
        raise HTTPException(404, "no such incident")
    if found.status == "resolved":
        raise HTTPException(409, "the incident is resolved already")
    if found.status == "open":
        raise HTTPException(409, f"not acknowledged: {actions.RANG_SINCE}")
    return incident_rows(deployment, caller, [found])[0]


@router.delete("/v1/incidents/{key}/acknowledge")
def undo_acknowledgement(key: str, deployment: Deployed, caller: Reviewer) -> dict[str, Any]:
    """The incident is open again, and rings."""
    undone = deployment.act(
        "incidents", lambda tx, now: actions.undo_acknowledgement(tx, key, caller.name, now)
    )
    if (found := INCIDENTS.get(deployment.store, key)) is None:
        raise HTTPException(404, "no such incident")
    if not undone:
        raise HTTPException(409, f"the incident is {found.status}, so there is nothing to undo")
    return incident_rows(deployment, caller, [found])[0]


@router.get("/v1/deliveries")
def deliveries(
    deployment: Deployed,
    caller: Viewer,
    ticket_id: str | None = None,
    failing: bool = False,
    limit: Limit = 100,
    after: Start = None,
) -> dict[str, Any]:
    """The latest first."""
    store = deployment.store
    if ticket_id is None:
        found = lookup.deliveries(store, limit, after, failing=failing)
    else:
        own = lookup.deliveries_of(store, lookup.incidents_of_ticket(store, ticket_id))
        found = Page(each for each in own if each.failing_since or not failing)
    return {"deliveries": list(map(delivery_json, found)), "next": spell_place(found.next)}


@router.post("/v1/deliveries/retry")
def retry(deployment: Deployed, caller: Expert) -> dict[str, int]:
    """Try every failed delivery again now."""
    return {
        "retried": deployment.act("deliveries", lambda tx, now: actions.retry_failing(tx, caller.name, now))
    }


@router.get("/v1/silences")
def silences(deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """Those in force."""
    return {"silences": list(map(silence_json, active_silences(deployment.store, deployment.loop.wall())))}


@router.post("/v1/silences", status_code=201)
def create_silence(deployment: Deployed, caller: Expert, asked: SilenceRequest) -> dict[str, Any]:
    """Hold back the alerts that match every field given."""
    return silence_json(
        deployment.act("silences", lambda tx, now: actions.create_silence(tx, asked, caller.name, now))
    )


@router.delete("/v1/silences/{silence_id}")
def end_silence(silence_id: str, deployment: Deployed, caller: Expert) -> dict[str, Any]:
    """End a silence now."""
    ended = deployment.act("silences", lambda tx, now: actions.end_silence(tx, silence_id, caller.name, now))
    if ended is None:
        raise HTTPException(404, "no such silence")
    return silence_json(ended)
