"""Record what this release stores, and what it answers from that, for later releases to open."""

import base64
import gzip
import json
import tempfile
from pathlib import Path

import redis
from fastapi.testclient import TestClient

from sevwatch.refinement.training.fitting import train
from sevwatch.runtime.jobs.alerts import alert_jobs
from sevwatch.store.audit_log import seal
from sevwatch.store.base import FORMAT
from sevwatch.web.app import create_app
from tests.support.labels import generated
from tests.support.services import Redis
from tests.support.timeline import ROUTINE, TAKEOVER, Timeline

HERE = Path(__file__).parent
RECORDED_AT = "2026-03-02T09:20"
PREFIX = "sevwatch"
ASKED = (
    "/v1/findings",
    "/v1/overview",
    "/v1/tickets/takeover",
    "/v1/tickets/disputed",
    "/v1/tickets/erased",
    "/v1/queue",
    "/v1/incidents",
    "/v1/silences",
    "/v1/calibrations",
    "/v1/post-incident",
    "/v1/overrides",
    "/v1/rubric",
    "/v1/recovery?agent_id=triage-bot&kind=critical_underclassified",
    "/v1/dead-letters",
    "/v1/audit-log/heads",
)


def client(timeline):
    return TestClient(create_app(timeline.deployment), base_url="http://127.0.0.1", client=("127.0.0.1", 1))


def answers(timeline):
    return {path: client(timeline).get(path).raise_for_status().json() for path in ASKED}


def live(timeline):
    """Every kind of event, and of record."""
    timeline.rubric("version: released").at("08:00")
    timeline.ticket("late").classified("P1", confidence=0.9, model="m-1").at("08:45").escalated(to="on-call")
    timeline.ticket("routine").opened(
        subject="Invoice", body=ROUTINE, fields={"order_value": 20}, customer_id="C-1"
    )
    timeline.classified("P3", reasoning="Routine.").message("On it.", "staff").status(
        "resolved", outcome="no_action"
    )
    timeline.ticket("disputed").classified("P3", confidence=0.4, body=ROUTINE).reviewed("P2").reviewed(
        "P4", "reviewer-2"
    )
    timeline.at("09:00").ticket("takeover").classified("P3", body=TAKEOVER, confidence=0.96)
    timeline.reviewed(
        "P1", role="expert", reason="A takeover.", annotation={"pattern": "takeover", "effort": 2}
    )
    timeline.ticket("twin").classified("P7").merged("disputed").acted("fix", by="owner-1")
    timeline.ticket("erased").classified("P3", body=ROUTINE)
    timeline.send(timeline.event("ticket.erased"), {"type": "unknown"})
    timeline.advance_to(RECORDED_AT).look_at_trends()
    http = client(timeline)
    http.post("/v1/calibrations", json={"seed": "released", "size": 2}).raise_for_status()
    http.post(
        "/v1/silences", json={"duration": "2h", "reason": "Failover", "rules": ["total-outage"]}
    ).raise_for_status()
    incidents = next(job for job in alert_jobs(timeline.deployment) if job.name == "incidents")
    while incidents.run() or incidents.run() or seal(timeline.deployment.store):
        pass
    recorded = {"events": timeline.events, "answers": answers(timeline)}
    timeline.close()
    return recorded


def save(path, data):
    path.write_bytes(gzip.compress(data if isinstance(data, bytes) else json.dumps(data).encode(), mtime=0))


def main():
    target = HERE / f"format-{FORMAT}"
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, Redis() as server:
        save(target / "sqlite.json.gz", live(Timeline(Path(folder))))
        save(target / "sevwatch.db.gz", (Path(folder) / "data" / "sevwatch.db").read_bytes())
        save(target / "redis.json.gz", live(Timeline(Path(folder), redis_url=server.url)))
        with redis.Redis.from_url(server.url) as db:
            dump = {key.decode(): base64.b64encode(db.dump(key)).decode() for key in db.scan_iter()}
        save(target / "redis-dump.json.gz", dump)
    train(generated(30, 150))[0].save(target / "model.json")


if __name__ == "__main__":
    main()
