"""A ticket's classifications as evidence about one kind of finding: of that kind or not, failed or clean."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sevwatch.detectors.recovery import CompletedCall, pause_at
from sevwatch.history.tickets import Past
from sevwatch.history.wording import assess, messages_of
from sevwatch.model.counts import Clocked, Ended
from sevwatch.model.facts import Acted, Classified
from sevwatch.model.findings import Kind
from sevwatch.model.policy import Thresholds
from sevwatch.model.severity import Severity
from sevwatch.monitor.changes import seen_so_far
from sevwatch.monitor.counting import increments_of
from sevwatch.monitor.machine import TicketState
from sevwatch.rules import Rubric


class _JudgedCall(NamedTuple):
    past: Past
    call: Classified
    truth: Severity | None
    """The last ruling or, without one, what the enforced rules require."""
    late: bool
    limits: Thresholds

    @property
    def first(self) -> bool:
        return self.call is self.past.state.first_call

    @property
    def ruling(self) -> Severity | None:
        """On what the agent could see."""
        return self.past.state.deserved

    def raised(self, *kinds: Kind) -> bool:
        return any(f.kind in kinds and f.expert_review_status != "dismissed" for f in self.past.findings)


def _critical(seen: _JudgedCall) -> bool | None:
    return (seen.late or seen.call.severity not in ("P1", "P2")) if seen.truth == "P1" else None


def _under(seen: _JudgedCall) -> bool | None:
    state = seen.past.state
    scored = (state.first_seen if seen.first and state.first_seen else seen_so_far(state)).required
    truth = seen.ruling or min(seen.truth or "P4", scored)
    return None if truth == "P4" else (seen.call.severity or "P3") > truth


def _suspected(seen: _JudgedCall) -> bool | None:
    state = seen.past.state
    hinted = [rule.severity for rule, enforced in state.case.held if not enforced]
    if seen.first and state.first_seen:
        hinted = [severity for severity in hinted if severity == state.first_seen.hinted]
    if not hinted or (seen.ruling and seen.ruling > min(hinted)):
        return None
    return (seen.call.severity or "P3") > min(hinted)


def _over(seen: _JudgedCall) -> bool | None:
    assessment = seen.past.state.case.assessment
    judged = assessment and (assessment.ceilings or assessment.risk.complete)
    return seen.raised("overclassified") if judged and seen.first else None


def _override(seen: _JudgedCall) -> bool | None:
    return seen.call.severity != seen.ruling if seen.ruling and seen.first else None


def _sla(kind: Kind) -> Callable[[_JudgedCall], bool | None]:
    def failed(seen: _JudgedCall) -> bool | None:
        timed = any(type(increment.cell) is Clocked for increment in increments_of(seen.past.state, (), None))
        return seen.raised(kind) if seen.first and (timed or seen.raised(kind)) else None

    return failed


def _below(confidence: float | None, limit: float) -> bool | None:
    return None if confidence is None else confidence < limit


def _ended(seen: _JudgedCall, first: Severity) -> Ended | None:
    if not seen.first or seen.call.severity != first:
        return None
    return next((m.cell for m in increments_of(seen.past.state, (), None) if type(m.cell) is Ended), None)


def _audited(seen: _JudgedCall, only: Severity | None) -> bool | None:
    audit = _audit(seen.past) if seen.first else None
    truth = audit[1] if audit else None
    if only and seen.first and seen.ruling == only != seen.call.severity:
        return True
    return seen.call.severity != truth if truth and only in (None, truth) else None


def _audit(past: Past) -> tuple[float, Severity | None] | None:
    panel, draw = past.state.panel, past.ticket.draw
    if draw is not None:
        return (draw.probability, past.state.audited) if draw.drawn else None
    stated = next((r.audit_probability for r in panel.audits if r.audit_probability), None) if panel else None
    return (stated, past.state.audited) if stated else None


FAILED: Mapping[Kind, Callable[[_JudgedCall], bool | None]] = {
    "critical_underclassified": _critical,
    "underclassified": _under,
    "suspected_underclassified": _suspected,
    "overclassified": _over,
    "low_confidence": lambda seen: _below(seen.call.confidence, seen.limits.low_confidence),
    "invalid_classification": lambda seen: bool(seen.call.invalid),
    "unclassified": lambda seen: seen.late if seen.first and seen.past.state.opened else None,
    "override": _override,
    "sla_warning": _sla("sla_warning"),
    "sla_missed": _sla("sla_missed"),
    "low_mean_confidence": lambda seen: (
        _below(seen.call.confidence, seen.limits.mean_confidence) if seen.first else None
    ),
    "p4_escalation_rate": lambda seen: ended.raised if (ended := _ended(seen, "P4")) else None,
    "p1_no_action_rate": lambda seen: ended.no_action if (ended := _ended(seen, "P1")) else None,
    "misclassification_rate": lambda seen: _audited(seen, None),
    "p1_misclassification_rate": lambda seen: _audited(seen, "P1"),
    # Whether a version shifted is known only from all its tickets, so the caller fills this in.
    "behaviour_shift": lambda seen: False if seen.first else None,
}
"""The kinds that are about the agent. None means that the call is not of the failing kind."""


def calls_of(
    past: Past, agent: str, kind: Kind, rubric: Rubric, actions: Sequence[Acted]
) -> Iterator[CompletedCall]:
    state, ruling = past.state, past.state.deserved
    own = [fact for fact in past.ticket.facts if type(fact) is Classified and fact.version.agent == agent]
    if not own:
        return
    rules = {rule.id: rule.severity for rule, enforced in state.case.held if enforced}
    if kind == "critical_underclassified" and ruling == "P1" and not rules:
        # A rule written since then can say what this ticket was about.
        rules = {rule.id: rule.severity for rule in assess(rubric, messages_of(past)).enforced}
    for call in own:
        first = call is state.first_call
        truth = (ruling or state.first_floor) if first else _later_truth(state, call)
        topics = frozenset(name for name, severity in rules.items() if severity == truth)
        late = first and state.overdue and not _held_up(actions, state.received, call.at)
        yield CompletedCall(
            past.ticket.id,
            call.at,
            call.started_at,
            call.version,
            FAILED[kind](_JudgedCall(past, call, truth, late, rubric.policy.thresholds)),
            topics if kind in ("critical_underclassified", "underclassified") else frozenset(),
            call.confidence if first else None,
            state.stratum if first else None,
            _audit(past) if first else None,
            ruling,
        )


def _later_truth(state: TicketState, call: Classified) -> Severity | None:
    """A later call may have had more facts than the first, and may itself be a change of severity."""
    if any(call.severity in change for change in state.changes) and not state.overridden:
        return call.severity
    return state.upheld or (state.seen.floor if state.seen else state.case.floor)


def _held_up(actions: Sequence[Acted], received: float, called: float) -> bool:
    """A ticket that waited through a pause or a fix is backlog, not a new case of lateness."""
    return pause_at(actions, received) is not None or any(received < a.at <= called for a in actions)
