"""Who is a suspect for the judge, and what its verdict does.

- A verdict is about the ticket's latest alarming message, and counts only until a ruling has seen that.
- "emergency" turns a review for P1 into an enforced demand for P1.
- "routine" changes nothing, unless it is marked as holding a page. Then the page's rules ask for a review.
- Only the first verdict about a message can hold. A page that goes without one is given "failed", dated
  ahead of any real answer, so the order of arrival makes no difference.
- Further evidence ends a hold.
"""

from datetime import UTC, datetime

from msgspec import Struct

from sevwatch.model import facts
from sevwatch.model.assessment import Rule
from sevwatch.model.events import TicketJudged, Verdict
from sevwatch.model.findings import Finding, TextKey, TicketKind, finding_id
from sevwatch.model.time import Instant
from sevwatch.monitor import calls, clocks
from sevwatch.monitor.state import State

JUDGE = "judge"
"""The name under which a verdict of emergency appears among a finding's rules."""
LONGEST_WAIT = 9.0
"""Of a page for its verdict. The tenth second is for the timer and the commit."""
MOST_VERDICTS = 5
"""For one ticket, so that no writer can use up the rate limit."""

_HOLDABLE = frozenset(
    ("security_breach", "account_takeover", "exposed_data", "fraud", "total_outage", "data_loss")
)
_SAFETY = frozenset(("physical_safety", "possible_danger"))
_IN_THE_PROMPT = _HOLDABLE | _SAFETY | {"signs_of_harm"}
_NOTHING: frozenset[str] = frozenset()
_MOST_TEXTS = 8
_JUST_AFTER = 0.001


class Suspect(Struct, frozen=True):
    ticket_id: str
    about: str
    """The id of the latest alarming message."""
    since: Instant
    """When that message and the finding were both there."""
    texts: tuple[TextKey, ...]
    """What the judge should read, oldest first."""
    own_emergencies: tuple[str, ...]
    """The descriptions of the team's own signals behind the finding."""
    paging: bool
    """It is a page that may be held down. Otherwise it is a review that may be raised."""
    synthetic: bool


def is_alarming(fact: facts.Fact) -> bool:
    reading = _reading(fact)
    return reading is not None and bool(reading.signals or reading.weak or reading.suspicion)


def suspect_in(state: State) -> Suspect | None:
    if not state.alarms or state.merged_into or len(state.verdicts) >= MOST_VERDICTS:
        return None
    at, (_, about) = state.alarms[-1]
    page = _holdable_page(state)
    finding = page or _open(state, "suspected_underclassified")
    if finding is None or about in state.verdicts:
        return None
    alarms = [key for _, key in state.alarms]
    texts = dict.fromkeys([key for key in finding.text_keys() if key not in alarms] + alarms)
    signals = state.rubric.spec.signals
    own = (
        signals[name].description or name.replace("_", " ")
        for name in (seen.signal for seen in finding.evidence)
        if name in signals and name not in _IN_THE_PROMPT and not name.startswith("possible_")
    )
    return Suspect(
        state.ticket_id,
        about,
        max(at, finding.at),
        tuple(texts)[-_MOST_TEXTS:],
        tuple(own),
        page is not None,
        state.synthetic,
    )


def verdict_event(suspect: Suspect, verdict: Verdict, now: Instant, model: str | None) -> TicketJudged:
    """It is dated after what it is about, whatever the sender's clock said."""
    first = suspect.since + _JUST_AFTER
    return TicketJudged(
        ticket_id=suspect.ticket_id,
        id=f"judge:{verdict}:{suspect.about[-240:]}",
        at=datetime.fromtimestamp(first if verdict == "failed" else max(now, first + _JUST_AFTER), UTC),
        synthetic=suspect.synthetic,
        about=suspect.about,
        verdict=verdict,
        holds_page=suspect.paging and verdict == "routine",
        model=model,
    )


def follow(state: State, fact: facts.Fact, ticket_id: str) -> None:
    """Called after each fact of a ticket that has evidence."""
    if reading := _reading(fact):
        by_others = type(fact) is facts.Message and fact.author != "customer"
        state.flagged = state.flagged.union(reading.signals if by_others else reading.flagged)
    if not state.case.unseen:
        state.alarms, state.held_down = (), ()
    elif is_alarming(fact):
        state.alarms = (*state.alarms[-_MOST_TEXTS:], (fact.at, (ticket_id, fact.id)))
        if state.held_down:
            state.case.unseen |= dict.fromkeys(state.held_down, True)
            state.held_down = ()
            _conclude(state, fact.at)


def judged(state: State, fact: facts.Judged) -> None:
    first = fact.about not in state.verdicts
    state.verdicts += (fact.about,) * first
    unseen = [fact_id for _, (_, fact_id) in state.alarms]
    if fact.verdict == "emergency" and fact.about in unseen:
        _raise(state, fact.at)
    elif fact.verdict == "routine" and fact.holds_page and first and unseen[-1:] == [fact.about]:
        _hold(state, fact.at)


def _raise(state: State, at: Instant) -> None:
    review, case = _open(state, "suspected_underclassified"), state.case
    suspects = [rule for rule in case.unseen if rule.severity == "P1"]
    if review is None or not suspects or case.demand(enforced=True) == "P1":
        return
    rule = Rule(JUDGE, "The judge says that it is an emergency", "P1", categories=review.categories)
    case.held[rule, True] = None
    case.unseen |= dict.fromkeys((*suspects, rule), True)
    state.held_down = ()
    _conclude(state, at)
    if raised := _open(state, "critical_underclassified") or _open(state, "underclassified"):
        raised.summary = f"{review.summary} The judge read it as an emergency."


def _hold(state: State, at: Instant) -> None:
    page, case = _holdable_page(state), state.case
    if page is None or case.assessment is None:
        return
    state.held_down = _paging_rules(state)
    case.unseen |= dict.fromkeys(state.held_down, False)
    # The score rests on the same words.
    case.ruled_score = case.assessment.risk.severity
    state.findings.remove(page)
    _conclude(state, at)
    if review := _open(state, "suspected_underclassified"):
        review.summary += " The judge read it as routine, so it did not page."
        review.lane = "notify"


def _conclude(state: State, at: Instant) -> None:
    calls.compare(state, at, {"P1"})
    clocks.retime(state, at)


def _holdable_page(state: State) -> Finding | None:
    """The open page, if it rests on nothing but the wording of the kinds that may be held."""
    page, case, rubric = _open(state, "critical_underclassified"), state.case, state.rubric
    if page is None or page.lane != "page" or state.standing is None or state.panel or state.inherited:
        return None
    others = (finding for finding in state.findings.values() if finding is not page)
    if any(f.status == "open" and (f.lane == "page" or f.kind.startswith("sla_")) for f in others):
        return None
    if _SAFETY & (case.signals | case.weak) or any("safety" in rule.categories for rule, _ in case.held):
        return None
    worded = (case.signals & _HOLDABLE) - state.flagged
    rest = rubric.assess(case.signals - worded, _NOTHING, case.fields)
    if rest.risk.severity == "P1" or any(rule.severity == "P1" for rule in rest.enforced):
        return None
    by_wording = {rule.id for rule in rubric.assess(worded, _NOTHING, {}).enforced}
    rules = _paging_rules(state)
    return page if rules and all(rule.id in by_wording for rule in rules) else None


def _reading(fact: facts.Fact) -> facts.Reading | None:
    return fact.reading if isinstance(fact, facts.Opened | facts.Classified | facts.Message) else None


def _paging_rules(state: State) -> tuple[Rule, ...]:
    return tuple(rule for rule, enforced in state.case.unseen.items() if enforced and rule.severity == "P1")


def _open(state: State, kind: TicketKind) -> Finding | None:
    finding = state.findings.get(finding_id(kind, state.ticket_id, state.cycle, "P1"))
    return finding if finding and finding.status == "open" else None
