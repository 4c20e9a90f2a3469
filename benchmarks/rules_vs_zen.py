"""Rule evaluations a second, over zen-engine's, for the same rules on the same tickets.

Both sides say which rules hold, with no cache, and every result is compared. zen-engine gets the fastest
of its forms. The time of a whole assessment, which adds the default risk score, is shown beside the ratio.
"""

import json
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import zen

from sevwatch.model.facts import Value
from sevwatch.rules import Rubric, load_rubric, parse_rubric

SIGNALS = [f"signal_{n}" for n in range(20)]
AMOUNTS = ["order_value", "affected_users", "retries"]
WORDS = {
    "tier": ["free", "team", "business", "enterprise"],
    "issue_type": ["bug", "billing", "outage", "question"],
}
TICKETS = 300
ROUNDS = 9

Ticket = tuple[frozenset[str], dict[str, Value]]


def _condition(draw: random.Random) -> str:
    """A condition in the part of the syntax that both languages share."""
    first, second, third = draw.sample(SIGNALS, 3)
    amount = f"{draw.choice(AMOUNTS)} {draw.choice(['>', '>=', '<'])} {draw.randrange(100, 2000)}"
    field = draw.choice(list(WORDS))
    one, other = draw.sample(WORDS[field], 2)
    return draw.choice(
        [
            first,
            f"{first} and {amount}",
            f"({first} or {second}) and not {third}",
            f"{first} and {field} in ['{one}', '{other}']",
            f"{field} == '{one}' and {amount} and {first}",
        ]
    )


def _ticket(draw: random.Random) -> Ticket:
    fields: dict[str, Value] = {name: float(draw.randrange(2500)) for name in AMOUNTS}
    fields |= {name: draw.choice(words) for name, words in WORDS.items()}
    return frozenset(draw.sample(SIGNALS, draw.choice([0, 0, 1, 2]))), fields


def _rubric(conditions: list[str]) -> Rubric:
    risk = load_rubric().spec.risk.model_dump(mode="json")
    for section in risk.values():
        section.pop("signals", None)
    rules = [{"id": str(n), "rule": f"IF {text} THEN P{n % 3 + 1}"} for n, text in enumerate(conditions)]
    signals = {name: {"phrases": [name]} for name in SIGNALS}
    return parse_rubric(json.dumps({"signals": signals, "rules": rules, "risk": risk}))


def _zen_forms(
    conditions: list[str], tickets: list[Ticket]
) -> dict[str, tuple[Callable[[Any], Any], list[Any]]]:
    """Each form with its inputs, which are prepared outside the timing."""
    contexts = [{name: name in signals for name in SIGNALS} | fields for signals, fields in tickets]
    whole = zen.compile_expression(f"[{', '.join(conditions)}]")
    each = [zen.compile_expression(text) for text in conditions]
    return {
        "one_expression": (whole.evaluate, contexts),
        "rule_by_rule": (lambda context: [rule.evaluate(context) for rule in each], contexts),
    }


def _microseconds(evaluate: Callable[[Any], Any], inputs: list[Any]) -> float:
    start = time.process_time()
    for each in inputs:
        evaluate(each)
    return (time.process_time() - start) / len(inputs) * 1e6


def _compare(size: int) -> dict[str, Any]:
    draw = random.Random(size)
    conditions = [_condition(draw) for _ in range(size)]
    tickets = [_ticket(draw) for _ in range(TICKETS)]
    ruleset = _rubric(conditions).ruleset
    none: frozenset[str] = frozenset()

    def assess(ticket: Ticket) -> Any:
        return ruleset.assess(ticket[0], none, ticket[1])

    forms = _zen_forms(conditions, tickets)
    ours = [sorted(int(rule.id) for rule in assess(ticket).enforced) for ticket in tickets]
    for name, (evaluate, inputs) in forms.items():
        if ours != [[n for n, held in enumerate(evaluate(each)) if held] for each in inputs]:
            raise AssertionError(f"zen-engine ({name}) and sevwatch disagree at {size} rules")
    fastest = min(forms, key=lambda name: _microseconds(*forms[name]))
    rounds = [
        (
            _microseconds(*forms[fastest]),
            _microseconds(lambda ticket: ruleset.match(*ticket), tickets),
            _microseconds(assess, tickets),
        )
        for _ in range(ROUNDS)
    ]
    zen_us, rules_us, assessment_us = map(statistics.median, zip(*rounds, strict=True))
    return {
        "ratio": round(zen_us / rules_us, 2),
        "rules_us": round(rules_us, 2),
        "assessment_us": round(assessment_us, 2),
        "zen_us": round(zen_us, 2),
        "zen_form": fastest,
        "rules_held_per_ticket": round(sum(map(len, ours)) / TICKETS, 1),
    }


def measure() -> dict[str, Any]:
    sizes = {size: _compare(size) for size in (50, 500)}
    ratio = min(figures["ratio"] for figures in sizes.values())
    return {"rules_vs_zen": ratio} | {f"at_{size}_rules": figures for size, figures in sizes.items()}


if __name__ == "__main__":
    print(json.dumps(measure()))
