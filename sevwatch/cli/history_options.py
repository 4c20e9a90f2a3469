"""Where a command that studies the past gets it: from files if any are given, else from the deployment."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sevwatch.check.files import ReadOptions
from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.cli.deployment_options import Config, Data, RubricSource, existing_deployment
from sevwatch.cli.file_options import FILE_FLAGS
from sevwatch.cli.flags import filled_from
from sevwatch.cli.progress import progress_bar
from sevwatch.cli.refinement_options import instant
from sevwatch.history.tickets import History
from sevwatch.model.errors import UserError
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric

if TYPE_CHECKING:
    from sevwatch.runtime.deployment import Deployment

HISTORY_FLAGS = {
    "files": Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Events or exports. Without any, the deployment's data."),
    ],
    "since": Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Leave out what came before this time, or this long ago (7d)."),
    ],
    "rubric": RubricSource,
    "data": Data,
    "config": Config,
    **FILE_FLAGS,
}


class HistorySource:
    """What `HISTORY_FLAGS` name. `rubric` judges files."""

    def __init__(self, files: list[str] | None, since: str | None, rubric: str | None, **flags: Any) -> None:
        self.files, self.rubric = files or [], rubric
        self.since = instant(since, "--since") if since else -math.inf
        self._data, self._config = flags.pop("data"), flags.pop("config")
        self._options = ReadOptions(**flags)

    def deployment(self) -> "AbstractContextManager[Deployment]":
        return existing_deployment(self._data, self._config)

    @contextmanager
    def history(self) -> Iterator[History]:
        if not self.files:
            with self.deployment() as deployment:
                yield deployment.history()
            return
        if self._data is not None:
            raise UserError("give files or --data, not both")
        history = FileHistory(Reader(load_rubric(self.rubric)))
        with progress_bar() as bar, gathered(history, self.files, self._options, bar.show):
            bar.stop()
            refuse_empty(history)
            warn_of_rejected(history)
            yield history


def _source(**flags: Any) -> AbstractContextManager[HistorySource]:
    if flags["rubric"] and not flags["files"]:
        raise UserError("--rubric judges files; a deployment's tickets keep the rubrics they arrived under")
    return nullcontext(HistorySource(**flags))


reads_history = filled_from("source", HISTORY_FLAGS, _source)
"""Fills a command's `source: HistorySource`."""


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
