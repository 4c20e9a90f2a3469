"""`sevwatch erase`."""

from typing import Annotated

import msgspec
import typer

from sevwatch.cli.deployment_options import Output, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.governance.erasure import LATER_EVENTS, Preview, Receipt, erase, preview
from sevwatch.model.escaping import one_line
from sevwatch.runtime.deployment import Deployment

_MOST_SHOWN = 20


@on_deployment
def command(
    deployment: Deployment,
    ticket: Annotated[list[str] | None, typer.Option(metavar="ID", help="A ticket. Repeat for more.")] = None,
    customer: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Every ticket with this customer_id.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase. Without it, only the preview is shown.")] = False,
    output: Output = "text",
) -> None:
    """Erase the text of tickets for good. The exit status is 1 if the store's files were not rewritten."""
    named = (deployment, ticket or [], customer or [])
    result = erase(*named, operator()) if yes else preview(*named)
    print(msgspec.json.encode(result).decode() if output == "json" else "\n".join(_lines(result)))
    raise typer.Exit(1 if isinstance(result, Receipt) and not result.compacted else 0)


def _lines(result: Preview | Receipt) -> list[str]:
    if isinstance(result, Preview):
        return ["Preview. Nothing was changed.", *_scope(result), "Add --yes to erase. It cannot be undone."]
    files = "The store's files were rewritten." if result.compacted else f"Not finished: {result.problem}"
    if not result.erased.matched:
        nothing = ["Nothing stored has these ids, so this is no receipt. Check the ids.", LATER_EVENTS]
        return nothing if result.compacted else [*nothing, files]
    return [f"Erased at {result.at} by {result.by}.", *_scope(result.erased), files]


def _scope(found: Preview) -> list[str]:
    lines = [
        f"Tickets: {_some(found.tickets)}",
        f"Texts: {found.texts:,}",
        f"Dead letters: {found.dead_letters:,}",
    ]
    if found.not_stored:
        lines.append(f"Tickets with nothing stored (check the ids): {_some(found.not_stored)}")
    if found.unknown_customers:
        lines.append(f"Customers that nothing stored names (check the ids): {found.unknown_customers:,}")
    if found.merged_not_included:
        lines.append(f"Merged with these, and not included: {_some(found.merged_not_included)}")
    return [*lines, "Out of reach:", *(f"  - {place}" for place in found.cannot_reach)]


def _some(ids: list[str]) -> str:
    shown = ", ".join(map(one_line, ids[:_MOST_SHOWN])) + (", …" if len(ids) > _MOST_SHOWN else "")
    return f"{len(ids):,} ({shown})" if ids else "0"
