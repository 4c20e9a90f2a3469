"""Keeping one large ticket from taking over the loop.

A ticket is judged from all of its facts and those of the tickets merged with it, which takes time in line
with their number. A wait that grows alike keeps its share of the loop the same however large it gets.
"""

from collections.abc import Iterable, Sequence

from sevwatch.model.facts import Fact, Message, StatusChanged
from sevwatch.model.ticket import Ticket
from sevwatch.model.time import MINUTE, Instant

LARGE = 50
"""From this many tickets merged into one, or this many facts on one, further events are judged together."""
_WAIT_FOR_EACH = 0.01
_LONGEST_WAIT = MINUTE


def wait_for(size: int) -> float:
    return min(size * _WAIT_FOR_EACH, _LONGEST_WAIT)


def rests_until(family: Sequence[Ticket], new: Sequence[Fact], now: Instant) -> Instant | None:
    """When to judge a large family that was judged a moment ago and has only had more of the same."""
    size = _size(family)
    if size < LARGE or not new or not all(type(fact) in (Message, StatusChanged) for fact in new):
        return None
    timers = (member.listed["timers"] for member in family if "timers" in member.listed)
    until = min([max(member.judged_at for member in family) + wait_for(size), *timers])
    if until <= now:
        return None
    fresh = set(map(id, new))
    known = _evidence(fact for member in family for fact in member.facts if id(fact) not in fresh)
    return until if _evidence(new) <= known else None


def arrived_by(family: Sequence[Ticket], now: Instant) -> Instant:
    """A time by which all its stored facts had arrived. A large family takes some without being judged."""
    judged_at, size = family[0].judged_at, _size(family)
    return judged_at if size < LARGE else max(judged_at, min(now, judged_at + wait_for(size)))


def _size(family: Sequence[Ticket]) -> int:
    return max(len(family), *(len(member.facts) for member in family))


def _evidence(facts: Iterable[Fact]) -> set[object]:
    readings = filter(None, (getattr(fact, "reading", None) for fact in facts))
    return {(each.signals, each.weak, each.fields, bool(each.suspicion)) for each in readings}
