"""Gathers from history what a recovery verdict rests on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sevwatch.detectors import recovery
from sevwatch.detectors.recovery import CompletedCall, Judgement, Reason, Standard, count
from sevwatch.detectors.shift import spell_version
from sevwatch.history.tickets import History, Past
from sevwatch.history.versions import mark_shifted
from sevwatch.model.counts import Counts
from sevwatch.model.errors import UserError
from sevwatch.model.facts import Acted, Classified, Message, Version
from sevwatch.model.findings import Kind
from sevwatch.model.time import DAY, Instant, rfc3339
from sevwatch.monitor.admission import SKEW
from sevwatch.monitor.counting import increments_of
from sevwatch.recovery.calls import FAILED, calls_of
from sevwatch.recovery.record import Counted, Marker, Outcomes, SliceVerdict, Verification
from sevwatch.recovery.standards import standard_for

_OUTCOME_WINDOW = 7 * DAY
_ADVICE: dict[Reason, tuple[str, str]] = {
    "recurred": ("The failure recurred after the {action}.", "Diagnose from the recurrences."),
    "enforced": ("Paused, and nothing has started since.", "Fix the agent, resume it, and count."),
    "not_enforced": (
        "The pause is not enforced: a classification started after it.",
        "Find the path that still reaches the agent.",
    ),
    "undatable": (
        "Undatable: a classification finished after the pause, with no started_at.",
        "Find the path it took, and send started_at with each classification.",
    ),
    "no_failure": ("No failure of this kind was seen.", "Check the agent, the kind and the period."),
    "no_action": ("No action is recorded since the failure.", "Record the pause or fix, then count."),
    "feed_silent": ("The feed is silent, so nothing says how the agent does now.", "Restore the feed."),
    "other_model": (
        "Too few on the model that failed; another has served since the {action}.",
        "Count the failing slice alone. If the switch was the fix, record it as a fix with its model.",
    ),
    "other_mix": (
        "Clean, but on other kinds of ticket than those that failed.",
        "Count the failing slice alone.",
    ),
    "too_few": (
        "{total:,} of the {needed:,} classifications needed since the {action}.",
        "Keep counting real tickets of the failing kind; if none arrive, restore the feed.",
    ),
    "bound_too_wide": ("The rate's 95% bound is not yet within its limit.", "Keep counting."),
    "before_action": (
        "Recovered before the action: the classifications just before it were already clean.",
        "Find what else changed.",
    ),
    "after_action": ("Recovered after the {action}.", "Watch for a recurrence, and for the outcomes."),
}


@dataclass
class _Evidence:
    calls: list[CompletedCall] = field(default_factory=list)
    agents: set[str] = field(default_factory=set)
    synthetic: list[Instant] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    rubrics: dict[str, Instant] = field(default_factory=dict)
    reopened: set[str] = field(default_factory=set)
    wrote_again: set[str] = field(default_factory=set)
    customers: defaultdict[str, list[tuple[Instant, str]]] = field(default_factory=lambda: defaultdict(list))


def marker(action: Acted) -> Marker:
    return Marker(rfc3339(action.at), action.action, action.by, action.reason, action.model, action.prompt)


def verify(
    history: History, agent: str, kind: str, *, since: Instant = -math.inf, feed_silent: bool = False
) -> Verification:
    """`since` leaves out the calls of earlier incidents."""
    return verify_with_tickets(history, agent, kind, since, feed_silent)[0]


def verify_with_tickets(
    history: History, agent: str, kind: str, since: Instant, feed_silent: bool
) -> tuple[Verification, dict[Counted, list[str]]]:
    """The record, and the tickets behind each of its counts."""
    known = next((each for each in FAILED if each == kind), None)
    if known is None:
        raise UserError(f"{kind!r} is no kind of finding about an agent; choose from {', '.join(FAILED)}")
    # An action dated ahead would hide every recurrence until then.
    done = (each for each in history.actions() if each.agent == agent and each.at <= history.now + SKEW)
    actions = recovery.in_order(done)
    evidence = _gather(history, agent, known, actions, since)
    if agent not in (agents := evidence.agents) and not actions:
        seen = f"those seen are {', '.join(sorted(agents)[:10])}" if agents else "none has been seen"
        raise UserError(f"no classification or action names the agent {agent!r}; {seen}")
    calls = mark_shifted(evidence.calls, evidence.counts) if known == "behaviour_shift" else evidence.calls
    standard = standard_for(known, history.rubric.policy)
    judged = recovery.judge_recovery(calls, actions, standard, feed_silent=feed_silent)

    after, start = count(judged.after), judged.start
    action = start.action.replace("_", " ") if start else "action"
    summary, next_check = _ADVICE[judged.reason]
    parts = {"before": judged.before, "after": judged.after}
    tickets = _tickets_behind(judged, evidence, history.now)
    record = Verification(
        agent_id=agent,
        kind=known,
        verdict=judged.verdict,
        timing=judged.reason if judged.reason in ("before_action", "after_action") else None,
        reason=judged.reason,
        summary=summary.format(
            action=action.replace("resume", "resumption"), total=after.total, needed=judged.needed
        ),
        next_check=next_check,
        before=count(judged.before),
        just_before=count(judged.just_before),
        after=after,
        needed=judged.needed,
        pause=judged.pause,
        in_flight=judged.in_flight,
        synthetic=sum(at >= start.at for at in evidence.synthetic) if start else 0,
        window={
            "first_failure": rfc3339(judged.before[0].placed) if judged.before else None,
            "counted_from": rfc3339(start.at) if start else None,
            "until": rfc3339(history.now),
        },
        actions=[marker(each) for each in actions if each.at >= since],
        versions={name: Counter(spell_version(c.version) for c in part) for name, part in parts.items()},
        mix={name: _mix(part) for name, part in parts.items()},
        other_slices=[_slice(name, part, judged, standard) for name, part in judged.others.items()],
        other_changes=_other_changes(calls, actions, evidence.rubrics, judged),
        recurrences=tickets["failed_after"][:100],
        not_checked=_not_checked(known, judged),
        outcomes=Outcomes(
            len(tickets["reopened"]), len(tickets["contacted_again"]), len(tickets["too_recent"])
        ),
    )
    return record, tickets


def _gather(history: History, agent: str, kind: Kind, actions: list[Acted], since: Instant) -> _Evidence:
    evidence = _Evidence()
    for past in history.tickets():
        with history.sparing(past):
            state = past.state
            called = [fact for fact in past.ticket.facts if type(fact) is Classified]
            evidence.agents.update(fact.version.agent for fact in called)
            if state.synthetic:
                evidence.synthetic += [fact.at for fact in called[:1] if fact.version.agent == agent]
                continue
            evidence.calls += (
                c for c in calls_of(past, agent, kind, history.rubric, actions) if c.at >= since
            )
            if state.first_call:
                version, at = state.rubric.version, state.first_call.at
                if state.first_call.rubric == state.rubric.digest:
                    evidence.rubrics[version] = min(at, evidence.rubrics.get(version, at))
                if kind == "behaviour_shift" and state.first_call.version.agent == agent:
                    evidence.counts.apply(increments_of(state, (), None))
            _note_outcome(past, evidence)
    return evidence


def _note_outcome(past: Past, evidence: _Evidence) -> None:
    state, ticket_id = past.state, past.ticket.id
    if state.cycle > 1:
        evidence.reopened.add(ticket_id)
    # A ticket that was merged into another has handed its clocks over.
    handovers = (at for clock in state.clocks[:1] for at in clock.handovers)
    if state.first_call and (handled := min(handovers, default=None)) is not None:
        written = (
            fact.at for fact in past.ticket.facts if type(fact) is Message and fact.author == "customer"
        )
        if any(handled < at <= state.first_call.at + _OUTCOME_WINDOW for at in written):
            evidence.wrote_again.add(ticket_id)
    for customer in {text.customer_id for text in past.texts.values() if text.customer_id}:
        evidence.customers[customer].append((state.received, ticket_id))


def _tickets_behind(judged: Judgement, evidence: _Evidence, now: Instant) -> dict[Counted, list[str]]:
    again = set(evidence.wrote_again)
    for tickets in evidence.customers.values():
        tickets.sort()
        pairs = pairwise(tickets)
        again.update(ticket_id for (at, ticket_id), (later, _) in pairs if later - at <= _OUTCOME_WINDOW)
    after = {call.ticket_id: call.at for call in judged.after if call.failed is not None}

    def tickets_of(calls: Sequence[CompletedCall], *results: bool) -> list[str]:
        return list(dict.fromkeys(call.ticket_id for call in calls if call.failed in results))

    return {
        "before": tickets_of(judged.before, True, False),
        "failed_before": tickets_of(judged.before, True),
        "after": list(after),
        "failed_after": tickets_of(judged.after, True),
        "reopened": [each for each in after if each in evidence.reopened],
        "contacted_again": [each for each in after if each in again],
        "too_recent": [each for each, at in after.items() if at > now - _OUTCOME_WINDOW],
    }


def _slice(name: str, calls: list[CompletedCall], judged: Judgement, standard: Standard) -> SliceVerdict:
    enough = count(calls).total >= (judged.needed or math.inf) and standard.clean(calls)
    return SliceVerdict(name, "recovered" if enough else "insufficient_evidence", count(calls))


def _mix(calls: Sequence[CompletedCall]) -> dict[str, int]:
    counted = {call.ticket_id: call.topics for call in calls if call.failed is not None}
    return Counter(topic for topics in counted.values() for topic in sorted(topics) or ["no rule"])


def _other_changes(
    calls: Sequence[CompletedCall], actions: Sequence[Acted], rubrics: dict[str, Instant], judged: Judgement
) -> list[str]:
    """Versions and rubrics that appeared after the first failure, and that no action announced."""
    onset = judged.before[0].placed if judged.before else math.inf
    firsts: dict[Version, Instant] = {}
    for call in calls:
        firsts[call.version] = min(call.placed, firsts.get(call.version, call.placed))
    changes = [(at, f"rubric {version}") for version, at in rubrics.items()]
    changes += [
        (at, spell_version(version))
        for version, at in firsts.items()
        if not any(_announces(action, version) for action in actions)
    ]
    return [f"{what} first seen at {rfc3339(at)}" for at, what in sorted(changes) if at > onset]


def _announces(action: Acted, version: Version) -> bool:
    named = action.model or action.prompt
    return bool(named) and action.model in (None, version.model) and action.prompt in (None, version.prompt)


def _not_checked(kind: Kind, judged: Judgement) -> list[str]:
    gaps = ["Whether the action caused the change: only the order of events is known."]
    if kind in ("critical_underclassified", "underclassified"):
        gaps.append("Severe tickets that no enforced rule matched and nobody reviewed.")
        if any(call.failed and not call.topics for call in judged.before):
            gaps.append("Whether the later tickets resemble the failures that only a ruling found.")
    if kind == "critical_underclassified":
        gaps.append("P1s filed as P2, which are of the kind underclassified.")
    if kind.endswith("misclassification_rate"):
        gaps.append("In files, audits that state no audit_probability.")
    if undated := sum(call.started_at is None for call in judged.after):
        gaps.append(f"When {undated:,} classification(s) started: they are placed by when they finished.")
    return gaps
