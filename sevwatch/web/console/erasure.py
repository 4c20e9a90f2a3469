"""The erasure page: name tickets or customers, see the preview, confirm, and get the receipt."""

from typing import Annotated

from fastapi import Request, Response

from sevwatch.governance.erasure import erase, preview
from sevwatch.web.access import Owner
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Posted, posted

router = page_router()


class Asked(Posted):
    tickets: str = ""
    customers: str = ""
    confirmed: bool = False


@router.get("/erasure")
def form(request: Request, deployment: Deployed, caller: Owner, ticket: str = "") -> Response:
    shown = {"tickets": ticket, "customers": "", "found": None, "receipt": None}
    return page(request, caller, "erasure.html", settings=deployment.settings, **shown)


@router.post("/erasure")
def submit(
    request: Request, deployment: Deployed, caller: Owner, asked: Annotated[Asked, posted(Asked)]
) -> Response:
    tickets, customers = asked.tickets, asked.customers
    named = (deployment, _one_a_line(tickets), _one_a_line(customers))
    receipt = erase(*named, caller.name) if asked.confirmed else None
    found = receipt.erased if receipt else preview(*named)
    shown = {"tickets": tickets, "customers": customers, "found": found, "receipt": receipt}
    return page(request, caller, "erasure.html", settings=deployment.settings, **shown)


def _one_a_line(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
