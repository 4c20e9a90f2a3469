"""What a ticket's findings say. Its story decides when each is raised."""

from typing import TYPE_CHECKING, Any

from sevwatch.detectors.mismatch import Mismatch
from sevwatch.model.findings import Finding, TicketKind, default_lane, finding_id
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant, rfc3339
from sevwatch.reviews.consensus import Ruling
from sevwatch.rules import Rubric

if TYPE_CHECKING:
    from sevwatch.monitor.story import Story


def mismatch(story: "Story", found: Mismatch, at: Instant) -> Finding:
    kind, expected, case = found.kind, found.expected, story.case
    draft = finding(
        story,
        kind,
        at,
        found.summary,
        expected,
        rules=tuple(rule.id for rule in found.rules),
        categories=tuple(dict.fromkeys(tag for rule in found.rules for tag in rule.categories)),
        evidence=case.evidence(found.signals),
        risk_score=case.assessment.risk.score if case.assessment else None,
    )
    if story.ruling and story.ruling <= expected and kind != "overclassified":
        draft.expert_review_status = "confirmed"
    elif expected == "P1" or kind == "suspected_underclassified":
        draft.expert_review_status = "pending"
    return draft


def override(story: "Story", called: Severity | None, ruling: Ruling, ticket_id: str) -> Finding:
    return finding(
        story,
        "override",
        ruling.at,
        f"Reviewed from {called or 'no usable severity'} to {ruling.severity}.",
        ruling.severity,
        rules=tuple(dict.fromkeys(rule.id for rule, _ in story.case.held)),
        expert_review_status="confirmed",
        details={
            "reviewers": [review.reviewer for review in ruling.reviews],
            "reviews": [[ticket_id, review.id] for review in ruling.reviews],
        },
    )


def deadline(story: "Story", kind: TicketKind, at: Instant, severity: Severity) -> Finding:
    clock, case = story.clock, story.case
    rules = [rule for rule, enforced in case.unseen.items() if enforced and rule.severity == severity]
    lead = "Not escalated in time." if kind == "sla_missed" else "Not escalated yet."
    return finding(
        story,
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
    story: "Story",
    kind: TicketKind,
    at: Instant,
    summary: str,
    expected: Severity | None = None,
    rubric: Rubric | None = None,
    **more: Any,
) -> Finding:
    rubric, call = rubric or story.rubric, story.call
    more.setdefault("expert_review_status", "none")
    return Finding(
        id=finding_id(kind, story.ticket_id, story.cycle, expected),
        kind=kind,
        at=at,
        status="open",
        lane=rubric.policy.lanes.get(kind) or default_lane(kind, expected),
        rubric_version=rubric.version,
        summary=summary,
        ticket_id=story.ticket_id,
        cycle=story.cycle,
        agent_id=call.version.agent if call else None,
        assigned=call.severity if call else None,
        confidence=call.confidence if call else None,
        expected=expected,
        synthetic=story.synthetic,
        **more,
    )
