"""Incidents: listing them, and acknowledging one."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, HTTPException, Query, Request, Response

from sevwatch.alerts import actions, lookup
from sevwatch.alerts.current_alert import alert_for
from sevwatch.alerts.destinations.webhook import alert_json
from sevwatch.alerts.incidents import Incident
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.transaction import Page
from sevwatch.web.access import Caller, Reviewer, Viewer
from sevwatch.web.console.layout import OWN_PATH, page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import Body, Posted, alerts_for
from sevwatch.web.paging import LongLimit, Skip, Start, spell_place

router = APIRouter()
pages = page_router()

UpTo = Annotated[int | None, Query(ge=0)]


_SHOWN = 50
_FEW, _MOST_ON_TOP = 4, 10


class AcknowledgeForm(Posted):
    key: str
    seen: int | None = None
    """The incident's arrivals when the page was shown."""


class UndoForm(Posted):
    key: str
    seen: str | None = None
    """Whose acknowledgement the page showed."""


def most_urgent(deployment: Deployment, caller: Caller) -> dict[str, Any]:
    """What `open_pages.html` shows: the first pages, and notifications where there are few pages."""
    alerts = alerts_for(deployment, caller)
    paging = list(alerts.states.by_urgency(pages_only=True))
    first = paging[:_MOST_ON_TOP] if len(paging) >= _FEW else list(islice(alerts.states.by_urgency(), _FEW))
    counts = lookup.count_open(deployment.store)
    return {
        "incidents": alerts.rows(first),
        "open_incidents": sum(counts.values()),
        "open_pages": counts["page"],
        "untaken_pages": alerts.states.count_untaken(paging),
        "destinations": lookup.destination_names(deployment),
    }


@router.get("/v1/incidents")
def incidents(
    deployment: Deployed,
    caller: Viewer,
    status: Literal["open", "resolved"] = "open",
    ticket_id: str | None = None,
    group: str | None = None,
    limit: LongLimit = 100,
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
    return {"incidents": alerts_for(deployment, caller).rows(found), "next": spell_place(found.next)}


@router.get("/v1/incidents/{key}")
def incident(key: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """With its deliveries, and the alert as it would be sent now."""
    found = or_404(INCIDENTS.get(deployment.store, key), "no such incident")
    # The customer's words beside the agent's call would unblind someone who reviews.
    blind = caller.may("reviewer") and not caller.may("owner")
    alerts = alerts_for(deployment, caller)
    return alerts.rows([found])[0] | {
        "alert": None if blind else alert_json(alert_for(deployment, found)),
        "deliveries": alerts.deliveries(lookup.deliveries_of(deployment.store, [found])),
    }


@router.post("/v1/incidents/{key}/acknowledge")
def acknowledge(key: str, deployment: Deployed, caller: Reviewer, up_to: UpTo = None) -> dict[str, Any]:
    """It covers the incident's `arrivals` up to `up_to`, and by default those that an alert has shown."""
    found = _acknowledged(deployment, caller, key, up_to)
    if found.status == "resolved":
        raise HTTPException(409, "the incident is resolved already")
    if found.status == "open":
        raise HTTPException(409, f"not acknowledged: {actions.RANG_SINCE}")
    return alerts_for(deployment, caller).rows([found])[0]


@router.delete("/v1/incidents/{key}/acknowledge")
def undo_acknowledgement(key: str, deployment: Deployed, caller: Reviewer) -> dict[str, Any]:
    """The incident is open again, and rings."""
    undone = deployment.act(
        "incidents", lambda tx, now: actions.undo_acknowledgement(tx, key, caller.name, now)
    )
    found = or_404(INCIDENTS.get(deployment.store, key), "no such incident")
    if not undone:
        raise HTTPException(409, f"the incident is {found.status}, so there is nothing to undo")
    return alerts_for(deployment, caller).rows([found])[0]


@pages.get("/incidents")
def incidents_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    status: Literal["open", "paging", "resolved"] = "open",
    group: Annotated[str, Query(max_length=300)] = "",
    skip: Skip = 0,
    after: Start = None,
) -> Response:
    """The most urgent first. With `group`, a storm or a summary and its open tickets."""
    alerts = alerts_for(deployment, caller)
    store, states = deployment.store, alerts.states
    speaker = or_404(INCIDENTS.get(store, group), "no such incident; it may have expired") if group else None
    found: list[Incident]
    if status == "resolved" and not group:
        found = ended = lookup.resolved_incidents(store, _SHOWN, after)
        more = ended.next and url("/incidents", status=status, start=spell_place(ended.next))
    else:
        ranked: Iterator[Incident] = (
            iter(states.members_by_urgency(group))
            if group
            else states.by_urgency(pages_only=status == "paging")
        )
        found = list(islice(ranked, skip, skip + _SHOWN))
        more = url("/incidents", status=status, group=group, skip=skip + _SHOWN) if any(ranked) else None
    return page(
        request,
        caller,
        "incidents.html",
        incidents=alerts.rows(found),
        group=speaker and alerts.rows([speaker])[0],
        cause=speaker.members.cause if speaker and speaker.members else "",
        rules=deployment.loop.rubric().rules,
        counts=lookup.count_open(store),
        untaken_pages=states.count_untaken(list(states.by_urgency(pages_only=True))),
        destinations=lookup.destination_names(deployment),
        status=status,
        more=more,
    )


@pages.post("/incidents/acknowledge")
def acknowledge_form(
    request: Request, deployment: Deployed, caller: Reviewer, chosen: Body[AcknowledgeForm]
) -> Response:
    incident = _acknowledged(deployment, caller, chosen.key, chosen.seen)
    if incident.status == "resolved":
        return see(_back(request), "That incident is resolved already.")
    if incident.status == "open":
        cause = "Not acknowledged: it has rung since for something new. Press again to take that too."
        raise StaleForm(cause, str(incident.bell.arrivals))
    if incident.acknowledged_by != caller.name:
        raise UserError(f"It is acknowledged already, by {incident.acknowledged_by}.")
    if incident.ticket_id:
        what, its_page = f"ticket {incident.ticket_id}", url("/tickets/view", id=incident.ticket_id)
    else:
        what = f"the {incident.kind if incident.members else 'alert'}"
        its_page = url("/incidents", group=incident.members and incident.key)
    notice = f"You have acknowledged {what}. That is no escalation: the clock runs on."
    if (group := INCIDENTS.get(deployment.store, incident.group or "")) and group.status == "open":
        notice += f" Its {group.kind} alerts until that is acknowledged too."
    return see(_back(request), notice, "" if its_page == _back(request) else its_page)


@pages.post("/incidents/undo")
def undo_form(request: Request, deployment: Deployed, caller: Reviewer, chosen: Body[UndoForm]) -> Response:
    if not deployment.act(
        "console", lambda tx, now: actions.undo_acknowledgement(tx, chosen.key, caller.name, now, chosen.seen)
    ):
        raise UserError("There is nothing to undo: it is no longer acknowledged.")
    return see(_back(request), "The acknowledgement is undone, and the alert is open again.")


def _acknowledged(deployment: Deployment, caller: Caller, key: str, up_to: int | None) -> Incident:
    found = deployment.act("incidents", lambda tx, now: actions.acknowledge(tx, key, caller.name, now, up_to))
    return or_404(found, "no such incident")


def _back(request: Request) -> str:
    """The page that the button was on."""
    try:
        came_from = urlsplit(request.headers.get("referer", ""))._replace(scheme="", netloc="").geturl()
    except ValueError:
        return "/incidents"
    return came_from if OWN_PATH.fullmatch(came_from) else "/incidents"
