"""Findings: what the monitor has to say. They refer to customer text and never hold it."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, Literal, get_args

from msgspec import Struct, to_builtins

from sevwatch.model.facts import Text
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant, rfc3339

TicketKind = Literal[
    "critical_underclassified",
    "underclassified",
    "suspected_underclassified",
    "overclassified",
    "low_confidence",
    "invalid_classification",
    "unclassified",
    "sla_warning",
    "sla_missed",
    "override",
    "severity_changed",
    "review_disagreement",
]
TrendKind = Literal[
    "low_mean_confidence",
    "p4_escalation_rate",
    "p1_no_action_rate",
    "misclassification_rate",
    "p1_misclassification_rate",
    "low_reviewer_agreement",
    "calibration_overdue",
    "behaviour_shift",
    "feed_silent",
]
Kind = Literal[TicketKind, TrendKind, "ticket_surge"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Lane = Literal["page", "notify", "digest"]
FindingStatus = Literal["open", "resolved", "withdrawn"]
ReviewStatus = Literal["none", "pending", "confirmed", "dismissed", "disputed"]

PROBABLE = 0.85
"""From this probability of an emergency on, a suspicion does not wait for the digest."""

TextKey = tuple[str, str]
"""A ticket's id and the id of one of its facts."""


class Evidence(Struct, frozen=True):
    """Where a signal was seen. After a merge the ticket may be another than the finding's."""

    signal: str
    ticket_id: str
    event_id: str


class Finding(Struct, omit_defaults=True):
    id: str
    kind: Kind
    at: Instant
    status: FindingStatus
    lane: Lane
    rubric_version: str
    summary: str
    """One sentence for a person, made of the monitor's words and names, never the customer's."""
    ticket_id: str | None = None
    cycle: int | None = None
    """1 until the ticket is first reopened."""
    agent_id: str | None = None
    assigned: Severity | None = None
    expected: Severity | None = None
    rules: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    risk_score: int | None = None
    confidence: float | None = None
    evidence: tuple[Evidence, ...] = ()
    expert_review_status: ReviewStatus | None = None
    due_at: Instant | None = None
    resolved_at: Instant | None = None
    synthetic: bool = False
    details: dict[str, Any] = {}
    """Figures particular to the kind, as JSON data."""

    @property
    def probability(self) -> float | None:
        """Of a suspicion: how likely the models hold an emergency to be."""
        return self.details.get("probability")

    @property
    def after_new_facts(self) -> bool:
        """Of a mismatch: it rests on what came after the agent's call, and is no error of the agent."""
        return "after_new_facts" in self.details

    def text_keys(self) -> list[TextKey]:
        return [(seen.ticket_id, seen.event_id) for seen in self.evidence]


def finding_id(kind: Kind, *identity: object) -> str:
    return blake2b("\x1f".join(map(str, (kind, *identity))).encode(), digest_size=10).hexdigest()


def default_lane(kind: Kind, expected: Severity | None, probability: float = 0.0) -> Lane:
    match kind:
        case "critical_underclassified":
            return "page"
        case "sla_missed":
            return "page" if expected == "P1" else "notify"
        case "underclassified" | "severity_changed":
            return "notify" if expected == "P1" else "digest"
        case "sla_warning":
            return "notify" if expected in ("P1", "P2") else "digest"
        case "suspected_underclassified":
            return "notify" if probability >= PROBABLE else "digest"
        case "overclassified" | "override":
            return "digest"
        case _:
            return "notify"


def as_json(finding: Finding, texts: Mapping[TextKey, Text]) -> dict[str, Any]:
    """The published form of a finding. Each piece of evidence gets its sentence where `texts` has it."""
    data: dict[str, Any] = to_builtins(finding)
    for key in ("at", "due_at", "resolved_at"):
        if key in data:
            data[key] = rfc3339(data[key])
    if finding.ticket_id is not None:
        data["assigned"] = finding.assigned
        data["rules"] = list(finding.rules)
        data["evidence"] = [to_builtins(seen) | {"text": quote(seen, texts)} for seen in finding.evidence]
    return data


def quote(evidence: Evidence, texts: Mapping[TextKey, Text]) -> str | None:
    """The sentence behind a piece of evidence; None if a field set the signal or the text is gone."""
    text = texts.get((evidence.ticket_id, evidence.event_id))
    return text.quotes.get(evidence.signal) if text and text.quotes else None
