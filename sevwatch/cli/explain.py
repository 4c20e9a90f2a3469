"""`sevwatch explain`."""

import sys
from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer

from sevwatch.cli.deployment_options import Model, Output, RubricSource
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.rules import load_rubric
from sevwatch.rules.explanation import Explanation, Outcome, RuleOutcome, SignalSeen, explain
from sevwatch.rules.gate import UNCHECKED, describe_risk
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.rules.values import typed_fields

MAX_BYTES = 1_000_000
_LONGEST = 300

_OUTCOMES: dict[Outcome, str] = {
    "enforced": "holds",
    "review": "asks for a review",
    "shadow": "holds in shadow, so does nothing",
    "ceiling": "sets a ceiling",
    "unknown": "is unknown",
    "false": "does not hold",
}
_READERS = {"both": "the wording and the encoder agree", "encoder": "by the encoder alone"}
_FIELDS = {"unreadable": "unreadable, so unknown", "empty": "empty, so unknown", "unused": "no rule reads it"}


def command(
    text: Annotated[str, typer.Argument(help="The customer's message, or - for standard input.")],
    subject: Annotated[str | None, typer.Option(metavar="TEXT", help="The ticket's subject.")] = None,
    field: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="One of the ticket's fields. Repeat it.")
    ] = None,
    rubric: RubricSource = None,
    model: Model = None,
    every_rule: Annotated[
        bool, typer.Option("--all", help="Also list the rules that came nowhere near.")
    ] = False,
    output: Output = "text",
) -> None:
    """Show why a text does or does not fire."""
    fields = typed_fields(map(_field, map(_decoded, field or ())))
    explanation = explain(
        load_rubric(rubric),
        subject and _decoded(subject),
        _standard_input() if text == "-" else _decoded(text),
        fields,
        SecondOpinion.load(model) if model else None,
    )
    if output == "json":
        typer.echo(msgspec.json.format(msgspec.json.encode(explanation)))
    else:
        print("\n".join(_lines(explanation, every_rule)))


def _decoded(argument: str) -> str:
    """Python keeps an argument's undecodable bytes as lone surrogates, which cannot be printed."""
    return argument.encode(errors="replace").decode()


def _standard_input() -> str:
    content = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UserError(f"the text is over {MAX_BYTES:,} bytes; for a file of tickets, use `sevwatch check`")
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("standard input is not UTF-8 text") from None


def _field(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not (equals and name.strip()):
        raise UserError(f"--field {given!r}: write a name and a value, as in --field order_value=1500")
    return name.strip(), value


def _lines(explanation: Explanation, every_rule: bool) -> Iterator[str]:
    answer = explanation.answer
    review = ", needs a review" if answer.needs_review else ""
    basis = f"confidence {answer.confidence_score:.2f}, rubric {answer.rubric_version}"
    yield f"{answer.severity_level}{review} ({basis})"
    if explanation.unchecked:
        yield UNCHECKED
    yield from _section(
        "Signals", [line for seen in explanation.signals for line in _signal(seen)] or ["none"]
    )
    yield from _section(
        "Matched, but set aside",
        [f"{i.signal} ({i.why}): {one_line(i.sentence, _LONGEST)}" for i in explanation.set_aside],
    )
    yield from _section(
        "Likeness to what your signals mean",
        [f"{each.signal}: {each.score:.2f}, and it needs {each.needed:.2f}" for each in explanation.likeness],
    )
    yield from _section(
        "Fields",
        [
            f"{seen.name}: "
            + _FIELDS.get(seen.state, "a value that no rule lists" if seen.value == "" else repr(seen.value))
            for seen in explanation.fields
        ],
    )
    shown = [outcome for outcome in explanation.rules if outcome.near or every_rule]
    rules = [line for outcome in shown for line in _rule(outcome)]
    if hidden := len(explanation.rules) - len(shown):
        rules.append(f"{hidden:,}{' other' if shown else ''} rule(s) found nothing here; --all lists them.")
    yield from _section("Rules", rules)
    yield f"\n{describe_risk(explanation.risk)}"
    if explanation.encoder:
        yield explanation.encoder.summary
    if opinion := explanation.opinion:
        verdict = "does not flag it" if opinion.sentence is None else "asks for a review"
        verdict += f", on the words: {opinion.words}" if opinion.words else ""
        yield f"The second opinion ({opinion.probability:.1%}, threshold {opinion.threshold:.1%}) {verdict}."
        if opinion.sentence:
            yield f"  {one_line(opinion.sentence, _LONGEST)}"


def _signal(seen: SignalSeen) -> Iterator[str]:
    source = "set by a field" if seen.sentence is None else one_line(seen.sentence, _LONGEST)
    yield f"{seen.signal}{' (weak)' if seen.weak else ''}: {source}"
    if seen.by in _READERS:
        yield f"  {_READERS[seen.by]}"
    if seen.points:
        yield "  " + ", ".join(f"{one_line(what, 60)} {points:+}" for what, points in seen.points)


def _rule(outcome: RuleOutcome) -> tuple[str, str]:
    lacking = f", lacking {', '.join(outcome.lacking)}" if outcome.lacking else ""
    return f"{outcome.rule.id} {_OUTCOMES[outcome.outcome]}{lacking}", f"  {outcome.rule.text}"


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"\n{title}", *(f"  {line}" for line in lines)] if lines else []
