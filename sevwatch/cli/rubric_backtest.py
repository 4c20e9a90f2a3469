"""`sevwatch rubric backtest`."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from sevwatch.cli.deployment_options import Output
from sevwatch.cli.flags import filled_from
from sevwatch.cli.history_options import HISTORY_FLAGS, HistorySource
from sevwatch.cli.refinement_options import as_json, read_patch
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.refinement.backtest import Backtest, backtest
from sevwatch.refinement.patches import as_if_enforced, shadow_rules
from sevwatch.refinement.proposals import run_own_examples
from sevwatch.refinement.rubric_changes import signature
from sevwatch.rules import load_rubric

_OldRubric = Annotated[
    str | None, typer.Option(metavar="FILE", help="The old rubric. By default, the one in force.")
]


@filled_from("source", HISTORY_FLAGS | {"rubric": _OldRubric}, lambda **f: nullcontext(HistorySource(**f)))
def command(
    new: Annotated[str, typer.Argument(metavar="NEW", help="The new rubric: a file or a shipped name.")],
    source: HistorySource,
    patch: Annotated[
        bool, typer.Option("--patch", help="NEW goes on top of the old rubric, its shadow rules enforced.")
    ] = False,
    accept_loss: Annotated[
        str | None, typer.Option(metavar="NAME", help="The person who signs for losing confirmed P1s.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many changed tickets to print.")] = 20,
    output: Output = "text",
) -> None:
    """Compare a new rubric with the old one on past tickets. Exits 1 if it loses a confirmed P1."""
    signed = None if accept_loss is None else signature(accept_loss)[0]
    given = read_patch(Path(new)) if patch else load_rubric(new)
    with source.history() as history:
        old = load_rubric(source.rubric) if source.rubric and not source.files else history.rubric
        candidate = as_if_enforced(old, given) if isinstance(given, str) else given
        failures = run_own_examples(old, given).failures if isinstance(given, str) else []
        result = backtest(history, old, candidate, source.since)
    if not result.tickets:
        raise UserError("no ticket has any text or fields to judge, so a backtest would show nothing")
    if output == "json":
        accepted_by = signed if result.confirmed_p1s_lost else None
        print(as_json(to_builtins(result) | {"loss_accepted_by": accepted_by}))
    else:
        print("\n".join(_lines(result, top)))
        if waiting := shadow_rules(candidate):
            print(f"\nIn shadow, so not counted: {one_line(', '.join(waiting))}")
    for failure in failures:
        typer.echo(f"sevwatch: this cannot be approved yet: {failure}", err=True)
    if lost := result.confirmed_p1s_lost:
        ending = f"{one_line(signed)} signs for it" if signed else "to go on, sign with --accept-loss NAME"
        typer.echo(f"sevwatch: the new rubric loses {lost:,} confirmed P1(s); {ending}", err=True)
        raise typer.Exit(0 if signed else 1)


def _lines(result: Backtest, top: int) -> Iterator[str]:
    old, new = result.old, result.new
    left_out = f"; {result.without_text:,} without text are left out" if result.without_text else ""
    yield one_line(
        f"{old.version} against {new.version}"
        f" on {result.tickets:,} tickets of {result.days:g} day(s){left_out}."
    )
    yield (
        f"\n  P1s gained          {result.p1s_gained:,}"
        f" ({result.confirmed_p1s_gained:,} confirmed, {result.false_p1s_gained:,} ruled otherwise)"
    )
    yield f"  Confirmed P1s lost  {result.confirmed_p1s_lost:,}"
    yield f"  Other P1s dropped   {result.other_p1s_dropped:,}"
    yield f"  Pages a day         {old.pages_per_day:g} -> {new.pages_per_day:g}"
    yield f"  Reviews a day       {old.reviews_per_day:g} -> {new.reviews_per_day:g}"
    yield f"\n{result.changed:,} tickets changed."
    for change in result.changes[:top]:
        ruled = f"ruled {change.ruling}" if change.ruling else "not reviewed"
        was, now = (", ".join(seen.findings) or "no finding" for seen in (change.old, change.new))
        effect = change.effect.replace("_", " ").replace("p1", "P1")
        yield f"  {one_line(change.ticket_id, 40)}: {effect}, {ruled}; {was} -> {now}"
        if change.text:
            yield f"      {one_line(change.text, 100)}"
