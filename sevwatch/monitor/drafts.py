"""What a ticket's findings say. The state machine decides when each is raised."""

from typing import Any

from sevwatch.detectors.mismatch import Mismatch
from sevwatch.model.findings import Finding, TicketKind, default_lane, finding_id
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant, rfc3339
from sevwatch.monitor import changes
from sevwatch.monitor.consensus import Ruling
from sevwatch.monitor.state import State
from sevwatch.rules import Rubric


def mismatch(state: State, found: Mismatch, at: Instant) -> Finding:
    kind, expected, case = found.kind, found.expected, state.case
    details: dict[str, Any] = {} if found.probability is None else {"probability": found.probability}
    if changes.raised_by_news(state, expected):
        details["after_new_facts"] = True
    draft = finding(
        state,
        kind,
        at,
        found.summary,
        expected,
        rules=tuple(rule.id for rule in found.rules),
        categories=tuple(dict.fromkeys(tag for rule in found.rules for tag in rule.categories)),
        evidence=case.evidence(found.signals),
        risk_score=case.assessment.risk.score if case.assessment else None,
        details=details,
    )
    if state.ruling and state.ruling <= expected and kind != "overclassified":
        draft.expert_review_status = "confirmed"
    elif expected == "P1" or kind == "suspected_underclassified":
        draft.expert_review_status = "pending"
    return draft


def override(state: State, called: Severity | None, ruling: Ruling, ticket_id: str) -> Finding:
    return finding(
        state,
        "override",
        ruling.at,
        f"Reviewed from {called or 'no usable severity'} to {ruling.severity}.",
        ruling.severity,
        rules=tuple(dict.fromkeys(rule.id for rule, _ in state.case.held)),
        expert_review_status="confirmed",
        details=_reviews(ruling, ticket_id),
    )


def change(
    state: State, was: Severity, now: Severity, at: Instant, ruling: Ruling | None = None, ticket_id: str = ""
) -> Finding:
    """Without a ruling, the agent made the change itself."""
    summary = f"Raised from {was} to {now} after new facts."
    if was < now:
        summary = f"Lowered from {was} to {now} once it was handled."
    return finding(
        state,
        "severity_changed",
        at,
        summary,
        now,
        expert_review_status="confirmed" if ruling else "none",
        details={"from": was} | (_reviews(ruling, ticket_id) if ruling else {}),
    )


def _reviews(ruling: Ruling, ticket_id: str) -> dict[str, Any]:
    return {
        "reviewers": [review.reviewer for review in ruling.reviews],
        "reviews": [[ticket_id, review.id] for review in ruling.reviews],
    }


def deadline(state: State, kind: TicketKind, at: Instant, severity: Severity) -> Finding:
    clock, case = state.clock, state.case
    rules = [rule for rule, enforced in case.unseen.items() if enforced and rule.severity == severity]
    lead = "Not escalated in time." if kind == "sla_missed" else "Not escalated yet."
    return finding(
        state,
        kind,
        at,
        f"{lead} {clock.explain()}",
        severity,
        rules=tuple(rule.id for rule in rules),
        categories=tuple(dict.fromkeys(tag for rule in rules for tag in rule.categories)),
        evidence=case.evidence(signal for rule in rules for signal in rule.signals),
        due_at=clock.due,
        details={"started_at": rfc3339(clock.start)},
        rubric=clock.rubric,
    )


def finding(
    state: State,
    kind: TicketKind,
    at: Instant,
    summary: str,
    expected: Severity | None = None,
    rubric: Rubric | None = None,
    **more: Any,
) -> Finding:
    rubric, call = rubric or state.rubric, state.call
    more.setdefault("expert_review_status", "none")
    probability = more.get("details", {}).get("probability", 0.0)
    return Finding(
        id=finding_id(kind, state.ticket_id, state.cycle, expected),
        kind=kind,
        at=at,
        status="open",
        lane=rubric.policy.lanes.get(kind) or default_lane(kind, expected, probability),
        rubric_version=rubric.version,
        summary=summary,
        ticket_id=state.ticket_id,
        cycle=state.cycle,
        agent_id=call.version.agent if call else None,
        assigned=call.severity if call else None,
        confidence=call.confidence if call else None,
        expected=expected,
        synthetic=state.synthetic,
        **more,
    )
