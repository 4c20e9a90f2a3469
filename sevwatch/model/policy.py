"""The parts of a rubric that say how tickets are handled: clocks, thresholds, reviews and lanes."""

import re
from datetime import date
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator, model_validator

from sevwatch.model.findings import Kind, Lane
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, HOUR, MINUTE, Duration

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
BelowP1 = Literal["P2", "P3", "P4"]

_LIMITS: dict[Severity, float] = {"P1": 30 * MINUTE, "P2": 4 * HOUR, "P3": DAY, "P4": 2 * DAY}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


class Section(BaseModel):
    """A block of a rubric file. An unknown key is a mistake, not something to skip."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Calendar(Section):
    applies_to: tuple[BelowP1, ...] = Field(
        ("P2", "P3", "P4"), description="The severities whose clock keeps these hours."
    )
    timezone: str = Field("UTC", description="Such as `Europe/Berlin`.")
    hours: dict[str, tuple[str, ...]] = Field(
        examples=[{"mon-fri": ["09:00-12:00", "13:00-17:00"]}],
        description="Shifts by weekday. One may pass midnight, and `00:00-23:59` is all day.",
    )
    holidays: tuple[date, ...] = Field((), description="Dates, such as `[2026-12-25]`.")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin") from None
        return name

    @field_validator("hours")
    @classmethod
    def _some_hours(cls, hours: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        if not any(weekly_shifts(hours)):
            raise ValueError('the calendar is never open; give hours such as {mon-fri: ["09:00-17:00"]}')
        return hours


def weekly_shifts(hours: dict[str, tuple[str, ...]]) -> list[list[tuple[int, int]]]:
    """For Monday to Sunday, the shifts in minutes after midnight. A night shift ends past 24:00."""
    week: list[list[tuple[int, int]]] = [[] for _ in _WEEKDAYS]
    for days, shifts in hours.items():
        for weekday in _weekdays(days):
            week[weekday] = sorted([*week[weekday], *map(_shift, shifts)])
    return week


def _weekdays(text: str) -> list[int]:
    found: list[int] = []
    for part in text.lower().split(","):
        names = [name.strip()[:3] for name in re.split("[-–]", part)]
        if len(names) > 2 or not set(names) <= set(_WEEKDAYS):
            raise ValueError(f"{text!r} names no days; write mon, mon-fri or sat,sun")
        first, last = _WEEKDAYS.index(names[0]), _WEEKDAYS.index(names[-1])
        found += [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    return found


def _shift(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"(\d\d?):([0-5]\d) ?[-–] ?(\d\d?):([0-5]\d)", text.strip()):
        start, end = int(found[1]) * 60 + int(found[2]), int(found[3]) * 60 + int(found[4])
        # Forms that cannot take 24:00 end the day at 23:59.
        end += end == 1439
        if start < 1440 and end <= 1440 and start != end:
            return start, end if end > start else end + 1440
    raise ValueError(f"{text!r} is not a range of hours; write 09:00-17:00, or 00:00-24:00 for all day")


class Sla(Section):
    track: Literal["auto", "all", "flagged", "off"] = Field(
        "auto", description="Which tickets get a clock. `auto` is `all` once the feed has shown any handling."
    )
    met_by: Literal["answer", "escalation"] = Field(
        "answer", description="With `escalation`, a staff message does not meet the clock of a P1 or P2."
    )
    limits: dict[Severity, Duration] = Field(
        _LIMITS, description="The time to escalate. Exactly on the limit is met."
    )
    warn_after: Share = Field(2 / 3, description="The share of the limit after which a warning is raised.")
    pause_while_pending: tuple[BelowP1, ...] = Field(
        (), description="Severities whose clock stops while the ticket is pending."
    )
    calendar: Calendar | None = Field(None, description="Working hours. Without them, clocks always run.")

    @field_validator("track", mode="before")
    @classmethod
    def _yaml_off(cls, track: object) -> object:
        return "off" if track is False else track

    @field_validator("limits")
    @classmethod
    def _all_four(cls, limits: dict[Severity, float]) -> dict[Severity, float]:
        return _LIMITS | limits


class Thresholds(Section):
    classify_within: Duration = Field(
        5 * MINUTE, description="With no call by then, a ticket is `unclassified`."
    )
    low_confidence: Share = Field(0.60, description="A call below it goes to two reviewers.")
    mean_confidence: Share = Field(0.70, description="An agent's hourly mean below it raises an alert.")
    mean_confidence_min_tickets: Count = Field(100, description="The calls needed for that.")
    p4_escalation_rate: Share = Field(0.05, description="The most P4s that may be escalated higher.")
    p4_escalation_min_tickets: Count = Field(100, description="The P4s needed for that.")
    p1_no_action_rate: Share = Field(0.30, description="The most P1s that may end with no action.")
    p1_no_action_min_tickets: Count = Field(20, description="The P1s needed for that.")
    outcome_days: int = Field(7, ge=1, le=90, description="The window of those two rates, up to 90.")
    feed_silent_after: Duration = Field(30 * MINUTE, description="The silence that raises `feed_silent`.")


class Targets(Section):
    """Targets and alert levels of the five metrics, as shares."""

    misclassification: Share = Field(0.02, description="The target for the audited error rate.")
    misclassification_alert: Share = Field(0.05, description="Its alert level.")
    p1_misclassification: Share = Field(0.01, description="Target and alert level for missed true P1s.")
    reviewer_agreement: Share = Field(0.90, description="Target and alert level for blind reviews.")
    confidence: Share = Field(0.85, description="The target for mean confidence.")
    window_days: int = Field(30, ge=1, le=365, description="The window of the five metrics, up to 365.")


class Reviews(Section):
    high_risk_categories: tuple[str, ...] = Field(
        ("security", "financial", "customer_impact"),
        description="Rule categories in which a ruling takes two reviewers or an expert.",
    )
    consensus_before_paging: dict[str, Duration] = Field(
        default={}, description="Categories whose page waits for a ruling, each with its time-out."
    )
    audits_per_day: Count = Field(20, description="The budget for random audits.")
    first_day_tickets: Count = Field(20_000, description="The volume assumed for a day with no day before.")
    calibration_every: Duration = Field(31 * DAY, description="How long until a calibration is overdue.")
    calibration_size: Count = Field(50, description="The tickets in a session.")


class ExpectedSurge(Section):
    """Something planned, such as a sale."""

    name: str = Field(min_length=1, max_length=100)
    starts: AwareDatetime
    ends: AwareDatetime
    words: tuple[Annotated[str, Field(min_length=1)], ...] = Field(
        (), description="A quarter of the surge's tickets must hold one. Without any, every surge is meant."
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.ends <= self.starts:
            raise ValueError("`ends` must be later than `starts`")
        return self


class Surges(Section):
    enabled: bool = Field(True, description="Look for many customers writing about one thing.")
    min_customers: int = Field(10, ge=5, le=1000, description="The fewest customers that make a surge.")
    expected: tuple[ExpectedSurge, ...] = Field((), description="Planned surges, such as a sale.")


class Policy(Section):
    sla: Sla = Sla()
    thresholds: Thresholds = Thresholds()
    targets: Targets = Targets()
    reviews: Reviews = Reviews()
    surges: Surges = Surges()
    lanes: dict[Kind, Lane] = Field(default={}, description="A lane for a kind, in place of its default.")

    @field_validator("lanes")
    @classmethod
    def _suspicion_never_pages(cls, lanes: dict[Kind, Lane]) -> dict[Kind, Lane]:
        if lanes.get("suspected_underclassified") == "page":
            raise ValueError("suspected_underclassified cannot page; give the rule `mode: enforce` instead")
        return lanes
