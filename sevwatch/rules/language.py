"""The `IF condition THEN Pn` language: from a rule's text to a tree.

`NOT` is pushed down to the leaves while parsing. A leaf holds only on a known value, so the tree is
true exactly where the rule is true in three-valued logic.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from sevwatch.model.severity import Severity
from sevwatch.rules.values import canonical_name

MAX_LENGTH = 10_000
MAX_DEPTH = 20

Order = Literal["<", "<=", ">", ">="]
_OPPOSITE: dict[Order, Order] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}

_GRAMMAR = r"""
start: _IF any _THEN [AT _MOST] SEVERITY
?any: all (_OR all)*
?all: term (_AND term)*
?term: NOT term -> negation
     | "(" any ")"
     | NAME -> flag
     | NAME ORDER AMOUNT -> comparison
     | NAME EQUALITY (AMOUNT | QUOTED | WORD) -> equality
     | NAME [NOT] _IN ("(" _items ")" | "[" _items "]") -> membership
_items: (ITEM | QUOTED | WORD) ("," (ITEM | QUOTED | WORD))*

_IF: /if\b/i
_THEN: /then\b/i
_AND: /and\b/i
_OR: /or\b/i
_IN: /in\b/i
NOT: /not\b/i
AT: /at\b/i
_MOST: /most\b/i
SEVERITY: /p[1-4]\b/i
ORDER: /[<>]=?/
EQUALITY: /==?|!=/
NAME: /(?!(if|then|and|or|in|not)\b)[^\W\d]\w*/i
WORD: /(?!(if|then|and|or|in|not)\b)[^\W\d][\w-]*/i
AMOUNT: /-?[$€£]?[0-9]+(,[0-9]{3})*(\.[0-9]+)?\b/
ITEM: /-?([$€£][0-9]+(,[0-9]{3})*|[0-9]+)(\.[0-9]+)?\b/
QUOTED: /"[^"]*"|'[^']*'|“[^”]*”/
%ignore /\s+/
"""

_SPOKEN = {
    "SEVERITY": "P1 to P4",
    "AT": "AT MOST",
    "ORDER": "a comparison",
    "EQUALITY": "a comparison",
    "NAME": "a signal or field",
    "WORD": "a word",
    "AMOUNT": "a number",
    "ITEM": "a number",
    "QUOTED": "quoted text",
    "LPAR": "'('",
    "RPAR": "')'",
    "LSQB": "'['",
    "RSQB": "']'",
    "COMMA": "','",
    "$END": "the end of the rule",
    "<END-OF-FILE>": "the end of the rule",
}


class RuleSyntaxError(ValueError):
    """The text is not a rule. The message says where and what was expected."""


@dataclass(frozen=True)
class Flag:
    """A signal, or a yes-or-no field."""

    name: str
    negated: bool = False


@dataclass(frozen=True)
class Comparison:
    name: str
    order: Order
    number: float


@dataclass(frozen=True)
class Membership:
    """`IN`, and `=` as a list of one."""

    name: str
    values: tuple[float | str, ...]
    negated: bool = False


@dataclass(frozen=True)
class Junction:
    operator: Literal["and", "or"]
    parts: tuple["Condition", ...]


Leaf = Flag | Comparison | Membership
Condition = Leaf | Junction


@dataclass(frozen=True)
class Statement:
    condition: Condition
    severity: Severity
    at_most: bool


def parse_rule(text: str) -> Statement:
    if len(text) > MAX_LENGTH:
        raise RuleSyntaxError(f"the rule is longer than {MAX_LENGTH:,} characters; split it")
    parser: Any = _parser().parse_interactive(text)
    depth = negations = 0
    try:
        for token in parser.iter_parse():
            depth += (token.type == "LPAR") - (token.type == "RPAR")
            negations = negations + 1 if token.type == "NOT" else 0
            if max(depth, negations) > MAX_DEPTH:
                raise RuleSyntaxError(
                    f"brackets or NOTs are nested more than {MAX_DEPTH} deep; split the rule"
                )
        return cast(Statement, parser.feed_eof())
    except (UnexpectedToken, UnexpectedCharacters) as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        rest = "" if ended else " ".join(text[error.pos_in_stream :].split())
        *others, last = sorted({_SPOKEN.get(name, name.lstrip("_")) for name in parser.accepts()})
        expected = f"{', '.join(others)} or {last}" if others else last
        where = f"at {rest[:30]!r}" if rest else "at the end"
        raise RuleSyntaxError(f"expected {expected} {where}; a rule reads IF condition THEN P1") from None


def leaves(condition: Condition) -> Iterator[Leaf]:
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


def opposite(condition: Condition) -> Condition:
    """The condition that is true where this one is false. Where this one is unknown, so is that."""
    match condition:
        case Junction(operator, parts):
            return Junction("or" if operator == "and" else "and", tuple(map(opposite, parts)))
        case Comparison():
            return replace(condition, order=_OPPOSITE[condition.order])
        case _:
            return replace(condition, negated=not condition.negated)


def _number(token: Token) -> float:
    number = float(re.sub("[$€£,]", "", token))
    if math.isinf(number):
        raise RuleSyntaxError(f"{token[:30]} is too large a number")
    return number


def _literal(token: Token) -> float | str:
    if token.type in ("AMOUNT", "ITEM"):
        return _number(token)
    text = token[1:-1] if token.type == "QUOTED" else str(token)
    if not canonical_name(text):
        raise RuleSyntaxError(f"{token} can match nothing: an empty field is unknown")
    return text


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Any]):
    def start(self, condition: Condition, at_most: Token | None, severity: Token) -> Statement:
        return Statement(condition, cast(Severity, severity.upper()), at_most is not None)

    def any(self, *parts: Condition) -> Condition:
        return Junction("or", parts)

    def all(self, *parts: Condition) -> Condition:
        return Junction("and", parts)

    def negation(self, _: Token, condition: Condition) -> Condition:
        return opposite(condition)

    def flag(self, name: Token) -> Condition:
        return Flag(canonical_name(name))

    def comparison(self, name: Token, order: Token, number: Token) -> Condition:
        return Comparison(canonical_name(name), cast(Order, str(order)), _number(number))

    def equality(self, name: Token, operator: Token, value: Token) -> Condition:
        if value.lower() in ("true", "false"):
            return Flag(canonical_name(name), negated=(operator == "!=") == (value.lower() == "true"))
        return Membership(canonical_name(name), (_literal(value),), negated=operator == "!=")

    def membership(self, name: Token, negated: Token | None, *values: Token) -> Condition:
        return Membership(canonical_name(name), tuple(map(_literal, values)), negated is not None)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_TreeBuilder())
