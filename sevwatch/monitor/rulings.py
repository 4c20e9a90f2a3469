"""Reviews of a ticket, and what a ruling does to its findings and its clock."""

from sevwatch.detectors.mismatch import MISMATCH
from sevwatch.model.facts import Reviewed
from sevwatch.model.identity import identity
from sevwatch.model.severity import Severity, most_severe
from sevwatch.model.time import NEVER, Instant
from sevwatch.monitor import calls, changes, clocks, drafts
from sevwatch.monitor.consensus import Panel, Ruling
from sevwatch.monitor.findings import resolve
from sevwatch.monitor.state import State


def reviewed(state: State, fact: Reviewed, ticket_id: str) -> None:
    panel = state.panel = state.panel or Panel()
    severity, at, standing = fact.severity, fact.at, state.standing
    if fact.purpose == "audit" and fact.edition >= 2 and _audit_only_counts(state, panel, fact):
        return
    ruling = panel.hear(fact, needs_two=_needs_two(state, severity) or _overturns_a_p1(state, panel, fact))
    if fact.purpose == "calibration":
        return
    raises = standing is not None and severity < standing
    if raises:
        change = changes.raised_by_news(state, severity)
    else:
        # An auditor judges the customer's words, and does not see how the ticket was handled.
        change = fact.purpose == "override" and changes.lowered_after_handling(state, severity)
    deserved = _deserved(state, severity, change)
    if fact.purpose == "audit":
        state.audit_answers = {**state.audit_answers, severity: deserved}
    elif severity < "P3" and not state.at_rest:
        clocks.urgent_again(state, at)
    if raises and change:
        changes.start_clock(state, severity, at)
    if ruling:
        _ruled(state, ruling, ticket_id, change)
        state.deserved = deserved
    if panel.disputed:
        opinions = " and ".join(sorted(review.severity for review in panel.opinions.values()))
        who = "An expert" if len(panel.opinions) >= 3 else "An expert or a third reviewer"
        _disagree(state, at, f"Reviewers differ ({opinions}). {who} decides.")
    calls.compare(state, at, {severity})
    if not ruling:
        state.findings.reviewed("disputed" if panel.disputed else "pending", state.cycle)
    clocks.retime(state, at)


def _audit_only_counts(state: State, panel: Panel, audit: Reviewed) -> bool:
    """Take an audit that repeats the ruling or would lower what stands. False for any other."""
    severity, stands = audit.severity, _protected(state)
    lower = stands is not None and stands < severity
    over = state.at_rest or state.contained
    if not (lower or severity == state.ruling or (over and severity == state.upheld)):
        return False
    if audit.role == "expert" and severity == state.ruling == stands and (panel.challenge or panel.opinions):
        # An expert has looked again, and a ruling that lowers nothing says so.
        return False
    panel.count_audit(audit, challenges=lower)
    raised_by_news = severity < (state.standing or severity) and changes.raised_by_news(state, severity)
    state.audit_answers = {**state.audit_answers, severity: _deserved(state, severity, raised_by_news)}
    if lower:
        _disagree(state, audit.at, f"An audit says {severity}. {stands} stands until an expert looks again.")
    return True


def _protected(state: State) -> Severity | None:
    """What no audit may lower: a ruling, an open page, and the P1 clock that is on its way to one."""
    paging = (f.expected for f in state.findings.values() if f.status == "open" and f.lane == "page")
    running = state.clock.severity == "P1" and state.clock.met_at == NEVER and state.measures(state.clock)
    return most_severe(state.ruling, state.upheld, "P1" if running else None, *paging)


def _disagree(state: State, at: Instant, summary: str) -> None:
    state.findings.enter(drafts.finding(state, "review_disagreement", at, summary)).summary = summary


def _needs_two(state: State, severity: Severity) -> bool:
    high_risk = set(state.rubric.policy.reviews.high_risk_categories)
    return (
        calls.is_unsure(state)
        or any(high_risk.intersection(rule.categories) for rule, _ in state.case.held)
        or (state.case.floor == "P1" and severity != "P1")
    )


def _overturns_a_p1(state: State, panel: Panel, review: Reviewed) -> bool:
    """Whether it would lower what someone else ruled P1, while the ticket has yet to be handled."""
    waiting = state.ruling == "P1" and state.clock.met_at == NEVER and not state.at_rest
    if not (waiting and panel.rulings and review.severity != "P1" and review.edition >= 2):
        return False
    return any(identity(each.reviewer) != identity(review.reviewer) for each in panel.rulings[-1].reviews)


def _deserved(state: State, severity: Severity, change: bool) -> Severity:
    """What a review at this severity says of the agent's first call."""
    agrees_with_a_change = severity == state.standing and any(to == severity for _, to in state.changes)
    if change or agrees_with_a_change:
        return state.deserved or (state.first_call and state.first_call.severity) or severity
    return severity


def _ruled(state: State, ruling: Ruling, ticket_id: str, change: bool) -> None:
    findings, severity, at, was = state.findings, ruling.severity, ruling.at, state.standing
    differs = severity != state.ruling
    state.ruling, state.ruling_cycle, state.inherited = severity, state.cycle, None
    findings.resolve(("invalid_classification", "unclassified"), at)
    if differs:
        findings.resolve(("override", "severity_changed"), at)
    if change and was:
        state.changes += ((was, severity),)
        findings.ruled(min(was, severity), state.cycle, at, call_upheld=not state.overridden)
        finding = findings.enter(drafts.change(state, was, severity, at, ruling, ticket_id))
        if was < severity:
            findings.resolve(MISMATCH, at)
        if was < severity or state.at_rest or state.clock.handed_over_at(severity) is not None:
            resolve(finding, at)
    elif differs or not state.changes:
        findings.ruled(severity, state.cycle, at)
        if differs and state.call and severity != state.call.severity:
            state.overridden = True
            override = drafts.override(state, state.call.severity, ruling, ticket_id)
            findings.enter(override)
            if state.at_rest:
                resolve(override, at)
    else:
        # It repeats a ruling that followed a change, so it says nothing against the call.
        findings.ruled(severity, state.cycle, at, call_upheld=not state.overridden, only_open=True)
    state.case.set_aside()
