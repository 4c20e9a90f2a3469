"""Storing findings, and looking them up."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from sevwatch.model.findings import Finding, FindingStatus, Kind, as_json
from sevwatch.store.base import Store
from sevwatch.store.tables import FINDINGS, OPEN_FINDINGS, TICKETS, findings_of_kind, read_texts
from sevwatch.store.transaction import Transaction

_MOST_SCANNED = 20_000


class Cursor(NamedTuple):
    """A place in a listing: a time, and how many findings with that very time come before it."""

    at: float = math.inf
    skip: int = 0


class Page(NamedTuple):
    findings: list[Finding]
    next: Cursor | None


def put_finding(tx: Transaction, finding: Finding) -> None:
    tx.put(FINDINGS, finding.id, finding)
    tx.rank(FINDINGS.name, finding.id, finding.at)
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
    cursor: Cursor | None = None,
) -> Page:
    """Findings, newest first. A page may be short and still have a next one. A ticket's come whole."""

    def wanted(finding: Finding) -> bool:
        return kind in (None, finding.kind) and status in (None, finding.status)

    if ticket_id is not None:
        ticket = TICKETS.get(store, ticket_id)
        own = filter(wanted, ticket.findings if ticket else [])
        return Page(sorted(own, key=lambda finding: (finding.at, finding.id), reverse=True), None)

    index = findings_of_kind(kind) if kind else OPEN_FINDINGS if status == "open" else FINDINGS.name
    found: list[Finding] = []
    cursor = cursor or Cursor()
    for _ in range(0, _MOST_SCANNED, limit):
        members = store.scan(index, -math.inf, cursor.at, limit + 1, cursor.skip, reverse=True)
        stored = FINDINGS.get_many(store, [key for key, _ in members])
        for key, at in members:
            if len(found) == limit:
                return Page(found, cursor)
            cursor = Cursor(at, cursor.skip + 1 if at == cursor.at else 1)
            if key in stored and wanted(stored[key]):
                found.append(stored[key])
        if len(members) <= limit:
            return Page(found, None)
    return Page(found, cursor)


def with_text(store: Store, findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """Findings in their published form, with the sentences joined in."""
    findings = list(findings)
    texts = read_texts(store, (key for finding in findings for key in finding.text_keys()))
    return [as_json(finding, texts) for finding in findings]
