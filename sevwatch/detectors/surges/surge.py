"""A surge as it is stored, and the finding that it gives."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from sevwatch.detectors.surges.feed import Receipt
from sevwatch.model.findings import Finding, Lane
from sevwatch.model.policy import Policy
from sevwatch.model.time import HOUR, MINUTE, Instant, rfc3339, spell_duration

MOST_TICKETS = 5000
_MOST_IN_A_FINDING = 500


class Surge(Struct):
    id: str
    at: Instant
    busy_at: Instant
    """When tickets last joined at more than the usual rate."""
    loose: bool
    """Every ticket belongs to it."""
    share: float
    """Of usual tickets, the part that is close enough to join it."""
    core: list[str]
    """The tickets that say what it is about, the most typical first."""
    tickets: dict[str, int] = {}
    """With the second of their receipt: the first and the latest, `MOST_TICKETS` in all."""
    minutes: dict[int, int] = {}
    """The tickets of each minute, none left out."""
    usual_per_hour: float = 0.0
    clear: bool = False
    handled: bool = False
    """When it became clear, half its tickets were being handled as urgent."""
    lane: Lane = "notify"
    paged_at: Instant | None = None
    ended_at: Instant | None = None
    expected: str | None = None
    """Who or what said so."""
    expected_at: Instant | None = None
    rubric_version: str = ""
    unexpected: bool = False
    """Someone took the mark back, so the rubric does not set it again."""

    @property
    def count(self) -> int:
        return sum(self.minutes.values())

    @property
    def began(self) -> int:
        return min(self.tickets.values())

    @property
    def per_hour(self) -> float:
        """In its busiest five minutes, or over all of it where tickets are too few for that."""
        first, last = min(self.minutes), max(self.minutes)
        most = max(sum(self.minutes.get(at + n * MINUTE, 0) for n in range(5)) for at in self.minutes)
        return most * 12.0 if most >= 10 else self.count * HOUR / max(last + MINUTE - first, 5 * MINUTE)

    def add(self, receipts: Iterable[Receipt]) -> int:
        """Returns how many were new."""
        full = len(self.tickets) >= MOST_TICKETS
        # What was dropped from the middle of a full list must not be counted again.
        floor = sorted(self.tickets.values())[MOST_TICKETS // 5] if full else -1
        new = {ticket_id: at for at, ticket_id in receipts if ticket_id not in self.tickets and at > floor}
        for at in new.values():
            self.minutes[at - at % MINUTE] = self.minutes.get(at - at % MINUTE, 0) + 1
        listed = sorted((self.tickets | new).items(), key=lambda pair: pair[::-1])
        del listed[MOST_TICKETS // 5 : MOST_TICKETS // 5 + max(0, len(listed) - MOST_TICKETS)]
        self.tickets = dict(listed)
        return len(new)

    def choose_lane(self, policy: Policy, now: Instant) -> None:
        if not self.expected:
            urgent = self.clear and not self.handled
            self.lane = policy.lanes.get("ticket_surge") or ("page" if urgent else "notify")
            self.paged_at = self.paged_at or (now if self.lane == "page" else None)
        elif self.expected_at == self.at:
            self.lane = "digest"

    def finding(self) -> Finding:
        over = min(filter(None, (self.ended_at, self.expected_at)), default=None)
        details: dict[str, Any] = {
            "tickets": self.count,
            "per_hour": round(self.per_hour, 1),
            "usual_per_hour": round(self.usual_per_hour, 2),
            "found_by": "volume" if self.loose else "subject",
            "began_at": rfc3339(self.began),
            "seen_after_minutes": round((self.at - self.began) / MINUTE, 1),
            "paged_at": self.paged_at and rfc3339(self.paged_at),
            "handled": self.handled,
            "expected": self.expected,
            "ticket_ids": list(self.tickets)[:_MOST_IN_A_FINDING],
        }
        return Finding(
            self.id,
            "ticket_surge",
            self.at,
            "resolved" if over else "open",
            self.lane,
            self.rubric_version,
            self._summary(),
            resolved_at=over,
            details=details,
        )

    def _summary(self) -> str:
        span = spell_duration(max(self.minutes) + MINUTE - min(self.minutes))
        usual = f"{self.usual_per_hour:,.0f}" if self.usual_per_hour >= 1 else "less than 1"
        alike = "from different customers" if self.loose else "on one subject"
        rate = f"{self.per_hour:,.0f} an hour, where {usual} is usual"
        said = f"{self.count:,} tickets {alike} in {span}, reaching {rate}."
        if self.expected:
            return f"{said} It is expected ({self.expected})."
        if self.handled:
            return f"{said} Half of them or more are being handled as urgent."
        return said if self.clear else f"{said} That may yet be chance."
