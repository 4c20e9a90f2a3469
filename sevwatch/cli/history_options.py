"""Where a command that studies the past gets it: from files if any are given, else from the deployment."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from sevwatch.check.files import ReadOptions
from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.cli.deployment_options import existing_deployment
from sevwatch.cli.progress import progress_bar
from sevwatch.history.tickets import History
from sevwatch.model.errors import UserError
from sevwatch.monitor.arrival import Reader
from sevwatch.monitor.step import Listing
from sevwatch.rules import load_rubric


@contextmanager
def open_history(
    files: Sequence[str | Path] | None,
    options: ReadOptions,
    rubric: str | None = None,
    data: Path | None = None,
    config: Path | None = None,
    listing: Listing | None = None,
) -> Iterator[History]:
    """`rubric` judges files. `listing` spares a deployment reading other tickets; files give them all."""
    if not files:
        with existing_deployment(data, config) as deployment:
            yield deployment.history(listing)
        return
    if data is not None:
        raise UserError("give files or --data, not both")
    history = FileHistory(Reader(load_rubric(rubric)))
    with progress_bar() as bar, gathered(history, files, options, bar.show):
        bar.stop()
        refuse_empty(history)
        warn_of_rejected(history)
        yield history


def refuse_empty(history: FileHistory) -> None:
    if not history.accounts.read:
        names = ", ".join(file.name for file in history.accounts.files)
        raise UserError(f"{names}: no usable row; it is empty, or has only a header")


def warn_of_rejected(history: FileHistory) -> None:
    accounts = history.accounts
    if rejected := accounts.unused["rejected"]:
        first = accounts.first_rejected[0]
        which = (
            f"{rejected:,} of {accounts.read:,} rows, the first at {first.file}:{first.row}: {first.reason}"
        )
        if rejected == accounts.read:
            raise UserError(f"no usable row; rejected {which}")
        typer.echo(f"sevwatch: rejected {which}", err=True)
