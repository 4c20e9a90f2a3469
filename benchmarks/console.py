"""The console's pages with 1,000 open tickets and with 100,000, in one run, on SQLite.

    python benchmarks/console.py [TICKETS]

Times are the process's CPU time, so that other work on the machine disturbs them little.
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from sevwatch.demo.traffic import Traffic
from sevwatch.model.decoding import parse_event
from sevwatch.model.time import DAY
from sevwatch.runtime.deployment import Deployment, open_deployment
from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.runtime.settings import Settings
from sevwatch.web.app import create_app

FEW = 1000
_BATCH = 10_000
PAGES = {
    "Overview": "/",
    "Incidents": "/incidents",
    "Findings": "/findings",
    "Review queue": "/queue",
    "Next review": "/queue/review",
    "Next audit": "/audits",
}


def fill(deployment: Deployment, traffic: Traffic, tickets: int) -> None:
    """A month of classifications that nobody answered. Only flagged tickets have a clock."""
    now, loop = deployment.loop.wall(), deployment.loop
    loop.rubrics.adopt_file(loop.rubric().patched("sla: {track: flagged}"), "bench", now)
    lives = (traffic.ticket(now - 60 - 30 * DAY * n / FEW).events for n in range(FEW))
    calls = [parse_event(opened | classified, now) for (_, opened), (_, classified), *_ in lives]
    repeated = calls * (tickets // FEW)
    repeated.sort(key=lambda call: call.at)
    for start in range(0, tickets, _BATCH):
        some = enumerate(repeated[start : start + _BATCH], start)
        deployment.intake.submit([call.model_copy(update={"ticket_id": f"T-{n:07}"}) for n, call in some])
    tracker = next(job for job in alert_jobs(deployment) if job.name == "incidents")
    while tracker.run():
        pass


def milliseconds(client: TestClient, method: str, path: str) -> float:
    started = time.process_time()
    client.request(method, path).raise_for_status()
    return 1000 * (time.process_time() - started)


def measure(tickets: int) -> dict[str, float]:
    with TemporaryDirectory() as folder, open_deployment(Settings(data_dir=Path(folder))) as deployment:
        fill(deployment, Traffic(), tickets)
        client = TestClient(create_app(deployment), "http://127.0.0.1", client=("127.0.0.1", 1))
        print(f"{tickets:,} tickets: {client.get('/v1/overview').json()['waiting']}", flush=True)
        times = {
            name: median(milliseconds(client, "GET", path) for _ in range(5)) for name, path in PAGES.items()
        }
        return times | {"Calibration draw": milliseconds(client, "POST", "/v1/calibrations")}


def main() -> None:
    many = int(sys.argv[1]) if sys.argv[1:] else 100_000
    small, large = measure(FEW), measure(many)
    print(f"| Page | {FEW:,} open | {many:,} open | Ratio |\n|---|---|---|---|")
    for name, took in large.items():
        print(f"| {name} | {small[name]:,.0f} ms | {took:,.0f} ms | {took / small[name]:.1f} |")


if __name__ == "__main__":
    main()
