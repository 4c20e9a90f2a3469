"""Learning rules on earlier tickets and keeping those that hold on later ones.

A candidate is judged by the real rule engine, on tickets after all those it was learned from, and only
for what the rules kept before it do not already match.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sevwatch.detectors.estimates.intervals import lower_bound
from sevwatch.refinement.drafts import Draft, Messages, draft
from sevwatch.refinement.induction import TicketTraits, best_rule, bits, matched, terms_of

_SPLITS = (0.5, 0.6, 0.7, 0.8, 0.92)
"""The shares of the wanted tickets to learn from. The later splits find patterns that began recently."""
_TRIALS_PER_SPLIT = 12
_LEAST_CONFIRMED = 3
_CHANCE = 0.02
"""Of keeping any rule at all where the labels are noise."""


class Labelled(NamedTuple):
    messages: Messages
    traits: TicketTraits
    wanted: bool


class Discovery(NamedTuple):
    draft: Draft
    split: int
    """The position of the first ticket that it was not learned from."""
    right: list[int]
    wrong: list[int]
    """The positions of all the tickets that it matches."""


def discover(
    tickets: Sequence[Labelled], precision: float, *, with_fields: bool = True
) -> Iterator[Discovery]:
    """`tickets` are in order of time."""
    positions = [at for at, ticket in enumerate(tickets) if ticket.wanted]
    wanted = bits(positions)
    unwanted = ((1 << len(tickets)) - 1) & ~wanted
    if len(positions) < 2 * _LEAST_CONFIRMED or not unwanted:
        return
    latest = len(positions) - _LEAST_CONFIRMED
    for split in sorted({positions[min(int(share * len(positions)), latest) - 1] + 1 for share in _SPLITS}):
        early = (1 << split) - 1
        unexplained = wanted & early
        terms = terms_of([ticket.traits for ticket in tickets], unexplained, with_fields=with_fields)
        for _ in range(_TRIALS_PER_SPLIT):
            if (rule := best_rule(terms, unexplained, unwanted & early)) is None:
                break
            worded = _positions(matched(rule))
            unexplained &= ~matched(rule)
            learned = (
                [tickets[at].messages for at in worded if at < split and tickets[at].wanted is side]
                for side in (True, False)
            )
            drafted = draft(rule, *learned)
            held = bits([at for at in worded if drafted.holds(tickets[at].messages)])
            right, wrong = (held & wanted & ~early).bit_count(), (held & unwanted & ~early).bit_count()
            by_chance = wanted.bit_count() / (wanted | unwanted).bit_count()
            if _holds_up(right, wrong, precision, by_chance):
                yield Discovery(
                    drafted, split, _positions(held & bits(positions)), _positions(held & unwanted)
                )
                wanted &= ~held


def _holds_up(right: int, wrong: int, precision: float, by_chance: float) -> bool:
    if right < _LEAST_CONFIRMED or right < precision * (right + wrong):
        return False
    return lower_bound(right, right + wrong, _CHANCE / (len(_SPLITS) * _TRIALS_PER_SPLIT)) > by_chance


def _positions(tickets: int) -> list[int]:
    return [at for at, bit in enumerate(reversed(f"{tickets:b}")) if bit == "1"]
