"""Surges. None of this shows how a ticket was filed, so it unblinds no review."""

from collections import Counter
from typing import Any

from fastapi import APIRouter, Request, Response

from sevwatch.alerts.incidents import incident_key
from sevwatch.alerts.surges import mark_expected
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.detectors.surges.label import label_of, surge_json
from sevwatch.history.surges import SURGES, StoredFeed
from sevwatch.model.masking import masked
from sevwatch.model.time import HOUR, MINUTE, rfc3339
from sevwatch.web.access import Expert, Viewer
from sevwatch.web.console.charts import timeline
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.errors import or_404
from sevwatch.web.inputs import alerts_for
from sevwatch.web.paging import Limit, Skip, Start, spell_place

router = APIRouter()
pages = page_router()

_SHOWN = 50
_GONE = "no such surge; it may have expired"


@router.get("/v1/surges")
def surges(deployment: Deployed, caller: Viewer, limit: Limit = 20, after: Start = None) -> dict[str, Any]:
    """The latest first.

    Each is its finding, with `label`, `examples` and `ended_at`. Its `details` has `tickets` and the first
    500 `ticket_ids`; `per_hour` at its highest and `usual_per_hour`; `found_by` (`subject` or `volume`);
    `began_at`, `seen_after_minutes` and `paged_at`; whether it is `handled` as urgent; and who `expected` it.
    """
    found, feed = SURGES.page(deployment.store, SURGES.name, limit, after), StoredFeed(deployment.store)
    return {
        "surges": [surge_json(each, label_of(each, feed)) for each in found],
        "next": spell_place(found.next),
    }


@router.get("/v1/surges/{surge_id}")
def surge(surge_id: str, deployment: Deployed, caller: Viewer) -> dict[str, Any]:
    """With the count in each of its `minutes`, and up to 5,000 `tickets`."""
    found = or_404(SURGES.get(deployment.store, surge_id), _GONE)
    return surge_json(found, label_of(found, StoredFeed(deployment.store))) | {
        "minutes": {rfc3339(at): n for at, n in sorted(found.minutes.items())},
        "tickets": [{"ticket_id": key, "received_at": rfc3339(at)} for key, at in found.tickets.items()],
    }


@router.post("/v1/surges/{surge_id}/expected")
def expected(surge_id: str, deployment: Deployed, caller: Expert, undo: bool = False) -> dict[str, Any]:
    """Mark a surge as expected, which ends its incident. With `undo`, it alerts again if it is going on."""
    found = or_404(mark_expected(deployment, surge_id, caller.name, undo=undo), _GONE)
    return surge_json(found, label_of(found, StoredFeed(deployment.store)))


@pages.get("/surges")
def surges_page(request: Request, deployment: Deployed, caller: Viewer, after: Start = None) -> Response:
    return page(request, caller, "surges.html", **surges(deployment, caller, after=after))


@pages.get("/surges/{surge_id}")
def surge_page(
    request: Request, surge_id: str, deployment: Deployed, caller: Viewer, skip: Skip = 0
) -> Response:
    found, feed = or_404(SURGES.get(deployment.store, surge_id), _GONE), StoredFeed(deployment.store)
    letters = feed.letters(list(found.tickets)[skip : skip + _SHOWN])
    start = min(found.minutes) - 20 * MINUTE
    end = int(min(max(found.ended_at or deployment.now(), found.at), start + 12 * HOUR)) + 1
    every = Counter(at - at % MINUTE for at, _ in feed.received(start, end))
    incident = INCIDENTS.get(deployment.store, incident_key("trend", found.id))
    open_alerts = [incident] if incident and incident.status != "resolved" else []
    return page(
        request,
        caller,
        "surge.html",
        surge=surge_json(found, label_of(found, feed)),
        open_alerts=alerts_for(deployment, caller).rows(open_alerts),
        chart=timeline(
            "Timeline", found.minutes, {at: every[at] for at in range(start, end, MINUTE)}, found.at
        ),
        tickets=[(key, found.tickets[key], masked(letter.words, 200)) for key, letter in letters.items()],
        next=skip + _SHOWN if skip + _SHOWN < len(found.tickets) else None,
    )


@pages.post("/surges/{surge_id}/expected")
def expected_form(surge_id: str, deployment: Deployed, caller: Expert, undo: bool = False) -> Response:
    expected(surge_id, deployment, caller, undo)
    marked = "Marked as expected. A surge on another subject will still be raised."
    return see(f"/surges/{surge_id}", "It is no longer marked as expected." if undo else marked)
