"""What ten times the merges, versions or reopenings cost, from a file and live. No encoder runs."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.side_by_side.figures import Figure, expect, say
from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.check.outcome import conclude
from sevwatch.check.summary import summary
from sevwatch.model.time import rfc3339
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from tests.support.timeline import Timeline

START = 1_772_442_000
RUBRIC = """
extends: []
signals:
  outage: {phrases: [everything is down]}
rules:
  - {id: outage, description: An outage, rule: IF outage THEN P1}
"""
DOWN = "Everything is down, and we have no way to work with it."

Events = Iterator[dict]


def event(kind: str, ticket_id: str, second: float, **keys: object) -> dict:
    return {"type": f"ticket.{kind}", "ticket_id": ticket_id, "at": rfc3339(START + second)} | keys


def merges(n: int) -> Events:
    """An outage: ten tickets a second page, and are merged into the first."""
    yield event("classified", "outage", 0, severity="P1", body=DOWN)
    for each in range(1, n + 1):
        yield event("classified", f"T-{each}", each / 10, severity="P3", body=DOWN)
        yield event("merged", f"T-{each}", each / 10 + 0.05, into="outage")


def versions(n: int) -> Events:
    """Every call names a new prompt, after one that served long enough to be compared with."""
    for each in range(-30, n):
        yield event("classified", f"T-{each}", each + 30, severity="P3", prompt_version=str(max(each, -1)))


def reopens(n: int) -> Events:
    """Staff close a ticket again and again, and each time the customer's answer pages."""
    yield event("classified", "T-1", 0, severity="P3", body=DOWN)
    for each in range(1, n + 1):
        yield event("status", "T-1", each, status="resolved")
        yield event("message", "T-1", each + 0.5, author="customer", body=DOWN)


def from_a_file(folder: Path, events: list[dict]) -> Callable[[], object]:
    (folder / "rubric.yaml").write_text(RUBRIC)
    (folder / "events.jsonl").write_text("".join(json.dumps(each) + "\n" for each in events))
    history = FileHistory(Reader(load_rubric(folder / "rubric.yaml")))

    def run() -> None:
        with gathered(history, [folder / "events.jsonl"]):
            expect("accepted", summary(conclude(history))["input"]["accepted"], len(events))

    return run


def live(folder: Path, events: list[dict]) -> Callable[[], object]:
    """Each event is a batch of its own on SQLite, at its own time. Timers fire between them."""
    (folder / "rubric.yaml").write_text(RUBRIC)
    timeline = Timeline(folder, rubric=str(folder / "rubric.yaml")).advance_to(START)

    def run() -> None:
        for each in events:
            expect("result", timeline.advance_to(each["at"]).send(each), ["accepted"])
        timeline.advance_to(timeline.wall + 60).look_at_trends().close()

    return run


def measure(scale: float) -> list[Figure]:
    sizes = {
        "merges_check": (merges, from_a_file, 200),
        "merges_live": (merges, live, 200),
        "versions_check": (versions, from_a_file, 300),
        "versions_live": (versions, live, 300),
        "reopens_check": (reopens, from_a_file, 200),
        "reopens_live": (reopens, live, 20),
    }
    figures = []
    for name, (shape, way, size) in sizes.items():
        say(name)
        small = max(1, int(size * scale))
        # The first run fills the caches.
        _, few, many = (_cpu_seconds(way, list(shape(n))) for n in (10, small, 10 * small))
        note = f"{few:.3f} s of CPU for {small:,}, {many:.3f} s for {10 * small:,}"
        figures.append(Figure(f"{name}_at_10x", many / few, note, most=15))
    return figures


def _cpu_seconds(way: Callable[[Path, list[dict]], Callable[[], object]], events: list[dict]) -> float:
    with TemporaryDirectory() as folder:
        run = way(Path(folder), events)
        started = time.process_time()
        run()
        return time.process_time() - started
