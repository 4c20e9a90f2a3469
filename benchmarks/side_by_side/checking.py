"""`sevwatch check` beside `json.loads`, and beside itself on a tenth of the tickets."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil

from benchmarks.side_by_side.figures import Figure, expect, megabytes, say
from benchmarks.side_by_side.stream import RUBRIC, events
from tests.support.processes import COMMAND, environment

_ALONE = ("--jobs", "1")


class File(NamedTuple):
    path: Path
    tickets: int
    events: int


class Run(NamedTuple):
    seconds: float
    megabytes: float


def write(folder: str, tickets: int) -> File:
    path = Path(folder, f"{tickets}.jsonl")
    with path.open("wb") as file:
        lines = sum(bool(file.write(event.json() + b"\n")) for event in events(tickets, real=True))
    return File(path, tickets, lines)


def check(file: File, *options: str) -> Run:
    """The whole command, start-up included."""
    command = [*COMMAND, "check", file.path, "--rubric", RUBRIC, "--format", "json", *options]
    with TemporaryFile() as output:
        start, most = time.monotonic(), 0.0
        with subprocess.Popen(command, stdout=output, env=environment()) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                    most = max(most, megabytes(process.pid))
                    process.wait(0.05)
        seconds = time.monotonic() - start
        expect("the exit status of check", process.returncode, 0)
        output.seek(0)
        summary = json.load(output)
    expect(
        "the events and tickets checked",
        (summary["input"]["accepted"], summary["tickets"]),
        (file.events, file.tickets),
    )
    return Run(seconds, most)


def parse(file: File) -> float:
    start = time.monotonic()
    with file.path.open(encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
    return time.monotonic() - start


def measure(tickets: int, rounds: int) -> list[Figure]:
    with TemporaryDirectory() as folder:
        one, tenth, whole = (write(folder, n) for n in (1, tickets // 10, tickets))
        # A large file is shared among processes and a small one is not, which alone would flatter the ratios.
        runs = [(tenth,), (whole,), (one, *_ALONE), (tenth, *_ALONE), (whole, *_ALONE)]
        times = []
        for _ in range(rounds):
            times.append([*(check(*run).seconds for run in runs), parse(whole)])
            say("seconds: " + ", ".join(f"{seconds:.2f}" for seconds in times[-1]))
    small, large, start_up, small_alone, large_alone, parsing = map(median, zip(*times, strict=True))
    cost = f"{large:.1f} s over {parsing:.2f} s; {large_alone / parsing:.1f} in one process"
    net = (large_alone - start_up) / (small_alone - start_up)
    growth = f"{net:.1f} in one process and without the start-up of {start_up:.1f} s"
    return [
        Figure("check_cost_vs_json", large / parsing, cost),
        Figure("time_at_10x", large / small, growth, most=11),
        Figure("check_events_per_s", whole.events / large, f"{whole.events:,} events, {tickets:,} tickets"),
    ]
