"""Doing one piece of work in several processes, each on its share."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import NamedTuple, TypeVar

from sevwatch.model.errors import UserError

T = TypeVar("T")

_MOST = 4


class Share(NamedTuple):
    """Every `of`-th piece, from number `first` on."""

    first: int = 0
    of: int = 1


def usable_cores() -> int:
    return min(_MOST, len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1


def in_shares(work: Callable[[Share], Iterator[T]], processes: int) -> Iterator[T]:
    """What every share yields, as it comes. `work` must change nothing: a fork's changes would be lost."""
    # Only Linux forks safely.
    if processes == 1 or sys.platform != "linux":
        yield from work(Share())
        return
    context = multiprocessing.get_context("fork")
    children, pipes = [], list[Connection]()
    try:
        for index in range(processes):
            receiver, sender = context.Pipe(duplex=False)
            pipes.append(receiver)
            child = context.Process(target=_run, args=(work, Share(index, processes), sender, pipes))
            child.start()
            children.append(child)
            sender.close()
        while pipes:
            for pipe in [pipe for ready in [wait(pipes)] for pipe in pipes if pipe in ready]:
                match _receive(pipe):
                    case (result,):
                        yield result
                    case UserError() as error:
                        raise error
                    case None:
                        pipes.remove(pipe)
    finally:
        for child in children:
            child.kill()
            child.join()


def _receive(pipe: Connection) -> tuple[T] | UserError | None:
    try:
        message: tuple[T] | UserError | None = pipe.recv()
    except (EOFError, OSError):
        return UserError("one of the processes that share the work ended early; --jobs 1 does without them")
    return message


def _run(
    work: Callable[[Share], Iterator[T]], share: Share, pipe: Connection, inherited: list[Connection]
) -> None:
    # With these closed and these defaults, a child ends quietly with its parent.
    for receiver in inherited:
        receiver.close()
    for name in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(name, signal.SIG_DFL)
    try:
        for result in work(share):
            pipe.send((result,))
        pipe.send(None)
    except UserError as error:
        pipe.send(UserError(str(error)))
