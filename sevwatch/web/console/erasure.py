"""The erasure page: name tickets or customers, see the preview, confirm, and get the receipt."""

from typing import Annotated

from fastapi import Request, Response

from sevwatch.governance.erasure import LATER_EVENTS, Preview, Receipt, erase, preview
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import TICKETS
from sevwatch.web.access import Caller, Owner
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Posted, posted

router = page_router()


class Asked(Posted):
    tickets: str = ""
    customers: str = ""
    confirmed: bool = False
    changing: bool = False


@router.get("/erasure")
def form(
    request: Request, deployment: Deployed, caller: Owner, ticket: str = "", customer_id: str = ""
) -> Response:
    return _page(request, deployment, caller, Asked(tickets=ticket, customers=customer_id))


@router.post("/erasure")
def submit(
    request: Request, deployment: Deployed, caller: Owner, asked: Annotated[Asked, posted(Asked)]
) -> Response:
    if asked.changing:
        return _page(request, deployment, caller, asked)
    named = (deployment, _one_a_line(asked.tickets), _one_a_line(asked.customers))
    receipt = erase(*named, caller.name) if asked.confirmed else None
    return _page(request, deployment, caller, asked, receipt.erased if receipt else preview(*named), receipt)


def _page(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    asked: Asked,
    found: Preview | None = None,
    receipt: Receipt | None = None,
) -> Response:
    shown = {"asked": asked, "found": found, "receipt": receipt, "later_events": LATER_EVENTS}
    tickets = TICKETS.get_many(deployment.store, found.tickets if found else ())
    stored = {ticket.id for ticket in tickets.values() if ticket.facts}
    return page(request, caller, "erasure.html", settings=deployment.settings, stored=stored, **shown)


def _one_a_line(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
