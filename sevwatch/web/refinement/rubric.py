"""Suggestions, backtests and the rubric's versions."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from sevwatch.model.errors import UserError
from sevwatch.refinement import patches, rubric_changes
from sevwatch.refinement.backtest import Backtest, backtest
from sevwatch.refinement.rubric_changes import Rechecked, published
from sevwatch.refinement.suggestions import Suggestions, patch_of, suggest
from sevwatch.rules import Rubric
from sevwatch.rules.unseen import unseen_names
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.feed import fields_seen
from sevwatch.store.rubrics import Adoption
from sevwatch.web.access import Caller, Expert, Owner, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import posted
from sevwatch.web.refinement.answers import as_response

router, pages = APIRouter(), page_router()


class Proposal(BaseModel):
    patch: str = Field("", description="YAML that goes on top of the rubric in force.")
    rule: str = Field("", description="A rule that is in shadow.")
    mode: Literal["enforce", "review"] = "enforce"
    version: str = Field("", description="A name for the new version or, to roll back, the one to go to.")
    note: str = ""
    accept_loss: bool = False
    dry_run: bool = False


Step = Literal["shadow", "promote", "rollback"]
Proposed = Annotated[Proposal, posted(Proposal)]


@router.get("/v1/rubric")
def get_versions(deployment: Deployed, caller: Viewer) -> Response:
    return as_response(_versions(deployment))


@router.get("/v1/rubric/suggestions")
def get_suggestions(request: Request, deployment: Deployed, caller: Expert) -> Response:
    return as_response(_suggestions(request, deployment, caller))


@router.post("/v1/rubric/backtest")
def post_backtest(request: Request, deployment: Deployed, caller: Expert, given: Proposed) -> Response:
    return as_response(_backtest(request, deployment, caller, given))


@router.post("/v1/rubric/recheck")
def post_recheck(request: Request, deployment: Deployed, caller: Owner, given: Proposed) -> Response:
    return as_response(_recheck(request, deployment, caller, given)._asdict())


@router.post("/v1/rubric/{step}")
def post_step(request: Request, step: Step, deployment: Deployed, caller: Owner, given: Proposed) -> Response:
    return as_response(published(_take(request, step, deployment, caller, given)))


@pages.get("/suggestions")
def suggestions_page(request: Request, deployment: Deployed, caller: Expert, look: bool = False) -> Response:
    found = _suggestions(request, deployment, caller) if look else None
    written = [patch_of([each]) for each in found.suggestions] if found else []
    return page(request, caller, "refinement/suggestions.html", found=found, patches=written)


@pages.get("/rubric")
def versions_page(request: Request, deployment: Deployed, caller: Viewer) -> Response:
    rubric = deployment.loop.rubric()
    rules, unseen = list(rubric.rules.values()), unseen_names(rubric, fields_seen(deployment.store), "event")
    return page(
        request, caller, "refinement/rubric.html", rules=rules, unseen=unseen, **_versions(deployment)
    )


@pages.get("/rubric/backtest")
def backtest_page(request: Request, caller: Expert) -> Response:
    return page(request, caller, "refinement/backtest.html", given=Proposal(), result=None, live=[], error="")


@pages.post("/rubric/backtest")
def backtest_form(request: Request, deployment: Deployed, caller: Expert, given: Proposed) -> Response:
    """A mistake in the patch comes back beside it, so that nothing typed is lost."""
    result, live, error = None, [], ""
    try:
        old = deployment.loop.rubric()
        live = patches.live_changes(old, _proposed(old, given))
        result = _backtest(request, deployment, caller, given)
    except UserError as mistake:
        error = str(mistake)
    data: dict[str, Any] = {"given": given, "result": result, "live": live, "error": error}
    return page(request, caller, "refinement/backtest.html", 422 if error else 200, **data)


@pages.post("/rubric/recheck")
def recheck_form(request: Request, deployment: Deployed, caller: Owner, given: Proposed) -> Response:
    total, matched = _recheck(request, deployment, caller, given)
    holds = "would hold" if given.dry_run else "holds"
    return see("/rubric", f"A new rule {holds} on {len(matched):,} of {total:,} open tickets.")


@pages.post("/rubric/{step}")
def step_form(request: Request, step: Step, deployment: Deployed, caller: Owner, given: Proposed) -> Response:
    return see("/rubric", f"Rubric {_take(request, step, deployment, caller, given).version} is in force.")


def _versions(deployment: Deployment) -> dict[str, Any]:
    versions = list(map(published, rubric_changes.adoptions(deployment)))
    return {"versions": versions, "shadow": rubric_changes.shadow_records(deployment)}


def _suggestions(request: Request, deployment: Deployment, caller: Caller) -> Suggestions:
    return in_background(request, caller, lambda: suggest(deployment.history()), heavy=True)


def _backtest(request: Request, deployment: Deployment, caller: Caller, given: Proposal) -> Backtest:
    history = deployment.history()
    old = history.rubric
    new = _proposed(old, given) if given.rule or not given.patch else patches.as_if_enforced(old, given.patch)
    return in_background(request, caller, lambda: backtest(history, old, new), given, heavy=True)


def _recheck(request: Request, deployment: Deployment, caller: Caller, given: Proposal) -> Rechecked:
    work = partial(rubric_changes.recheck, deployment, caller.name, dry_run=given.dry_run)
    return in_background(request, caller, work, given)


def _proposed(old: Rubric, given: Proposal) -> Rubric:
    if not (given.patch.strip() or given.rule):
        raise UserError("give a patch, or a rule that is in shadow")
    new = old.patched(patches.without_examples(given.patch)) if given.patch.strip() else old
    return patches.promoted(new, [given.rule], given.mode) if given.rule else new


def _take(request: Request, step: Step, deployment: Deployment, caller: Caller, given: Proposal) -> Adoption:
    if step == "rollback":
        return rubric_changes.roll_back(deployment, given.version or None, caller.name, given.note)
    # A new version is first backtested on the tickets that have a ruling.
    return in_background(request, caller, partial(_put_in_force, step, deployment, caller, given), given)


def _put_in_force(step: Step, deployment: Deployment, caller: Caller, given: Proposal) -> Adoption:
    old = deployment.loop.rubric()
    new = (
        patches.shadowed(old, patches.without_examples(given.patch))
        if step == "shadow"
        else _proposed(old, given)
    )
    new = patches.named(new, given.version) if given.version else new
    return rubric_changes.put_in_force(
        deployment, old, new, caller.name, given.note, accept_loss=given.accept_loss
    )
