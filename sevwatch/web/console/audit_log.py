"""The audit log. It shows the agent's calls and pending reviews, so it is for owners only."""

from codecs import iterencode
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import ValidationError, convert, to_builtins
from pydantic import RootModel

from sevwatch.governance.audit_export import as_csv, as_jsonl, entries_of
from sevwatch.governance.audit_verification import heads, verify_store
from sevwatch.model.audit import OPERATORS, Head
from sevwatch.model.escaping import FOR_EXCEL
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.audit_log import Chain, chains, read_links
from sevwatch.web.access import Owner
from sevwatch.web.console.layout import page, page_router
from sevwatch.web.context import Deployed
from sevwatch.web.inputs import Body

router = APIRouter()
pages = page_router()

Before = Annotated[int | None, Query(ge=1, le=2**62)]
Exported = RootModel[dict[str, Any]]
_ENTRIES_A_PAGE = 100


@router.get("/v1/audit-log")
def entries(
    deployment: Deployed, caller: Owner, chain: str = OPERATORS, before: Before = None
) -> dict[str, Any]:
    """One chain's entries, newest first and in whole links. While `next` is not null, pass it as `before`."""
    known = chains(deployment.store)
    if chain not in known and chain != OPERATORS:
        raise HTTPException(404, "no such chain")
    extent = known.get(chain, Chain())
    newest = min(extent.head.number, (before or extent.head.number + 1) - 1)
    found: list[dict[str, Any]] = []
    damaged, number = [], extent.first
    for number, link in read_links(
        deployment.store, chain, range(newest, extent.first - 1, -1)[:_ENTRIES_A_PAGE]
    ):
        if link is None:
            damaged.append(number)
        else:
            found += reversed([entry._asdict() for entry in entries_of(link)])
        if len(found) >= _ENTRIES_A_PAGE:
            break
    following = number if number > extent.first else None
    return {"chains": list(known), "entries": found, "unreadable_links": damaged, "next": following}


@router.get("/v1/audit-log/heads")
def get_heads(deployment: Deployed, caller: Owner) -> Any:
    """The last link of each chain."""
    return to_builtins(heads(deployment.store))


@router.get("/v1/audit-log/export")
def export(
    deployment: Deployed,
    caller: Owner,
    output: Annotated[Literal["jsonl", "csv"], Query(alias="format")] = "jsonl",
) -> StreamingResponse:
    """The whole log, as `jsonl` or `csv`.

    Each line of JSON is a link, with sorted keys, no spaces, and times in seconds since 1970. It has its
    `chain` (`operators`, and `local` or one for each partition), `number` and `at`; the `previous` link's
    hash, or 64 zeros; and its own `hash`, the SHA-256 of the line without `"hash":"…",` and the line break.
    `rubric` is the digest of the rubric in force. Each of `calls` is `[at, ticket_id, event_id, severity,
    confidence, agent_id, model, prompt_version, synthetic]`, each of `reviews` is `[at, ticket_id, event_id,
    severity, reviewer, role, purpose, relayed_by, synthetic]`, and each of `acts` is `{by, action, subject,
    details}`. A command is `by` `cli:` and its account. Actions include `rubric.promoted`,
    `rubric.rolled_back` and `rubric.adopted`, with the changed `rules`; `fix.recorded`, `fix.removed` and the
    like for an agent; and `dead_letter.resent`, with `mended`.

    The CSV has one row for each entry, and cannot be verified.
    """
    parts, media = (as_csv, "text/csv") if output == "csv" else (as_jsonl, "application/jsonl")
    headers = {"Content-Disposition": f'attachment; filename="audit-log.{output}"'}
    return StreamingResponse(parts(deployment.store), media_type=media, headers=headers)


@pages.get("/audit-log.csv")
def download(deployment: Deployed, caller: Owner) -> StreamingResponse:
    return StreamingResponse(iterencode(as_csv(deployment.store), FOR_EXCEL), media_type="text/csv")


@router.post("/v1/audit-log/verify")
def post_verify(deployment: Deployed, caller: Owner, exported: Body[Exported]) -> dict[str, Any]:
    """Answers with `intact` and `problems`. The body may hold heads that were exported earlier."""
    try:
        return _verified(deployment, convert(exported.root, dict[str, Head]))
    except ValidationError:
        raise HTTPException(422, "send what /v1/audit-log/heads answered, or no body") from None


def _verified(deployment: Deployment, exported: dict[str, Head]) -> dict[str, Any]:
    expired_before = deployment.loop.wall() - deployment.settings.keep_audit_log
    result = verify_store(deployment.store, exported, expired_before)
    figures = ("links", "entries", "heads_matched", "heads_expired", "problems")
    return {"intact": not result.problems} | {name: getattr(result, name) for name in figures}


@pages.get("/audit-log")
def audit_log(
    request: Request, deployment: Deployed, caller: Owner, chain: str = OPERATORS, before: Before = None
) -> Response:
    log = entries(deployment, caller, chain, before)
    return page(request, caller, "audit_log.html", log=log, chain=chain, verdict=None)


@pages.post("/audit-log")
def verify(request: Request, deployment: Deployed, caller: Owner) -> Response:
    log, verdict = entries(deployment, caller), _verified(deployment, {})
    return page(request, caller, "audit_log.html", log=log, chain=OPERATORS, verdict=verdict)
