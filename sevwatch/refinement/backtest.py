"""An old rubric against a new one, on the same past tickets."""

import math
from collections import Counter
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from sevwatch.detectors.mismatch import MISMATCH
from sevwatch.history.tickets import History, Past
from sevwatch.history.wording import excerpt, message_of, messages_of
from sevwatch.model import facts
from sevwatch.model.severity import Severity
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import DAY, Instant
from sevwatch.monitor.family import judge
from sevwatch.rules import Rubric

MOST_LISTED = 500

Handling = Literal["unseen", "review", "enforced", "page"]
"""How far a rubric takes a ticket for P1, weakest first. `enforced` is a rule that raised no page."""
_STRENGTH: tuple[Handling, ...] = ("unseen", "review", "enforced", "page")
Effect = Literal["confirmed_p1_lost", "p1_gained", "p1_dropped", "other"]
_WORST_FIRST: tuple[Effect, ...] = ("confirmed_p1_lost", "p1_gained", "p1_dropped", "other")


class Treatment(Struct, frozen=True):
    p1: Handling
    findings: tuple[str, ...]
    rules: tuple[str, ...]


class TicketChange(Struct, frozen=True):
    ticket_id: str
    effect: Effect
    assigned: Severity | None
    ruling: Severity | None
    old: Treatment
    new: Treatment
    text: str | None


class Workload(Struct, frozen=True):
    version: str
    pages: int
    reviews: int
    pages_per_day: float
    reviews_per_day: float


class Backtest(Struct, frozen=True, kw_only=True):
    tickets: int
    without_text: int
    """Tickets whose words are missing, expired or erased. They are left out."""
    days: float
    old: Workload
    new: Workload
    p1s_gained: int
    confirmed_p1s_gained: int
    false_p1s_gained: int
    """Gained, though a ruling says they are not P1."""
    confirmed_p1s_lost: int
    other_p1s_dropped: int
    changed: int
    changes: list[TicketChange]
    """The first `MOST_LISTED`, losses first."""


class _Replay(NamedTuple):
    seen: Treatment
    pages: bool
    reviews: bool


def backtest(history: History, old: Rubric, new: Rubric, since: Instant = -math.inf) -> Backtest:
    """Each ticket is judged twice without its reviews, which then say which rubric was right."""
    tally: Counter[str] = Counter()
    changes: dict[Effect, list[TicketChange]] = {effect: [] for effect in _WORST_FIRST}
    first, last = math.inf, -math.inf
    for past in history.tickets():
        state = past.state
        if state.synthetic or state.received < since:
            continue
        if not (messages := messages_of(past)):
            tally["without_text"] += 1
            continue
        first, last = min(first, state.received), max(last, state.received)
        was, now = _replay(past, old, history.now), _replay(past, new, history.now)
        tally.update(
            tickets=1, old_pages=was.pages, old_reviews=was.reviews, pages=now.pages, reviews=now.reviews
        )
        if (was.seen.p1, was.seen.findings) != (now.seen.p1, now.seen.findings):
            ruling = state.upheld
            effect = _effect(was.seen.p1, now.seen.p1, ruling)
            tally.update(["changed", effect])
            if effect == "p1_gained" and ruling:
                tally["confirmed" if ruling == "P1" else "false"] += 1
            if len(changes[effect]) < MOST_LISTED:
                assigned = state.first_call.severity if state.first_call else None
                change = TicketChange(
                    past.ticket.id, effect, assigned, ruling, was.seen, now.seen, excerpt(messages)
                )
                changes[effect].append(change)
    days = days_between(first, last)
    return Backtest(
        tickets=tally["tickets"],
        without_text=tally["without_text"],
        days=round(days, 1),
        old=_load(old, tally["old_pages"], tally["old_reviews"], days),
        new=_load(new, tally["pages"], tally["reviews"], days),
        p1s_gained=tally["p1_gained"],
        confirmed_p1s_gained=tally["confirmed"],
        false_p1s_gained=tally["false"],
        confirmed_p1s_lost=tally["confirmed_p1_lost"],
        other_p1s_dropped=tally["p1_dropped"],
        changed=tally["changed"],
        changes=[c for own in changes.values() for c in sorted(own, key=lambda c: c.ticket_id)][:MOST_LISTED],
    )


def days_between(first: Instant, last: Instant) -> float:
    """At least one, so that a busy hour is not scaled up to a day."""
    return max(1.0, (last - first) / DAY)


def _load(rubric: Rubric, pages: int, reviews: int, days: float) -> Workload:
    return Workload(rubric.version, pages, reviews, round(pages / days, 2), round(reviews / days, 2))


def _effect(was: Handling, now: Handling, ruling: Severity | None) -> Effect:
    if was == now:
        return "other"
    if _STRENGTH.index(now) > _STRENGTH.index(was):
        return "p1_gained"
    return "confirmed_p1_lost" if ruling == "P1" else "p1_dropped"


def _replay(past: Past, rubric: Rubric, now: Instant) -> _Replay:
    told = [
        _read_again(fact, past.texts.get(fact.id), rubric)
        for fact in past.ticket.facts
        if not isinstance(fact, facts.Reviewed | facts.Merged | facts.Judged)
    ]
    ticket = Ticket(past.ticket.id, told)
    state = judge([ticket], {rubric.digest: rubric}, now, timed_from=None)[ticket.id]
    findings = list(state.findings.values())
    pages = any(finding.lane == "page" for finding in findings)
    p1: Handling = "unseen"
    if state.case.floor == "P1":
        p1 = "page" if any(f.lane == "page" and f.kind in MISMATCH for f in findings) else "enforced"
    elif any(rule.severity == "P1" for rule, _ in state.case.held) or any(
        f.expected == "P1" for f in findings
    ):
        p1 = "review"
    kinds = tuple(sorted(" ".join(filter(None, (f.kind, f.expected))) for f in findings))
    rules = tuple(dict.fromkeys(rule.id for rule, _ in state.case.held))
    return _Replay(
        Treatment(p1, kinds, rules), pages, any(f.expert_review_status == "pending" for f in findings)
    )


def _read_again(fact: facts.Fact, text: facts.Text | None, rubric: Rubric) -> facts.Fact:
    if not isinstance(fact, facts.Opened | facts.Classified | facts.Message):
        return structs.replace(fact, rubric=rubric.digest)
    said = message_of(fact, text)
    reading = rubric.read(said.subject, said.body, said.fields)[0] if said else None
    return structs.replace(fact, rubric=rubric.digest, reading=reading)
