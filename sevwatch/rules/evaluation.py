"""Scoring a rubric on labelled tickets, each taken as if the agent had filed it P3."""

from collections.abc import Iterable

from msgspec import Struct, field

from sevwatch.model.assessment import Assessment, Mode
from sevwatch.model.facts import SECOND_OPINION, Value
from sevwatch.model.masking import masker_of_excerpts
from sevwatch.model.severity import Severity
from sevwatch.rules.labelled import LabelledTicket
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.rules.rubric import Rubric
from sevwatch.rules.spec import RISK_SCORE

_EXCERPT = 300


class Catches(Struct):
    """`caught` tickets are as severe as was claimed, `paged` among them. The false ones are less severe."""

    caught: int = 0
    paged: int = 0
    falsely_paged: int = 0
    falsely_queued: int = 0

    def add(self, *, right: bool, pages: bool) -> None:
        self.caught += right
        self.paged += right and pages
        self.falsely_paged += not right and pages
        self.falsely_queued += not right and not pages


class RuleTally(Catches, kw_only=True):
    id: str
    severity: Severity
    mode: Mode
    """A shadow rule is counted as if enforced, and left out of the overall figures."""


class Wrong(Struct, frozen=True):
    """A ticket that the rubric got wrong."""

    id: str
    severity: Severity
    text: str
    """The sentence that fired or, for a miss, the start of the ticket."""
    rules: tuple[str, ...] = ()


class Evaluation(Struct):
    rubric_version: str
    p1_tickets: int = 0
    other_tickets: int = 0
    unchecked_tickets: int = 0
    unreadable: dict[str, int] = {}
    """By field, the tickets on which its value made no sense."""
    overall: Catches = field(default_factory=Catches)
    """Of the findings that expect P1."""
    rules: list[RuleTally] = []
    misses: list[Wrong] = []
    false_pages: list[Wrong] = []
    false_reviews: list[Wrong] = []


class _WholeTicket(Struct):
    claims: dict[str, bool]
    """What fired, and whether it did so with an enforced rule's force."""
    quotes: dict[str, str]
    unchecked: bool
    unreadable: set[str]


def evaluate(
    rubric: Rubric, tickets: Iterable[LabelledTicket], model: SecondOpinion | None = None
) -> Evaluation:
    floors = [rule for rule in rubric.rules.values() if not rule.at_most]
    tallies = {r.id: RuleTally(id=r.id, severity=r.severity, mode=r.mode) for r in floors}
    for name in (RISK_SCORE, SECOND_OPINION) if model else (RISK_SCORE,):
        tallies[name] = RuleTally(id=name, severity="P1", mode="review")
    result = Evaluation(rubric.version, rules=list(tallies.values()))
    for ticket in tickets:
        seen = _read(rubric, ticket, model)
        expecting_p1: dict[str, bool] = {}
        for name, enforced in seen.claims.items():
            tally = tallies[name]
            tally.add(right=ticket.severity <= tally.severity, pages=enforced and tally.severity == "P1")
            if tally.severity == "P1" and tally.mode != "shadow":
                expecting_p1[name] = enforced
        result.unchecked_tickets += seen.unchecked
        for name in sorted(seen.unreadable):
            result.unreadable[name] = result.unreadable.get(name, 0) + 1
        _record(result, rubric, ticket, expecting_p1, seen.quotes)
    return result


def _read(rubric: Rubric, ticket: LabelledTicket, model: SecondOpinion | None) -> _WholeTicket:
    signals: set[str] = set()
    weak: set[str] = set()
    fields: dict[str, Value] = {}
    seen = _WholeTicket({}, {}, False, set())
    for message in ticket.messages:
        reading, sentences = rubric.read(message.subject, message.body, message.fields)
        if reading:
            signals.update(reading.signals)
            weak.update(reading.weak)
            fields.update(reading.fields)
            seen.unchecked |= reading.unchecked
            seen.unreadable.update(reading.unreadable)
        if sentences:
            shown = masker_of_excerpts(message.subject, message.body)
            seen.quotes = {signal: shown(said) for signal, said in sentences.items()} | seen.quotes
        # As in the monitor, a rule that has held stays held, whatever later messages say.
        for name, enforced in _claims(
            rubric.assess(frozenset(signals), frozenset(weak - signals), fields)
        ).items():
            seen.claims[name] = enforced or seen.claims.get(name, False)
        if model and model.flag(message.subject, message.body, rubric.encoder):
            seen.claims[SECOND_OPINION] = False
    return seen


def _claims(assessment: Assessment) -> dict[str, bool]:
    claims = {rule.id: True for rule in (*assessment.enforced, *assessment.shadow) if not rule.at_most}
    claims |= {rule.id: False for rule in assessment.review}
    if assessment.risk.severity == "P1" and all(rule.severity == "P1" for rule in assessment.ceilings):
        claims[RISK_SCORE] = False
    return claims


def _record(
    result: Evaluation, rubric: Rubric, ticket: LabelledTicket, fired: dict[str, bool], quotes: dict[str, str]
) -> None:
    critical, pages = ticket.severity == "P1", any(fired.values())
    result.p1_tickets += critical
    result.other_tickets += not critical
    if fired:
        result.overall.add(right=critical, pages=pages)
    if critical and not fired:
        result.misses.append(Wrong(ticket.id, ticket.severity, ticket.text[:_EXCERPT]))
    elif fired and not critical:
        names = tuple(name for name, enforced in fired.items() if enforced == pages)
        signals = [signal for name in names if name in rubric.rules for signal in rubric.rules[name].signals]
        text = next((quotes[signal] for signal in signals if signal in quotes), ticket.text)
        wrong = Wrong(ticket.id, ticket.severity, text[:_EXCERPT], names)
        (result.false_pages if pages else result.false_reviews).append(wrong)
