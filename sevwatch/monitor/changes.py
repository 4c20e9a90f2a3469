"""Telling a change of severity from an error: the agent is judged on what it could see.

- A raise is a change if a new fact came after the call, and what the agent had did not already ask for more.
- A lowering is a change if the emergency was handled first.
- A reviewer who gives a cause settles it.
"""

from sevwatch.model.facts import Message
from sevwatch.model.severity import Severity, most_severe
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor.state import Seen, State


def seen_so_far(state: State) -> Seen:
    case = state.case
    scored = case.assessment.risk.severity if case.assessment else "P4"
    floor = case.floor
    return Seen(floor, min(scored, floor or scored), most_severe(*(rule.severity for rule, _ in case.held)))


def hear(state: State, message: Message, before: Seen, *, brought_rules: bool) -> None:
    """Note what a message adds to what the agent had. `before` is the evidence without it."""
    gist, by_customer = message.gist or (), message.author == "customer"
    if "trouble" in gist or brought_rules:
        state.contained = False
    elif "fixed" in gist:
        state.contained = True
    if state.call is None or message.at <= state.call.at:
        return
    if by_customer:
        state.message_at = message.at
    if brought_rules or (by_customer and "news" in gist):
        state.news_at = message.at
        state.seen, state.first_seen = state.seen or before, state.first_seen or before


def raised_by_news(state: State, severity: Severity) -> bool:
    """Whether this severity is above the latest call through no fault of the agent."""
    called, seen = state.call.severity if state.call else None, state.seen
    if called is None or severity >= called:
        return False
    if cause := state.hindsight.causes.get(severity):
        return cause == "severity_changed"
    # A ruling that was already above the call has found the agent wrong.
    if seen is None or (state.deserved or called) < called:
        return False
    return seen.required >= called and (seen.hinted is None or seen.hinted > severity)


def lowered_after_handling(state: State, severity: Severity, *, by_agent: bool = False) -> bool:
    """Whether this severity is below the standing one because the emergency is over."""
    standing = state.standing
    if standing is None or severity <= standing:
        return False
    if cause := state.hindsight.causes.get(severity):
        return cause == "severity_changed"
    if standing not in ("P1", "P2") or state.clock.met_at == NEVER or state.outcome == "no_action":
        return False
    if state.contained or state.outcome == "action_taken":
        return True
    # With no word that it is over, a handover counts only where the rules agree that it was an emergency.
    return not by_agent and state.ruling is None and (state.case.floor or "P4") <= standing


def start_clock(state: State, severity: Severity, at: Instant) -> None:
    """A raise is clocked from the new fact, or from `at` if none is on record."""
    if severity not in state.clock.onsets and not state.done:
        state.clock.first_seen(severity, max(state.news_at or state.message_at or at, state.clock.received))
