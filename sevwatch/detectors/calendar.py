"""Deadline arithmetic: when a limit runs out, counting only open hours and time not paused."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from sevwatch.model.policy import Calendar, weekly_shifts
from sevwatch.model.time import NEVER, Instant

Span = tuple[Instant, Instant]

_HORIZON_DAYS = 3660


def deadline(start: Instant, limit: float, pauses: Sequence[Span], calendar: Calendar | None) -> Instant:
    """`pauses` are in order, and the last may not have ended. `NEVER` if the limit is not reached."""
    left = limit
    for opens, closes in _open_hours(calendar, start) if calendar else [(start, NEVER)]:
        for paused, resumed in (*pauses, (closes, closes)):
            if resumed <= opens:
                continue
            running = min(paused, closes) - opens
            if running >= left:
                return opens + left
            if resumed == NEVER:
                return NEVER
            left -= max(running, 0)
            opens = resumed
            if opens >= closes:
                break
    return NEVER


def holidays_between(calendar: Calendar, start: Instant, end: Instant) -> list[date]:
    """The holidays that took open hours out of a stretch of time."""
    zone = ZoneInfo(calendar.timezone)
    first, last = (datetime.fromtimestamp(instant, zone).date() for instant in (start, end))
    week = _week(tuple(calendar.hours.items()))
    return sorted(day for day in calendar.holidays if first <= day <= last and week[day.weekday()])


def _open_hours(calendar: Calendar, start: Instant) -> Iterator[Span]:
    """Shifts from `start` on, without overlap. They are wall-clock times, so they follow daylight saving."""
    zone = ZoneInfo(calendar.timezone)
    week = _week(tuple(calendar.hours.items()))
    today = datetime.fromtimestamp(start, zone).replace(hour=0, minute=0, second=0, microsecond=0)
    # Yesterday's night shift may still be running.
    for offset in range(-1, _HORIZON_DAYS):
        midnight = today + timedelta(days=offset)
        if midnight.date() in calendar.holidays:
            continue
        for shift in week[midnight.weekday()]:
            opens, closes = ((midnight + timedelta(minutes=minutes)).timestamp() for minutes in shift)
            if closes > start:
                yield max(opens, start), closes
                start = closes


@lru_cache(maxsize=32)
def _week(hours: tuple[tuple[str, tuple[str, ...]], ...]) -> list[list[tuple[int, int]]]:
    return weekly_shifts(dict(hours))
