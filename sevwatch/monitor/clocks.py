"""A ticket's status, and the escalation clock that follows from it.

- The clock runs at the most severe of the last ruling (or else the agent's call), enforced rules on evidence
  that no ruling has seen, and a review that awaits consensus.
- A correction moves the deadline, but never restarts the clock or discards paused time. Nothing done before
  the start meets it, and only a late event that proves the limit was met withdraws a miss.
- Reviews of a resolved ticket neither page nor move its clock.
"""

import math

from sevwatch.detectors.mismatch import MISMATCH
from sevwatch.detectors.sla import Clock
from sevwatch.model import facts
from sevwatch.model.assessment import Rule
from sevwatch.model.findings import TicketKind
from sevwatch.model.severity import Severity, most_severe
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor import changes, drafts
from sevwatch.monitor.findings import ABOUT_THE_CALL
from sevwatch.monitor.state import Reopening, State


def run_until(state: State, until: Instant) -> None:
    """Raise the warning and miss that fall before `until`. A clock that is not measured keeps its timers."""
    clock = state.clock
    unmet_until = until if until < clock.met_at else clock.met_at
    if clock.warn_at < unmet_until and state.tracked:
        if state.reached(clock.warn_at):
            _report(state, "sla_warning", clock.warn_at)
        if clock.due < unmet_until and state.reached(math.nextafter(clock.due, NEVER)):
            _report(state, "sla_missed", clock.due)


def retime(state: State, at: Instant) -> None:
    """Set the clock's severity from the call, the rules and the reviews."""
    if state.closed_by is not None and state.done and state.clock.severity is not None:
        return
    if state.reopening and state.reopening.courtesy:
        return
    severity = state.standing
    if state.case.unseen or state.panel or state.inherited:
        severity = most_severe(severity, state.case.demand(enforced=True), state.proposed, state.inherited)
    if severity is not None:
        state.clock.run_at(max(severity, "P3") if state.reopening else severity, at, state.rubric)


def escalated(state: State, fact: facts.Escalated) -> None:
    if fact.severity and not changes.raised_by_news(state, fact.severity):
        state.escalated_to = most_severe(state.escalated_to, fact.severity)
    state.clock.hand_over(fact.at)
    state.findings.resolve((*MISMATCH, "severity_changed"), fact.at)


def status_changed(state: State, fact: facts.StatusChanged) -> None:
    at = fact.at
    if fact.status != "resolved" and state.done:
        reopen(state, at, urgent=fact.author == "staff")
    if fact.status == "pending":
        state.clock.pause(at)
    else:
        state.clock.resume(at)
    if fact.status != "resolved":
        state.closed_by = state.outcome = None
        return
    was_at_rest = state.at_rest
    state.closed_by = (
        "staff" if state.closed_by == "staff" or (was_at_rest and not state.done) else fact.author
    )
    state.outcome = fact.outcome or state.outcome
    state.since_close = None
    if fact.author == "staff":
        state.clock.hand_over(at)
        state.findings.resolve(MISMATCH, at)
    else:
        state.clock.reply(at)
    if state.findings and state.done:
        state.findings.resolve((*ABOUT_THE_CALL, "override", "severity_changed"), at)


def reopen(state: State, at: Instant, *, urgent: bool) -> None:
    """Start a new cycle. Unless it is `urgent`, what the customer has written decides on its clock."""
    was = state.reopening.was if state.reopening else state.clock.severity
    state.cycle += 1
    state.closed_by = state.outcome = state.inherited = None
    state.reopening = None if urgent else Reopening(was)
    if urgent and state.since_close is not None:
        _take_up(state, was)
    state.clock = Clock(at, state.rubric)
    state.clocks.append(state.clock)
    _weigh_reopening(state, at)
    retime(state, at)


def customer_wrote(state: State, message: facts.Message, suspicions: list[Rule]) -> None:
    """A message that brought up no enforced rule. It matters here only if the ticket is or was resolved."""
    if not (state.done or state.reopening):
        return
    gist = set(("trouble",) if message.gist is None else message.gist)
    state.since_close = (state.since_close or frozenset()).union(gist, ("news",) if suspicions else ())
    if "trouble" not in gist:
        # The evidence of the earlier cycle was dealt with, and the customer has not brought it up again.
        state.case.set_aside(but=suspicions)
    if state.done and suspicions:
        reopen(state, message.at, urgent=False)
    elif not state.done:
        _weigh_reopening(state, message.at)
        retime(state, message.at)


def urgent_again(state: State, at: Instant) -> None:
    """End a quiet reopening: the clock runs at the ticket's full severity, from `at`."""
    if state.reopening and not state.done:
        state.reopening = None
        _restart(state, at)


def _weigh_reopening(state: State, at: Instant) -> None:
    said, reopening = state.since_close, state.reopening
    if said is None or reopening is None:
        return
    if "trouble" in said:
        _take_up(state, reopening.was)
        urgent_again(state, at)
        return
    courtesy = said <= {"fixed"}
    if courtesy != reopening.courtesy:
        state.reopening = Reopening(reopening.was, courtesy)
        _restart(state, at)


def _take_up(state: State, was: Severity | None) -> None:
    """Run at the last cycle's severity again, where that came from evidence that has been set aside."""
    if was and was < (state.standing or "P4"):
        state.inherited = was


def _restart(state: State, at: Instant) -> None:
    state.findings.resolve(("sla_warning", "sla_missed"), at)
    state.clock = state.clocks[-1] = Clock(at, state.rubric)


def _report(state: State, kind: TicketKind, at: Instant) -> None:
    clock = state.clock
    severity = clock.severity
    if severity is None or not state.measures(clock) or clock.due in state.hindsight.excused:
        return
    if kind == "sla_missed":
        clock.missed = most_severe(clock.missed, severity)
    if (kind, severity) in clock.reported or clock.due == NEVER:
        return
    clock.reported += ((kind, severity),)
    state.findings.enter(drafts.deadline(state, kind, at, severity))
    state.findings.settle(clock, at)
