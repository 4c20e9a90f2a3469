"""Findings about many tickets. Detectors say whether a condition holds; this raises it once and clears it."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, structs

from sevwatch.model.findings import Finding, TrendKind, default_lane, finding_id
from sevwatch.model.time import DAY, Instant
from sevwatch.rules import Rubric

ABOUT_THE_AGENT: tuple[TrendKind, ...] = (
    "low_mean_confidence",
    "p4_escalation_rate",
    "p1_no_action_rate",
    "misclassification_rate",
    "p1_misclassification_rate",
    "behaviour_shift",
)
"""In the service, these close only by a recovery verdict or by a person."""
_LONGEST_HUSH = 30 * DAY


class Condition(Struct, frozen=True):
    """What a detector sees now. Only evidence of health is "clear"; too little data is "unknown"."""

    kind: TrendKind
    state: Literal["raised", "clear", "unknown"]
    summary: str
    agent: str | None = None
    scope: str = ""
    """What else tells it from others of its kind, such as a model's name."""
    details: dict[str, Any] = {}

    @property
    def key(self) -> str:
        return finding_id(self.kind, self.agent, self.scope)


class Closed(Struct):
    """An alert that was closed while the window that raised it may still hold the old failures."""

    alert: Finding
    at: Instant
    held_at: Instant
    """When its condition last held."""
    verdict: str | None


def heeded(conditions: Iterable[Condition], closed: dict[str, Closed], now: Instant) -> list[Condition]:
    """In the service, calm closes no alert about the agent, and old failures raise no closed one again.

    An entry leaves `closed` once its condition has cleared or been gone a day, so a new episode is heard.
    """
    kept = []
    for condition in conditions:
        if condition.kind not in ABOUT_THE_AGENT:
            kept.append(condition)
        elif condition.state == "clear":
            closed.pop(condition.key, None)
        elif condition.state == "raised" and condition.key in closed:
            closed[condition.key].held_at = now
        else:
            kept.append(condition)
    for key, each in list(closed.items()):
        if now - each.held_at > DAY or now - each.at > _LONGEST_HUSH:
            del closed[key]
    return kept


def follow(
    standing: dict[str, Finding], conditions: Iterable[Condition], rubric: Rubric, now: Instant
) -> list[Finding]:
    """Update `standing`, the open findings by condition, and return those that were raised or cleared."""
    changes = []
    for condition in conditions:
        open_finding = standing.get(condition.key)
        if condition.state == "raised" and open_finding is None:
            standing[condition.key] = _raised(condition, rubric, now)
            changes.append(standing[condition.key])
        elif condition.state == "clear" and open_finding is not None:
            del standing[condition.key]
            changes.append(structs.replace(open_finding, status="resolved", resolved_at=now))
    return changes


def _raised(condition: Condition, rubric: Rubric, now: Instant) -> Finding:
    kind = condition.kind
    return Finding(
        id=finding_id(kind, condition.key, now),
        kind=kind,
        at=now,
        status="open",
        lane=rubric.policy.lanes.get(kind) or default_lane(kind, None),
        rubric_version=rubric.version,
        summary=condition.summary,
        agent_id=condition.agent,
        details=condition.details,
    )
