"""Charts as inline SVG. The style sheet colours them. A day without a value is a gap, never a zero.

A point tells its date and value when it has the pointer or the focus, with no script.
Across, everything is placed in percent, so a chart takes any width while its text keeps its size.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from sevwatch.detectors.estimates.figures import ReliabilityPoint
from sevwatch.model.time import DAY

_TOP, _BOTTOM = 30, 22
_MOST_MARKS = 70
_PERIODS = {1: "a day", 7: "a week", 28: "every four weeks", 364: "every 52 weeks"}

Spelling = Callable[[float], str]


class Behind(NamedTuple):
    """The number of things behind a figure, and the address of their list if there is a console."""

    n: int
    address: str | None


class Point(NamedTuple):
    day: int
    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""
    behind: "Behind | None" = None


class Chart(NamedTuple):
    title: str
    hint: str
    svg: Markup | None
    """None where there is nothing to draw."""


class _Plot(NamedTuple):
    """A drawing area. Across, a place is a share of its width; up, a value from `low` to `high`."""

    low: float
    high: float
    height: int = 150

    def y(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(self.height - _BOTTOM - share * (self.height - _TOP - _BOTTOM), 1)

    def line(self, kind: str, start: tuple[float, float], end: tuple[float, float]) -> Markup:
        return _tag("line", kind, x1=_x(start[0]), y1=self.y(start[1]), x2=_x(end[0]), y2=self.y(end[1]))

    def box(self, kind: str, middle: float, width: float, value: float) -> Markup:
        size = {"width": _x(width), "height": round(self.y(self.low) - self.y(value), 1)}
        return _tag("rect", kind, "", x=_x(middle - width / 2), y=self.y(value), **size)

    def point(self, middle: float, width: float, told: str, behind: Behind | None) -> Markup:
        inside = self.box("hover", middle, width, self.high) + _tag("text", "told", told, x=-40, y=14)
        if behind and behind.address:
            return _tag("a", "point", inside, href=behind.address, data_n=behind.n, aria_label=told)
        return _tag("g", "point", inside, tabindex=0, role="img", aria_label=told)

    def label(self, share: float, text: str, anchor: str = "middle") -> Markup:
        return _tag("text", "", text, x=_x(share), y=self.height - 4, text_anchor=anchor)

    def dates(self, first: int, last: int) -> list[Markup]:
        if first == last:
            return [self.label(0.5, spell_day(first))]
        return [self.label(0, spell_day(first), "start"), self.label(1, spell_day(last), "end")]

    def estimate(self, share: float, value: float, low: float | None, high: float | None) -> Markup:
        dot = _tag("circle", "dot", cx=_x(share), cy=self.y(value), r=2.5)
        return dot if low is None or high is None else self.line("range", (share, low), (share, high)) + dot

    def drawn(self, title: str, spell: Spelling, marks: list[Markup]) -> Markup:
        grid = [
            self.line("rule", (0, value), (1, value))
            + _tag("text", "", spell(value), x=-7, y=self.y(value) + 4, text_anchor="end")
            for value in (self.low, (self.low + self.high) / 2, self.high)
        ]
        inside = Markup().join(grid + marks)
        return _tag("svg", "chart", inside, height=self.height, role="group", aria_label=title)


def daily(
    title: str,
    hint: str,
    points: Sequence[Point],
    spell: Spelling,
    *,
    target: float | None = None,
    top: float | None = None,
) -> Chart:
    """A line through values by day, oldest first. `top` is the end of a scale on which high is normal."""
    known = [(point, point.value) for point in points if point.value is not None]
    if not known:
        return Chart(title, hint, None)
    values = [value for _, value in known] + ([] if target is None else [target])
    if top is None:
        plot = _Plot(0, _round_up(max(*values, *(point.high or 0 for point, _ in known), 1)))
    else:
        plot = _Plot(max(top - _round_up(max(top - min(values), top / 50)), 0), top)
    first, last = points[0].day, points[-1].day
    slots = (last - first) / DAY + 1
    places = {point.day: (((point.day - first) / DAY + 0.5) / slots, value) for point, value in known}

    marks = plot.dates(first, last)
    if target is not None:
        marks.append(plot.line("target", (0, target), (1, target)))
    marks += [
        plot.line("line", place, places[day + DAY]) for day, place in places.items() if day + DAY in places
    ]
    for point, value in known:
        if slots <= _MOST_MARKS or places.keys().isdisjoint((point.day - DAY, point.day + DAY)):
            marks.append(plot.estimate(*places[point.day], point.low, point.high))
        told = f"{spell_day(point.day)}: {spell(value)} {point.note}"
        marks.append(plot.point(places[point.day][0], 1 / slots, told, point.behind))
    return Chart(title, hint, plot.drawn(f"{title}; the latest is {spell(known[-1][1])}", spell, marks))


def totals(
    title: str, by_day: Mapping[int, int], address: Callable[[int, int], str | None] = lambda *_: None
) -> Chart:
    """Bars of a count. Over a long time, days are added up. `address` takes a bar's first and last day."""
    if not any(by_day.values()):
        return Chart(title, "", None)
    first, last = min(by_day), max(by_day)
    period = next((days for days in _PERIODS if (last - first) / DAY / days < _MOST_MARKS), max(_PERIODS))
    sums: Counter[int] = Counter()
    for day, n in by_day.items():
        sums[(day - first) // DAY // period] += n
    plot, slots = _Plot(0, _round_up(max(*sums.values(), 2))), max(sums) + 1
    bars = []
    for slot, n in sorted(sums.items()):
        start, middle = first + slot * period * DAY, (slot + 0.5) / slots
        end = min(start + (period - 1) * DAY, last)
        told = f"{spell_day(start)}{f' to {spell_day(end)}' * (end > start)}: {n:,}"
        bars.append(plot.box("bar", middle, min(0.75 / slots, 0.08), n))
        bars.append(plot.point(middle, 1 / slots, told, Behind(n, address(start, end))))
    return Chart(title, _PERIODS[period], plot.drawn(title, _count, plot.dates(first, last) + bars))


def timeline(title: str, part: Mapping[int, int], whole: Mapping[int, int], seen_at: float) -> Chart:
    """Bars of some tickets over a line of all. Both are by minute, and `whole` leaves no minute out."""
    first, last = min(whole), max(whole)
    minutes = next((n for n in (1, 2, 5, 10) if len(whole) / n < _MOST_MARKS), 15)
    starts = range(first, last + 1, minutes * 60)
    some, every = (
        [sum(counts.get(at + 60 * n, 0) for n in range(minutes)) for at in starts] for counts in (part, whole)
    )
    plot, slots = _Plot(0, _round_up(max(*some, *every, 2)), height=212), len(starts)
    clock = {at: f"{datetime.fromtimestamp(at, UTC):%H:%M}" for at in (*starts, last)}
    places = [((slot + 0.5) / slots, n) for slot, n in enumerate(every)]
    marks = [plot.label(0, clock[first], "start"), plot.label(1, clock[last], "end")]
    for at, n, (middle, total) in zip(starts, some, places, strict=True):
        marks.append(plot.box("bar", middle, 0.75 / slots, n))
        marks.append(plot.point(middle, 1 / slots, f"{clock[at]}: {n:,} of {total:,}", None))
    marks += [plot.line("line", *pair) for pair in pairwise(places)]
    seen = min((seen_at - first) / (slots * minutes * 60), 1)
    marks.append(plot.line("target", (seen, 0), (seen, plot.high)))
    hint = f"Tickets in {minutes} min. The line is all tickets; the dashes are when it was seen."
    return Chart(title, hint, plot.drawn(title, _count, marks))


def reliability(curve: Sequence[ReliabilityPoint], behind: Callable[[int], Behind]) -> Markup | None:
    """Stated confidence across, the share of calls upheld up. An honest agent lies on the diagonal."""
    if not curve:
        return None
    plot = _Plot(0, 1, height=212)
    marks = [plot.line("target", (0, 0), (1, 1))]
    marks += [plot.label(quarter / 4, f"{quarter / 4:g}") for quarter in range(5)]
    marks += [plot.line("line", *pair) for pair in pairwise((p.confidence, p.accuracy) for p in curve)]
    for point in curve:
        told = f"Confidence {point.confidence:.2f}: {point.accuracy:.0%} upheld, of {point.n:,}"
        marks.append(plot.estimate(point.confidence, point.accuracy, point.low, point.high))
        marks.append(plot.point((point.band + 0.5) / 10, 0.1, told, behind(point.band)))
    return plot.drawn("Calls upheld, by stated confidence", "{:.0%}".format, marks)


def meter(value: float, most: float) -> Markup:
    filled = _x(min(max(value / most, 0), 1) if most else 0)
    track = _tag("rect", "track", width="100%", height=6, rx=3)
    return _tag("svg", "meter", track + _tag("rect", "bar", width=filled, height=6, rx=3), aria_hidden="true")


def _x(share: float) -> str:
    return f"{100 * share:.2f}%"


def _round_up(value: float) -> float:
    """The next round number whose half is round too."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= value * (1 - 1e-9))


def _count(value: float) -> str:
    return f"{value / 1000:,g}k" if value >= 10_000 else f"{value:,g}"


def spell_day(day: int) -> str:
    date = datetime.fromtimestamp(day, UTC)
    return f"{date.day} {date:%b %Y}"


def _tag(name: str, kind: str, inside: str = "", **attributes: object) -> Markup:
    given = {"class": kind} | attributes if kind else attributes
    written = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in given.items())
    return Markup(f"<{name}{written}>{escape(inside)}</{name}>")
