"""Instants are seconds since 1970 UTC; durations are seconds."""

import math
import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema

Instant = float

MINUTE = 60
HOUR = 3600
DAY = 86400
NEVER = math.inf

_UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
_PART = r"(\d{1,9}(?:\.\d{1,9})?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"


def rfc3339(instant: Instant) -> str:
    return datetime.fromtimestamp(instant, UTC).isoformat().replace("+00:00", "Z")


def stamp(at: Instant | None) -> str | None:
    """For JSON data, where a time that is unknown or never comes is null."""
    return None if at is None or at == NEVER else rfc3339(at)


def day_of(instant: Instant) -> int:
    """The start of the UTC day that holds the instant."""
    return int(instant // DAY) * DAY


def parse_duration(value: object) -> float:
    """Read `30m`, `2 hours` or `1d12h`. A bare number is refused, since its unit would be a guess."""
    text = str(value).strip().lower()
    if not re.fullmatch(f"(?:{_PART} ?)+", text):
        raise ValueError(f"{value!r} is not a duration; write a number and a unit, as in 45s, 30m, 4h or 2d")
    return sum(float(amount) * _UNITS[unit[0]] for amount, unit in re.findall(_PART, text))


def parse_instant(text: str) -> Instant | None:
    """Read an ISO 8601 date or time, which is in UTC if it has no zone. None if it is not one."""
    try:
        time = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if 1971 <= time.year < 9000 else None


def spell_duration(seconds: float) -> str:
    """The two largest units of a duration, as in `1h 35m`."""
    left = round(abs(seconds))
    parts: list[str] = []
    for unit, size in _UNITS.items():
        amount, left = divmod(left, size)
        if amount or parts:
            parts.append(f"{amount}{unit}" if amount else "")
    return " ".join(parts[:2]).strip() or "0s"


Duration = Annotated[
    float,
    Field(gt=0, le=3660 * DAY),
    BeforeValidator(parse_duration),
    PlainSerializer(lambda seconds: f"{seconds:.3f}s"),
    WithJsonSchema({"type": "string", "examples": ["30m", "4h", "2d"]}),
]
