"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from sevwatch.model.escaping import one_line

T = TypeVar("T")


class Bar:
    def __init__(self) -> None:
        self._progress = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
            self._progress = Progress(*columns, console=Console(stderr=True), transient=True)
            self._task = self._progress.add_task("Looking at the input", total=None)
            self._progress.start()

    def show(self, doing: str, share: float | None) -> None:
        if self._progress:
            self._progress.update(self._task, description=one_line(doing, 60))
            if share is not None:
                self._progress.update(self._task, total=1.0, completed=share)

    def through(self, doing: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.show(doing, done / len(items))
            yield item

    def stop(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None


@contextmanager
def progress_bar() -> Iterator[Bar]:
    bar = Bar()
    try:
        yield bar
    finally:
        bar.stop()
