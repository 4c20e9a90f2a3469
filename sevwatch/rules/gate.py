"""The gate: the severity that the rubric alone gives a ticket, for an agent to ask before it files one."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from sevwatch.model.assessment import Assessment, Risk, Rule
from sevwatch.model.facts import Reading
from sevwatch.model.severity import Severity
from sevwatch.reading.encoder.supply import WITHOUT_ENCODER, Supply
from sevwatch.rules.loading import load_rubric
from sevwatch.rules.rubric import Rubric

UNCHECKED = (
    "The text is unchecked, not clean: no reader covers its language, or it is too long to read whole."
)
_ENFORCED = 0.95
_REVIEW = 0.5
_NO_EVIDENCE = 0.4
_PER_KNOWN_FACTOR = 0.1


class GateAnswer(Struct, frozen=True):
    """Holds none of the customer's text, so it is safe to log."""

    severity_level: Severity
    confidence_score: float
    """The strength of the evidence, on a fixed scale; not a probability.

    0.95: an enforced rule. 0.5: only a review rule. Otherwise the risk score decides: 0.4, and 0.1 more
    for each of its five factors that is known. 0 where no rule decides and the text could not be read.
    """
    reasoning: str
    matched_rules: tuple[str, ...]
    """The ids of the enforced and review rules that hold."""
    signals: tuple[str, ...]
    risk_score: int
    needs_review: bool
    """The level rests on weak evidence, or part of the ticket could not be read."""
    rubric_version: str


class Gate:
    """Safe to share between threads. `rubric` is a file or a shipped name; without it, the default."""

    def __init__(self, rubric: Rubric | str | Path | None = None) -> None:
        if not isinstance(rubric, Rubric):
            supply = Supply()
            rubric = load_rubric(rubric).reading_with(supply)
            if rubric.scanner.uses_encoder:
                supply.attempt()
            if supply.warning:
                warnings.warn(supply.warning, RuntimeWarning, stacklevel=2)
        self._rubric = rubric

    def check(
        self, subject: str | None = None, body: str | None = None, fields: Mapping[str, Any] | None = None
    ) -> GateAnswer:
        reading, _ = self._rubric.read(subject, body, fields)
        return answer(self._rubric, reading or Reading())


def answer(rubric: Rubric, reading: Reading) -> GateAnswer:
    assessment = rubric.assess_reading(reading)
    severity, deciding = _decide(assessment)
    risk = assessment.risk
    if deciding is None:
        known = sum(points is not None for _, points in risk.parts)
        confidence = 0.0 if reading.unchecked else round(_NO_EVIDENCE + _PER_KNOWN_FACTOR * known, 2)
    else:
        confidence = _REVIEW if deciding in assessment.review else _ENFORCED
    reasons = _reasons(assessment, reading)
    if rubric.lacks_encoder:
        reasons.append(WITHOUT_ENCODER)
    return GateAnswer(
        severity_level=severity,
        confidence_score=confidence,
        reasoning=" ".join(reasons),
        matched_rules=tuple(r.id for r in (*assessment.enforced, *assessment.review, *assessment.ceilings)),
        signals=reading.signals + reading.weak,
        risk_score=risk.score,
        needs_review=(severity != "P1" and (reading.unchecked or bool(reading.unreadable)))
        or deciding in assessment.review,
        rubric_version=rubric.version,
    )


def _decide(assessment: Assessment) -> tuple[Severity, Rule | None]:
    """The level, and the rule that sets it if one does. A ceiling caps the score but never a rule."""
    severity, deciding = assessment.risk.severity, None
    if assessment.ceilings and assessment.ceilings[-1].severity >= severity:
        deciding = assessment.ceilings[-1]
        severity = deciding.severity
    if assessment.enforced and assessment.enforced[0].severity <= severity:
        deciding = assessment.enforced[0]
        severity = deciding.severity
    if assessment.review and assessment.review[0].severity < severity:
        deciding = assessment.review[0]
        severity = deciding.severity
    return severity, deciding


def _reasons(assessment: Assessment, reading: Reading) -> list[str]:
    reasons = [f"Rule {rule.id} holds: {rule.text}." for rule in (*assessment.enforced, *assessment.ceilings)]
    reasons += [f"Rule {rule.id} asks for a review: {rule.text}." for rule in assessment.review]
    reasons = [*(reasons or ["No rule holds."]), describe_risk(assessment.risk)]
    if reading.unreadable:
        reasons.append(f"Unreadable, so unknown: {', '.join(reading.unreadable)}.")
    if reading.unchecked:
        reasons.append(UNCHECKED)
    return reasons


def describe_risk(risk: Risk) -> str:
    known = [f"{factor} {points}" for factor, points in risk.parts if points is not None]
    if not known:
        return "No risk factor is known."
    unknown = (
        "" if risk.complete else f"; {len(risk.parts) - len(known)} of {len(risk.parts)} factors unknown"
    )
    return f"Risk score {risk.score} ({risk.severity}): {', '.join(known)}{unknown}."
