"""Incidents and their deliveries. `/v1/incidents` and `/v1/deliveries` have the same data."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import HTTPException, Query, Request, Response

from sevwatch.alerts import lookup
from sevwatch.alerts.actions import acknowledge, retry_failing, undo_acknowledgement
from sevwatch.alerts.incidents import Incident
from sevwatch.alerts.page_states import PageStates
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.model.errors import StaleForm, UserError
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Caller, Expert, Reviewer, Viewer
from sevwatch.web.console.incident_view import incident_rows, is_paging
from sevwatch.web.console.layout import OWN_PATH, page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Posted, posted, view_of
from sevwatch.web.paging import Start, spell_place

router = page_router()

_SHOWN = 50
_FEW, _MOST_ON_TOP = 4, 10


class Chosen(Posted):
    key: str
    seen: int | None = None
    """The incident's arrivals when the page was shown."""


class Undone(Posted):
    key: str
    seen: str | None = None
    """Whose acknowledgement the page showed."""


def most_urgent(deployment: Deployment, caller: Caller) -> dict[str, Any]:
    """What `open_pages.html` shows: the first pages, and notifications where there are few pages."""
    states = PageStates(deployment)
    pages = list(states.by_urgency(pages_only=True))
    incidents = pages[:_MOST_ON_TOP] if len(pages) >= _FEW else list(islice(states.by_urgency(), _FEW))
    counts = lookup.count_open(deployment.store)
    return {
        "incidents": incident_rows(deployment, caller, incidents, states),
        "open_incidents": sum(counts.values()),
        "open_pages": counts["page"],
        "untaken_pages": states.count_untaken(pages),
        "destinations": lookup.destination_names(deployment),
    }


@router.get("/incidents")
def incidents_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    status: Literal["open", "paging", "resolved"] = "open",
    group: Annotated[str, Query(max_length=300)] = "",
    skip: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
    after: Start = None,
) -> Response:
    """The most urgent first. With `group`, a storm or a summary and its open tickets."""
    store, states = deployment.store, PageStates(deployment)
    speaker = INCIDENTS.get(store, group) if group else None
    if group and speaker is None:
        raise HTTPException(404, "no such incident; it may have expired")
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
        incidents=incident_rows(deployment, caller, found, states),
        group=speaker and incident_rows(deployment, caller, [speaker], states)[0],
        cause=speaker.members.cause if speaker and speaker.members else "",
        rules=deployment.loop.rubric().rules,
        counts=lookup.count_open(store),
        untaken_pages=states.count_untaken(list(states.by_urgency(pages_only=True))),
        destinations=lookup.destination_names(deployment),
        status=status,
        more=more,
    )


@router.post("/incidents/acknowledge")
def acknowledge_form(
    request: Request, deployment: Deployed, caller: Reviewer, chosen: Annotated[Chosen, posted(Chosen)]
) -> Response:
    incident = deployment.act(
        "console", lambda tx, now: acknowledge(tx, chosen.key, caller.name, now, chosen.seen)
    )
    if incident is None:
        raise HTTPException(404, "no such incident")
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


@router.post("/incidents/undo")
def undo_form(
    request: Request, deployment: Deployed, caller: Reviewer, chosen: Annotated[Undone, posted(Undone)]
) -> Response:
    if not deployment.act(
        "console", lambda tx, now: undo_acknowledgement(tx, chosen.key, caller.name, now, chosen.seen)
    ):
        raise UserError("There is nothing to undo: it is no longer acknowledged.")
    return see(_back(request), "The acknowledgement is undone, and the alert is open again.")


def _back(request: Request) -> str:
    """The page that the button was on."""
    try:
        came_from = urlsplit(request.headers.get("referer", ""))._replace(scheme="", netloc="").geturl()
    except ValueError:
        return "/incidents"
    return came_from if OWN_PATH.fullmatch(came_from) else "/incidents"


@router.get("/deliveries")
def deliveries_page(
    request: Request, deployment: Deployed, caller: Viewer, failing: bool = False, after: Start = None
) -> Response:
    found = lookup.deliveries(deployment.store, _SHOWN, after, failing=failing)
    hiding = view_of(deployment, caller).hiding(each.ticket_id for each in found if each.ticket_id)
    behind = INCIDENTS.get_many(
        deployment.store, {each.incident for each in found if each.ticket_id in hiding}
    )
    hidden = {key for key, incident in behind.items() if not is_paging(incident)}
    return page(
        request,
        caller,
        "deliveries.html",
        deliveries=[lookup.delivery_json(each) for each in found if each.incident not in hidden],
        destinations={name: each for name, each in lookup.waiting(deployment).items() if name != "incidents"},
        failing=failing,
        next=spell_place(found.next),
    )


@router.post("/deliveries/retry")
def retry_form(deployment: Deployed, caller: Expert) -> Response:
    retried = deployment.act("console", lambda tx, now: retry_failing(tx, caller.name, now))
    return see("/deliveries", f"Trying {retried:,} again.")
