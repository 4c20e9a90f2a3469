"""Taking figures, and printing them beside their targets."""

import json
import logging
import math
import os
import platform
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import psutil

from tests.support.services import Unavailable

_STARTED = time.monotonic()


class Unsound(Exception):
    """A side did not do all of its work, so its time means nothing."""


class Figure(NamedTuple):
    key: str
    value: float
    note: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def target(self) -> str:
        if self.least > -math.inf:
            return f"{self.least:,g} or more"
        return f"{self.most:,g} or less" if self.most < math.inf else ""

    @property
    def missed(self) -> bool:
        return not self.least <= self.value <= self.most

    @property
    def rounded(self) -> float:
        return round(self.value) if abs(self.value) >= 100 else float(f"{self.value:.3g}")


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Unsound(f"{what}: {found}, where {wanted} was expected")


def say(text: str) -> None:
    print(f"{time.monotonic() - _STARTED:6.1f} s  {text}", file=sys.stderr, flush=True)


def percentile(values: Iterable[float], share: float) -> float:
    """By nearest rank, so it is always a value that was seen."""
    ordered = sorted(values)
    return ordered[math.ceil(share * len(ordered)) - 1]


def megabytes(pid: int) -> float:
    """The resident memory of a process and its children."""
    process = psutil.Process(pid)
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6


def stolen_seconds() -> float:
    """CPU time that a virtual machine's host has given to others. Only Linux reports it."""
    return getattr(psutil.cpu_times(), "steal", 0.0)


def cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def report(measure: Callable[[], Sequence[Figure]]) -> None:
    """Print a table, and last one JSON line. Only a run that cannot be trusted fails, not a missed target."""
    logging.disable()
    load = os.getloadavg()[0]
    try:
        figures = measure()
    except (Unavailable, Unsound) as reason:
        sys.exit(str(reason))
    memory = psutil.virtual_memory().total / 2**30
    print(
        f"{os.cpu_count()} cores, {memory:.0f} GiB, {platform.machine()}, Python {platform.python_version()};"
        f" load {load:.1f} at the start; took {time.monotonic() - _STARTED:.0f} s\n"
    )
    for figure in figures:
        verdict = "MISSED" if figure.missed else "met" if figure.target else ""
        print(f"{figure.key:<28}{figure.rounded:>9,}  {figure.target:<15}{verdict:<8}{figure.note}".rstrip())
    missed = [figure.key for figure in figures if figure.missed]
    print("\n" + json.dumps({figure.key: figure.rounded for figure in figures} | {"missed": missed}))
