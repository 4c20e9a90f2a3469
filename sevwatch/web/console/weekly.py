"""The week on one page: in the console, and as a file to print or forward."""

from calendar import timegm
from datetime import date
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from sevwatch.detectors.estimates.samples import EVERYONE
from sevwatch.detectors.estimates.wording import METRIC_NAMES
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY, day_of, rfc3339
from sevwatch.refinement.first_fix import first_fixes
from sevwatch.runtime.deployment import Deployment
from sevwatch.web.access import Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.charts import spell_day
from sevwatch.web.console.figures import bars, headline, measure, read_period
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.console.rendering import standalone
from sevwatch.web.context import Deployed

router = APIRouter()
pages = page_router()

_FIXES = 3


def weekly_file(deployment: Deployment, last_day: date | None, with_text: bool = False) -> str:
    """Its figures link to the console if that has a public address."""
    address = deployment.settings.public_url
    week = _week(deployment, last_day, address.rstrip("/") if address else None)
    return standalone("weekly_file.html", **week, with_text=with_text)


def _week(deployment: Deployment, last_day: date | None, console: str | None) -> dict[str, Any]:
    today, policy = day_of(deployment.loop.wall()), deployment.loop.rubric().policy
    last = timegm(last_day.timetuple()) if last_day else today
    if not 14 * DAY <= last <= today:
        raise UserError(f"the week's last day must be between 1971 and today, {rfc3339(today)[:10]} in UTC")
    known = read_period(deployment.store, EVERYONE, last, 7, console)
    period = known.between(last - 6 * DAY, last)
    days = range(known.first, last + DAY, DAY)
    busy = [day for day in days if known.between(day, day)("classified").n]
    return headline(known, period, policy) | {
        "period": period,
        "figures": measure(period.counts, policy),
        "metric_names": METRIC_NAMES,
        "charts": [
            chart
            for title, name in (("Missed P1s caught", "caught"), ("Tickets classified", "classified"))
            if (chart := bars(title, name, known, [day for day in days if busy and day >= busy[0]])).svg
        ],
        "fixes": first_fixes(deployment, period.first, last + DAY)[:_FIXES],
        "dates": f"{spell_day(period.first)} to {spell_day(last)}",
        "last_day": rfc3339(last)[:10],
        "today": rfc3339(today)[:10],
    }


@pages.get("/weekly")
def weekly_page(
    request: Request, deployment: Deployed, caller: Viewer, last_day: date | None = None
) -> Response:
    week = in_background(request, caller, lambda: _week(deployment, last_day, ""))
    return page(request, caller, "weekly.html", **week, with_text=False)


@pages.get("/weekly/file")
def download(
    request: Request, deployment: Deployed, caller: Viewer, last_day: date | None = None
) -> Response:
    html = in_background(request, caller, lambda: weekly_file(deployment, last_day))
    name = f"sevwatch-week-{last_day or rfc3339(deployment.loop.wall())[:10]}.html"
    return HTMLResponse(html, headers={"Content-Disposition": f'attachment; filename="{name}"'})
