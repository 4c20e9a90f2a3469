"""Which tickets want a review, why, and in what order."""

from collections.abc import Iterable
from typing import Literal

from sevwatch.model.findings import Finding
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant
from sevwatch.monitor.consensus import Panel

Reason = Literal["critical", "disputed", "second_review", "suspected_p1", "low_confidence", "suspected"]
REASONS: tuple[Reason, ...] = (
    "critical",
    "disputed",
    "second_review",
    "suspected_p1",
    "low_confidence",
    "suspected",
)
"""Riskiest first. Random audits are a queue of their own, so that their place gives nothing away."""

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
    if panel and panel.disputed:
        reasons.add("disputed")
    elif panel and panel.proposed not in (None, ruling):
        reasons.add("second_review")
    return sorted(reasons, key=REASONS.index)


def suspected_probability(findings: Iterable[Finding]) -> float | None:
    """The probability of an emergency on a ticket that is suspected to be P1."""
    suspected = (f for f in findings if f.status == "open" and f.expected == "P1")
    return max((f.probability for f in suspected if f.probability is not None), default=None)


def queue_score(reason: Reason, due: Instant, probability: float | None) -> float:
    """Suspected P1s with a probability come before any deadline of their tier, the most probable first."""
    place = min(due, _TIER - 1)
    if reason == "suspected_p1" and probability is not None:
        place = round((1 - probability) * 1000) * 1e6 + place / 1e4
    return REASONS.index(reason) * _TIER + place
