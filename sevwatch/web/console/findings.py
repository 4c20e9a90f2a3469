"""The list of findings. Its data is that of `GET /v1/findings`."""

from typing import Literal

from fastapi import Request, Response

from sevwatch.alerts.ticket_lists import tickets_behind
from sevwatch.model.findings import KINDS, FindingStatus, Kind
from sevwatch.store.tables import FINDINGS
from sevwatch.web.access import Viewer
from sevwatch.web.console.incident_view import with_page_states
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.findings import findings

router = page_router()


@router.get("/findings")
def findings_page(
    request: Request,
    deployment: Deployed,
    caller: Viewer,
    kind: Kind | Literal[""] = "",
    status: FindingStatus | Literal["all"] = "open",
    cursor: str | None = None,
) -> Response:
    chosen = None if status == "all" else status
    found = findings(deployment, caller, kind=kind or None, status=chosen, limit=50, cursor=cursor)
    policy, rows = deployment.loop.rubric().policy, with_page_states(deployment, caller, found["findings"])
    trends = FINDINGS.get_many(deployment.store, (row["id"] for row in rows if "ticket_id" not in row))
    found |= {"findings": rows, "lists": {key: tickets_behind(each, policy) for key, each in trends.items()}}
    return page(request, caller, "findings.html", kind=kind, kinds=KINDS, status=status, **found)
