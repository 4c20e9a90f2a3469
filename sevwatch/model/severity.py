"""The four severities. They sort as text, so `min` is the most severe and `a < b` is "more severe"."""

from typing import Literal

Severity = Literal["P1", "P2", "P3", "P4"]
SEVERITIES: tuple[Severity, ...] = ("P1", "P2", "P3", "P4")


def most_severe(*severities: Severity | None) -> Severity | None:
    """The most severe of those that are known."""
    worst = None
    for severity in severities:
        if severity is not None and (worst is None or severity < worst):
            worst = severity
    return worst


def is_missed_p1(assigned: Severity | None, truth: Severity | None) -> bool:
    """Whether a critical ticket was filed as routine."""
    return truth == "P1" and assigned in ("P3", "P4")
