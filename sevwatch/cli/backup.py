"""`sevwatch backup`."""

from pathlib import Path
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Config, Data, sqlite_file
from sevwatch.model.errors import UserError
from sevwatch.store.backup import back_up


def command(
    file: Annotated[Path, typer.Argument(help="The file to write. It must not exist.")],
    data: Data = None,
    config: Config = None,
) -> None:
    """Copy the SQLite store into one file. The service may keep running."""
    store = sqlite_file(data, config)
    if not store.exists():
        raise UserError(f"no deployment keeps its data in {store.parent}; give --data DIR")
    back_up(store, file)
    print(f"Backed up {store} to {file}.")
