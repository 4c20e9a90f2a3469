"""Findings out."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from sevwatch.model.findings import FindingStatus, Kind
from sevwatch.store.findings import list_findings
from sevwatch.web.access import Viewer
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import view_of
from sevwatch.web.paging import parse_place, spell_place

router = APIRouter()


@router.get("/v1/findings")
def findings(
    deployment: Deployed,
    caller: Viewer,
    ticket_id: str | None = None,
    kind: Kind | None = None,
    status: FindingStatus | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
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
