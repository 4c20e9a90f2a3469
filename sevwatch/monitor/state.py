"""Where a ticket stands, part of the way through its facts. `machine` lists the modules that move it on."""

from collections.abc import Mapping
from typing import NamedTuple

from sevwatch.detectors.evidence import Case
from sevwatch.detectors.mismatch import UNDER
from sevwatch.detectors.sla import Clock
from sevwatch.model import facts
from sevwatch.model.assessment import Rule
from sevwatch.model.counts import Stratum
from sevwatch.model.events import Author, Cause, Outcome
from sevwatch.model.findings import TextKey
from sevwatch.model.severity import Severity, most_severe
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.consensus import Panel
from sevwatch.monitor.findings import TicketFindings
from sevwatch.rules import Rubric


class Seen(NamedTuple):
    """What the evidence came to before a new fact was added to it."""

    floor: Severity | None
    """By enforced rules."""
    required: Severity
    """By those and the risk score."""
    hinted: Severity | None
    """By any rule."""


class Hindsight(NamedTuple):
    """What is known of a ticket before its facts are applied."""

    timed_from: Instant | None = 0.0
    """From when the feed shows how tickets are handled. None switches every clock off."""
    causes: Mapping[Severity, Cause] = {}
    """For each severity, the cause that a reviewer last gave for it."""
    excused: tuple[Instant, ...] = ()
    """Deadlines that raise nothing: see `Ticket.excused`."""


class Reopening(NamedTuple):
    """A customer or a bot has reopened the ticket, and nothing says that it is urgent again."""

    was: Severity | None
    """The severity of the clock before."""
    courtesy: bool = False
    """All that the customer has sent since the close is thanks or an automatic reply."""


class State:
    # Class-level defaults, so that a routine ticket sets only what happens to it.
    cycle = 1
    synthetic = False
    wake_at = NEVER
    """When time alone will next change the findings."""

    first_call: facts.Classified | None = None
    call: facts.Classified | None = None
    stratum: Stratum | None = None
    call_due = NEVER
    """When the lack of a call starts to count."""
    default_call: facts.Classified | None = None
    """What the call is if the agent leaves the helpdesk's default in place."""
    opened = False
    overdue = False

    panel: Panel | None = None
    ruling: Severity | None = None
    """The ruling in force. A new call supersedes one from an earlier cycle."""
    ruling_cycle = 0
    overridden = False

    news_at: Instant | None = None
    """When the latest new fact came, if that was after the latest call."""
    message_at: Instant | None = None
    """The same for any message from the customer."""
    seen: Seen | None = None
    """What the agent had for its latest call. None until a new fact follows it."""
    first_seen: Seen | None = None
    """The same for its first call."""
    contained = False
    """Someone has said that the trouble is over, and nobody has reported more since."""
    changes: tuple[tuple[Severity, Severity], ...] = ()
    """Each change of severity, from and to."""
    deserved: Severity | None = None
    """The last ruling on what the agent could see. A change of severity upholds the call or ruling before."""
    audit_answers: Mapping[Severity, Severity] = {}
    """For each answer of an auditor, what it says of the first call."""

    inherited: Severity | None = None
    """The severity of tickets merged in, or of trouble that came back, since the last ruling."""
    merged_into: str | None = None
    lives_in: str | None = None
    """That ticket or a later survivor: a short cut along a chain of merges."""
    escalated_to: Severity | None = None
    """The most severe level of a handover that no new fact explains."""
    closed_by: Author | None = None
    outcome: Outcome | None = None
    reopening: Reopening | None = None
    since_close: frozenset[facts.Gist] | None = None
    """The gist of the customer's messages since the last close. None without any."""

    alarms: tuple[tuple[Instant, TextKey], ...] = ()
    """The latest facts that carried a signal, as long as no ruling has seen them."""
    flagged: frozenset[str] = frozenset()
    """The signals that a field has set."""
    verdicts: tuple[str, ...] = ()
    """The ids of the facts that the judge has answered about."""
    held_down: tuple[Rule, ...] = ()
    """Enforced rules that the judge has turned into a review."""

    def __init__(
        self, ticket_id: str, received: Instant, rubric: Rubric, now: Instant, hindsight: Hindsight
    ) -> None:
        self.ticket_id = ticket_id
        self.received = received
        self.now = now
        self.hindsight = hindsight
        self.rubric = rubric
        self.case = Case()
        self.findings = TicketFindings()
        self.clock = Clock(received, rubric)
        self.clocks = [self.clock]

    @property
    def done(self) -> bool:
        """Resolved. A bot or a customer closing an urgent ticket that nobody has taken up does not count."""
        return self.closed_by is not None and (self.closed_by == "staff" or self.clock.met_at != NEVER)

    @property
    def at_rest(self) -> bool:
        """Resolved, or reopened by nothing but a thank-you."""
        return self.done or (self.reopening is not None and self.reopening.courtesy)

    @property
    def proposed(self) -> Severity | None:
        return self.panel.proposed if self.panel else None

    @property
    def standing(self) -> Severity | None:
        """The ruling in force, or else the agent's call."""
        return self.ruling or (self.call.severity if self.call else None)

    @property
    def filed(self) -> Severity | None:
        """The level at which staff have the ticket, whatever the rules require."""
        return most_severe(self.standing, self.proposed)

    @property
    def upheld(self) -> Severity | None:
        """The ruling on all of the customer's words. A lowering after the emergency does not change it."""
        return (
            most_severe(self.deserved, self.panel.rulings[-1].severity)
            if self.panel and self.deserved
            else None
        )

    @property
    def audited(self) -> Severity | None:
        """What the auditors say that the first call should have been."""
        answer = self.panel.audited() if self.panel else None
        return answer and self.audit_answers.get(answer, answer)

    @property
    def first_floor(self) -> Severity | None:
        """What the enforced rules required on the evidence that the agent had for its first call."""
        floor = self.case.floor if self.case.held else None
        if floor and self.first_seen and self.hindsight.causes.get(floor) != "agent_error":
            return self.first_seen.floor
        return floor

    @property
    def tracked(self) -> bool:
        """Whether the rubric gives this ticket a clock."""
        track = self.clock.rubric.policy.sla.track
        if track == "off" or self.hindsight.timed_from is None:
            return False
        if track == "flagged":
            return any(
                f.kind in UNDER and f.expert_review_status != "dismissed" for f in self.findings.values()
            )
        return True

    def measures(self, clock: Clock) -> bool:
        """Whether the feed would have shown that this clock was met."""
        since = self.hindsight.timed_from
        shown = since is not None and since != NEVER and since <= clock.due
        return self.tracked and (shown or clock.rubric.policy.sla.track != "auto")

    def reached(self, instant: Instant) -> bool:
        """Whether the clock has got there. If not, that is when to look again."""
        if instant > self.now:
            self.wake_at = min(self.wake_at, instant)
        return instant <= self.now
