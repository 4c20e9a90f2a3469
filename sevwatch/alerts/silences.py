"""Silences: for a while, some findings call no destination. What is still open at the end is sent then."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec import Struct
from pydantic import Field, StringConstraints, model_validator

from sevwatch.alerts.settings import OneOrMore
from sevwatch.model.events import Name
from sevwatch.model.findings import Finding, Kind
from sevwatch.model.policy import Section
from sevwatch.model.time import DAY, Duration, Instant

LONGEST_SILENCE = 30 * DAY
MOST_NAMES = 100
_MATCHERS = ("tickets", "kinds", "rules", "categories", "agents")
_Names = Annotated[tuple[Name, ...], OneOrMore, Field(max_length=MOST_NAMES)]


class SilenceRequest(Section):
    duration: Duration
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
    tickets: _Names = ()
    kinds: Annotated[tuple[Kind, ...], OneOrMore, Field(max_length=100)] = ()
    rules: _Names = ()
    categories: _Names = ()
    agents: _Names = ()

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if not (self.tickets or self.kinds or self.rules or self.categories or self.agents):
            raise ValueError("name a ticket, kind, rule, category or agent to silence")
        if self.duration > LONGEST_SILENCE:
            raise ValueError("a silence lasts 30d at most")
        return self

    def matchers(self) -> dict[str, Any]:
        """The lists that are given."""
        return {name: given for name in _MATCHERS if (given := getattr(self, name))}

    def starting(self, now: Instant, silence_id: str = "", owner: str = "") -> "Silence":
        return Silence(silence_id, owner, self.reason, now, now + self.duration, **self.matchers())


class Silence(Struct, frozen=True):
    id: str
    owner: str
    reason: str
    starts_at: Instant
    ends_at: Instant
    tickets: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    ended_by: str | None = None
    planned_end: Instant | None = None
    """When it would have ended, if someone ended it sooner."""


def silenced_until(finding: Finding, silences: Iterable[Silence]) -> Instant | None:
    return max((silence.ends_at for silence in silences if _matches(silence, finding)), default=None)


def _matches(silence: Silence, finding: Finding) -> bool:
    """Every list that is given must match. A finding that another rule also raised is not silenced."""
    return (
        (not silence.tickets or finding.ticket_id in silence.tickets)
        and (not silence.kinds or finding.kind in silence.kinds)
        and (not silence.agents or finding.agent_id in silence.agents)
        and (not silence.categories or any(tag in silence.categories for tag in finding.categories))
        and (not silence.rules or (bool(finding.rules) and set(finding.rules) <= set(silence.rules)))
    )
