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
    applies_to: tuple[BelowP1, ...] = ("P2", "P3", "P4")
    timezone: str = "UTC"
    hours: dict[str, tuple[str, ...]] = Field(examples=[{"mon-fri": ["09:00-12:00", "13:00-17:00"]}])
    holidays: tuple[date, ...] = ()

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
        "auto", description="`auto` is `all` once the feed has shown an escalation, status or staff message."
    )
    met_by: Literal["answer", "escalation"] = Field(
        "answer", description="With `escalation`, a staff message does not meet the clock of a P1 or P2."
    )
    limits: dict[Severity, Duration] = _LIMITS
    warn_after: Share = Field(2 / 3, description="The share of the limit after which a warning is raised.")
    pause_while_pending: tuple[BelowP1, ...] = ()
    calendar: Calendar | None = None

    @field_validator("track", mode="before")
    @classmethod
    def _yaml_off(cls, track: object) -> object:
        return "off" if track is False else track

    @field_validator("limits")
    @classmethod
    def _all_four(cls, limits: dict[Severity, float]) -> dict[Severity, float]:
        return _LIMITS | limits


class Thresholds(Section):
    classify_within: Duration = 5 * MINUTE
    low_confidence: Share = 0.60
    mean_confidence: Share = 0.70
    mean_confidence_min_tickets: Count = 100
    p4_escalation_rate: Share = 0.05
    p4_escalation_min_tickets: Count = 100
    p1_no_action_rate: Share = 0.30
    p1_no_action_min_tickets: Count = 20
    outcome_days: int = Field(7, ge=1, le=90)
    feed_silent_after: Duration = 30 * MINUTE


class Targets(Section):
    """Targets and alert levels of the five metrics, as shares."""

    misclassification: Share = 0.02
    misclassification_alert: Share = 0.05
    p1_misclassification: Share = 0.01
    reviewer_agreement: Share = 0.90
    confidence: Share = 0.85
    window_days: int = Field(30, ge=1, le=365, description="The days over which the service reports them.")


class Reviews(Section):
    high_risk_categories: tuple[str, ...] = ("security", "financial", "customer_impact")
    consensus_before_paging: dict[str, Duration] = Field(
        default={}, description="Categories whose page waits for a ruling, each with its time-out."
    )
    audits_per_day: Count = 20
    first_day_tickets: Count = Field(20_000, description="The volume assumed for a day with no day before.")
    calibration_every: Duration = 31 * DAY
    calibration_size: Count = 50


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
    enabled: bool = True
    min_customers: int = Field(10, ge=5, le=1000, description="The fewest customers that make a surge.")
    expected: tuple[ExpectedSurge, ...] = ()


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
