"""Erasure: name tickets or customers, see the preview, confirm, and get the receipt.

Ids go in a body, where no proxy logs them.
"""

from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import to_builtins
from pydantic import BaseModel, ConfigDict

from sevwatch.governance.erasure import LATER_EVENTS, Preview, Receipt, erase, preview
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import TICKETS
from sevwatch.web.access import Caller, Owner
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Body, Posted

router = APIRouter()
pages = page_router()


class ErasureRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    tickets: list[str] = []
    customers: list[str] = []


class ErasureForm(Posted):
    tickets: str = ""
    customers: str = ""
    confirmed: bool = False
    changing: bool = False


@router.post("/v1/erasures/preview")
def post_preview(deployment: Deployed, caller: Owner, named: Body[ErasureRequest]) -> Any:
    """What an erasure would reach. Nothing is changed."""
    return to_builtins(preview(deployment, named.tickets, named.customers))


@router.post("/v1/erasures")
def post_erasure(deployment: Deployed, caller: Owner, named: Body[ErasureRequest]) -> Any:
    """Erase, and answer with the receipt."""
    return to_builtins(erase(deployment, named.tickets, named.customers, caller.name))


@pages.get("/erasure")
def form(
    request: Request, deployment: Deployed, caller: Owner, ticket: str = "", customer_id: str = ""
) -> Response:
    return _page(request, deployment, caller, ErasureForm(tickets=ticket, customers=customer_id))


@pages.post("/erasure")
def submit(request: Request, deployment: Deployed, caller: Owner, asked: Body[ErasureForm]) -> Response:
    if asked.changing:
        return _page(request, deployment, caller, asked)
    named = (deployment, _one_a_line(asked.tickets), _one_a_line(asked.customers))
    receipt = erase(*named, caller.name) if asked.confirmed else None
    return _page(request, deployment, caller, asked, receipt.erased if receipt else preview(*named), receipt)


def _page(
    request: Request,
    deployment: Deployment,
    caller: Caller,
    asked: ErasureForm,
    found: Preview | None = None,
    receipt: Receipt | None = None,
) -> Response:
    shown = {"asked": asked, "found": found, "receipt": receipt, "later_events": LATER_EVENTS}
    tickets = TICKETS.get_many(deployment.store, found.tickets if found else ())
    stored = {ticket.id for ticket in tickets.values() if ticket.facts}
    return page(request, caller, "erasure.html", settings=deployment.settings, stored=stored, **shown)


def _one_a_line(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
