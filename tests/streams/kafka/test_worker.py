"""Two workers and `serve`, as processes, on a real broker. Each test has its own tickets."""

import asyncio
import json
import random
import time

import httpx
import pytest
from aiokafka import AIOKafkaProducer

from benchmarks.chaos.traffic import make_traffic
from sevwatch.model.time import rfc3339
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.store.tables import TICKETS
from tests.support.cluster import Cluster, classified
from tests.support.services import eventually


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    file = tmp_path_factory.mktemp("rubric") / "rubric.yaml"
    file.write_text("extends: [default]\nversion: first\n")
    return file


@pytest.fixture(scope="module")
def cluster(kafka, redis_server, rubric):
    with Cluster(kafka, redis_server) as cluster:
        workers = [cluster.start(rubric=rubric), cluster.start()]
        cluster.start("serve")
        for worker in workers:
            worker.await_logged("assigned")
        yield cluster


@pytest.fixture(scope="module")
def api(cluster):
    with httpx.Client(base_url=cluster.processes[-1].url, timeout=60, trust_env=False) as client:
        yield client


def published(cluster, topic, ticket_id):
    cluster.catch_up()
    eventually(lambda: not FOR_TOPICS.depth(cluster.store))
    return [record for record in cluster.published(topic) if record.get("ticket_id") == ticket_id]


def test_shuffled_unkeyed_events_with_merges_give_the_findings_of_check(cluster):
    events = make_traffic(3000, 1, time.time() - 60, 0).events
    assert sum(event["type"] == "ticket.merged" for event in events) > 5
    file = cluster.folder / "events.jsonl"
    file.write_text("\n".join(map(json.dumps, events)))
    random.Random(1).shuffle(events)

    cluster.send(*events, *events[:300])
    cluster.catch_up()

    lines = cluster.run("check", file, "--until", "now", "--format", "jsonl").stdout.splitlines()
    expected = {(f["id"], f["status"]) for f in map(json.loads, lines) if f.get("ticket_id")}
    tickets = {event["ticket_id"] for event in events}
    assert len(expected) > 50
    assert {(f.id, f.status) for f in cluster.findings() if f.ticket_id in tickets} == expected


def test_gaps_tombstones_aborted_transactions_and_compression_are_ordinary_input(cluster):
    def value(name):
        return json.dumps(classified(name, body="Routine. " * 50)).encode()

    codecs = ["gzip", "snappy", "lz4", "zstd"]

    async def produce():
        options = cluster.settings.kafka_connection()
        for codec in codecs:
            async with AIOKafkaProducer(**options, compression_type=codec) as producer:
                await producer.send(cluster.topic, None, b"tombstone", partition=0)
                await producer.send(cluster.topic, value(codec), partition=0)
        async with AIOKafkaProducer(**options, transactional_id=cluster.topic) as producer:
            async with producer.transaction():
                await producer.send(cluster.topic, value("committed"), partition=0)
            await producer.begin_transaction()
            for partition in (0, 1):
                await producer.send_and_wait(cluster.topic, value("aborted"), partition=partition)
            await producer.abort_transaction()

    cluster.catch_up()
    rejected = cluster.events().get("rejected")
    asyncio.run(produce())
    cluster.catch_up()

    assert list(TICKETS.get_many(cluster.store, [*codecs, "committed", "aborted"])) == [*codecs, "committed"]
    assert cluster.events().get("rejected") == rejected


def test_serve_writes_to_kafka_and_reads_from_redis(cluster, api):
    answer = api.post("/v1/events", json=[classified("S-1"), {"type": "ticket.opened"}])
    cluster.catch_up()

    assert (answer.status_code, answer.json()["accepted"], len(answer.json()["rejected"])) == (202, 1, 1)
    (finding,) = api.get("/v1/findings", params={"ticket_id": "S-1"}).json()["findings"]
    assert published(cluster, cluster.settings.kafka_findings_topic, "S-1") == [finding]
    assert finding["kind"] == "critical_underclassified"


def test_an_override_reaches_the_refinement_topic(cluster, api):
    call = classified("S-2", body="Where is my invoice?", agent_id="bot")
    review = {"reviewer": "lead", "severity": "P2", "reason": "Month end", "annotation": {"pattern": "D01"}}
    api.post("/v1/events", json=call)
    api.post("/v1/events", json={"type": "ticket.reviewed", "ticket_id": "S-2", "at": call["at"]} | review)

    (record,) = published(cluster, cluster.settings.kafka_refinement_topic, "S-2")
    (override,) = api.get("/v1/findings", params={"ticket_id": "S-2", "kind": "override"}).json()["findings"]
    assert record == {
        "id": override["id"],
        "status": "open",
        "ticket_id": "S-2",
        "at": call["at"],
        "agent_id": "bot",
        "from": "P3",
        "to": "P2",
        "reviewers": ["lead"],
        "reason": "Month end",
        "rules": [],
        "rubric_version": override["rubric_version"],
        "annotation": {"pattern": "D01"},
        "synthetic": False,
    }


def test_a_dead_letter_is_published_listed_and_replayed(cluster):
    cluster.send(classified("D-1") | {"at": "yesterday"})
    mended = cluster.folder / "mended.json"
    mended.write_text(json.dumps(classified("D-1")))

    (letter,) = published(cluster, cluster.settings.kafka_dead_letter_topic, "D-1")
    assert letter["reason"].startswith("at: ")
    assert letter in map(json.loads, cluster.run("kafka", "dead-letters", "list").stdout.splitlines())

    assert cluster.run("kafka", "dead-letters", "replay", letter["id"], "--mended", mended).returncode == 0
    cluster.catch_up()
    assert TICKETS.get(cluster.store, "D-1").findings


def test_a_detector_about_many_tickets_sees_all_partitions_and_fires_once(cluster):
    def raised():
        return [f for f in cluster.findings() if (f.kind, f.agent_id) == ("low_mean_confidence", "unsure")]

    cluster.send(
        *(classified(f"U{n}", 60, body="Hello", agent_id="unsure", confidence=0.62) for n in range(110))
    )
    (finding,) = eventually(raised)

    records = published(cluster, cluster.settings.kafka_findings_topic, None)
    assert [record["id"] for record in records if record.get("agent_id") == "unsure"] == [finding.id]


def test_a_timer_fires_on_a_silent_stream(cluster):
    event = classified("Q-1", 30 * 60 - 3)
    cluster.send({"type": "ticket.escalated", "ticket_id": "Q-0", "at": event["at"]})
    cluster.catch_up()
    cluster.send(event)

    (miss,) = eventually(
        lambda: [f for f in cluster.findings() if (f.ticket_id, f.kind) == ("Q-1", "sla_missed")]
    )
    assert rfc3339(miss.due_at - 30 * 60) == event["at"]
    assert miss.due_at <= time.time()


def test_every_worker_moves_to_a_new_rubric_without_a_restart(cluster, rubric):
    def versions(prefix):
        cluster.send(*(classified(f"{prefix}{n}") for n in range(40)))
        cluster.catch_up()
        return [f.rubric_version for f in cluster.findings() if (f.ticket_id or "").startswith(prefix)]

    assert versions("before") == ["first"] * 40
    rubric.write_text("extends: [default]\nversion: second\n")
    eventually(lambda: cluster.processes[0].logged("rubric in force")[-1]["version"] == "second")

    assert versions("after") == ["second"] * 40
    assert versions("before") == ["first"] * 40


def test_a_worker_serves_its_probes_and_nothing_else(cluster):
    statuses = [
        cluster.processes[1].get(path).status_code
        for path in ("/healthz", "/readyz", "/metrics", "/v1/findings")
    ]

    assert statuses == [200, 200, 200, 404]


def test_the_partitions_and_timers_of_a_killed_worker_pass_to_another(cluster):
    cluster.send({"type": "ticket.escalated", "ticket_id": "handled", "at": rfc3339(time.time() - 3600)})
    cluster.catch_up()
    cluster.send(*(classified(f"K{n}", 30 * 60 - 5) for n in range(10)))
    cluster.catch_up()
    first, second, _ = cluster.processes
    holder = eventually(lambda: cluster.holder_of("timers"))
    holder.kill()
    cluster.send(*(classified(f"K{n}", 30 * 60) for n in range(10, 40)))

    eventually(
        lambda: sum(f.kind == "sla_missed" and f.ticket_id[0] == "K" for f in cluster.findings()) == 40
    )
    assert (second if holder is first else first).stop() == 0
