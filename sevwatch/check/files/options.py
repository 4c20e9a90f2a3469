"""What a user can say about a file that the file does not say itself."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, Instant


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class PriorityScale(StrEnum):
    """A scale, named for its most severe value."""

    ZERO = "0-highest"
    ONE = "1-highest"
    FOUR = "4-highest"
    FIVE = "5-highest"
    BLOCKER = "blocker-highest"
    CRITICAL = "critical-highest"


@dataclass(frozen=True)
class ReadOptions:
    date_order: DateOrder | None = None
    priority_scale: PriorityScale | None = None
    timezone: str | None = None
    """The zone of times written without one. Tables assume UTC and say so."""
    mapping: Path | None = None
    encoding: str | None = None
    sheet: str | None = None
    agent_id: str | None = None
    """The agent behind the priorities of a table that names none."""
    rows: slice | None = None
    """Which rows of a `divisible` file to read, so that processes can share it."""
    latest: Instant = field(default_factory=lambda: time.time() + 365 * DAY)
    """Events dated later are rejected."""
    severity: Callable[[object], Severity | None] | None = None
    """The rubric's alias lookup, for priority names that the format does not know."""
