"""What a rubric concludes from a ticket's signals and fields."""

from typing import Literal

from msgspec import Struct

from sevwatch.model.severity import Severity

Mode = Literal["enforce", "review", "shadow"]


class Rule(Struct, frozen=True):
    """A rule, as far as detectors and people need to know it."""

    id: str
    text: str
    severity: Severity
    mode: Mode = "enforce"
    at_most: bool = False
    categories: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    """The signals its condition names, those under NOT aside."""
    runbook: str = ""
    """What the person who is alerted should do, or a link to it."""


class Risk(Struct, frozen=True):
    score: int
    severity: Severity
    parts: tuple[tuple[str, int | None], ...]
    """The points of each of the five factors; None where the factor is unknown."""
    signals: tuple[str, ...] = ()
    """The signals that earned points."""

    @property
    def complete(self) -> bool:
        return None not in dict(self.parts).values()


class Assessment(Struct, frozen=True):
    """The rules that hold, most severe first, and the risk score."""

    risk: Risk
    enforced: tuple[Rule, ...] = ()
    review: tuple[Rule, ...] = ()
    """Review rules, and enforced rules that hold only on weak signals."""
    shadow: tuple[Rule, ...] = ()
    ceilings: tuple[Rule, ...] = ()
    """Enforced `AT MOST` rules."""
