"""Why a text does or does not fire."""

from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import to_builtins
from pydantic import BaseModel

from sevwatch.model.errors import UserError
from sevwatch.model.masking import data_without_secrets
from sevwatch.rules.explanation import explain
from sevwatch.rules.values import typed_fields
from sevwatch.web.access import Viewer
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Body

router = APIRouter()
pages = page_router()


class ExplainForm(BaseModel):
    subject: str = ""
    body: str = ""
    fields: dict[str, Any] | str = ""
    """An object, or as a form gives them: one `name=value` a line."""


@router.post("/v1/explain")
def explanation(deployment: Deployed, caller: Viewer, asked: Body[ExplainForm]) -> dict[str, Any]:
    """Every step from `{subject, body, fields}` to a severity. Nothing is stored."""
    fields = _fields(asked.fields) if isinstance(asked.fields, str) else asked.fields
    if not (asked.subject.strip() or asked.body.strip() or fields):
        raise UserError("there is nothing to explain; give a subject, a message or fields")
    reader = deployment.loop.reader()
    data: dict[str, Any] = to_builtins(
        explain(reader.rubric, asked.subject, asked.body, fields, reader.opinion)
    )
    return data


def _fields(lines: str) -> dict[str, str | list[str]]:
    fields = []
    for number, line in enumerate(lines.splitlines(), 1):
        name, equals, value = line.partition("=")
        if equals and name.strip():
            fields.append((name.strip(), value.strip()))
        elif line.strip():
            raise UserError(f"fields, line {number}: write a name and a value, as in order_value=1500")
    return typed_fields(fields)


@pages.get("/explain")
def explain_page(request: Request, caller: Viewer) -> Response:
    return page(request, caller, "explain.html", asked=ExplainForm(), found=None)


@pages.post("/explain")
def explained_page(
    request: Request, deployment: Deployed, caller: Viewer, asked: Body[ExplainForm]
) -> Response:
    found, shown = explanation(deployment, caller, asked), data_without_secrets(asked.model_dump())
    return page(request, caller, "explain.html", asked=ExplainForm(**shown), found=found)
