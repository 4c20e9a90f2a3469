"""`sevwatch surges`."""

import json
from typing import Annotated

import typer

from sevwatch.alerts.surges import mark_expected
from sevwatch.cli.deployment_options import AsJson, Limit, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.detectors.surges.label import surge_json
from sevwatch.history.surges import SURGES, stored_label
from sevwatch.model.errors import UserError
from sevwatch.model.time import rfc3339
from sevwatch.runtime.deployment import Deployment

command = typer.Typer(no_args_is_help=True, help="List surges of tickets, and mark one as expected.")


@command.command("list")
@on_deployment
def list_surges(deployment: Deployment, limit: Limit = 20, as_json: AsJson = False) -> None:
    """Print the latest surges."""
    found = SURGES.page(deployment.store, SURGES.name, limit)
    for surge in found:
        finding, label = surge.finding(), stored_label(deployment.store, surge.id)
        head = f"{rfc3339(int(surge.at))}  {surge.lane:6}  {finding.status:8}  {surge.id}"
        line = f"{head}  {finding.summary}" + (f" “{label.phrase}”" if label.phrase else "")
        print(json.dumps(surge_json(surge, label)) if as_json else line)
    if not (found or as_json):
        print("No surge so far.")


@command.command("expect")
@on_deployment
def expect(
    deployment: Deployment,
    surge_id: Annotated[str, typer.Argument(metavar="ID")],
    undo: Annotated[
        bool, typer.Option("--undo", help="Take the mark back, so that it alerts again.")
    ] = False,
) -> None:
    """Mark a surge as expected, such as a sale. Its incident ends."""
    if (surge := mark_expected(deployment, surge_id, operator(), undo=undo)) is None:
        raise UserError(f"there is no surge {surge_id!r}; `sevwatch surges list` has their ids")
    print(surge.finding().summary)
