"""Grouping overrides: by the name that reviewers gave them or, without one, by what they share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sevwatch.refinement.overrides import Override
from sevwatch.refinement.terms import FILLER, fields_of, phrases_of
from sevwatch.rules.labelled import LabelledMessage

_LEAST_SHARED = 3
_LEAST_LIFT = 3
_MOST_GROUPS = 12
"""For each change of severity. The rest stay together."""


def group(
    overrides: Sequence[Override], usual: Sequence[Sequence[LabelledMessage]]
) -> dict[str, list[Override]]:
    """`usual` is a sample of tickets that the agent got right: what they have too explains nothing."""
    groups: defaultdict[str, list[Override]] = defaultdict(list)
    unexplained: defaultdict[str, list[Override]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for override in overrides:
        change = f"{override.call or 'unusable'} to {override.ruling}"
        if name := override.pattern:
            groups[spellings.setdefault(name.casefold(), name)].append(override)
        elif override.rules:
            groups[f"{change}, rule {' + '.join(sorted(override.rules))}"].append(override)
        else:
            unexplained[change].append(override)
    common = Counter(trait for messages in usual for trait in _traits(messages)) if unexplained else Counter()
    for change, members in unexplained.items():
        for trait, part in _split(members, common, len(usual)):
            groups[f"{change}, {trait}" if trait else change] += part
    return _renamed(groups, overrides)


def _renamed(groups: dict[str, list[Override]], overrides: Sequence[Override]) -> dict[str, list[Override]]:
    """Each name for a whole pattern, in the order they were given. Patterns with one name become one."""
    home = {override.ticket_id: name for name, members in groups.items() for override in members}
    for _, name, ticket_id in sorted((*naming, o.ticket_id) for o in overrides for naming in o.namings):
        members = groups.pop(home[ticket_id])
        name = next((known for known in groups if known.casefold() == name.casefold()), name)
        groups.setdefault(name, []).extend(members)
        home |= {member.ticket_id: name for member in members}
    return groups


def _traits(messages: Sequence[LabelledMessage]) -> set[str]:
    phrases = (p for p in phrases_of(messages) if p[0] not in FILLER and p[-1] not in FILLER)
    values = (f"{name} = {value}" for name, value in fields_of(messages).items() if isinstance(value, str))
    return {*values, *(f'"{" ".join(phrase)}"' for phrase in phrases)}


def _split(members: list[Override], common: Counter[str], usual: int) -> Iterator[tuple[str, list[Override]]]:
    left = [(override, _traits(override.messages)) for override in members]
    shared = Counter(trait for _, traits in left for trait in traits)
    telling = {
        trait
        for trait, n in shared.items()
        if n >= _LEAST_SHARED and n / len(members) >= _LEAST_LIFT * common[trait] / max(usual, 1)
    }
    for _ in range(_MOST_GROUPS):
        best = max(telling, key=lambda t: (shared[t], -common[t], " = " in t, len(t), t), default=None)
        if best is None or shared[best] < _LEAST_SHARED:
            break
        yield best, [override for override, traits in left if best in traits]
        shared.subtract(trait for _, traits in left if best in traits for trait in traits)
        left = [(override, traits) for override, traits in left if best not in traits]
    if left:
        yield "", [override for override, _ in left]
