"""How far a scan of the history has got, for whoever waits for it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextvars import ContextVar
from typing import TypeVar

P = TypeVar("P", bound=Sized)

WATCHER: ContextVar[Callable[[int, int], None] | None] = ContextVar("watcher", default=None)
"""Is told how many tickets are done, and of how many. It may raise to end the scan."""


def watched(pages: Iterable[P], count: Callable[[], int]) -> Iterator[P]:
    """Counting takes time, so it is done only once a page has been used up."""
    watcher, done, total = WATCHER.get(), 0, 0
    for page in pages:
        yield page
        if watcher:
            done, total = done + len(page), total or count()
            watcher(done, max(done, total))
