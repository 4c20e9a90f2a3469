"""`sevwatch dead-letters`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Config, Data, Limit, existing_deployment, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.model.errors import UserError
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.store.transaction import members
from sevwatch.streams.dead_letters import describe, newest_dead_letters, replay

command = typer.Typer(no_args_is_help=True, help="List events that could not be used, and replay them.")


@command.command("list")
@on_deployment
def list_letters(deployment: Deployment, limit: Limit = 100) -> None:
    """Print dead letters as JSON Lines, newest first."""
    for letter in newest_dead_letters(deployment.store, limit):
        print(json.dumps(describe(letter)))


@command.command("replay")
def replay_letters(
    ids: Annotated[list[str] | None, typer.Argument(help="The letters to replay.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Replay every letter.")] = False,
    mended: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="A file with the event to send in one letter's place."
        ),
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Send letters in again. One that is still unusable stays, and the exit status is 1."""
    if bool(ids) == everything or (mended and len(ids or ()) != 1):
        raise UserError("give the ids of some letters, or --all; --mended goes with one id")
    failed = 0
    with existing_deployment(data, config) as deployment:
        for key in ids or list(members(deployment.store, DEAD_LETTERS.name)):
            try:
                if (letter := DEAD_LETTERS.get(deployment.store, key)) is None:
                    raise UserError("no such dead letter")
                event = mended.read_bytes() if mended else None
                replay(deployment.loop, deployment.intake, letter, operator(), event)
                print(f"{key}: replayed")
            except UserError as error:
                failed += 1
                print(f"{key}: {error}")
    raise typer.Exit(1 if failed else 0)
