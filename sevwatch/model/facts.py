"""Facts: what is left of an event once its text has been read. They are stored, and hold no customer text.

They are stored by position. A new field goes last and has a default; none is removed or reordered.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct, structs

from sevwatch.model.events import Action, Author, Cause, Outcome, Purpose, Role, Status, Verdict
from sevwatch.model.masking import data_without_secrets, masker_of_excerpts, without_secrets
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant

Value = bool | float | str
Gist = Literal["news", "chaser", "trouble", "fixed"]
"""What a message does: it gives new facts, asks for an answer, or says that something is wrong or is over."""
UNKNOWN_AGENT = "unknown"
SECOND_OPINION = "second_opinion"
"""The name under which the learned model's flag appears among rules and evidence."""


class Reading(Struct, frozen=True, array_like=True, gc=False):
    """What one rubric saw in one event's text and fields."""

    signals: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()
    """Signals seen only where the customer may not be speaking (a forward): good for a review, not a page."""
    fields: tuple[tuple[str, Value], ...] = ()
    """Fields the rubric reads. A string the rubric never mentions is kept as "", so no free text stays."""
    unreadable: tuple[str, ...] = ()
    """Fields the rubric reads whose value made no sense."""
    unchecked: bool = False
    """The text is in a language the rubric does not cover."""
    suspicion: float | None = None
    """The second opinion's probability of P1, where it passed the model's threshold."""
    probability: float | None = None
    """The encoder's probability that the text reports an emergency."""
    flagged: tuple[str, ...] = ()
    """Those of `signals` that a field set."""


class Version(Struct, frozen=True, array_like=True, gc=False, order=True):
    """Who made a call. A model or prompt that was not stated is ""."""

    agent: str = UNKNOWN_AGENT
    model: str = ""
    prompt: str = ""


RECHECK = "recheck:"


class _Fact(Struct, frozen=True, array_like=True, gc=False):
    at: Instant
    seq: int
    id: str
    rubric: str
    """The digest of the rubric in force when the event arrived."""
    synthetic: bool


class Opened(_Fact, frozen=True, tag=1):
    reading: Reading | None = None
    default: Severity | None = None


class Classified(_Fact, frozen=True, tag=2):
    severity: Severity | None
    """None where the agent gave nothing usable."""
    confidence: float | None = None
    version: Version = Version()
    reading: Reading | None = None
    invalid: tuple[str, ...] = ()
    """Which of "severity" and "confidence" were unusable."""
    started_at: Instant | None = None
    opened_at: Instant | None = None


class Message(_Fact, frozen=True, tag=3):
    author: Author
    reading: Reading | None = None
    gist: tuple[Gist, ...] | None = None
    """Empty for a thank-you or an automatic reply. None where it was not read."""
    after: tuple[str, ...] = ()
    """The ids of facts that are stamped later than this one, and happened before it."""

    @property
    def rereads(self) -> bool:
        """It holds what a later rubric makes of the words that the ticket already had."""
        return self.author == "bot" and self.id.startswith(RECHECK)


class Escalated(_Fact, frozen=True, tag=4):
    severity: Severity | None = None
    to: str | None = None
    by: str | None = None


class StatusChanged(_Fact, frozen=True, tag=5):
    status: Status
    author: Author = "staff"
    outcome: Outcome | None = None


class Merged(_Fact, frozen=True, tag=6):
    into: str


class Reviewed(_Fact, frozen=True, tag=7):
    reviewer: str
    severity: Severity
    purpose: Purpose = "override"
    role: Role = "reviewer"
    audit_probability: float | None = None
    session: str | None = None
    relayed_by: str | None = None
    cause: Cause | None = None
    corrects: str | None = None
    edition: int = 1
    """Of the rules of consensus, when it arrived. A ruling made under earlier ones stays as it was made."""


class Judged(_Fact, frozen=True, tag=8):
    about: str
    verdict: Verdict
    holds_page: bool = False
    model: str | None = None


Fact = Opened | Classified | Message | Escalated | StatusChanged | Merged | Reviewed | Judged


in_order: Callable[[Fact], tuple[Instant, int, str]] = attrgetter("at", "seq", "id")
"""The sort key of a ticket's facts."""


class Acted(Struct, frozen=True):
    """An `agent.action`. It belongs to no ticket."""

    at: Instant
    id: str
    agent: str
    action: Action
    by: str | None = None
    reason: str | None = None
    model: str | None = None
    prompt: str | None = None
    synthetic: bool = False
    removed_at: Instant | None = None
    removed_by: str | None = None
    relayed_by: str | None = None

    @property
    def counts(self) -> bool:
        return not self.synthetic and self.removed_at is None

    def on_top_of(self, known: "Acted | None") -> "Acted | None":
        """What to keep under this id, or None for a repeat. A removal wins in whichever order they come."""
        if known and self.removed_at is not None and known.removed_at is None:
            return structs.replace(known, removed_at=self.removed_at, removed_by=self.removed_by)
        return None if known else self


class Text(Struct, omit_defaults=True):
    """The words that came with one fact. Stored apart, so that they can expire or be erased.

    Whatever shows or exports words takes them from here, so this is where secrets are masked: when a text is
    made, after the rules have read it, and when one that was stored unmasked is loaded.
    """

    subject: str | None = None
    body: str | None = None
    fields: dict[str, Any] | None = None
    reasoning: str | None = None
    quotes: dict[str, str] | None = None
    """For each signal the sentence that set it; for the second opinion, the one that weighed most."""
    reason: str | None = None
    annotation: dict[str, Any] | None = None
    """A review's `Annotation`, as JSON data."""
    url: str | None = None
    customer_id: str | None = None
    arrived_at: Instant | None = None
    """Set only if the event is dated later than it arrived."""
    masked: bool = False

    def redacted(self) -> "Text":
        return structs.replace(self, body=None, quotes=None)

    def __post_init__(self) -> None:
        if self.masked:
            return
        self.masked = True
        if self.quotes:
            shown = masker_of_excerpts(self.subject, self.body)
            self.quotes = {name: shown(said) for name, said in self.quotes.items()}
        self.subject = self.subject and without_secrets(self.subject)
        self.body = self.body and without_secrets(self.body)
        self.reasoning = self.reasoning and without_secrets(self.reasoning)
        self.reason = self.reason and without_secrets(self.reason)
        self.fields = self.fields and data_without_secrets(self.fields)
        self.annotation = self.annotation and data_without_secrets(self.annotation)
