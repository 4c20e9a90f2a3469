"""The audit log's page."""

from fastapi import Request, Response

from sevwatch.model.audit import OPERATORS
from sevwatch.web.access import Owner
from sevwatch.web.audit_log import Before, entries, verified
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed

router = page_router()


@router.get("/audit-log")
def audit_log(
    request: Request, deployment: Deployed, caller: Owner, chain: str = OPERATORS, before: Before = None
) -> Response:
    log = entries(deployment, caller, chain, before)
    return page(request, caller, "audit_log.html", log=log, chain=chain, verdict=None)


@router.post("/audit-log")
def verify(request: Request, deployment: Deployed, caller: Owner) -> Response:
    log, verdict = entries(deployment, caller), verified(deployment, {})
    return page(request, caller, "audit_log.html", log=log, chain=OPERATORS, verdict=verdict)
