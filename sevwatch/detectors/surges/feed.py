"""The tickets as the surge detector sees them. A file and a store each give a `Feed`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from sevwatch.model.facts import Classified, Escalated, Merged, Opened, Reviewed, Text
from sevwatch.model.findings import Finding
from sevwatch.model.severity import Severity
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import NEVER, Instant
from sevwatch.reading.layout import own_sentences
from sevwatch.reading.markup import shown_text

Receipt = tuple[int, str]
"""The second in which a ticket was received, and its id."""

_LONGEST_BODY, _LONGEST_OPENING, _LONGEST_WORDS = 50_000, 1000, 400


class Letter(Struct, frozen=True, array_like=True):
    """How a ticket began, and how it was filed."""

    first_event_at: Instant
    customer_id: str | None
    subject: str | None
    opening: str | None
    filings: list[tuple[Instant, Severity]]
    """A page for the ticket counts as filing it P1."""
    merged_into: str | None = None
    merged_at: Instant = 0.0
    synthetic: bool = False

    @property
    def sentences(self) -> list[str]:
        return own_sentences(self.subject, self.opening)

    @property
    def words(self) -> str:
        return " ".join(self.sentences)[:_LONGEST_WORDS]

    def urgent(self, now: Instant) -> bool:
        return next((level for at, level in reversed(self.filings) if at <= now), None) in ("P1", "P2")


class Feed(Protocol):
    def received(self, start: int, end: int) -> list[Receipt]:
        """From `start` to before `end`, sorted."""
        ...

    def letters(self, ticket_ids: Sequence[str]) -> dict[str, Letter]:
        """Those that exist, in the order asked for."""
        ...


def opening_of(body: str | None) -> str | None:
    return body and shown_text(body[:_LONGEST_BODY])[:_LONGEST_OPENING]


def opening_facts(ticket: Ticket) -> list[Opened | Classified]:
    return [fact for fact in ticket.facts if isinstance(fact, Opened | Classified)][:3]


def letter_of(ticket: Ticket, findings: Iterable[Finding], texts: Mapping[str, Text]) -> Letter:
    facts = ticket.facts
    own = [texts[fact.id] for fact in opening_facts(ticket) if fact.id in texts]
    filings = [
        (fact.at, fact.severity)
        for fact in facts
        if isinstance(fact, Classified | Escalated | Reviewed) and fact.severity
    ]
    pages = (finding for finding in findings if finding.lane == "page" and finding.status != "withdrawn")
    paged_at = min((finding.at for finding in pages), default=NEVER)
    if paged_at != NEVER:
        filings = [*(filing for filing in filings if filing[0] < paged_at), (paged_at, "P1")]
    merge = next((fact for fact in facts if isinstance(fact, Merged)), None)
    return Letter(
        facts[0].at,
        next((text.customer_id for text in own if text.customer_id), None),
        next((text.subject[:200] for text in own if text.subject), None),
        opening_of(next((text.body for text in own if text.body), None)),
        filings,
        merge.into if merge else None,
        merge.at if merge else 0.0,
        any(fact.synthetic for fact in facts),
    )
