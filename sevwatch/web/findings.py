"""Findings out."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from sevwatch.model.findings import FindingStatus, Kind
from sevwatch.store.findings import Cursor, list_findings
from sevwatch.web.access import Viewer
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import desk_of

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
        deployment.store, ticket_id=ticket_id, kind=kind, status=status, limit=limit, cursor=_place(cursor)
    )
    following = f"{page.next.at!r}_{page.next.skip}" if page.next else None
    return {"findings": desk_of(deployment, caller).feed(page.findings), "next": following}


def _place(cursor: str | None) -> Cursor | None:
    if cursor is None:
        return None
    at, _, skip = cursor.partition("_")
    try:
        if len(skip) < 10 and skip.isdecimal() and not math.isnan(float(at)):
            return Cursor(float(at), int(skip))
    except ValueError:
        pass
    raise HTTPException(422, "cursor: pass the `next` of the page before")
