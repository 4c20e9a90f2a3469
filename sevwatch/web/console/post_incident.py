"""Post-incident review items: one for each critical miss that a ruling confirmed."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from sevwatch.model.time import stamp
from sevwatch.reviews.post_incident import WORK, ItemStatus, Work, items, record_work
from sevwatch.store.tables import TEXTS, note_key
from sevwatch.store.transaction import transact
from sevwatch.views.rows import queue_row
from sevwatch.web.access import Reviewer, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import MAX_REASON, Body, Posted, view_of
from sevwatch.web.paging import Limit, Start, spell_place

router = APIRouter()
pages = page_router()


class WorkForm(Posted):
    ticket_id: str = Field(max_length=256)
    status: ItemStatus = "open"
    owner: str | None = Field(None, max_length=256)
    note: str = Field("", max_length=MAX_REASON)
    seen: int | None = None


@router.get("/v1/post-incident")
def post_incident(
    deployment: Deployed, caller: Viewer, status: ItemStatus = "open", after: Start = None, limit: Limit = 20
) -> dict[str, Any]:
    """The latest ruling first. Pass `next` as `start` for more."""
    view, store = view_of(deployment, caller), deployment.store
    places = items(store, status, after)
    found = []
    for ticket, attention in view.tickets(dict(places[:limit])):
        if shown := view.show(ticket):
            work, note = WORK.get(store, ticket.id), TEXTS.get(store, note_key(ticket.id))
            first = shown.state.first_call
            found.append(
                queue_row(view, shown, attention)
                | {
                    "first_call": first.severity if first else None,
                    "confirmed_at": stamp(ticket.listed.get("confirmed_misses")),
                    "confirmed": "confirmed_misses" in ticket.listed,
                    "revision": work.revision if work else 0,
                    "rules": sorted({rule.id for rule, _ in shown.state.case.held}),
                    "item_status": status,
                    "owner": work.owner if work else None,
                    "note": note.reason if note and not ticket.erased else None,
                    "updated_by": work.by if work else None,
                    "updated_at": stamp(work.at) if work else None,
                }
            )
    following = spell_place(places[limit - 1] if places[limit:] else None)
    return {"items": found, "total": len(items(store, status) if after else places), "next": following}


@router.post("/v1/post-incident")
def update(deployment: Deployed, caller: Reviewer, given: Body[WorkForm]) -> dict[str, Any]:
    """Replaces the item's status, owner and note, if one is given. Closing it takes a note.

    With the item's `revision` as `seen`, it is refused if someone has saved the item since.
    """
    work = Work(given.status, given.owner or None, caller.name, deployment.loop.wall())
    transact(
        deployment.store,
        "post-incident",
        lambda tx: record_work(tx, given.ticket_id, work, given.note, given.seen),
    )
    return {"ticket_id": given.ticket_id, "status": given.status}


@pages.get("/post-incident")
def post_incident_page(
    request: Request, deployment: Deployed, caller: Viewer, status: ItemStatus = "open", after: Start = None
) -> Response:
    found = post_incident(deployment, caller, status, after)
    return page(request, caller, "post_incident.html", status=status, **found)


@pages.post("/post-incident")
def update_form(deployment: Deployed, caller: Reviewer, given: Body[WorkForm]) -> Response:
    update(deployment, caller, given)
    place = url("/post-incident", status=given.status)
    kept = "" if given.note else " Its write-up is unchanged."
    return see("/post-incident", f"The item for {given.ticket_id} is saved, and {given.status}.{kept}", place)
