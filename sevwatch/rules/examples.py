"""Running the examples that each rule carries."""

from collections.abc import Container, Iterator

from msgspec import Struct

from sevwatch.model.assessment import Rule
from sevwatch.rules.explanation import Explanation, RuleOutcome, explain
from sevwatch.rules.rubric import Rubric
from sevwatch.rules.spec import Example


class ExampleResult(Struct, frozen=True):
    rule: Rule
    example: Example
    should_match: bool
    failure: str | None


def run_examples(rubric: Rubric, only: Container[str] | None = None) -> Iterator[ExampleResult]:
    """A `match` must hold in the rule's own mode. A `no_match` must not hold at all, even for a review."""
    for spec in rubric.spec.rules:
        if (rule := rubric.rules.get(spec.id)) and (only is None or spec.id in only):
            for should_match, examples in ((True, spec.examples.match), (False, spec.examples.no_match)):
                for example in examples:
                    explanation = explain(rubric, example.subject, example.body, example.fields)
                    outcome = next(each for each in explanation.rules if each.rule is rule)
                    judge = _why_not_matched if should_match else _why_matched
                    yield ExampleResult(rule, example, should_match, judge(outcome, explanation))


def _why_not_matched(outcome: RuleOutcome, explanation: Explanation) -> str | None:
    if outcome.outcome == "review" and outcome.rule.mode == "enforce":
        return "the evidence is weak, so the rule only asks for a review"
    if outcome.outcome not in ("false", "unknown"):
        return None
    reasons = [
        f"{i.signal} was set aside: {i.why}" for i in explanation.set_aside if i.signal in outcome.lacking
    ]
    reasons += [f"{field.name} is unreadable" for field in explanation.fields if field.state == "unreadable"]
    reasons += [
        f"{each.signal} has a likeness of {each.score:.2f} and needs {each.needed:.2f}"
        for each in explanation.likeness
        if each.signal in outcome.lacking and each.score < each.needed
    ]
    lacking = f"it lacks {', '.join(outcome.lacking)}" if outcome.lacking else "the condition is false"
    return "; ".join(reasons) or lacking


def _why_matched(outcome: RuleOutcome, explanation: Explanation) -> str | None:
    if outcome.outcome in ("false", "unknown"):
        return None
    seen = [each.signal for each in explanation.signals if each.signal in outcome.rule.signals]
    return f"it sets {', '.join(seen)}" if seen else "the condition is true"
