import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.rules import parse_rubric
from sevwatch.rules.language import RuleSyntaxError, parse_rule


def holds(condition, **fields):
    rubric = parse_rubric(f"rules:\n- id: r\n  rule: |\n    IF {condition} THEN P2")
    reading, _ = rubric.read(None, None, fields)
    return bool(rubric.assess_reading(reading).enforced)


@pytest.mark.parametrize(
    ("condition", "fields", "expected"),
    [
        ("total > $1000", {"total": 1000.00}, False),
        ("total > $1000", {"total": 1000.01}, True),
        ("total > $1,000", {"total": "$1,200.50"}, True),
        ("total >= 1.125", {"total": 1.125}, True),
        ("total < -5", {"total": "-6"}, True),
        ("Total != 5", {"total": 6}, True),
        ("total IN (1,200)", {"total": 200}, True),
        ("total IN [$1,200, $5]", {"total": "1200"}, True),
        ("tier = gold", {"Tier": " GOLD "}, True),
        ("tier == 'Gold Plus'", {"tier": "gold-plus"}, True),
        ("tier not in (gold, “silver”)", {"tier": "bronze"}, True),
        ("tier NOT IN (gold, silver)", {"tier": "silver"}, False),
        ('code = "503"', {"code": 503}, True),
        ("vip", {"vip": "Yes"}, True),
        ("vip = false", {"vip": 0}, True),
        ("vip != true", {"vip": True}, False),
        ("a OR b AND c", {"a": True, "b": False, "c": False}, True),
        ("(a OR b) AND c", {"a": True, "b": False, "c": False}, False),
        ("NOT a AND b", {"a": False, "b": False}, False),
        ("notes AND order_in AND android", {"notes": 1, "order_in": 1, "android": 1}, True),
    ],
)
def test_a_condition_means_what_it_says(condition, fields, expected):
    assert holds(condition, **fields) is expected


@pytest.mark.parametrize("value", [None, "", "n/a", float("nan"), {"amount": 5}, [[5]]])
@pytest.mark.parametrize("condition", ["x", "x > 5", "x <= 5", "x = 5", "x != 5", "x = a", "x NOT IN (a, b)"])
def test_an_unknown_field_makes_neither_a_test_nor_its_opposite_true(condition, value):
    assert not holds(condition, x=value)
    assert not holds(f"NOT {condition}", x=value)
    assert holds(f"{condition} OR y", x=value, y=True)


def _joined(parts):
    (left, of_left), operator, (right, of_right) = parts
    pick = min if operator == "AND" else max
    return f"({left} {operator} {right})", lambda truth: pick(of_left(truth), of_right(truth))


_TESTS = {"a": "a", "b": "b > 1", "c": "c IN (x, y)"}
_VALUES = {"a": {0: False, 1: True}, "b": {0: 1, 1: 2}, "c": {0: "z", 1: "y"}}
# Kleene's logic over 0, 0.5 and 1: AND is the least, OR the greatest, NOT the complement.
_conditions = st.recursive(
    st.sampled_from([(text, lambda truth, name=name: truth[name]) for name, text in _TESTS.items()]),
    lambda inner: (
        inner.map(lambda part: (f"NOT {part[0]}", lambda truth: 1 - part[1](truth)))
        | st.tuples(inner, st.sampled_from(["AND", "OR"]), inner).map(_joined)
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(_conditions)
def test_compiled_rules_follow_three_valued_logic(condition):
    text, kleene = condition
    rubric = parse_rubric(f"rules:\n- id: r\n  rule: IF {text} THEN P1")
    for values in itertools.product((0, 0.5, 1), repeat=3):
        truth = dict(zip("abc", values, strict=True))
        given_fields = {name: _VALUES[name].get(value) for name, value in truth.items()}
        reading, _ = rubric.read(None, None, given_fields)
        fields = dict(reading.fields) if reading else {}
        assert bool(rubric.ruleset.match((), fields)) == (kleene(truth) == 1)
        assert bool(rubric.ruleset.refute((), fields)) == (kleene(truth) == 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected IF at the end"),
        ("a THEN P1", "expected IF at 'a THEN P1'"),
        ("IF a THEN P5", "expected AT MOST or P1 to P4 at 'P5'"),
        ("IF a AND THEN P1", "a signal or field"),
        ("IF (a THEN P1", "')'"),
        ("IF a > high THEN P1", "expected a number at 'high"),
        ("IF a > 1k THEN P1", "expected a number at '1k"),
        ("IF a > 1.000,50 THEN P1", "at ',50"),
        ("IF a && b THEN P1", "at '&& b"),
        ("IF a THEN P1 please", "at 'please'"),
        ('IF a = "" THEN P1', "an empty field is unknown"),
        (f"IF a > {'9' * 400} THEN P1", "too large"),
        (f"IF {'(' * 21}a{')' * 21} THEN P1", "nested more than 20"),
        (f"IF {'a OR ' * 3000}a THEN P1", "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_rule_says_where_and_what_was_expected(text, message):
    with pytest.raises(RuleSyntaxError) as error:
        parse_rule(text)
    assert message in str(error.value)


def test_the_largest_rules_allowed_compile():
    assert holds(" OR ".join(["a"] * 1900), a=True)
    assert holds("NOT " * 20 + "a", a=True)
    assert holds("(a AND NOT " * 20 + "a" + ")" * 20, a=True)


def test_text_in_a_rule_stays_text():
    code = "') or __import__('os').abort() or ('"
    assert holds(f'note = "{code}"', note=code)
    assert holds("held AND signals AND fields AND type", held=1, signals=1, fields=1, type=1)
