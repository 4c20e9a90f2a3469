"""Suggestions, backtests and the rubric's versions."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import structs

from sevwatch.model.errors import StaleForm
from sevwatch.refinement import patches, rubric_changes
from sevwatch.refinement.approval import Proposal, Prospect, Step, approve, prospect_of, why_stale
from sevwatch.refinement.backtest import Backtest, backtest
from sevwatch.refinement.recheck import Rechecked, recheck_open_tickets
from sevwatch.refinement.rubric_changes import published
from sevwatch.refinement.shadow_records import ShadowFigure, shadow_records, shadow_tickets
from sevwatch.refinement.suggestions import Suggestions, patch_of, suggest
from sevwatch.rules import Rubric
from sevwatch.rules.unseen import unseen_names
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.feed import fields_seen
from sevwatch.store.rubrics import Adoption
from sevwatch.web.access import Caller, Expert, Owner, Viewer
from sevwatch.web.background import in_background
from sevwatch.web.console.layout import page, page_router, see
from sevwatch.web.console.rendering import url
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Body
from sevwatch.web.paging import Skip
from sevwatch.web.refinement.answers import as_response
from sevwatch.web.refinement.listing import listing

router, pages = APIRouter(), page_router()


@router.get("/v1/rubric")
def get_versions(deployment: Deployed, caller: Viewer) -> Response:
    """The versions, and what shadow rules would have done."""
    return as_response(_versions(deployment))


@router.get("/v1/rubric/suggestions")
def get_suggestions(request: Request, deployment: Deployed, caller: Expert) -> Response:
    """Proposed rules and exceptions."""
    return as_response(_suggestions(request, deployment, caller))


@router.post("/v1/rubric/backtest")
def post_backtest(request: Request, deployment: Deployed, caller: Expert, given: Body[Proposal]) -> Response:
    """Backtest a `patch` or a `rule`, or a `rollback` to a `version`. Answers with `edits`, `failed_examples`
    and `tested` too.
    """
    prospect, result = _backtest(request, deployment, caller, given)
    return as_response(structs.asdict(result) | _described(prospect))


@router.post("/v1/rubric/recheck")
def post_recheck(request: Request, deployment: Deployed, caller: Owner, given: Body[Proposal]) -> Response:
    """Read open, unruled tickets again. This can page."""
    return as_response(_recheck(request, deployment, caller, given)._asdict())


@router.post("/v1/rubric/{step}")
def post_step(
    request: Request, step: Step, deployment: Deployed, caller: Owner, given: Body[Proposal]
) -> Response:
    """`step` is `shadow`, `promote` or `rollback`. Send the `tested` of a backtest or a `dry_run`, and any
    other change is refused.
    """
    given.rollback = step == "rollback"
    if given.dry_run:
        return as_response(_described(prospect_of(deployment, given)))

    def work() -> Adoption:
        return approve(deployment, step, given, prospect_of(deployment, given), caller.name)

    # A new version is first backtested on the tickets that have a ruling.
    return as_response(published(in_background(request, caller, work, given)))


@pages.get("/suggestions")
def suggestions_page(request: Request, deployment: Deployed, caller: Expert, look: bool = False) -> Response:
    found = _suggestions(request, deployment, caller) if look else None
    written = [patch_of([each]) for each in found.suggestions] if found else []
    return page(request, caller, "refinement/suggestions.html", found=found, patches=written)


@pages.get("/rubric")
def versions_page(request: Request, deployment: Deployed, caller: Viewer) -> Response:
    rubric = deployment.loop.rubric()
    rules, unseen = list(rubric.rules.values()), _unseen(deployment, rubric)
    shown = {"rules": rules, "unseen": unseen, "mode_patch": patches.mode_patch} | _versions(deployment)
    return page(request, caller, "refinement/rubric.html", **shown)


@pages.get("/rubric/tickets")
def shadow_tickets_page(
    request: Request, deployment: Deployed, caller: Viewer, rule: str, figure: ShadowFigure, skip: Skip = 0
) -> Response:
    found = in_background(request, caller, lambda: shadow_tickets(deployment, rule, figure))
    return listing(
        request, deployment, caller, found, skip, title=f"{rule} in shadow: {figure}", back="/rubric"
    )


@pages.get("/rubric/backtest")
def backtest_page(request: Request, caller: Expert) -> Response:
    return _proposal_page(request, caller, Proposal())


@pages.post("/rubric/backtest")
def backtest_form(request: Request, deployment: Deployed, caller: Expert, given: Body[Proposal]) -> Response:
    """What would be refused on approval is refused here already, before the wait for the backtest."""
    if not given.rollback:
        prospect = prospect_of(deployment, given)
        rubric_changes.check_is_new(deployment, prospect.old, prospect.in_mode("shadow"))
        if prospect.examples.failures:
            return _proposal_page(request, caller, given, prospect)
    return _proposal_page(request, caller, given, *_backtest(request, deployment, caller, given))


@pages.get("/rubric/rollback")
def rollback_page(request: Request, deployment: Deployed, caller: Expert, version: str = "") -> Response:
    """It may be urgent, so the difference comes at once and a backtest only if asked for."""
    given = Proposal(
        rollback=True, version=rubric_changes.earlier_version(deployment, version or None).digest
    )
    return _proposal_page(request, caller, given, prospect_of(deployment, given))


@pages.get("/rubric/recheck")
def recheck_page(request: Request, deployment: Deployed, caller: Owner, skip: Skip = 0) -> Response:
    tested = deployment.loop.rubric().digest
    total, matched = _recheck(request, deployment, caller, Proposal(dry_run=True))
    shown: dict[str, Any] = {"template": "refinement/recheck.html", "open_tickets": total, "tested": tested}
    return listing(request, deployment, caller, matched, skip, title="Re-check", back="/rubric", **shown)


@pages.post("/rubric/recheck")
def recheck_form(request: Request, deployment: Deployed, caller: Owner, given: Body[Proposal]) -> Response:
    if given.tested != deployment.loop.rubric().digest:
        raise StaleForm("the rubric has changed since this list was made; load it again")
    total, matched = _recheck(request, deployment, caller, given)
    return see("/rubric", f"A new rule holds on {len(matched):,} of {total:,} open tickets.")


@pages.post("/rubric/{step}")
def step_form(
    request: Request, step: Step, deployment: Deployed, caller: Owner, given: Body[Proposal]
) -> Response:
    """Only what the page showed is approved. Anything else is tested and shown first."""
    given.rollback = step == "rollback"

    def work() -> Response:
        prospect = prospect_of(deployment, given)
        if given.tested != prospect.tested or step != prospect.step:
            result = None if given.rollback or prospect.examples.failures else _replayed(deployment, prospect)
            stale = why_stale(deployment, given, prospect)
            return _proposal_page(request, caller, given, prospect, result, stale)
        version = approve(deployment, step, given, prospect, caller.name).version
        done = {"shadow": "Its new rules run in shadow.", "rollback": "That is a roll-back."}.get(step, "")
        back = url("/rubric/rollback", version=prospect.old.digest)
        return see("/rubric", f"Rubric {version} is in force. {done}", back)

    return in_background(request, caller, work, given)


def _proposal_page(
    request: Request,
    caller: Caller,
    given: Proposal,
    prospect: Prospect | None = None,
    result: Backtest | None = None,
    stale: str = "",
) -> Response:
    unseen = _unseen(request.app.state.deployment, prospect.new) if prospect else []
    shown = {"given": given, "prospect": prospect, "result": result, "stale": stale, "unseen": unseen}
    return page(request, caller, "refinement/backtest.html", 409 if stale else 200, **shown)


def _unseen(deployment: Deployment, rubric: Rubric) -> list[str]:
    return unseen_names(rubric, fields_seen(deployment.store), "event")


def _versions(deployment: Deployment) -> dict[str, Any]:
    versions = list(map(published, rubric_changes.adoptions(deployment)))
    return {"versions": versions, "shadow": shadow_records(deployment)}


def _described(prospect: Prospect) -> dict[str, object]:
    failed = list(map(str, prospect.examples.failures))
    return {"tested": prospect.tested, "edits": prospect.edits, "failed_examples": failed}


def _suggestions(request: Request, deployment: Deployment, caller: Caller) -> Suggestions:
    return in_background(request, caller, lambda: suggest(deployment.history()), heavy=True)


def _backtest(
    request: Request, deployment: Deployment, caller: Caller, given: Proposal
) -> tuple[Prospect, Backtest]:
    """The result comes with the prospect that it is of: the rubric may change while the job runs."""
    prospect = prospect_of(deployment, given)
    return in_background(
        request, caller, lambda: (prospect, _replayed(deployment, prospect)), given, heavy=True
    )


def _replayed(deployment: Deployment, prospect: Prospect) -> Backtest:
    return backtest(deployment.history(), prospect.old, prospect.in_mode("enforce"))


def _recheck(request: Request, deployment: Deployment, caller: Caller, given: Proposal) -> Rechecked:
    work = partial(recheck_open_tickets, deployment, caller.name, dry_run=given.dry_run)
    return in_background(request, caller, work, given)
