"""The evidence, the agent's calls, and the mismatches between them."""

from msgspec import structs

from sevwatch.detectors.mismatch import UNDER, Mismatch, mismatches
from sevwatch.model import facts
from sevwatch.model.counts import Stratum
from sevwatch.model.findings import finding_id
from sevwatch.model.severity import Severity
from sevwatch.model.time import NEVER, Instant, spell_duration
from sevwatch.monitor import changes, clocks, drafts
from sevwatch.monitor.findings import ABOUT_THE_CALL, resolve
from sevwatch.monitor.state import State

_NOBODY = facts.Version("default")


def opened(state: State, fact: facts.Opened, ticket_id: str) -> None:
    state.opened = True
    _await_call(state, fact.at)
    if fact.default:
        head = fact.at, fact.seq, fact.id, fact.rubric, fact.synthetic
        state.default_call = facts.Classified(*head, fact.default, version=_NOBODY)
    if fact.reading is not None:
        brought = state.case.take(fact.reading, state.rubric, ticket_id, fact.id, new_words=False)
        compare(state, fact.at, {rule.severity for rule, _ in brought})
        clocks.retime(state, fact.at)


def message(state: State, fact: facts.Message, ticket_id: str) -> None:
    case, at, by_customer = state.case, fact.at, fact.author == "customer"
    if fact.author == "staff":
        state.clock.answer(at, state.filed)
    elif by_customer:
        _await_call(state, at)
    before, suspected = changes.seen_so_far(state), case.demand(enforced=False)
    brought = []
    if fact.reading is not None:
        brought = case.take(fact.reading, state.rubric, ticket_id, fact.id, new_words=by_customer)
    if not fact.rereads:
        changes.hear(state, fact, before, brought_rules=bool(brought))
    if by_customer and any(enforced for _, enforced in brought):
        if state.done:
            clocks.reopen(state, at, urgent=True)
        clocks.urgent_again(state, at)
    elif by_customer:
        clocks.customer_wrote(state, fact, [rule for rule, _ in brought])
    # A bot's words are not read, so its rules come from fields: a tag that the ticket got only now.
    for rule, enforced in brought if fact.author != "staff" and not fact.rereads else ():
        overlooked = state.ruling is None and state.hindsight.causes.get(rule.severity) == "agent_error"
        if (enforced or rule.severity != suspected) and not overlooked:
            state.clock.first_seen(rule.severity, at)
    if fact.reading is not None:
        compare(state, at, {rule.severity for rule, _ in brought})
        clocks.retime(state, at)


def classified(state: State, fact: facts.Classified, ticket_id: str) -> None:
    if state.call is not None and fact.severity:
        _reclassified(state, fact.severity, fact.at)
    state.call, state.call_due = fact, NEVER
    state.news_at = state.message_at = state.seen = None
    if state.ruling_cycle < state.cycle:
        state.ruling = None
    if fact.opened_at is not None and state.cycle == 1 and fact.opened_at < state.clock.received:
        state.received = fact.opened_at
        state.clock.received_earlier(fact.opened_at)
    if state.first_call is None and state.clock.answers and fact.severity:
        state.clock.first_filed(fact.severity)
    if state.case.take(fact.reading, state.rubric, ticket_id, fact.id, new_words=False):
        clocks.urgent_again(state, fact.at)
    unsure = is_unsure(state)
    if state.findings or unsure or fact.invalid:
        _check_call(state, fact, unsure)
    compare(state, fact.at)
    clocks.retime(state, fact.at)
    if state.first_call is None:
        flagged = bool(state.findings) and any(finding.kind in UNDER for finding in state.findings.values())
        state.first_call, state.stratum = fact, Stratum(fact.severity, flagged, unsure, state.case.unchecked)


def take_default(state: State, at: Instant) -> bool:
    """Let the default stand as the call, if there is one and no other."""
    if state.call is not None or state.default_call is None:
        return False
    classified(state, structs.replace(state.default_call, at=at), state.ticket_id)
    return True


def call_overdue(state: State) -> None:
    if take_default(state, state.call_due):
        return
    at, state.call_due, state.overdue = state.call_due, NEVER, True
    if state.opened and not state.done:
        within = spell_duration(state.rubric.policy.thresholds.classify_within)
        state.findings.enter(
            drafts.finding(state, "unclassified", at, f"Not classified within {within} of opening.")
        )
    compare(state, at)


def is_unsure(state: State) -> bool:
    confidence = state.call.confidence if state.call else None
    return confidence is not None and confidence < state.rubric.policy.thresholds.low_confidence


def compare(state: State, at: Instant, fresh: set[Severity] | None = None) -> None:
    """Raise mismatches. After a message, `fresh` has the severities of the rules it brought up."""
    if state.call is None and not state.overdue:
        return
    findings, assigned = state.findings, state.call.severity if state.call else None
    lapsed = bool(fresh) and state.reopening is not None
    found = list(mismatches(state.case, assigned, state.ruling, state.proposed, lapsed=lapsed))
    if findings and not any(mismatch.kind == "overclassified" for mismatch in found) and not state.ruling:
        findings.resolve(("overclassified",), at)
    for mismatch in found:
        told = findings.has(mismatch.kind, mismatch.expected)
        if fresh is None or mismatch.expected in fresh or not told:
            _raise(state, mismatch, at)
        if told and mismatch.probability is not None:
            findings.more_probable(drafts.mismatch(state, mismatch, at))


def _raise(state: State, mismatch: Mismatch, at: Instant) -> None:
    kind, expected = mismatch.kind, mismatch.expected
    by_review_alone = kind == "critical_underclassified" and state.case.floor != "P1"
    if by_review_alone and changes.raised_by_news(state, expected) and state.measures(state.clock):
        # Someone has the new fact in hand, and the P1 clock pages if nothing comes of it.
        return
    settled = state.at_rest or state.clock.handed_over_at(expected) is not None
    if settled and finding_id(kind, state.ticket_id, state.cycle, expected) in state.findings:
        return
    finding = drafts.mismatch(state, mismatch, at)
    if state.findings.enter_mismatch(finding) and settled:
        resolve(finding, at)


def _await_call(state: State, at: Instant) -> None:
    if state.call is None and not state.overdue and state.call_due == NEVER:
        state.call_due = at + state.rubric.policy.thresholds.classify_within


def _reclassified(state: State, severity: Severity, at: Instant) -> None:
    """The agent calls again. The call before is still `state.call`."""
    was = state.standing
    if was is None or severity == was:
        return
    if severity < was:
        clocks.urgent_again(state, at)
    if severity < was and changes.raised_by_news(state, severity):
        changes.start_clock(state, severity, at)
    elif state.ruling is None and changes.lowered_after_handling(state, severity, by_agent=True):
        state.case.set_aside()
    else:
        return
    state.changes += ((was, severity),)
    resolve(state.findings.enter(drafts.change(state, was, severity, at)), at)


def _check_call(state: State, fact: facts.Classified, unsure: bool) -> None:
    findings, at = state.findings, fact.at
    findings.resolve(("unclassified",), at)
    if fact.severity:
        findings.reclassified(fact.severity, at)
    if fact.invalid:
        summary = f"The agent gave no usable {' or '.join(fact.invalid)}."
        details = {"invalid": list(fact.invalid)}
        findings.enter(drafts.finding(state, "invalid_classification", at, summary, details=details))
    else:
        findings.resolve(("invalid_classification",), at)
    if unsure:
        summary = f"Filed {fact.severity or 'unusably'} with a confidence of {fact.confidence:.2f}."
        findings.enter(drafts.finding(state, "low_confidence", at, summary, expert_review_status="pending"))
    else:
        findings.resolve(("low_confidence",), at)
    if state.done:
        findings.resolve(ABOUT_THE_CALL, at)
