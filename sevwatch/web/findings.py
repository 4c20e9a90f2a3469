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
    """Newest first. While `next` is not null, pass it as `cursor` for more."""
    page = list_findings(
        deployment.store,
        ticket_id=ticket_id,
        kind=kind,
        status=status,
        limit=limit,
        after=parse_place("cursor", cursor),
    )
    return {"findings": view_of(deployment, caller).feed(page), "next": spell_place(page.next)}
