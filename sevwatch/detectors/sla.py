"""The escalation clock of one cycle of a ticket.

- It starts at receipt, or at the later customer message that first carried the severe fact.
- A change of severity moves the deadline. It never restarts the clock or discards paused time.
- A handover (escalation, or resolution by staff) meets it. So does a staff answer, if the ticket was filed
  at the clock's level by then and the rubric asks for no more. For P3 and P4 any reply does.
- Nothing done before its start does.
- Exactly on the limit is met.
"""

from typing import NamedTuple

from sevwatch.detectors.calendar import Span, deadline, holidays_between
from sevwatch.model.policy import Calendar
from sevwatch.model.severity import Severity
from sevwatch.model.time import NEVER, Instant, rfc3339, spell_duration
from sevwatch.rules import Rubric


class Onset(NamedTuple):
    """Where the clock of one severity starts, if not at receipt."""

    start: Instant
    due: Instant = NEVER
    """An earlier deadline that is kept."""
    warn_at: Instant = NEVER
    fixed: bool = False
    """The deadline was taken over in a merge, and stands whatever the limit."""


class Clock:
    __slots__ = (
        "answers",
        "corrected_at",
        "due",
        "handovers",
        "met_at",
        "missed",
        "onsets",
        "pauses",
        "received",
        "replies",
        "reported",
        "rubric",
        "severity",
        "start",
        "warn_at",
    )

    def __init__(self, received: Instant, rubric: Rubric) -> None:
        self.received = self.start = received
        self.rubric = rubric
        """The rubric in force when the severity was set: its limits apply."""
        self.severity: Severity | None = None
        self.corrected_at: Instant | None = None
        self.due = self.warn_at = self.met_at = NEVER
        self.onsets: dict[Severity, Onset] = {}
        self.pauses: tuple[Span, ...] = ()
        self.handovers: tuple[Instant, ...] = ()
        self.replies: tuple[Instant, ...] = ()
        self.answers: tuple[tuple[Instant, Severity | None], ...] = ()
        """Staff messages, each with the level at which the ticket was filed by then."""
        self.reported: tuple[tuple[str, Severity], ...] = ()
        """The warnings and misses already raised, by kind and severity."""
        self.missed: Severity | None = None
        """The most severe level at which the limit has passed."""

    def run_at(self, severity: Severity, at: Instant, rubric: Rubric) -> None:
        if severity != self.severity:
            if self.severity is not None:
                self.corrected_at = at
            self.severity, self.rubric = severity, rubric
            self._reckon()

    def received_earlier(self, at: Instant) -> None:
        self.received = at
        self._reckon()

    def first_seen(self, severity: Severity, at: Instant) -> None:
        """A later customer message is the first to carry a fact of this severity."""
        if self.severity is None or severity < self.severity:
            running = self.met_at == NEVER and self.due >= at
            self.onsets[severity] = Onset(at, self.due, max(self.warn_at, at)) if running else Onset(at)
            self.reported = tuple(told for told in self.reported if told[1] != severity)

    def pause(self, at: Instant) -> None:
        if not self.paused:
            self.pauses += ((at, NEVER),)
            self._reckon()

    def resume(self, at: Instant) -> None:
        if self.paused:
            self.pauses = (*self.pauses[:-1], (self.pauses[-1][0], at))
            self._reckon()

    @property
    def paused(self) -> bool:
        return bool(self.pauses) and self.pauses[-1][1] == NEVER

    def hand_over(self, at: Instant) -> None:
        self.handovers += (at,)
        if self.met_at == NEVER and self.severity is not None:
            self.met_at = at

    def reply(self, at: Instant) -> None:
        self.replies += (at,)
        if self.met_at == NEVER and self.severity in ("P3", "P4"):
            self.met_at = at

    def answer(self, at: Instant, filed: Severity | None) -> None:
        """Staff wrote, on a ticket that was filed at this level."""
        self.answers += ((at, filed),)
        self.reply(at)
        if self.met_at == NEVER and self._is_answered_by(filed):
            self.met_at = at

    def first_filed(self, severity: Severity) -> None:
        """Staff who answered before the agent's first call are taken to have had the ticket at that level."""
        self.answers = tuple((at, filed or severity) for at, filed in self.answers)
        self._reckon()

    def handed_over_at(self, severity: Severity) -> Instant | None:
        """The first handover since the start of this severity's clock."""
        start = self.onsets[severity].start if severity in self.onsets else self.received
        return next((at for at in self.handovers if at >= start), None)

    def absorb(self, other: "Clock", at: Instant) -> bool:
        """Take the higher severity and the earlier unmet deadline. True if that deadline is `other`'s."""
        unmet = [clock for clock in (self, other) if clock.severity and clock.met_at == NEVER]
        if other.severity is None or not unmet:
            return False
        kept = min(unmet, key=lambda clock: clock.due)
        severity = min(other.severity, self.severity or other.severity)
        if kept is self and severity == self.severity:
            return False
        self.onsets[severity] = Onset(kept.start, kept.due, kept.warn_at, fixed=kept.due != NEVER)
        if kept is other:
            self.reported += other.reported
            self.missed = self.missed or other.missed
        self.severity, self.rubric = severity, kept.rubric
        self._reckon()
        return kept is other

    @property
    def limit(self) -> float:
        return self.rubric.policy.sla.limits[self.severity] if self.severity else NEVER

    def explain(self) -> str:
        """The arithmetic behind the deadline, in a sentence."""
        if self.severity is None:
            return "No severity is known yet, so no clock runs."
        pauses, calendar = self._stops()
        parts = [f"{self.severity} allows {spell_duration(self.limit)} from {rfc3339(int(self.start))}"]
        if calendar:
            parts.append(f"in business hours ({calendar.timezone})")
            if self.due != NEVER and (holidays := holidays_between(calendar, self.start, self.due)):
                parts.append(f"skipping the holiday {', '.join(map(str, holidays))}")
        ended = [
            end - max(begin, self.start) for begin, end in pauses if self.start < end <= self.due < NEVER
        ]
        if ended:
            parts.append(f"not counting {spell_duration(sum(ended))} pending")
        onset = self.onsets.get(self.severity)
        if onset and onset.due == self.due != NEVER:
            parts.append("with the deadline set by a merge" if onset.fixed else "keeping an earlier deadline")
        due = "paused while pending" if self.due == NEVER else f"due {rfc3339(int(self.due))}"
        return f"{', '.join(parts)}: {due}."

    def _is_answered_by(self, filed: Severity | None) -> bool:
        at_level = filed is not None and self.severity is not None and filed <= self.severity
        return at_level and self.rubric.policy.sla.met_by == "answer"

    def _stops(self) -> tuple[tuple[Span, ...], Calendar | None]:
        sla = self.rubric.policy.sla
        calendar = sla.calendar
        return (
            self.pauses if self.severity in sla.pause_while_pending else (),
            calendar if calendar and self.severity in calendar.applies_to else None,
        )

    def _reckon(self) -> None:
        if self.severity is None:
            return
        sla = self.rubric.policy.sla
        onset = self.onsets.get(self.severity)
        start = self.start = onset.start if onset else self.received
        limit = sla.limits[self.severity]
        warning = round(limit * sla.warn_after * 1000) / 1000
        if self.pauses or sla.calendar:
            stops = self._stops()
            self.due, self.warn_at = deadline(start, limit, *stops), deadline(start, warning, *stops)
        else:
            self.due, self.warn_at = start + limit, start + warning
        if onset and (onset.fixed or onset.due < self.due):
            self.due, self.warn_at = onset.due, onset.warn_at
        acts = self.handovers + self.replies if self.severity in ("P3", "P4") else self.handovers
        if self.answers:
            acts += tuple(at for at, filed in self.answers if self._is_answered_by(filed))
        self.met_at = min((at for at in acts if at >= start), default=NEVER) if acts else NEVER
