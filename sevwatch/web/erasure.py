"""Erasure over HTTP. Ids go in a body, where no proxy logs them."""

from typing import Annotated, Any

from fastapi import APIRouter
from msgspec import to_builtins
from pydantic import BaseModel, ConfigDict

from sevwatch.governance.erasure import erase, preview
from sevwatch.web.access import Owner
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import posted

router = APIRouter()


class Named(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    tickets: list[str] = []
    customers: list[str] = []


@router.post("/v1/erasures/preview")
def post_preview(deployment: Deployed, caller: Owner, named: Annotated[Named, posted(Named)]) -> Any:
    """What an erasure would reach. Nothing is changed."""
    return to_builtins(preview(deployment, named.tickets, named.customers))


@router.post("/v1/erasures")
def post_erasure(deployment: Deployed, caller: Owner, named: Annotated[Named, posted(Named)]) -> Any:
    """Erase, and answer with the receipt."""
    return to_builtins(erase(deployment, named.tickets, named.customers, caller.name))
