"""`sevwatch rubric suggest`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Output
from sevwatch.cli.history_options import HistorySource, reads_history
from sevwatch.cli.refinement_options import as_json, write_file
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.refinement.suggestions import PRECISION, Suggestion, patch_of, suggest


@reads_history
def command(
    source: HistorySource,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the suggestions as one patch.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="WHAT", help="Keep this id, or `rules`, or `exceptions`.")
    ] = None,
    precision: Annotated[
        float, typer.Option(min=0.05, max=1, help="The share of a rule's later matches that must be right.")
    ] = PRECISION,
    output: Output = "text",
) -> None:
    """Propose rules for overrides that the rubric missed, and exceptions to dismissed rules."""
    with source.history() as history:
        found = suggest(history, precision, source.since)
    if unknown := set(only or ()) - {"rules", "exceptions", *(each.id for each in found.suggestions)}:
        raise UserError(f"--only: no suggestion has the id {min(unknown)!r}")
    kept = found.suggestions
    kept[:] = [each for each in kept if not only or each.id in only or f"{each.kind}s" in only]
    if out and kept:
        write_file(out, patch_of(kept), source.files)
    if output == "json":
        print(as_json(found))
        return
    print(f"{found.reviewed:,} reviewed tickets, {found.missed:,} of them raised with no rule behind it.")
    for suggestion in kept:
        print("\n".join(_lines(suggestion)))
    print("", *found.notes, sep="\n")
    if out:
        print(f"Next: sevwatch rubric backtest --patch {out}" if kept else f"{out} was not written.")
    elif kept:
        print("Nothing has changed. --out FILE writes these as a patch.")


def _lines(each: Suggestion) -> Iterator[str]:
    is_rule = each.kind == "rule"
    yield f"\n{one_line(each.id)}"
    yield f"  {each.severity + ' if' if is_rule else 'except where'} {one_line(each.reads_as, 600)}"
    yield (
        f"  {each.support:,} {'overrides' if is_rule else 'dismissals'};"
        f" on later tickets {each.validated_right:,} right, {each.validated_wrong:,} wrong:"
        f" precision at least {each.precision_lower_bound:.0%}; {each.added_pages_per_day:+g} pages a day"
    )
    examples = each.patch["rules"][0]["examples"]
    for example in examples["match"][:2] if is_rule else examples["no_match"][-2:]:
        yield f"    {one_line(str(example.get('body') or example['fields']), 100)}"
