"""`sevwatch restore`."""

from pathlib import Path
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Config, Data, sqlite_file
from sevwatch.governance.access.tokens import TOKENS
from sevwatch.store.backup import restore


def command(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The backup.")],
    data: Data = None,
    config: Config = None,
) -> None:
    """Put a backup in the place of the SQLite store, which is kept. Stop the service first."""
    store = sqlite_file(data, config)
    # Otherwise a revoked token would work again, and the event feed's newer one would not.
    kept = restore(file, store, carried=[TOKENS.name])
    print(f"Restored {store} from {file}. Send again the events and erasures that came after the backup.")
    if kept:
        print(f"What it replaced is in {kept}. No erasure reaches that, so delete it when you are sure.")
