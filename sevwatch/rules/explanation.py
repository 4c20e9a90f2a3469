"""Why a text does or does not fire: every step from words to severity, as data."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from sevwatch.model.assessment import Assessment, Risk, Rule
from sevwatch.model.facts import Reading, Value
from sevwatch.model.masking import masker_of_excerpts
from sevwatch.reading.estimate import Kind
from sevwatch.reading.scanner import Readers, Scan
from sevwatch.rules.gate import GateAnswer, answer
from sevwatch.rules.language import leaves
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.rules.rubric import Rubric
from sevwatch.rules.values import canonical_name, parse_flag

Outcome = Literal["enforced", "review", "shadow", "ceiling", "unknown", "false"]


class SignalSeen(Struct, frozen=True):
    signal: str
    sentence: str | None
    """None where a field set the signal."""
    weak: bool
    points: tuple[tuple[str, int], ...] = ()
    """The clues that added up to it."""
    by: Readers | None = None
    """Which reader set it. None for a field."""


class EncoderSaid(Struct, frozen=True):
    summary: str
    probability: float | None = None
    """Of an emergency. None where the encoder did not read the text."""
    kinds: dict[Kind, float] = {}


class Likeness(Struct, frozen=True):
    """How like what a signal `means` the likest sentence is, from 0 to 1."""

    signal: str
    score: float
    needed: float


class SignalSetAside(Struct, frozen=True):
    """Words that matched but do not count, for example because they are negated."""

    signal: str
    sentence: str
    why: str


class FieldSeen(Struct, frozen=True):
    name: str
    state: Literal["read", "unreadable", "empty", "unused"]
    value: Value | None = None


class RuleOutcome(Struct, frozen=True):
    rule: Rule
    outcome: Outcome
    lacking: tuple[str, ...]
    """For a rule that does not hold, its signals that were not seen and its fields that are unknown."""
    near: bool
    """The rule holds, or the ticket has some of what it asks about."""


class Opinion(Struct, frozen=True):
    probability: float
    threshold: float
    words: str | None
    """The words that weighed most, where the ticket is flagged."""
    sentence: str | None


class Explanation(Struct, frozen=True):
    answer: GateAnswer
    signals: tuple[SignalSeen, ...]
    set_aside: tuple[SignalSetAside, ...]
    fields: tuple[FieldSeen, ...]
    rules: tuple[RuleOutcome, ...]
    """Every rule, those that hold first."""
    risk: Risk
    unchecked: bool
    opinion: Opinion | None
    encoder: EncoderSaid | None
    """None where the rubric does not use it."""
    likeness: tuple[Likeness, ...]


def explain(
    rubric: Rubric,
    subject: str | None,
    body: str | None,
    fields: Mapping[str, Any] | None = None,
    model: SecondOpinion | None = None,
) -> Explanation:
    """Explain a ticket's first message."""
    shown = masker_of_excerpts(subject, body)
    scan = rubric.scan(subject, body)
    reading = rubric.keep(scan, fields)[0] or Reading()
    assessment = rubric.assess_reading(reading)
    opinion = None
    if model is not None:
        flag = model.flag(subject, body, rubric.encoder)
        words, sentence = (shown(flag.words), shown(flag.sentence)) if flag else (None, None)
        opinion = Opinion(model.probability(subject, body, rubric.encoder), model.threshold, words, sentence)
    return Explanation(
        answer=answer(rubric, reading),
        signals=tuple(
            SignalSeen(name, shown(hit.sentence), name in reading.weak, hit.clues, hit.by)
            if (hit := scan.hits.get(name))
            else SignalSeen(name, None, False)
            for name in reading.signals + reading.weak
        ),
        set_aside=tuple(
            SignalSetAside(name, shown(said), why)
            for name, said, why in scan.ignored
            if name not in scan.hits
        ),
        fields=tuple(_field(rubric, reading, key, raw) for key, raw in (fields or {}).items()),
        rules=_outcomes(rubric, reading, assessment),
        risk=assessment.risk,
        unchecked=reading.unchecked,
        opinion=opinion,
        encoder=_encoder_said(rubric, scan) if rubric.scanner.estimates or rubric.lacks_encoder else None,
        likeness=tuple(
            Likeness(name, round(score, 3), rubric.spec.signals[name].likeness)
            for name, score in scan.likeness.items()
        ),
    )


def _encoder_said(rubric: Rubric, scan: Scan) -> EncoderSaid:
    if rubric.lacks_encoder:
        return EncoderSaid("The encoder is missing, so the wording counts alone.")
    if (estimate := scan.estimate) is None:
        return EncoderSaid("The encoder's first pass found the text plainly routine.")
    kinds = dict(sorted(estimate.kinds.items(), key=lambda pair: -pair[1]))
    likeliest = ", ".join(f"{kind} {own:.1%}" for kind, own in list(kinds.items())[:3])
    return EncoderSaid(
        f"The encoder gives an emergency a probability of {estimate.probability:.1%} ({likeliest}).",
        round(estimate.probability, 4),
        {kind: round(own, 4) for kind, own in kinds.items()},
    )


def _field(rubric: Rubric, reading: Reading, key: str, raw: object) -> FieldSeen:
    name = canonical_name(key)
    if name in reading.unreadable:
        return FieldSeen(key, "unreadable")
    if name not in rubric.ruleset.uses and name not in rubric.spec.signals:
        return FieldSeen(key, "unused")
    value = dict(reading.fields).get(name, parse_flag(raw))
    return FieldSeen(key, "empty" if value is None else "read", value)


def _outcomes(rubric: Rubric, reading: Reading, assessment: Assessment) -> tuple[RuleOutcome, ...]:
    groups: dict[Outcome, tuple[Rule, ...]] = {
        "enforced": assessment.enforced,
        "review": assessment.review,
        "ceiling": assessment.ceilings,
        "shadow": assessment.shadow,
    }
    outcomes = {r.id: RuleOutcome(r, outcome, (), True) for outcome, rules in groups.items() for r in rules}
    fields = dict(reading.fields)
    present = {*reading.signals, *reading.weak, *fields}
    refuted = {rule.id for rule in rubric.ruleset.refute(reading.signals + reading.weak, fields)}
    for rule in rubric.rules.values():
        if rule.id not in outcomes:
            named = dict.fromkeys(leaf.name for leaf in leaves(rubric.ruleset.conditions[rule.id]))
            needed = [name for name in named if name in rule.signals or name not in rubric.spec.signals]
            outcomes[rule.id] = RuleOutcome(
                rule,
                "false" if rule.id in refuted else "unknown",
                tuple(name for name in needed if name not in present),
                near=not present.union(reading.unreadable).isdisjoint(named),
            )
    return tuple(outcomes.values())
