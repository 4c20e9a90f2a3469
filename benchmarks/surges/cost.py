"""What the detector adds to the service's work, on a real store, with nothing remembered between texts."""

import json
import tempfile
import time
from pathlib import Path

from benchmarks.surges.cases import START
from benchmarks.surges.traffic import Traffic
from sevwatch.model.time import DAY, HOUR, rfc3339
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.jobs.surges import SurgeJob
from sevwatch.runtime.settings import Settings
from sevwatch.streams.intake import admit

_HISTORY, _TIMED = 1500, 1000
_LIFE = (
    ("classified", {"severity": "P3", "confidence": 0.9}),
    ("message", {"author": "staff", "body": "We are looking into it."}),
    ("status", {"status": "resolved"}),
)


def added_cost(per_day: int) -> tuple[float, float]:
    """CPU seconds for an event in the loop, and in the detector. A ticket has four events and one text."""
    start = START + 10 * HOUR
    past, live = (
        Traffic("mix", _HISTORY, start - DAY, start, 2),
        Traffic("mix", per_day, start, start + DAY, 3),
    )
    wall = [float(start)]
    with (
        tempfile.TemporaryDirectory() as folder,
        open_deployment(Settings(data_dir=Path(folder)), wall=lambda: wall[0]) as deployment,
    ):
        job = SurgeJob(deployment)

        def send(traffic: Traffic, since: int, until: int, life: tuple[tuple[str, dict], ...]) -> int:
            events = [
                {"type": f"ticket.{kind}", "ticket_id": key, "at": rfc3339(at), **keys}
                for at, key in traffic.received(since, until)
                for kind, keys in (("opened", {"body": traffic.tickets[key].body, "customer_id": key}), *life)
            ]
            reader = deployment.loop.reader()
            deployment.intake.submit(
                [admit(json.dumps(each).encode(), "test", reader, wall[0]) for each in events]
            )
            return len(events)

        send(past, start - DAY, start, _LIFE[:1])
        # The history is thinner than the feed, so only its subjects are usual. Its volume must raise nothing.
        warm_until = start + HOUR // 3
        events, in_loop, in_job = 0, 0.0, 0.0
        while events < 4 * _TIMED:
            wall[0] += 30
            began = time.process_time()
            sent = send(live, int(wall[0]) - 30, int(wall[0]), _LIFE)
            between = time.process_time()
            job.run()
            if wall[0] > warm_until:
                events += sent
                in_loop, in_job = in_loop + between - began, in_job + time.process_time() - between
    return in_loop / events, in_job / events
