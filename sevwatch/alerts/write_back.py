"""Deciding when a ticket's priority is raised in the helpdesk. Once for each ticket, cycle and severity."""

from collections.abc import Collection, Mapping

from sevwatch.alerts.incidents import Incident, incident_key, note
from sevwatch.alerts.routing import Routing
from sevwatch.alerts.settings import AlertSettings
from sevwatch.alerts.tables import INCIDENTS, put_incident
from sevwatch.model.assessment import Rule
from sevwatch.model.findings import Finding
from sevwatch.model.time import Instant
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import Transaction
from sevwatch.streams.helpdesks.settings import HELPDESKS
from sevwatch.streams.live import Live

RAISING = frozenset(("critical_underclassified", "underclassified", "override", "severity_changed"))


def write_back_key(finding: Finding) -> str:
    return incident_key("write_back", finding.ticket_id, finding.cycle, finding.expected)


def calls_for_raising(finding: Finding, rules: Mapping[str, Rule] | None) -> bool:
    """`rules` is None where only rulings are written back."""
    if finding.kind not in RAISING or finding.status != "open" or finding.synthetic or not finding.expected:
        return False
    if finding.assigned is not None and finding.assigned <= finding.expected:
        return False
    if finding.expert_review_status == "confirmed":
        return True
    awaits_consensus = finding.kind == "critical_underclassified" and finding.lane != "page"
    enforced = rules is not None and any(r in rules and rules[r].mode == "enforce" for r in finding.rules)
    return enforced and not awaits_consensus and finding.expert_review_status != "disputed"


def queue_write_backs(
    tx: Transaction,
    deployment: Live[AlertSettings],
    routing: Routing,
    ticket_ids: Collection[str],
    now: Instant,
) -> None:
    settings = deployment.settings
    if not (ticket_ids and (helpdesk := settings.write_back)):
        return
    rules = deployment.loop.rubric().rules if settings.write_back_on == "rule" else None
    its_own = filter(HELPDESKS[helpdesk].ticket_ids.fullmatch, ticket_ids)
    for ticket in TICKETS.get_many(tx.store, its_own).values():
        for finding in ticket.findings:
            # Importing history must not rewrite the helpdesk.
            if now - finding.at > settings.backlog_age or not calls_for_raising(finding, rules):
                continue
            key = write_back_key(finding)
            if tx.get(INCIDENTS, key) is None:
                change = Incident(key, "write_back", now, ticket_id=ticket.id, cycle=finding.cycle)
                change.findings, change.summary = [finding], finding.summary
                note(change, [routing.named(helpdesk)])
                put_incident(tx, change, now)
