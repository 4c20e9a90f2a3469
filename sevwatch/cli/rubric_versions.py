"""`sevwatch rubric shadow`, `promote`, `rollback`, `recheck`, `versions` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Output, on_deployment
from sevwatch.cli.refinement_options import By, Note, as_json, read_patch
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.model.time import rfc3339
from sevwatch.refinement import patches, rubric_changes
from sevwatch.refinement.proposals import edits, next_version
from sevwatch.refinement.recheck import recheck_open_tickets
from sevwatch.refinement.shadow_records import shadow_records
from sevwatch.rules.succession import after_upgrade
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.rubrics import Adoption

Name = Annotated[str | None, typer.Option("--name", metavar="VERSION", help="What to call the new version.")]


@on_deployment
def shadow(
    deployment: Deployment,
    patch: Annotated[Path, typer.Argument(metavar="PATCH", help="New rules, such as `suggest` writes.")],
    by: By,
    note: Note = "",
    name: Name = None,
) -> None:
    """Run new rules in shadow: they are counted, and raise and send nothing."""
    old = deployment.loop.rubric()
    new = next_version(old, read_patch(patch), name=name, in_shadow=True)
    _say(rubric_changes.put_in_force(deployment, old, new, by, note))
    print(f"In shadow: {one_line(', '.join(patches.shadow_rules(new)), 2000)}")


@on_deployment
def promote(
    deployment: Deployment,
    by: By,
    rules: Annotated[
        list[str] | None, typer.Argument(metavar="[RULE]...", help="Rules now in shadow or review.")
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Have them ask for a review, not page.")] = False,
    patch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Put this patch in force as it is.")
    ] = None,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Sign for losing confirmed P1s.")
    ] = False,
    note: Note = "",
    name: Name = None,
) -> None:
    """Enforce shadow rules, or put a patch in force. It applies to events that arrive from now on."""
    if not (rules or patch):
        raise UserError("name the rules to promote, or give --patch FILE")
    old, text = deployment.loop.rubric(), read_patch(patch) if patch else ""
    new = next_version(old, text, rules or (), "review" if review else "enforce", name=name)
    _say(rubric_changes.put_in_force(deployment, old, new, by, note, accept_loss=accept_loss))
    print("Open tickets stay as they were judged; `sevwatch rubric recheck` reads them again.")


@on_deployment
def rollback(
    deployment: Deployment,
    by: By,
    version: Annotated[
        str | None, typer.Argument(metavar="[VERSION]", help="By default, one step back.")
    ] = None,
    note: Note = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the difference and change nothing.")
    ] = False,
) -> None:
    """Put an earlier version back in force, and show what that changes."""
    old, new = deployment.loop.rubric(), rubric_changes.earlier_version(deployment, version)
    for edit in edits(old, after_upgrade(new).rubric):
        before, after = (one_line(side) or "absent" for side in (edit.before, edit.after))
        print(f"{one_line(edit.what)}: {before} -> {after}")
    if not dry_run:
        _say(rubric_changes.roll_back(deployment, new.digest, by, note, old))


@on_deployment
def recheck(
    deployment: Deployment,
    by: By,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the tickets and change nothing.")] = False,
) -> None:
    """Read open, unruled tickets again under the rubric in force. This can page."""
    total, matched = recheck_open_tickets(deployment, by, dry_run=dry_run)
    print(f"A new rule {'would hold' if dry_run else 'holds'} on {len(matched):,} of {total:,} open tickets.")
    for ticket_id in matched:
        print(f"  {one_line(ticket_id)}")


@on_deployment
def versions(deployment: Deployment, output: Output = "text") -> None:
    """List the versions, who approved each, and what the shadow rules would have done."""
    adoptions, shadows = rubric_changes.adoptions(deployment), shadow_records(deployment)
    if output == "json":
        print(as_json({"versions": list(map(rubric_changes.published, adoptions)), "shadow": shadows}))
        return
    for each in adoptions:
        mark = "*" if each is adoptions[-1] else " "
        line = f"{rfc3339(int(each.at))} {each.version} {each.how} by {each.by} {each.note}"
        print(mark, one_line(line, 2500))
    for rule in shadows:
        print(
            f"\nIn shadow: {one_line(rule.rule)}\n  {rule.matched:,} matched, {rule.confirmed:,} confirmed,"
            f" {rule.dismissed:,} dismissed; it would raise {rule.findings_per_day:g} findings a day"
        )


@on_deployment
def show(deployment: Deployment) -> None:
    """Print the rubric in force as one YAML file, promotions included."""
    print(patches.written_out(deployment.loop.rubric()), end="")


def _say(adoption: Adoption) -> None:
    print(one_line(f"Rubric {adoption.version} is in force, approved by {adoption.by}.", 500))
