"""Names in rules that stand for nothing. A name that is no signal is a field, so a misspelt one is silent."""

from collections.abc import Iterable

from sevwatch.rules.language import leaves
from sevwatch.rules.layers import shipped_data, shipped_rubrics
from sevwatch.rules.rubric import Rubric
from sevwatch.rules.values import canonical_name


def unseen_names(rubric: Rubric, fields: Iterable[str], carrier: str) -> list[str]:
    """A sentence for each name in a team's own rules that is neither a signal nor one of `fields`."""
    known = {*rubric.spec.signals, *map(canonical_name, fields)}
    shipped = {rule["rule"] for rule in shipped_data(*shipped_rubrics())["rules"]}
    rules: dict[str, dict[str, None]] = {}
    for rule in rubric.spec.rules:
        if rule.id in rubric.rules and rule.rule not in shipped:
            for leaf in leaves(rubric.ruleset.conditions[rule.id]):
                if leaf.name not in known:
                    rules.setdefault(leaf.name, {})[rule.id] = None
    return [
        f"The name {name}, in the rule {first}{f' and {len(others):,} more' if others else ''},"
        f" is neither a signal nor a field that any {carrier} has carried. Check its spelling."
        for name, (first, *others) in rules.items()
    ]
