"""A ticket as it is stored: its facts, and what was last concluded from them."""

from msgspec import Struct

from sevwatch.model.counts import Increment, Stratum
from sevwatch.model.facts import Fact
from sevwatch.model.findings import Finding
from sevwatch.model.time import Instant

MAX_EVENTS_PER_TICKET = 5000
TICKET_IS_FULL = f"the ticket already has {MAX_EVENTS_PER_TICKET:,} events, which is the limit"


class Draw(Struct, frozen=True, array_like=True, gc=False):
    """A ticket's place in the audit sample, fixed when its first classification arrives."""

    stratum: Stratum
    probability: float
    drawn: bool


class Ticket(Struct, array_like=True):
    """Stored by position: a new field goes last and has a default."""

    id: str
    facts: list[Fact] = []
    """In the order of `facts.in_order`."""
    links: list[str] = []
    """Tickets merged into this one or that it was merged into. Linked tickets are judged together."""
    draw: Draw | None = None
    judged_at: Instant = 0.0
    """The clock at the last step. It never runs backwards for a ticket."""
    findings: list[Finding] = []
    increments: list[Increment] = []
    listed: dict[str, float] = {}
    """The ticket's score in each index that lists it."""
    erased: bool = False
    """A tombstone: no text is stored for this ticket, whatever arrives."""
    arrived_on: int = 0
    """The UTC day, by the wall clock, on which its last event arrived."""
    untimed_until: Instant | None = None
    """Up to when it was judged with its clocks not measured. Deadlines before that raise nothing later."""
    excused: tuple[Instant, ...] = ()
    """Deadlines that had passed without a miss when the ticket was carried over from an earlier release."""
    overflow: dict[str, int] = {}
    """What it has taken beyond `MAX_EVENTS_PER_TICKET`, by kind."""
    merge_waits: bool = False
    """It was merged into a large family, and is judged with it when its timer fires."""
    redacted: tuple[str, ...] = ()
    """Tombstones: the ids of the facts whose words are not stored, even if they have yet to arrive."""
