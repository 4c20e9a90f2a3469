"""Suggested rules for what the rubric missed, and exceptions for rules that reviewers keep dismissing."""

import heapq
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from sevwatch.detectors.estimates.intervals import lower_bound
from sevwatch.history.tickets import History
from sevwatch.history.wording import assess, excerpt, messages_of
from sevwatch.model.severity import Severity
from sevwatch.model.time import Instant, rfc3339
from sevwatch.refinement.backtest import days_between
from sevwatch.refinement.discovery import Discovery, Labelled, discover
from sevwatch.refinement.drafts import Draft, Messages
from sevwatch.refinement.induction import TicketTraits
from sevwatch.refinement.patches import as_yaml
from sevwatch.refinement.terms import fields_of, phrases_of
from sevwatch.rules import Rubric
from sevwatch.rules.labelled import LabelledMessage

PRECISION = 0.7
_EXCEPTION_PRECISION = 1.0
"""An exception that costs one confirmed finding is not worth the quiet."""
_MOST_REVIEWED = 20_000
_MOST_UNREVIEWED = 20_000
_ENOUGH_CONFIRMATIONS = 30
_EXAMPLES = 3
_THEN = re.compile(r"if\b(.*)\bthen\b(.*)", re.IGNORECASE | re.DOTALL)


class Suggestion(Struct, frozen=True, kw_only=True):
    id: str
    kind: Literal["rule", "exception"]
    severity: Severity
    reads_as: str
    support: int
    """The overrides it would have caught, or the dismissed findings it would have spared."""
    validated_from: str
    validated_right: int
    validated_wrong: int
    precision_lower_bound: float
    """One-sided 95%, on the tickets it was not learned from."""
    added_pages_per_day: float
    added_findings_per_day: float
    tickets: list[str]
    patch: dict[str, Any]


class Suggestions(Struct, frozen=True):
    suggestions: list[Suggestion]
    reviewed: int
    missed: int
    """Raised to P1 or P2 by review, and by no enforced rule."""
    notes: list[str]


@dataclass(frozen=True)
class _Case:
    id: str
    at: Instant
    call: Severity
    label: Severity | None
    messages: Messages
    rubric: Rubric

    @cached_property
    def traits(self) -> TicketTraits:
        return TicketTraits(phrases_of(self.messages), fields_of(self.messages))

    @cached_property
    def held(self) -> dict[str, Severity]:
        """The rules that hold today, which may not be those it was judged by."""
        assessment = assess(self.rubric, self.messages)
        return {
            rule.id: rule.severity for rule in (*assessment.enforced, *assessment.review, *assessment.shadow)
        }

    def floor(self, *modes: str) -> Severity:
        rules = self.rubric.rules
        return min((level for name, level in self.held.items() if rules[name].mode in modes), default="P4")


@dataclass
class _Sample:
    reviewed: list[_Case] = field(default_factory=list)
    unreviewed: list[_Case] = field(default_factory=list)
    stands_for: float = 1.0
    """How many unreviewed tickets each one kept stands for."""
    days: float = 1.0

    def per_day(self, cases: Sequence[_Case]) -> float:
        return round(sum(1 if case.label else self.stands_for for case in cases) / self.days, 2)


def suggest(history: History, precision: float = PRECISION, since: Instant = -math.inf) -> Suggestions:
    sample, rubric = _sample(history, since), history.rubric
    found: list[Suggestion] = []
    notes: list[str] = []
    missed: set[str] = set()
    drafts: list[Draft] = []
    for severity in ("P1", "P2"):
        cases, presumed = _cases_for(severity, sample, drafts)
        missed.update(case.id for case in cases if case.label == severity)
        labelled = [Labelled(case.messages, case.traits, case.label == severity) for case in cases]
        for discovery in discover(labelled, precision):
            drafts.append(discovery.draft)
            if (name := discovery.draft.name) in rubric.rules:
                notes.append(
                    f"Rule {name} is in the rubric already, and would catch more if it were enforced."
                )
            else:
                found.append(_rule(discovery, cases, severity, sample))
        if presumed and any(each.wanted for each in labelled):
            notes.append(
                "Few reviews confirm the agent, so unreviewed tickets were taken to be filed rightly."
            )
    found += _exceptions(rubric, sample)
    if not (found or drafts):
        notes.append("No short rule learned from earlier reviews held up on later ones.")
    return Suggestions(found, len(sample.reviewed), len(missed), list(dict.fromkeys(notes)))


def patch_of(suggestions: Sequence[Suggestion]) -> str:
    """One patch for them all."""
    signals = {name: spec for each in suggestions for name, spec in each.patch.get("signals", {}).items()}
    return as_yaml(
        ({"signals": signals} if signals else {})
        | {"rules": [r for s in suggestions for r in s.patch["rules"]]}
    )


def _sample(history: History, since: Instant) -> _Sample:
    """The latest reviewed tickets, and an even sample of the rest."""
    reviewed: list[tuple[float, str, _Case]] = []
    others: list[tuple[float, str, _Case]] = []
    total, first, last = 0, math.inf, -math.inf
    for past in history.tickets():
        state, panel = past.state, past.state.panel
        if (
            state.synthetic
            or state.received < since
            or (panel and panel.disputed)
            or not (messages := messages_of(past))
        ):
            continue
        label = state.upheld or state.proposed
        call = (state.first_call and state.first_call.severity) or "P3"
        case = _Case(past.ticket.id, state.received, call, label, messages, history.rubric)
        first, last, total = min(first, case.at), max(last, case.at), total + (label is None)
        kept, most = (reviewed, _MOST_REVIEWED) if label else (others, _MOST_UNREVIEWED)
        rank = case.at if label else zlib.crc32(case.id.encode(errors="replace"))
        (heapq.heappush if len(kept) < most else heapq.heappushpop)(kept, (rank, case.id, case))
    known, unknown = ([case for _, _, case in kept] for kept in (reviewed, others))
    return _Sample(known, unknown, max(1.0, total / max(len(others), 1)), days_between(first, last))


def _cases_for(severity: Severity, sample: _Sample, drafts: Sequence[Draft]) -> tuple[list[_Case], bool]:
    """The misses at one severity and the tickets that are less severe, in order of time.

    A team that reviews only mistakes leaves nothing to learn against, and every word would look precise.
    There the unreviewed tickets of the same period stand in, which can only understate precision.
    """

    def uncaught(case: _Case) -> bool:
        return case.floor("enforce", "shadow") > severity and not any(d.holds(case.messages) for d in drafts)

    misses = [case for case in sample.reviewed if case.label == severity < case.call and uncaught(case)]
    if not misses:
        return [], False
    milder = [case for case in sample.reviewed if case.label and case.label > severity]
    presumed = sum(case.label == case.call for case in milder) < max(_ENOUGH_CONFIRMATIONS, len(misses))
    if presumed:
        last = max(case.at for case in sample.reviewed)
        first = min(case.at for case in sample.reviewed)
        quiet = [case for case in sample.unreviewed if case.call > severity and case.at <= last]
        within = [case for case in quiet if case.at >= first]
        milder += within if len(within) >= 10 * len(misses) else quiet
    return sorted(misses + milder, key=lambda case: (case.at, case.id)), presumed


def _rule(found: Discovery, cases: Sequence[_Case], severity: Severity, sample: _Sample) -> Suggestion:
    drafted = found.draft
    everyone = (case for case in (*sample.reviewed, *sample.unreviewed) if case.call > severity)
    added = [case for case in everyone if drafted.holds(case.messages) and case.floor("enforce") > severity]
    near = (case for case in cases if case.label != severity and _shares_wording(case, drafted))
    rule = {
        "id": drafted.name,
        "rule": f"IF {drafted.condition} THEN {severity}",
        "mode": "shadow",
        "description": drafted.reads_as,
        "examples": {
            "match": _examples((cases[at] for at in reversed(found.right)), drafted, holding=True),
            "no_match": _examples(near, drafted, holding=False),
        },
    }
    pages = [case for case in added if severity == "P1" and case.call > "P2"]
    load = sample.per_day(pages), sample.per_day(added)
    return _suggestion("rule", found, cases, severity, rule, *load)


def _exceptions(rubric: Rubric, sample: _Sample) -> Iterator[Suggestion]:
    """Over phrases only: a rule with `AND NOT field > 1` would fall silent wherever the field is missing."""
    fired: defaultdict[str, list[_Case]] = defaultdict(list)
    for case in sorted(sample.reviewed, key=lambda case: (case.at, case.id)):
        for name in case.held:
            fired[name].append(case)
    for name, cases in sorted(fired.items()):
        rule = rubric.rules[name]
        labelled = [
            Labelled(case.messages, case.traits, (case.label or "P4") > rule.severity) for case in cases
        ]
        found = next(discover(labelled, _EXCEPTION_PRECISION, with_fields=False), None)
        if found is None or found.wrong or not (parts := _THEN.fullmatch(rule.text)):
            continue
        drafted = found.draft
        changed = {
            "id": name,
            "rule": f"IF ({parts[1].strip()}) AND NOT ({drafted.condition}) THEN{parts[2]}",
        }
        own = next(spec.examples for spec in rubric.spec.rules if spec.id == name)
        if any(drafted.holds([LabelledMessage(each.subject, each.body, each.fields)]) for each in own.match):
            continue
        kept = [each.model_dump(exclude_none=True) for each in own.no_match]
        spared = _examples((cases[at] for at in reversed(found.right)), drafted, holding=True)
        everyone = (case for case in (*sample.reviewed, *sample.unreviewed) if case.call > rule.severity)
        quiet = [case for case in everyone if drafted.holds(case.messages) and name in case.held]
        paging = rule.mode == "enforce" and rule.severity == "P1"
        pages = [
            case
            for case in quiet
            if paging and case.call > "P2" and list(case.held.values()).count("P1") == 1
        ]
        load = 0 - sample.per_day(pages), 0 - sample.per_day(quiet)
        yield _suggestion(
            "exception",
            found,
            cases,
            rule.severity,
            changed | {"examples": {"no_match": kept + spared}},
            *load,
        )


def _suggestion(
    kind: Literal["rule", "exception"],
    found: Discovery,
    cases: Sequence[_Case],
    severity: Severity,
    rule: dict[str, Any],
    pages: float,
    findings: float,
) -> Suggestion:
    right, wrong = (sum(at >= found.split for at in side) for side in (found.right, found.wrong))
    return Suggestion(
        id=rule["id"],
        kind=kind,
        severity=severity,
        reads_as=found.draft.reads_as,
        support=len(found.right),
        validated_from=rfc3339(cases[found.split].at),
        validated_right=right,
        validated_wrong=wrong,
        precision_lower_bound=math.floor(1000 * lower_bound(right, right + wrong)) / 1000,
        added_pages_per_day=pages,
        added_findings_per_day=findings,
        tickets=[cases[at].id for at in found.right[:-11:-1]],
        patch=({"signals": found.draft.signals} if found.draft.signals else {}) | {"rules": [rule]},
    )


def _shares_wording(case: _Case, drafted: Draft) -> bool:
    phrases = (phrase for spec in drafted.signals.values() for phrase in spec["phrases"])
    return not drafted.signals or any(tuple(phrase.split()) in case.traits.phrases for phrase in phrases)


def _examples(cases: Iterator[_Case], drafted: Draft, *, holding: bool) -> list[dict[str, Any]]:
    """Short ones, with no field but those the rule reads, and only where the short form behaves alike."""
    examples: list[dict[str, Any]] = []
    for case in cases:
        body = excerpt(case.messages)
        fields = {
            name: value for name, value in case.traits.fields.items() if name in drafted.probe.ruleset.uses
        }
        example = {key: value for key, value in (("body", body), ("fields", fields)) if value}
        if (
            example
            and example not in examples
            and drafted.holds([LabelledMessage(None, body, fields)]) == holding
        ):
            examples.append(example)
        if len(examples) == _EXAMPLES:
            break
    return examples
