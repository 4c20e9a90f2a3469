"""The overview. It reads counts and the sizes of indexes, and no ticket but those of a few incidents."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import to_builtins

from sevwatch.alerts.tables import FAILING
from sevwatch.detectors.estimates.countable import COUNTABLES
from sevwatch.detectors.estimates.figures import agents_seen
from sevwatch.detectors.estimates.samples import Slice
from sevwatch.model.time import DAY, day_of, rfc3339, stamp
from sevwatch.refinement.first_fix import first_fixes
from sevwatch.reviews.post_incident import items
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import DEAD_LETTERS, FAILURES, last_event_at
from sevwatch.web.access import Caller, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.figures import Period, for_template, headline, measure, read_period
from sevwatch.web.console.incidents import most_urgent
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Words

router = APIRouter()
pages = page_router()

Days = Annotated[int | None, Query(ge=1, le=365)]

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
) -> tuple[dict[str, Any], Period, Period]:
    store, rubric, now = deployment.store, deployment.loop.rubric(), deployment.loop.wall()
    days = days or rubric.policy.targets.window_days
    today = day_of(now)
    known = read_period(store, part, today, days, "")
    period = known.between(today - (days - 1) * DAY, today)
    data = {
        "days": days,
        "agent": part.agent,
        "model": part.model,
        "agents": agents_seen(period.counts),
        "rubric_version": rubric.version,
        "last_event_at": stamp(last_event_at(store)),
        **most_urgent(deployment, caller),
        "waiting": {name: store.size(index) for name, index in _COUNTED.items()}
        | {"post_incident": len(items(store, "open"))},
    }
    return data, known, period


@router.get("/v1/overview")
def overview(
    deployment: Deployed, caller: Viewer, days: Days = None, agent: Words = "", model: Words = ""
) -> dict[str, Any]:
    """The five metrics, over the rubric's window unless `days` is given. `counts` has the name and value of
    each figure whose tickets can be listed.

    A metric has `state`, `value` and `n`, and the first three a 95% interval from `low` to `high`. What is
    unknown is null. Where they apply, it also has `audits_drawn`, `audits_answered_percent` and `effective_n`
    (the equally weighted audits that would tell as much); `under_percent` and `over_percent` (calls too low
    and too high); `confirmed_misses` and `floor_percent`; `missed` and `by_severity` for deadlines; and
    `without_confidence` (calls left out of the mean).
    """
    data, _, period = _overview(deployment, caller, days, Slice(agent or None, model or None))
    data |= to_builtins(measure(period.counts, deployment.loop.rubric().policy, period.part))
    data["counts"] = {name: period(name).n for name in COUNTABLES}
    for day in data["trends"]:
        day["day"] = rfc3339(day["day"])[:10]
    return data


@pages.get("/")
def overview_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    days: Days = None,
    agent: Words = "",
    model: Words = "",
) -> Response:
    data, known, period = _overview(deployment, caller, days, Slice(agent or None, model or None))
    policy = deployment.loop.rubric().policy
    data |= for_template(measure(period.counts, policy, period.part), policy, period)
    return page(request, caller, "overview.html", **data, **headline(known, period, policy))


@pages.get("/fix-first")
def fix_first_page(request: Request, deployment: Deployed, caller: Viewer, days: Days = None) -> Response:
    """It reads every override, so the overview asks for it once the open pages are on the screen."""
    days = days or deployment.loop.rubric().policy.targets.window_days
    since = day_of(deployment.loop.wall()) - (days - 1) * DAY
    fixes = in_background(request, caller, lambda: first_fixes(deployment, since))
    return page(request, caller, "fix_first.html", fixes=fixes[:2], days=days)
