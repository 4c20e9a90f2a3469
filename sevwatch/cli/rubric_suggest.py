"""`sevwatch rubric suggest`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from sevwatch.check.files import ReadOptions
from sevwatch.cli.deployment_options import Config, Data, Output, RubricSource
from sevwatch.cli.file_options import reads_files
from sevwatch.cli.history_options import open_history
from sevwatch.cli.refinement_options import (
    Files,
    Since,
    as_json,
    from_files,
    start_of,
    write_file,
)
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.refinement.suggestions import PRECISION, Suggestion, patch_of, suggest


@reads_files
def command(
    options: ReadOptions,
    files: Files = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the suggestions as one patch.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="WHAT", help="Keep this id, or `rules`, or `exceptions`.")
    ] = None,
    precision: Annotated[
        float, typer.Option(min=0.05, max=1, help="The share of a rule's later matches that must be right.")
    ] = PRECISION,
    since: Since = None,
    output: Output = "text",
    rubric: RubricSource = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Propose rules for overrides that the rubric missed, and exceptions to dismissed rules."""
    start = start_of(since)
    from_files(files, rubric)
    with open_history(files, options, rubric, data, config) as history:
        found = suggest(history, precision, start)
    if unknown := set(only or ()) - {"rules", "exceptions", *(each.id for each in found.suggestions)}:
        raise UserError(f"--only: no suggestion has the id {min(unknown)!r}")
    kept = found.suggestions
    kept[:] = [each for each in kept if not only or each.id in only or f"{each.kind}s" in only]
    if out and kept:
        write_file(out, patch_of(kept), files)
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
