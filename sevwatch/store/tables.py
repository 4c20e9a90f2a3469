"""The monitor's own tables and indexes. `monitor.step.Listing` names the indexes that list tickets."""

from collections.abc import Iterable

from msgspec import Struct

from sevwatch.detectors.estimates.audit_plan import AuditPlan
from sevwatch.failures.repairs import Escalation
from sevwatch.model.facts import Acted, Text
from sevwatch.model.findings import Finding, TextKey
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import Instant
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table


class DeadLetter(Struct, frozen=True):
    """An event that could not be used, kept so that it can be mended and replayed."""

    id: str
    at: Instant
    origin: str
    reason: str
    raw: bytes
    """What arrived. It may hold customer text."""
    truncated: bool = False
    ticket_id: str | None = None
    bug: str | None = None
    """Set if the fault is sevwatch's and not the event's: what went wrong, and where."""
    named: tuple[list[str], list[str]] | None = None
    """For a truncated one: the tickets and the customers that the whole event named."""


class Trends(Struct):
    """The state of the periodic step."""

    ran_at: Instant = 0.0
    first_ran_at: Instant = 0.0
    standing: dict[str, Finding] = {}
    """The open findings about many tickets, by condition."""


TICKETS = Table("tickets", Ticket)
TEXTS = Table("texts", Text)
FINDINGS = Table("findings", Finding)
ACTIONS = Table("actions", Acted)
DEAD_LETTERS = Table("dead_letters", DeadLetter)
FAILURES = Table("failures", Escalation)
AUDIT_PLANS = Table("audit_plans", AuditPlan)
TRENDS = Table("trends", Trends)
"""One record, under `ONLY`."""
ONLY = "only"

# The index named as one of the tables above lists its records by time. For tickets that is the UTC day
# on which an event last arrived, which is what retention goes by.
OPEN_FINDINGS = "findings:open"
FEED = "feed"
"""Its one member, `ONLY`, is scored by the wall time at which a real triage event last arrived."""


def findings_of_kind(kind: str) -> str:
    return f"findings:{kind}"


def text_key(key: TextKey) -> str:
    ticket_id, fact_id = key
    return f"{len(ticket_id)}:{ticket_id}{fact_id}"


def read_texts(store: Store, keys: Iterable[TextKey]) -> dict[TextKey, Text]:
    """The texts that have neither expired nor been erased."""
    named = {text_key(key): key for key in keys}
    return {named[name]: text for name, text in TEXTS.get_many(store, named).items()}


def last_event_at(store: Store) -> Instant | None:
    return next((score for _, score in store.scan(FEED, 0, float("inf"), 1)), None)


def note_key(ticket_id: str) -> str:
    """Where in `TEXTS` a post-incident note is. It may quote the customer, so it goes when their words do."""
    return text_key((ticket_id, "post-incident"))
