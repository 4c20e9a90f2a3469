"""The overview. It reads counts and the sizes of indexes, and no ticket but those of a few incidents."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import to_builtins

from sevwatch.alerts.tables import FAILING
from sevwatch.detectors.estimates.figures import agents_seen
from sevwatch.detectors.estimates.samples import Slice
from sevwatch.model import counts
from sevwatch.model.time import DAY, rfc3339, stamp
from sevwatch.reviews.post_incident import items
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import DEAD_LETTERS, FAILURES, last_event_at
from sevwatch.store.transaction import read_counts
from sevwatch.web.access import Caller, Viewer
from sevwatch.web.console.figures import Figures, for_template, measure
from sevwatch.web.console.incidents import most_urgent
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed

router = APIRouter()
pages = page_router()

Days = Annotated[int | None, Query(ge=1, le=365)]
Name = Annotated[str, Query(max_length=256)]

_COUNTED = {
    "open_tickets": "open",
    "reviews": "queue",
    "audits": "audits",
    "failed_deliveries": FAILING,
    "dead_letters": DEAD_LETTERS.name,
    "failures": FAILURES.name,
}


def _overview(
    deployment: Deployment, caller: Caller, days: int | None, part: Slice
) -> tuple[dict[str, Any], Figures]:
    store, rubric, now = deployment.store, deployment.loop.rubric(), deployment.loop.wall()
    days = days or rubric.policy.targets.window_days
    counted = read_counts(store, counts.days(now - (days - 1) * DAY, now))
    data = {
        "days": days,
        "agent": part.agent,
        "model": part.model,
        "agents": agents_seen(counted),
        "rubric_version": rubric.version,
        "last_event_at": stamp(last_event_at(store)),
        **most_urgent(deployment, caller),
        "waiting": {name: store.size(index) for name, index in _COUNTED.items()}
        | {"post_incident": len(items(store, "open"))},
    }
    return data, measure(counted, rubric.policy, part)


@router.get("/v1/overview")
def overview(
    deployment: Deployed, caller: Viewer, days: Days = None, agent: Name = "", model: Name = ""
) -> dict[str, Any]:
    """The five metrics and the figures beside them, over the rubric's window unless `days` is given."""
    data, figures = _overview(deployment, caller, days, Slice(agent or None, model or None))
    data |= to_builtins(figures)
    for day in data["trends"]:
        day["day"] = rfc3339(day["day"])[:10]
    return data


@pages.get("/")
def overview_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    days: Days = None,
    agent: Name = "",
    model: Name = "",
) -> Response:
    data, figures = _overview(deployment, caller, days, Slice(agent or None, model or None))
    return page(
        request, caller, "overview.html", **data, **for_template(figures, deployment.loop.rubric().policy)
    )
