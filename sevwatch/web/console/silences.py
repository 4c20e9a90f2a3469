"""Silences. `/v1/silences` has the same data."""

from typing import Annotated, Any

from fastapi import HTTPException, Request, Response
from pydantic import field_validator

from sevwatch.alerts.actions import create_silence, end_silence
from sevwatch.alerts.lookup import silence_json
from sevwatch.alerts.silences import SilenceRequest
from sevwatch.alerts.tables import active_silences
from sevwatch.model.findings import KINDS
from sevwatch.web.access import Expert, Viewer
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import posted

router = page_router()


class SilenceForm(SilenceRequest):
    @field_validator("tickets", "agents", mode="before")
    @classmethod
    def _split_at_commas(cls, given: Any) -> Any:
        return [name for name in given.split(",") if name.strip()] if isinstance(given, str) else given


@router.get("/silences")
def silences_page(request: Request, deployment: Deployed, caller: Viewer) -> Response:
    rules = deployment.loop.rubric().rules
    return page(
        request,
        caller,
        "silences.html",
        silences=[silence_json(each) for each in active_silences(deployment.store, deployment.loop.wall())],
        choices={
            "rules": sorted(rules),
            "categories": sorted({category for rule in rules.values() for category in rule.categories}),
            "kinds": KINDS,
        },
    )


@router.post("/silences")
def silence_form(
    deployment: Deployed, caller: Expert, asked: Annotated[SilenceForm, posted(SilenceForm)]
) -> Response:
    deployment.act("console", lambda tx, now: create_silence(tx, asked, caller.name, now))
    return see("/silences", "The silence is in force.")


@router.post("/silences/{silence_id}/end")
def end_form(silence_id: str, deployment: Deployed, caller: Expert) -> Response:
    if not deployment.act("console", lambda tx, now: end_silence(tx, silence_id, caller.name, now)):
        raise HTTPException(404, "no such silence")
    return see("/silences", "The silence has ended. What it held back and is still open is being sent.")
