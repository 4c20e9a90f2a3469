"""`sevwatch demo`."""

import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sevwatch.cli.deployment_options import Port
from sevwatch.cli.progress import progress_bar
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.model.time import DAY

if TYPE_CHECKING:
    from sevwatch.demo.month import Agenda
    from sevwatch.demo.traffic import Traffic

_COLOURS = {"page": "red", "notify": "yellow", "digest": None}


def command(
    port: Port = None,
    days: Annotated[int, typer.Option(min=0, max=90, help="The days of history to make up.")] = 30,
    rate: Annotated[float, typer.Option(min=0.001, max=500, help="New tickets a second.")] = 0.2,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the demo's data in this new folder.")
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Only send traffic, to this service. It will alert as it is set up to."
        ),
    ] = None,
) -> None:
    """Start the service on made-up traffic, and show its findings as they arrive."""
    import httpx

    from sevwatch.demo.month import Agenda
    from sevwatch.demo.tour import tour
    from sevwatch.demo.traffic import Traffic

    stop = threading.Event()
    token = os.environ.get("SEVWATCH_TOKEN") if to else None
    with ExitStack() as stack:
        if to:
            traffic, agenda = Traffic(time.time_ns(), f"D{int(time.time()):x}-"), Agenda()
        else:
            traffic = Traffic()
            to, agenda = stack.enter_context(_own_service(port, days, data, traffic))
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, lambda *_: stop.set())
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = stack.enter_context(httpx.Client(base_url=to, headers=headers, timeout=30, trust_env=False))
        typer.echo(f"The console is at {typer.style(to, bold=True)}. Ctrl-C stops the demo.\n")
        end = time.monotonic() + (math.inf if seconds is None else seconds)
        for finding in tour(
            client, traffic, agenda, rate, lambda: not stop.is_set() and time.monotonic() < end
        ):
            typer.echo(_told(finding))


@contextmanager
def _own_service(
    port: int | None, days: int, data: Path | None, traffic: "Traffic"
) -> Iterator[tuple[str, "Agenda"]]:
    """It reads no settings from the environment, so it can reach no real destination."""
    from sevwatch.demo.month import RUBRIC, live_through
    from sevwatch.runtime.deployment import open_deployment
    from sevwatch.runtime.logs import configure_logs
    from sevwatch.runtime.service import running, shared_jobs
    from sevwatch.runtime.settings import Settings
    from sevwatch.web.app import create_app
    from sevwatch.web.server import address_of, listen_anywhere, serving

    if data and data.exists() and (not data.is_dir() or any(data.iterdir())):
        raise UserError(f"{data} is not empty; the demo's tickets must not mix with real ones")
    configure_logs("warning")
    with ExitStack() as stack:
        listener = stack.enter_context(listen_anywhere("127.0.0.1", port, Settings().port))
        folder = data or Path(stack.enter_context(TemporaryDirectory(prefix="sevwatch-demo-")))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "rubric.yaml").write_text(RUBRIC)
        url, end = address_of(listener), time.time()
        settings = Settings(data_dir=folder, rubric=str(folder / "rubric.yaml"), public_url=url)
        past = [end - days * DAY]
        deployment = stack.enter_context(
            open_deployment(settings, wall=lambda: past[0] if past else time.time())
        )
        typer.echo(f"Making up {days} days of tickets and reviews…")
        with progress_bar() as bar:

            def set_wall(instant: float) -> None:
                past[0] = instant
                bar.show("History", 1 - (end - instant) / (days * DAY))

            agenda = live_through(deployment, set_wall, traffic, past[0], end)
        past.clear()
        jobs = stack.enter_context(running(deployment, shared_jobs(deployment)))
        with serving(create_app(deployment, jobs.problems), listener):
            yield url, agenda


def _told(finding: dict[str, Any]) -> str:
    lane = typer.style(f"{finding['lane']:<6}", fg=_COLOURS[finding["lane"]], bold=True)
    lines = [
        f"{finding['at'][11:19]}  {lane}  {finding['kind']}  {one_line(finding.get('ticket_id', ''))}",
        one_line(finding["summary"], 300),
        *[f"“{one_line(seen['text'])}”" for seen in finding.get("evidence", []) if seen["text"]][:1],
    ]
    return "\n                  ".join(lines)
