"""Which tickets want a review, why, and in what order."""

from collections.abc import Iterable
from typing import Literal, get_args

from sevwatch.model.findings import Finding
from sevwatch.model.severity import Severity
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.consensus import Panel
from sevwatch.monitor.state import State

Reason = Literal["critical", "disputed", "second_review", "suspected_p1", "low_confidence", "suspected"]
REASONS: tuple[Reason, ...] = get_args(Reason)
"""Riskiest first. Random audits are a queue of their own, so that their place gives nothing away."""

FOR_EXPERTS = "queue:experts"
"""The index of the queue's tickets that no further reviewer could settle."""

_TIER = 1e10
"""Later than any deadline, so that one score orders by risk and then by time left."""


def review_reasons(findings: Iterable[Finding], panel: Panel | None, ruling: Severity | None) -> list[Reason]:
    reasons: set[Reason] = set()
    for finding in findings:
        if finding.status == "open" and finding.expert_review_status in ("pending", "disputed"):
            if finding.kind == "critical_underclassified":
                reasons.add("critical")
            elif finding.kind == "low_confidence":
                reasons.add("low_confidence")
            elif finding.kind in ("suspected_underclassified", "underclassified"):
                reasons.add("suspected_p1" if finding.expected == "P1" else "suspected")
    if panel and (panel.disputed or panel.challenge):
        reasons.add("disputed")
    elif panel and panel.proposed not in (None, ruling):
        reasons.add("second_review")
    return sorted(reasons, key=REASONS.index)


def suspected_probability(findings: Iterable[Finding]) -> float | None:
    """The probability of an emergency on a ticket that is suspected to be P1."""
    suspected = (f for f in findings if f.status == "open" and f.expected == "P1")
    return max((f.probability for f in suspected if f.probability is not None), default=None)


def answered_by(person: str) -> str:
    """The index of the queue's tickets on which this person's answer waits for a ruling."""
    return f"queue:answered:{person}"


def queue_listings(reasons: list[Reason], state: State) -> dict[str, float]:
    """The ticket's score in the queue, and in the indexes of those whom it is not offered to."""
    reason, due = reasons[0], state.clock.due if state.clock.met_at == NEVER else NEVER
    by_rule = reason == "critical" and state.case.demand(enforced=True) == "P1"
    opinions = state.panel.opinions if state.panel else {}
    if opinions and not by_rule:
        # A hidden answer may have raised a finding and moved the deadline, and the order must show neither.
        reason, due = "disputed" if "disputed" in reasons else "second_review", state.received
    # An audit must not take a likely missed P1 away from the reviewers.
    for_experts = len(opinions) >= 3 or (state.panel and state.panel.challenge and not by_rule)
    indexes = [FOR_EXPERTS] if for_experts else map(answered_by, opinions)
    score = _score(reason, due, suspected_probability(state.findings.values()))
    return dict.fromkeys(("queue", *indexes), score)


def _score(reason: Reason, due: Instant, probability: float | None) -> float:
    """Suspected P1s with a probability come before any deadline of their tier, the most probable first."""
    place = min(due, _TIER - 1)
    if reason == "suspected_p1" and probability is not None:
        place = round((1 - probability) * 1000) * 1e6 + place / 1e4
    return REASONS.index(reason) * _TIER + place
