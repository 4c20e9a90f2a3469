"""Adding a fact to a ticket: duplicates, full tickets, and senders whose clocks are wrong."""

from bisect import insort
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import Literal

from msgspec import structs

from sevwatch.model import facts
from sevwatch.model.facts import SECOND_OPINION, Fact, Message, in_order
from sevwatch.model.ticket import MAX_EVENTS_PER_TICKET
from sevwatch.model.time import MINUTE, Instant

Admission = Literal["accepted", "duplicate", "full"]

SKEW = 5 * MINUTE
"""How far two senders' clocks may differ with nothing to show it."""

_SPARE_ACTS = 100
_SPARE_EVIDENCE = 3
_EVIDENCE = "evidence:"
_JUST_BEFORE = 0.001


def add_fact(known: list[Fact], fact: Fact) -> None:
    """Put a new fact in its place."""
    if known and fact.at <= known[-1].at:
        insort(known, fact, key=in_order)
    else:
        known.append(fact)


def admission(known: Collection[str], overflow: dict[str, int], fact: Fact) -> Admission:
    """What a ticket with these fact ids does with a fact, live and in files. A duplicate needs no room."""
    if fact.id in known:
        return "duplicate"
    return "accepted" if make_room(len(known), overflow, fact) else "full"


def make_room(held: int, overflow: dict[str, int], fact: Fact) -> bool:
    """Whether a ticket with `held` facts takes one more. If it is full, that is counted in `overflow`.

    A full ticket keeps some room for each act and each piece of evidence, so that a flood of one cannot
    shut out another. Whatever answers the evidence frees its room again.
    """
    if held < MAX_EVENTS_PER_TICKET:
        return True
    room = {_EVIDENCE + name: _SPARE_EVIDENCE for name in _evidence_in(fact)}
    if act := _act(fact):
        room[act] = _SPARE_ACTS
    free = [name for name, most in room.items() if overflow.get(name, 0) < most]
    if act in free and _answers_evidence(fact):
        for name in [name for name in overflow if name.startswith(_EVIDENCE)]:
            del overflow[name]
    for name in free:
        overflow[name] = overflow.get(name, 0) + 1
    return bool(free)


def note_skew(fact: Fact, known: Iterable[Fact], known_at: Instant) -> Fact:
    """Have new evidence name the acts that came before it, but are stamped after it and would answer it.

    All of `known` had arrived by `known_at`. An act stamped later than that is stamped ahead for certain. A
    close or a review is in doubt within `SKEW`, and since it would leave nobody on the ticket, it gives way.
    """
    if type(fact) is not Message or fact.author != "customer" or fact.at < known_at - SKEW:
        return fact
    if not (any(_evidence_in(fact)) or "trouble" in (fact.gist or ())):
        return fact
    early = tuple(
        act.id
        for act in known
        if act.at > fact.at
        and _answers_evidence(act)
        and (act.at > known_at or type(act) in (facts.StatusChanged, facts.Reviewed))
    )
    return structs.replace(fact, after=early) if early else fact


def in_sequence(told: list[tuple[Fact, str]]) -> list[tuple[Fact, str]]:
    """Facts with their tickets' ids, by time. An act that a message came after is moved just before it."""
    moved: dict[str, Instant] = {}
    for message in sorted((f for f, _ in told if type(f) is Message and f.after), key=attrgetter("at")):
        moved = dict.fromkeys(message.after, message.at - _JUST_BEFORE) | moved
    told = sorted(told, key=lambda entry: (in_order(entry[0]), entry[1]))
    if not moved:
        return told
    dated = [(structs.replace(f, at=min(f.at, moved[f.id])) if f.id in moved else f, t) for f, t in told]
    return sorted(dated, key=lambda entry: entry[0].at)


def _answers_evidence(fact: Fact) -> bool:
    if isinstance(fact, Message):
        return fact.author == "staff"
    return isinstance(fact, facts.Escalated | facts.StatusChanged | facts.Merged | facts.Reviewed)


def _act(fact: Fact) -> str | None:
    match fact:
        case facts.StatusChanged():
            return f"{fact.status} by {fact.author}"
        case facts.Classified():
            return f"called {fact.severity}"
        case facts.Reviewed():
            return f"{fact.purpose} by {fact.role}"
    return type(fact).__name__ if _answers_evidence(fact) else None


def _evidence_in(fact: Fact) -> Iterator[str]:
    if isinstance(fact, facts.Opened | facts.Classified | Message) and (reading := fact.reading):
        yield from reading.signals
        yield from (f"weak {signal}" for signal in reading.weak)
        yield from (f"field {name}" for name, _ in reading.fields)
        if reading.suspicion:
            yield SECOND_OPINION
