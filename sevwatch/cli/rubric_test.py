"""`sevwatch rubric test`."""

from typing import Annotated

import typer

from sevwatch.rules import load_rubric
from sevwatch.rules.examples import ExampleResult, run_examples
from sevwatch.rules.released import without_gravity
from sevwatch.rules.unseen import unseen_names


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RUBRIC]...", help="Files or shipped names, merged in order as by `extends`."
        ),
    ] = None,
    rubric: Annotated[str | None, typer.Option(metavar="FILE", help="The same as naming it first.")] = None,
) -> None:
    """Check a rubric and run the examples its rules carry. Exits 1 if one fails."""
    loaded = load_rubric(*filter(None, (rubric, *(files or ()))))
    results = list(run_examples(loaded))
    failed = [result for result in results if result.failure]
    for result in failed:
        print(_describe(result))
    tested = {result.rule.id for result in results}
    if untested := [name for name in loaded.rules if name not in tested]:
        print(f"No examples: {', '.join(untested)}")
    if loaded.ruleset.uses:
        print(f"Fields it reads: {', '.join(sorted(loaded.ruleset.uses))}")
    carried = [name for result in results for name in result.example.fields or ()]
    for note in unseen_names(loaded, [*carried, *loaded.spec.fields], "example"):
        print(note)
    if without_gravity(loaded.data) != loaded.data:
        print(
            "The keys gravity, clues_need_gravity and subject_needs_gravity are ignored, except that"
            " a signal's `gravity` is read as `encoder: {alone: 0.5}`."
        )
    if not loaded.rules:
        print(
            "It has no rules, so no text can page. To build on the shipped ones, write `extends: [default]`."
        )
    print(
        f"Rubric {loaded.version}: {len(loaded.rules):,} rules, "
        f"{len(results) - len(failed):,} of {len(results):,} examples pass."
    )
    if failed:
        raise typer.Exit(1)


def _describe(result: ExampleResult) -> str:
    given = result.example.model_dump(exclude_none=True)
    lines = [
        f"FAILED {result.rule.id} should {'' if result.should_match else 'not '}match, but {result.failure}",
        *(f"  {key}: {value!r}" for key, value in given.items()),
    ]
    return "\n".join(lines)
