"""The search for a short rule. Sets of tickets are the bits of an integer, so a trial costs two ANDs."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import and_, or_
from typing import NamedTuple

from sevwatch.reading.phrases.spelling import inflections
from sevwatch.refinement.everyday_words import ENOUGH, weight
from sevwatch.refinement.terms import FILLER, Phrase, can_be_named

MOST_CONDITIONS = 3
_MOST_ALTERNATIVES = 6
_LEAST_SUPPORT = 3
_MOST_TERMS = 3000
_BEAM = 12
_FALSE_COST = 1.5
"""A wrong match takes back this many right ones."""
_WORDING_COST = 1.2
"""Each phrase or test must earn this many right matches, which keeps rules short and out of the noise."""
_CUTS = 12


class TicketTraits(NamedTuple):
    phrases: set[Phrase]
    fields: dict[str, str | float]


class Term(NamedTuple):
    """A phrase, or a test of a field as the rule language writes it, with the tickets that have it."""

    text: str
    is_phrase: bool
    tickets: int
    weight: int = ENOUGH


Condition = tuple[Term, ...]
"""One test of a field, or any one of some phrases."""
Conjunction = tuple[Condition, ...]


def bits(positions: Sequence[int]) -> int:
    return sum(1 << position for position in set(positions))


def matched(rule: Conjunction) -> int:
    return reduce(and_, (reduce(or_, (term.tickets for term in condition)) for condition in rule), -1)


def terms_of(tickets: Sequence[TicketTraits], wanted: int, *, with_fields: bool) -> list[Term]:
    """What the `wanted` tickets have in common. A phrase matches its inflections, as it will in a rubric."""
    chosen = [ticket for position, ticket in enumerate(tickets) if wanted >> position & 1]
    shared = Counter(phrase for ticket in chosen for phrase in ticket.phrases if weight(phrase))
    common = heapq.nsmallest(_MOST_TERMS, shared, key=lambda phrase: (-shared[phrase], len(phrase), phrase))
    written_as: defaultdict[Phrase, list[Phrase]] = defaultdict(list)
    for phrase in common:
        if shared[phrase] > 1:
            for form in product(*map(inflections, phrase)):
                written_as[form].append(phrase)
    holders: defaultdict[Phrase, list[int]] = defaultdict(list)
    for position, ticket in enumerate(tickets):
        for form in ticket.phrases & written_as.keys():
            for phrase in written_as[form]:
                holders[phrase].append(position)
    terms = [Term(" ".join(p), True, bits(holders[p]), weight(p)) for p in common if p in holders]
    terms += _field_terms(tickets, chosen) if with_fields else ()
    # Of terms that pick the same tickets, the most specific is the safest on tickets not yet seen.
    best: dict[int, Term] = {}
    for term in sorted(terms, key=_specific_first):
        best.setdefault(term.tickets, term)
    return list(best.values())


def best_rule(terms: Sequence[Term], wanted: int, unwanted: int) -> Conjunction | None:
    """A beam search over conjunctions, each finalist then widened with other wordings."""
    usable = [term for term in terms if (term.tickets & wanted).bit_count() > 1]
    if not usable:
        return None
    prior = math.log(wanted.bit_count() / (wanted | unwanted).bit_count())
    beam: list[Conjunction] = [()]
    finalists: list[Conjunction] = []
    for _ in range(MOST_CONDITIONS):
        trials: dict[tuple[int, bool], tuple[float, Conjunction]] = {}
        for rule in beam:
            held, weighs = matched(rule), _weight(rule)
            right, wrong = held & wanted, held & unwanted
            said = {word for (term,) in rule for word in term.text.split()} - FILLER
            for term in usable:
                hits = (right & term.tickets).bit_count()
                if hits >= _LEAST_SUPPORT and _adds_to(said, term):
                    misses = (wrong & term.tickets).bit_count()
                    gain = hits * (math.log(hits / (hits + misses + 1)) - prior)
                    # Of rules that pick the same tickets, a safe one is tried beside the shortest.
                    picks = held & term.tickets & (wanted | unwanted), weighs + term.weight >= ENOUGH
                    trials.setdefault(picks, (gain, (*rule, (term,))))
        beam = [rule for _, rule in heapq.nlargest(_BEAM, trials.values(), key=lambda trial: trial[0])]
        safe = (rule for _, rule in trials.values() if _weight(rule) >= ENOUGH)
        finalists += heapq.nlargest(2, safe, key=lambda rule: _worth(rule, wanted, unwanted))
        finalists += [rule for rule in beam if _weight(rule) >= ENOUGH][:2]
    widened = (_widen(rule, usable, wanted, unwanted) for rule in dict.fromkeys(finalists))
    best = max(widened, key=lambda rule: _worth(rule, wanted, unwanted), default=None)
    return best if best and _worth(best, wanted, unwanted) > 0 else None


def _worth(rule: Conjunction, wanted: int, unwanted: int) -> float:
    held = matched(rule)
    wording = _WORDING_COST * sum(map(len, rule))
    return (held & wanted).bit_count() - _FALSE_COST * (held & unwanted).bit_count() - wording


def _widen(rule: Conjunction, terms: Sequence[Term], wanted: int, unwanted: int) -> Conjunction:
    while True:
        gain, step = 0.0, None
        missed = ~matched(rule)
        for index, condition in enumerate(rule):
            if not condition[0].is_phrase or len(condition) == _MOST_ALTERNATIVES:
                continue
            others = rule[:index] + rule[index + 1 :]
            rest, least = matched(others) & missed, ENOUGH - _weight(others)
            said = {word for other in others for term in other for word in term.text.split()} - FILLER
            right, wrong = rest & wanted, rest & unwanted
            for term in terms:
                if term.is_phrase and (more := (right & term.tickets).bit_count() - _WORDING_COST) > gain:
                    more -= _FALSE_COST * (wrong & term.tickets).bit_count()
                    if more > gain and term.weight >= least and _adds_to(said, term):
                        gain, step = more, (*rule[:index], (*condition, term), *rule[index + 1 :])
        if step is None:
            return rule
        rule = step


def _weight(rule: Conjunction) -> int:
    """That of the least that a ticket can say and still match."""
    return sum(min(term.weight for term in condition) for condition in rule)


def _adds_to(said: set[str], term: Term) -> bool:
    """An everyday word does not count twice."""
    return term.weight >= ENOUGH or said.isdisjoint(term.text.split())


def _specific_first(term: Term) -> tuple[bool, int, int, int, str]:
    words = term.text.split()
    telling = sum(word not in FILLER for word in words)
    return term.is_phrase, -term.weight, -min(telling, 2), len(words), term.text


def _field_terms(tickets: Sequence[TicketTraits], chosen: Sequence[TicketTraits]) -> Iterator[Term]:
    values: defaultdict[str, list[str | float]] = defaultdict(list)
    for ticket in chosen:
        for name, value in ticket.fields.items():
            values[name].append(value)
    for name in sorted(values):
        if len(values[name]) < _LEAST_SUPPORT or not can_be_named(name):
            continue
        known = [(at, ticket.fields[name]) for at, ticket in enumerate(tickets) if name in ticket.fields]
        for word, n in sorted(Counter(value for value in values[name] if isinstance(value, str)).items()):
            if n >= _LEAST_SUPPORT:
                yield Term(f'{name} = "{word}"', False, bits([at for at, value in known if value == word]))
        numbers = [(at, value) for at, value in known if isinstance(value, float)]
        own = sorted(value for value in values[name] if isinstance(value, float) and abs(value) < 1e12)
        if _counts_up([value for _, value in numbers]):
            continue
        sample = own[:: max(1, len(own) // _CUTS)] + own[-1:]
        for cut in sorted({_rounded(value, math.floor) for value in sample}):
            yield Term(f"{name} >= {_plain(cut)}", False, bits([at for at, value in numbers if value >= cut]))
        for cut in sorted({_rounded(value, math.ceil) for value in sample}):
            yield Term(f"{name} <= {_plain(cut)}", False, bits([at for at, value in numbers if value <= cut]))


def _counts_up(values: Sequence[float]) -> bool:
    """An order number or a timestamp only says "lately", which holds on any later slice and means nothing."""
    steps = list(pairwise(values))
    return len(set(values)) > 20 and sum(a <= b for a, b in steps) > 0.9 * len(steps)


def _rounded(value: float, towards: Callable[[float], int]) -> float:
    """To two significant digits, as a person would write it."""
    unit = 10.0 ** max(math.floor(math.log10(abs(value))) - 1, -4) if value else 1.0
    return round(towards(round(value / unit, 9)) * unit, 4)


def _plain(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")
