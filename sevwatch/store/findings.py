"""Storing findings, and looking them up."""

from collections.abc import Iterable
from typing import Any

from sevwatch.model.findings import Finding, FindingStatus, Kind, as_json
from sevwatch.store.base import Place, Store
from sevwatch.store.tables import FINDINGS, OPEN_FINDINGS, TICKETS, findings_of_kind, read_texts
from sevwatch.store.transaction import Page, Transaction, page_of, pages


def put_finding(tx: Transaction, finding: Finding) -> None:
    tx.put_listed(FINDINGS, finding.id, finding, finding.at)
    tx.rank(findings_of_kind(finding.kind), finding.id, finding.at)
    tx.rank(OPEN_FINDINGS, finding.id, finding.at if finding.status == "open" else None)


def delete_finding(tx: Transaction, finding: Finding) -> None:
    tx.put(FINDINGS, finding.id, None)
    for index in (FINDINGS.name, findings_of_kind(finding.kind), OPEN_FINDINGS):
        tx.rank(index, finding.id, None)


def list_findings(
    store: Store,
    *,
    ticket_id: str | None = None,
    kind: Kind | None = None,
    status: FindingStatus | None = None,
    limit: int = 100,
    after: Place | None = None,
) -> Page[Finding]:
    """Findings, newest first. A ticket's come whole."""

    def wanted(finding: Finding) -> bool:
        return kind in (None, finding.kind) and status in (None, finding.status)

    if ticket_id is not None:
        ticket = TICKETS.get(store, ticket_id)
        own = filter(wanted, ticket.findings if ticket else [])
        return Page(sorted(own, key=lambda finding: (finding.at, finding.id), reverse=True))

    index = findings_of_kind(kind) if kind else OPEN_FINDINGS if status == "open" else FINDINGS.name
    placed = FINDINGS.placed(store, pages(store, index, after=after, reverse=True, size=limit + 1))
    return page_of(placed, limit, wanted)


def with_text(store: Store, findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """Findings in their published form, with the sentences joined in."""
    findings = list(findings)
    texts = read_texts(store, (key for finding in findings for key in finding.text_keys()))
    return [as_json(finding, texts) for finding in findings]
