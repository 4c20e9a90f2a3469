"""Findings about many tickets. Detectors say whether a condition holds; this raises it once and clears it."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, structs

from sevwatch.model.findings import Finding, TrendKind, default_lane, finding_id
from sevwatch.model.time import Instant
from sevwatch.rules import Rubric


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
