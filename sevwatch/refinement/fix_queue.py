"""Patterns of overrides, scored and put in the order in which to fix them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal

from msgspec import Struct

from sevwatch.history.wording import excerpt
from sevwatch.model.annotation import Family
from sevwatch.model.escaping import one_line
from sevwatch.model.severity import Severity, is_missed_p1
from sevwatch.model.time import rfc3339
from sevwatch.refinement.overrides import Override
from sevwatch.refinement.scoring import SCALES, recovery_burden, settle, severity_score, vetoes
from sevwatch.refinement.taxonomy import methods_for

Order = Literal["combined", "count", "severity", "burden"]

_EXAMPLES = 5
_LONGEST_REASON = 300


class ExampleTicket(Struct, frozen=True):
    ticket_id: str
    at: str
    assigned: Severity | None
    ruling: Severity
    text: str | None
    reasons: list[str]
    source_of_truth: str | None
    evidence_note: str | None


class Tags(Struct, frozen=True):
    families: dict[Family, int]
    proposed: bool
    """The monitor proposed the families, and no reviewer has confirmed any."""
    failed_objects: list[str]
    relations: list[str]
    methods: dict[str, str]


class Pattern(Struct, frozen=True, kw_only=True):
    pattern: str
    occurrences: int
    severity_score: float
    recovery_burden: float
    combined: float
    veto: bool
    veto_reasons: list[str]
    scores: dict[str, float]
    """The mean over the tickets that reviewers scored."""
    proposed: bool
    """Some score is the monitor's proposal, since no reviewer gave it for any ticket."""
    scored: int
    named: bool
    """Reviewers gave it its name. Otherwise the name may quote customers."""
    direction: Literal["raised", "lowered", "mixed"]
    changes: dict[str, int]
    agents: dict[str, int]
    models: dict[str, int]
    rules: dict[str, int]
    first_at: str
    last_at: str
    tags: Tags
    examples: list[ExampleTicket]
    missed_p1: int
    reasons: dict[str, int]
    """The commonest that reviewers gave, each with the number of tickets."""


ORDERS: Mapping[Order, Callable[[Pattern], tuple[float, ...]]] = {
    "combined": lambda p: (p.veto, p.missed_p1 > 0, p.combined),
    "count": lambda p: (p.occurrences,),
    "severity": lambda p: (_plain(p.occurrences * severity_score(p.scores)),),
    "burden": lambda p: (_plain(p.occurrences * recovery_burden(p.scores)),),
}


def ranked(patterns: Iterable[Pattern], order: Order) -> list[Pattern]:
    """Ties go by count, then by name."""
    by_name = sorted(patterns, key=lambda pattern: pattern.pattern)
    return sorted(by_name, key=lambda pattern: (ORDERS[order](pattern), pattern.occurrences), reverse=True)


def pattern_of(name: str, members: Sequence[Override]) -> Pattern:
    settled = [settle(member.notes)[0] for member in members]
    given = {key: [scores[key] for scores in settled if key in scores] for key in SCALES}
    scores = {key: fmean(given[key] or [member.proposed_scores[key] for member in members]) for key in SCALES}
    why = [reason for m, own in zip(members, settled, strict=True) for reason in vetoes(own, m.notes)]
    directions = {member.direction for member in members}
    newest = sorted(members, key=lambda member: (member.at, member.ticket_id), reverse=True)
    return Pattern(
        pattern=name,
        occurrences=len(members),
        severity_score=_plain(severity_score(scores)),
        recovery_burden=_plain(recovery_burden(scores)),
        combined=_plain(len(members) * (severity_score(scores) + recovery_burden(scores))),
        veto=bool(why),
        veto_reasons=sorted(set(why)),
        scores={key: _plain(score, 6) for key, score in scores.items()},
        proposed=not all(given.values()),
        scored=sum(map(bool, settled)),
        named=any(member.pattern or member.namings for member in members),
        direction="mixed" if len(directions) > 1 else "lowered" if "lowered" in directions else "raised",
        changes=_commonest(f"{member.call or 'unusable'} to {member.ruling}" for member in members),
        agents=_commonest(member.version.agent for member in members),
        models=_commonest(member.version.model for member in members),
        rules=_commonest(rule for member in members for rule in member.rules),
        first_at=rfc3339(newest[-1].at),
        last_at=rfc3339(newest[0].at),
        tags=_tags(members),
        examples=[example_of(member) for member in newest[:_EXAMPLES]],
        missed_p1=sum(is_missed_p1(member.call, member.ruling) for member in members),
        reasons=_commonest_reasons(newest),
    )


def example_of(override: Override) -> ExampleTicket:
    said = [note.annotation for note in reversed(override.notes)]
    return ExampleTicket(
        override.ticket_id,
        rfc3339(override.at),
        override.call,
        override.ruling,
        excerpt(override.messages),
        override.reasons,
        next((each.source_of_truth for each in said if each.source_of_truth), None),
        next((each.evidence_note for each in said if each.evidence_note), None),
    )


def confirmed_families(override: Override) -> list[Family]:
    said = [note.annotation for note in override.notes]
    return list(dict.fromkeys(f for each in said for f in (each.family, *each.secondary_families) if f))


def _tags(members: Sequence[Override]) -> Tags:
    said = [note.annotation for member in members for note in member.notes]
    confirmed = Counter(family for member in members for family in confirmed_families(member))
    proposed = Counter(family for member in members for family in member.proposed_families)
    families = dict((confirmed or proposed).most_common())
    return Tags(
        families,
        not confirmed,
        list(_commonest(name for each in said for name in each.failed_objects)),
        list(_commonest(name for each in said for name in each.relations)),
        methods_for(families, (code for each in said for code in each.methods)),
    )


def _commonest_reasons(newest: Sequence[Override]) -> dict[str, int]:
    """Case and a full stop make no difference. Of those given equally often, the newest come first."""
    spellings: dict[str, str] = {}
    tickets: Counter[str] = Counter()
    for member in newest:
        said = (one_line(reason, _LONGEST_REASON) for reason in member.reasons)
        tickets.update(
            dict.fromkeys((spellings.setdefault(r.casefold().rstrip("."), r) for r in said if r), 1)
        )
    return dict(tickets.most_common(_EXAMPLES))


def _commonest(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(filter(None, names))).most_common())


def _plain(number: float, digits: int = 2) -> float:
    rounded = round(number, digits)
    return int(rounded) if rounded == int(rounded) else rounded
