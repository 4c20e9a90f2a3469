import json
import socket
import threading
import time
from collections import Counter
from itertools import count

import httpx
import pytest

from sevwatch.demo.traffic import POOR, Traffic
from sevwatch.model.time import rfc3339
from tests.support.processes import sevwatch
from tests.support.services import eventually
from tests.support.timeline import TAKEOVER

pytestmark = pytest.mark.slow


def call(ticket_id, ago=0, **keys):
    at = rfc3339(int(time.time() - ago))
    return {"type": "ticket.classified", "ticket_id": ticket_id, "at": at, "severity": "P3"} | keys


def test_kill_9_under_load_loses_no_acknowledged_event_and_repeats_no_finding(serve):
    acknowledged, in_doubt, numbers = [], [], count()

    def load(url):
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
            while True:
                batch = [call(f"T-{next(numbers)}", body=TAKEOVER) for _ in range(20)]
                try:
                    http.post("/v1/events", json=batch).raise_for_status()
                except httpx.HTTPError:
                    return in_doubt.extend(batch)
                acknowledged.extend(batch)

    for turn in range(1, 4):
        served = serve()
        senders = [threading.Thread(target=load, args=(served.url,)) for _ in range(4)]
        for sender in senders:
            sender.start()
        eventually(lambda enough=300 * turn: len(acknowledged) >= enough)
        served.process.kill()
        for sender in senders:
            sender.join()

    served = serve()
    survived = {finding["ticket_id"] for finding in served.findings()}
    assert survived >= {event["ticket_id"] for event in acknowledged}

    everything = acknowledged + in_doubt
    served.http.post("/v1/events", json=everything).raise_for_status()
    raised = Counter(finding["ticket_id"] for finding in served.findings(kind="critical_underclassified"))
    assert raised == Counter(event["ticket_id"] for event in everything)
    counter = f'sevwatch_findings_total{{kind="critical_underclassified",lane="page"}} {len(everything)}.0'
    assert counter in served.http.get("/metrics").text


def test_a_stored_timer_fires_after_a_restart_on_a_silent_stream(serve):
    served = serve()
    waiting = call("T-1", ago=30 * 60 - 3, severity="P1")
    handled = {"type": "ticket.escalated", "ticket_id": "T-0", "at": waiting["at"]}
    served.http.post("/v1/events", json=[handled, waiting]).raise_for_status()
    assert served.stop() == 0

    served = serve()
    [miss] = eventually(lambda: served.findings(kind="sla_missed"))
    assert miss["at"] == miss["due_at"]


def test_serve_and_check_agree(serve, tmp_path):
    traffic, start = Traffic(seed=3), time.time() - 30 * 86400
    events = [data for n in range(400) for _, data in traffic.ticket(start + 60 * n, POOR).events]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, events)))
    served = serve()
    traffic.random.shuffle(events)
    for first in range(0, len(events), 250):
        served.http.post("/v1/events", json=events[first : first + 250]).raise_for_status()

    checked = map(
        json.loads, sevwatch("check", tmp_path / "events.jsonl", "--format", "jsonl").stdout.splitlines()
    )
    from_file = {finding["id"]: finding for finding in checked if "ticket_id" in finding}
    live = {f["id"]: f for f in served.findings() if "ticket_id" in f and f["status"] != "withdrawn"}
    assert len(live) > 10
    assert live == from_file


def test_a_rubric_edit_is_followed_and_a_broken_one_keeps_the_last_good(serve, tmp_path):
    rubric = tmp_path / "rubric.yaml"
    rubric.write_text("extends: [default]\nversion: one\n")
    served = serve("--rubric", rubric)

    def version():
        return served.http.post("/v1/check", json={"body": "A private remark"}).json()["rubric_version"]

    assert version() == "one"
    rubric.write_text("extends: [default]\nversion: two\nrules: [{id: x, rule: IF THEN}]\n")
    [failure] = eventually(lambda: served.http.get("/v1/failures").json()["failures"])
    assert "rubric.yaml, line 3" in failure["trace"][0]["message"]
    assert version() == "one"
    rubric.write_text("extends: [default]\nversion: three\n")
    eventually(lambda: version() == "three")
    assert served.http.get("/readyz").status_code == 200
    assert "gate answered" in served.log.read_text()
    assert "private remark" not in served.log.read_text()


def test_dead_letters_from_the_command_line(serve, tmp_path):
    served = serve()
    assert served.http.post("/v1/events", json=call("T-1", at="noon")).status_code == 422
    letter = json.loads(sevwatch("dead-letters", "list", "--data", served.data).stdout)
    (tmp_path / "mended.json").write_text(json.dumps(call("T-1", body=TAKEOVER)))

    replay = ("dead-letters", "replay", letter["id"], "--data", served.data)
    assert sevwatch(*replay).returncode == 1
    assert sevwatch(*replay, "--mended", tmp_path / "mended.json").returncode == 0
    assert served.findings(ticket_id="T-1")


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = sevwatch("serve", "--data", tmp_path, "--port", taken.getsockname()[1])
    assert ran.returncode == 2
    assert "choose another --port" in ran.stderr
