"""The record of a recovery verdict: what was counted, what was not, and what to check next."""

from typing import Literal

from msgspec import Struct

from sevwatch.detectors.recovery import Count, Pause, Reason, Verdict
from sevwatch.model.events import Action
from sevwatch.model.findings import Kind

Counted = Literal[
    "before", "failed_before", "after", "failed_after", "reopened", "contacted_again", "too_recent"
]
"""The counts of a record whose tickets can be listed."""


class Marker(Struct, frozen=True):
    at: str
    action: Action
    by: str | None
    reason: str | None
    model: str | None
    prompt_version: str | None


class SliceVerdict(Struct, frozen=True):
    slice: str
    verdict: Verdict
    after: Count


class Outcomes(Struct, frozen=True):
    """Of the tickets counted after the action. They are shown beside the verdict and never decide it."""

    reopened: int
    contacted_again: int
    too_recent: int
    """Tickets under seven days old, whose outcome may yet change."""


class Verification(Struct, frozen=True, kw_only=True):
    agent_id: str
    kind: Kind
    verdict: Verdict
    timing: Literal["after_action", "before_action"] | None
    reason: Reason
    summary: str
    next_check: str
    before: Count
    just_before: Count
    after: Count
    needed: int | None
    pause: Pause | None
    in_flight: int
    synthetic: int
    """Test tickets since the action, which count for nothing."""
    window: dict[str, str | None]
    actions: list[Marker]
    versions: dict[str, dict[str, int]]
    mix: dict[str, dict[str, int]]
    other_slices: list[SliceVerdict]
    other_changes: list[str]
    recurrences: list[str]
    not_checked: list[str]
    outcomes: Outcomes
