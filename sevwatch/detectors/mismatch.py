"""Comparing the agent's call with what the rules, the risk score and reviewers require."""

from collections.abc import Iterator
from typing import NamedTuple

from sevwatch.detectors.evidence import Case
from sevwatch.model.assessment import Rule
from sevwatch.model.findings import Finding, TicketKind
from sevwatch.model.severity import SEVERITIES, Severity, most_severe

UNDER: tuple[TicketKind, ...] = ("critical_underclassified", "underclassified", "suspected_underclassified")
"""Strongest first. A ticket has one of them for each expected severity."""
MISMATCH: tuple[TicketKind, ...] = (*UNDER, "overclassified")
_RULING, _REVIEWER = "the ruling is", "a reviewer says"


class Mismatch(NamedTuple):
    kind: TicketKind
    expected: Severity
    summary: str
    rules: tuple[Rule, ...] = ()
    signals: tuple[str, ...] = ()
    probability: float | None = None


def mismatches(
    case: Case,
    assigned: Severity | None,
    ruling: Severity | None,
    raised_to: Severity | None,
    *,
    lapsed: bool = False,
) -> Iterator[Mismatch]:
    """`assigned` is None for an unusable or overdue call. `raised_to` is a review that awaits consensus.

    `lapsed` says that the call belongs to a cycle that is over, so that it covers no new suspicion.
    """
    seen = case.assessment
    routine_ticket = seen and not (case.unseen or seen.ceilings or ruling or raised_to or seen.risk.complete)
    if seen and routine_ticket and assigned and assigned <= seen.risk.severity:
        return
    # A missing call is a finding of its own, and a mismatch only where the ticket is urgent.
    standing = most_severe(assigned or "P3", ruling) or "P3"
    said = f"Filed {assigned}" if assigned else "No usable severity"
    routine = assigned not in ("P1", "P2")

    if floor := case.demand(enforced=True):
        critical = floor == "P1" and routine
        if floor < standing or critical:
            rules = _rules(case, floor, enforced=True)
            summary = f"{said}, but {_names(rules)} requires {floor}."
            kind: TicketKind = "critical_underclassified" if critical else "underclassified"
            yield Mismatch(kind, floor, summary, rules, _signals(rules))
            standing = min(standing, floor)

    if routine and "P1" in (ruling, raised_to):
        rules = tuple(dict.fromkeys(rule for rule, _ in case.held if rule.severity == "P1"))
        who = _RULING if ruling == "P1" else _REVIEWER
        yield Mismatch("critical_underclassified", "P1", f"{said}, but {who} P1.", rules, _signals(rules))
        standing = "P1"

    if case.assessment is None:
        return
    risk, ceilings = case.assessment.risk, case.assessment.ceilings
    ceiling = max((rule.severity for rule in ceilings), default=None)
    scored = max(risk.severity, ceiling or risk.severity)
    if scored < standing and (case.ruled_score is None or scored < case.ruled_score):
        summary = f"{said}, but a risk score of {risk.score} means {scored}."
        yield Mismatch("underclassified", scored, summary, (), risk.signals)
        standing = scored

    suspicion = case.demand(enforced=False)
    if suspicion and suspicion < (max(standing, "P3") if lapsed else standing):
        rules = _rules(case, suspicion, enforced=False)
        lead = "Reopened, and" if lapsed else f"{said}, but"
        summary = f"{lead} {_names(rules)} suggests {suspicion}."
        signals = _signals(rules)
        yield Mismatch(
            "suspected_underclassified", suspicion, summary, rules, signals, case.probability(signals)
        )

    if assigned is None or ruling is not None:
        return
    if ceiling and assigned < (allowed := min(ceiling, floor or ceiling)):
        summary = f"{said}, but {_names(ceilings)} allows at most {allowed}."
        yield Mismatch("overclassified", allowed, summary, ceilings, _signals(ceilings))
    elif risk.complete:
        allowed = min(risk.severity, floor or "P4", suspicion or "P4")
        if SEVERITIES.index(allowed) - SEVERITIES.index(assigned) >= 2:
            summary = f"{said}, but with every factor known the risk score is {risk.score}."
            yield Mismatch("overclassified", allowed, summary)


def raised_by_review(finding: Finding) -> bool:
    """A finding keeps its first telling, so that says who found it."""
    return any(f", but {who} P1." in finding.summary for who in (_RULING, _REVIEWER))


def _rules(case: Case, severity: Severity, *, enforced: bool) -> tuple[Rule, ...]:
    return tuple(r for r, strong in case.unseen.items() if strong == enforced and r.severity == severity)


def _signals(rules: tuple[Rule, ...]) -> tuple[str, ...]:
    return tuple(signal for rule in rules for signal in rule.signals)


def _names(rules: tuple[Rule, ...]) -> str:
    others = f" (and {len(rules) - 1} more)" if len(rules) > 1 else ""
    return f"rule {rules[0].id}{others}"
