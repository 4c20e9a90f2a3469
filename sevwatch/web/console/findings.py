"""The list of findings."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from sevwatch.alerts.ticket_lists import tickets_behind
from sevwatch.model.findings import KINDS, FindingStatus, Kind
from sevwatch.store.findings import list_findings
from sevwatch.store.tables import FINDINGS
from sevwatch.web.access import Viewer
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import alerts_for, view_of
from sevwatch.web.paging import LongLimit, parse_place, spell_place

router = APIRouter()
pages = page_router()


@router.get("/v1/findings")
def findings(
    deployment: Deployed,
    caller: Viewer,
    ticket_id: str | None = None,
    kind: Kind | None = None,
    status: FindingStatus | None = None,
    limit: LongLimit = 100,
    cursor: str | None = None,
) -> dict[str, Any]:
    """Newest first. While `next` is not null, pass it as `cursor` for more.

    A finding has an `id` that no rubric edit changes, its `kind`, `lane`, `at` and `rubric_version`, a
    `summary` without customer text, and a `status`: `open`, `resolved` (with `resolved_at`) or `withdrawn`.
    One about a ticket adds `ticket_id`, `cycle` (1 until the ticket is reopened), `agent_id`, `assigned`,
    `expected`, `confidence`, `rules`, `categories`, `risk_score`, `evidence` and `expert_review_status`
    (`none`, `pending`, `confirmed`, `dismissed` or `disputed`). Each piece of evidence is `{signal,
    ticket_id, event_id, text}`, where `text` is null if a field set the signal or the words are gone. Where
    they apply it has `due_at`, `synthetic` and `details`, such as `late_minutes`, `probability` and
    `after_new_facts`.
    """
    page = list_findings(
        deployment.store,
        ticket_id=ticket_id,
        kind=kind,
        status=status,
        limit=limit,
        after=parse_place("cursor", cursor),
    )
    return {"findings": view_of(deployment, caller).feed(page), "next": spell_place(page.next)}


@pages.get("/findings")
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
    policy = deployment.loop.rubric().policy
    rows = alerts_for(deployment, caller).with_page_states(found["findings"])
    trends = FINDINGS.get_many(deployment.store, (row["id"] for row in rows if "ticket_id" not in row))
    found |= {"findings": rows, "lists": {key: tickets_behind(each, policy) for key, each in trends.items()}}
    return page(request, caller, "findings.html", kind=kind, kinds=KINDS, status=status, **found)
