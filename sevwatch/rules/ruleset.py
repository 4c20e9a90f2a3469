"""A rubric's rules and risk score, checked against its signals and compiled."""

import difflib
from collections.abc import Collection, Mapping
from functools import cached_property

from sevwatch.model.assessment import Assessment, Rule
from sevwatch.model.facts import SECOND_OPINION, Value
from sevwatch.rules.language import (
    Comparison,
    Condition,
    Flag,
    Leaf,
    RuleSyntaxError,
    leaves,
    opposite,
    parse_rule,
)
from sevwatch.rules.matching import Matcher, compile_matcher
from sevwatch.rules.risk import RiskScorer, note_risk_fields
from sevwatch.rules.spec import Mistake, RubricSpec, RuleSpec
from sevwatch.rules.values import FieldUse, canonical_name, use_of

_NEAR_MISS = 0.85


class RuleSet:
    def __init__(self, spec: RubricSpec) -> None:
        self.uses: dict[str, FieldUse] = {}
        """The fields that are read, by canonical name."""
        self.rules: dict[str, Rule] = {}
        self.conditions: dict[str, Condition] = {}
        self._signals = frozenset(spec.signals)
        for name in spec.signals:
            if not name.isidentifier() or name != canonical_name(name) or name == SECOND_OPINION:
                raise Mistake(("signals", name), "name a signal in lower case, like chargeback_threat")
        for field in spec.fields:
            use_of(field, self.uses)
        note_risk_fields(spec.risk, self.uses)
        for index, rule in enumerate(spec.rules):
            if rule.mode != "off":
                try:
                    self._add(rule)
                except RuleSyntaxError as error:
                    raise Mistake(("rules", index, "rule"), str(error)) from None
        self.uses = {name: use for name, use in self.uses.items() if use.types}
        ranked = sorted(self.rules.values(), key=lambda rule: rule.severity)
        self.match = compile_matcher([(r, self.conditions[r.id]) for r in ranked], self._signals, self.uses)
        self._risk = RiskScorer(spec.risk, self._signals, self.uses)

    def assess(
        self, signals: frozenset[str], weak: frozenset[str], fields: Mapping[str, Value]
    ) -> Assessment:
        risk = self._risk.score(signals, fields)
        held = self.match(signals, fields)
        doubtful = [r for r in self.match(signals | weak, fields) if r not in held] if weak else []
        if not held and not doubtful:
            return Assessment(risk)
        enforced: list[Rule] = []
        review: list[Rule] = []
        shadow: list[Rule] = []
        ceilings: list[Rule] = []
        for rule in held:
            if rule.mode == "enforce":
                (ceilings if rule.at_most else enforced).append(rule)
            else:
                (shadow if rule.mode == "shadow" else review).append(rule)
        if doubtful:
            for rule in doubtful:
                if not rule.at_most:
                    (shadow if rule.mode == "shadow" else review).append(rule)
            review.sort(key=lambda rule: rule.severity)
            shadow.sort(key=lambda rule: rule.severity)
        return Assessment(risk, tuple(enforced), tuple(review), tuple(shadow), tuple(ceilings))

    @cached_property
    def refute(self) -> Matcher:
        """Gives the rules that are false. One that is neither matched nor refuted is unknown."""
        opposites = [(rule, opposite(self.conditions[rule.id])) for rule in self.rules.values()]
        return compile_matcher(opposites, self._signals, self.uses)

    def _add(self, spec: RuleSpec) -> None:
        assert spec.mode != "off"
        statement = parse_rule(spec.rule)
        if statement.at_most and spec.mode == "review":
            raise RuleSyntaxError("an AT MOST rule cannot ask for a review; use mode enforce or shadow")
        named = list(leaves(statement.condition))
        for leaf in named:
            self._note(leaf)
        signals = [leaf.name for leaf in named if _wants(leaf, self._signals)]
        self.conditions[spec.id] = statement.condition
        self.rules[spec.id] = Rule(
            spec.id,
            " ".join(spec.rule.split()),
            statement.severity,
            spec.mode,
            statement.at_most,
            spec.category,
            tuple(dict.fromkeys(signals)),
            spec.runbook,
        )

    def _note(self, leaf: Leaf) -> None:
        name = leaf.name
        if name in self._signals:
            if not isinstance(leaf, Flag):
                raise RuleSyntaxError(f"{name} is a signal, so it has no value to compare; write it alone")
            return
        if isinstance(leaf, Flag) and name not in self.uses:
            for signal in difflib.get_close_matches(name, self._signals, n=1, cutoff=_NEAR_MISS):
                raise RuleSyntaxError(
                    f"there is no signal {name!r}; did you mean {signal!r}? "
                    f"If it is a field of yours, add `fields: [{name}]` to the rubric"
                )
        use = use_of(name, self.uses)
        if isinstance(leaf, Flag):
            use.flag = True
        elif isinstance(leaf, Comparison):
            use.number = True
        else:
            use.numbers.update(value for value in leaf.values if isinstance(value, float))
            use.number |= bool(use.numbers)
            use.words.update(canonical_name(value) for value in leaf.values if isinstance(value, str))


def _wants(leaf: Leaf, signals: Collection[str]) -> bool:
    return isinstance(leaf, Flag) and not leaf.negated and leaf.name in signals
