"""What each figure counts, said once.

A figure is a test on cells. Added up over the counts it gives the number, and put to a ticket's own
increments it says whether that ticket is behind the number. So a figure and its list agree.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from sevwatch.detectors.estimates.samples import EVERYONE, Slice
from sevwatch.model.counts import (
    SPEED_BOUNDS,
    Audited,
    Called,
    Cell,
    Changed,
    Clocked,
    Counts,
    Found,
    Increment,
    Paired,
    Ruled,
)
from sevwatch.model.severity import SEVERITIES, Severity, is_missed_p1
from sevwatch.model.time import spell_duration


class Countable(NamedTuple):
    title: str
    kind: type[Cell]
    test: Callable[[Any], object] = lambda _: True

    @property
    def of_the_team(self) -> bool:
        """It is the same whichever agent or model is chosen."""
        return self.kind in (Clocked, Paired)

    @property
    def unit(self) -> str:
        """A ticket can have several deadlines or pairs of reviews. It is in any other figure once."""
        return "deadline" if self.kind is Clocked else "pair" if self.kind is Paired else "ticket"

    def holds(self, cell: Cell, part: Slice) -> bool:
        if type(cell) is not self.kind or not self.test(cell):
            return False
        if self.of_the_team or part == EVERYONE:
            return True
        version = getattr(cell, "version", None)
        return version is not None and part.holds(version)

    def total(self, counts: Counts, part: Slice = EVERYONE) -> int:
        cells = (each for bucket in counts.buckets.values() for each in bucket.items())
        return sum(amount.n for cell, amount in cells if type(cell) is self.kind and self.holds(cell, part))


def _critical(cell: Found) -> bool:
    return cell.kind == "critical_underclassified" and not cell.rule


def _caught(cell: Found) -> bool:
    return _critical(cell) and cell.review != "dismissed" and cell.cause in (None, "rule", "review")


def _by_rule(cell: Found) -> bool:
    return _caught(cell) and cell.cause == "rule"


def _paged(cell: Found) -> bool:
    """A page that a review raised is left out: it would count as upheld by that same review."""
    return cell.lane == "page" and cell.cause in ("rule", "new_facts")


def _below_a_rule(cell: Called) -> bool:
    return cell.floor is not None and (cell.stratum.severity is None or cell.floor < cell.stratum.severity)


def _within(speed: int) -> Countable:
    title = f"Missed P1s that a rule caught within {spell_duration(SPEED_BOUNDS[speed])}"
    return Countable(title, Found, lambda c: _by_rule(c) and c.speed <= speed)


def _ruled_as(call: Severity | None, ruling: Severity) -> Countable:
    title = f"Filed {call or 'with no usable severity'} and ruled {ruling}"
    return Countable(title, Ruled, lambda c: (c.first, c.ruling) == (call, ruling))


def _in_band(band: int) -> Countable:
    title = f"Ruled, with a confidence of {band / 10:g} to {(band + 1) / 10:g}"
    return Countable(title, Ruled, lambda c: c.band == band)


def _deadlines(level: Severity) -> dict[str, Countable]:
    return {
        f"deadlines_{level}": Countable(f"{level} deadlines", Clocked, lambda c: c.severity == level),
        f"late_{level}": Countable(
            f"{level} deadlines missed", Clocked, lambda c: c.severity == level and not c.met
        ),
    }


COUNTABLES: Mapping[str, Countable] = {
    "classified": Countable("Classified", Called),
    "with_confidence": Countable("Classified with a confidence", Called, lambda c: c.band is not None),
    "without_confidence": Countable("Classified without a confidence", Called, lambda c: c.band is None),
    "below_rule": Countable("Filed below a rule", Called, _below_a_rule),
    "caught": Countable("Missed P1s caught", Found, _caught),
    "caught_by_rule": Countable("Missed P1s that a rule caught", Found, _by_rule),
    "caught_in_review": Countable(
        "Missed P1s that a reviewer caught", Found, lambda c: _caught(c) and c.cause == "review"
    ),
    "caught_earlier": Countable(
        "Missed P1s caught by an earlier release", Found, lambda c: _caught(c) and c.cause is None
    ),
    "caught_unconfirmed": Countable(
        "Missed P1s caught, with no ruling yet", Found, lambda c: _caught(c) and c.review != "confirmed"
    ),
    **{f"caught_within_{bound}": _within(speed) for speed, bound in enumerate(SPEED_BOUNDS)},
    "pages_ruled": Countable(
        "Pages with a ruling", Found, lambda c: _paged(c) and c.review in ("confirmed", "dismissed")
    ),
    "pages_upheld": Countable("Pages upheld", Found, lambda c: _paged(c) and c.review == "confirmed"),
    "pages_dismissed": Countable("Pages dismissed", Found, lambda c: _paged(c) and c.review == "dismissed"),
    "pages_unruled": Countable(
        "Pages with no ruling yet", Found, lambda c: _paged(c) and c.review not in ("confirmed", "dismissed")
    ),
    "ruled": Countable("Ruled", Ruled),
    "overridden": Countable("Overridden", Ruled, lambda c: c.overridden),
    "raised": Countable("Raised by a ruling", Ruled, lambda c: c.first and c.ruling < c.first),
    "lowered": Countable("Lowered by a ruling", Ruled, lambda c: c.first and c.first < c.ruling),
    "missed_p1": Countable("Filed P3 or P4 and ruled P1", Ruled, lambda c: is_missed_p1(c.first, c.ruling)),
    "p1_filed_lower": Countable("Ruled P1 and filed lower", Ruled, lambda c: c.ruling == "P1" != c.first),
    **{
        f"{call or 'unusable'}_ruled_{ruling}": _ruled_as(call, ruling)
        for call in (*SEVERITIES, None)
        for ruling in SEVERITIES
    },
    **{f"band_{band}": _in_band(band) for band in range(10)},
    "raised_later": Countable("Raised after new facts", Changed, lambda c: c.raised),
    "lowered_later": Countable("Lowered once handled", Changed, lambda c: not c.raised),
    "drawn": Countable("Drawn for audit", Audited),
    "audited": Countable("Audited", Audited, lambda c: c.truth),
    "audited_wrong": Countable(
        "Audited and found wrong", Audited, lambda c: c.truth not in (None, c.stratum.severity)
    ),
    "audited_p1": Countable("Audited and found to be P1", Audited, lambda c: c.truth == "P1"),
    "pairs": Countable("Pairs of blind reviews", Paired),
    "pairs_differing": Countable("Pairs of blind reviews that differ", Paired, lambda c: c.first != c.second),
    "deadlines": Countable("Deadlines met or missed", Clocked),
    "late": Countable("Deadlines missed", Clocked, lambda c: not c.met),
    **{name: each for level in SEVERITIES for name, each in _deadlines(level).items()},
}
"""By the name that an address gives. People keep such addresses, so a name stays."""


class Selection(NamedTuple):
    """One figure, from the start of one UTC day to the end of another."""

    countable: Countable
    part: Slice
    first: int
    last: int

    def times(self, increments: Iterable[Increment]) -> int:
        """How much a ticket with these increments adds to the figure."""
        counted = (each for each in increments if self.first <= each.start <= self.last)
        return sum(self.countable.holds(each.cell, self.part) for each in counted)
