"""All of a rubric's rules as one generated Python function.

No text of the rubric becomes code: the source holds only operators and numbered names, and every
signal name, field name and value is a constant that one of those names refers to.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, cast

from sevwatch.model.assessment import Rule
from sevwatch.model.facts import Value
from sevwatch.rules.language import Comparison, Condition, Flag, Junction, Membership
from sevwatch.rules.values import FieldUse

Matcher = Callable[[Collection[str], Mapping[str, Value]], list[Rule]]
"""From a ticket's signals and fields to the rules that are true, in the order they were given."""

_ORDERS = {"<": "<", "<=": "<=", ">": ">", ">=": ">="}


def compile_matcher(
    rules: Sequence[tuple[Rule, Condition]], signals: Collection[str], uses: Mapping[str, FieldUse]
) -> Matcher:
    writer = _Writer(signals, uses)
    tests = [
        f"if {writer.test(condition)}: held.append({writer.constant(rule)})" for rule, condition in rules
    ]
    lines = ["def match(signals, fields):", *writer.preamble, "held = []", *tests, "return held"]
    exec(compile("\n ".join(lines), "<rules>", "exec"), writer.namespace)
    return cast(Matcher, writer.namespace["match"])


class _Writer:
    def __init__(self, signals: Collection[str], uses: Mapping[str, FieldUse]) -> None:
        self._signals = signals
        self._uses = uses
        self._locals: dict[tuple[str, str], str] = {}
        self.preamble: list[str] = []
        self.namespace: dict[str, Any] = {
            "__builtins__": {},
            "type": type,
            "str": str,
            "numbers": frozenset((float, int)),
            "nan": math.nan,
        }

    def constant(self, value: object) -> str:
        name = f"c{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def test(self, condition: Condition) -> str:
        match condition:
            case Junction(operator, parts):
                return "(" + (" and " if operator == "and" else " or ").join(map(self.test, parts)) + ")"
            case Flag(name, negated) if name in self._signals:
                return ("not " if negated else "") + self._local(name, "{} in signals")
            case Flag(name, negated):
                return f"{self._local(name, 'fields.get({})')} == {not negated}"
            case Comparison(name, order, number):
                # An unknown number is NaN, which fails a comparison and its opposite alike.
                amount = self._local(name, "x if type(x := fields.get({})) in numbers else nan")
                return f"{amount} {_ORDERS[order]} {self.constant(number)}"
            case Membership(name, values, negated):
                use, value = self._uses[name], self._local(name, "fields.get({})")
                items = self._local(name, "x.split() if type(x := fields.get({})) is str else (x,)")
                single = frozenset(map(use.parse_one, values)) - {None}
                absent = f"{self.constant(single.union(map(str, single)))}.isdisjoint({items})"
                if negated:
                    return f"({absent} and type({value}) in {self.constant(use.types)})"
                return f"not {absent}"

    def _local(self, name: str, template: str) -> str:
        """A variable that is set once, before the first rule."""
        if (name, template) not in self._locals:
            variable = self._locals[name, template] = f"v{len(self._locals)}"
            self.preamble.append(f"{variable} = {template.format(self.constant(name))}")
        return self._locals[name, template]
