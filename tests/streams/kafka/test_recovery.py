"""A worker whose Redis or topic is not as it left it."""

import time
from contextlib import closing

import pytest
import redis
from kafka import KafkaAdminClient, TopicPartition

from sevwatch.alerts.incidents import ticket_key
from sevwatch.store.tables import TICKETS
from sevwatch.streams.kafka.clock import ClusterClock
from sevwatch.streams.kafka.fetcher import MOST_RECORDS
from tests.support.cluster import Cluster, classified
from tests.support.services import DurableRedis, eventually, running
from tests.support.standins.pagerduty import PagerDuty

DUMP_ALL = """
local all = {}
for _, key in ipairs(redis.call('KEYS', '*')) do all[#all + 1] = {key, redis.call('DUMP', key)} end
return all
"""


@pytest.fixture(scope="module")
def own_redis():
    yield from running(DurableRedis())


@pytest.fixture(scope="module")
def pagerduty():
    with PagerDuty(time.time) as pagerduty:
        yield pagerduty


@pytest.fixture(scope="module")
def cluster(kafka, own_redis, pagerduty):
    with Cluster(kafka, own_redis, partitions=2, kafka_stall_timeout="3s", **pagerduty.settings()) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def keys(own_redis):
    with redis.Redis.from_url(own_redis.url) as client:
        yield client


@pytest.fixture
def brokers(cluster):
    with closing(KafkaAdminClient(**cluster.settings.kafka_connection())) as client:
        yield client


def closed(ticket_id):
    event = classified(ticket_id, 60)
    return event, {"type": "ticket.status", "ticket_id": ticket_id, "at": event["at"], "status": "resolved"}


def ticket_findings(cluster):
    return {(f.ticket_id, f.id, f.status) for f in cluster.findings() if f.ticket_id}


def await_report(cluster, words):
    def reports():
        return [f for f in cluster.failures() if f.origin == "positions" and words in f.trace[0].message]

    return eventually(reports, f"a report that says {words!r}")[-1]


def test_an_emptied_redis_is_rebuilt_and_only_what_is_still_open_pages(cluster, keys, pagerduty):
    call, resolution = closed("closed")
    # So many lie between the two that the ticket looks open for several batches.
    routine = [classified(f"routine{n}", body="Hello") for n in range(3 * MOST_RECORDS)]
    cluster.send(call, *routine, resolution, classified("open"), key="one partition")
    cluster.catch_up()
    eventually(lambda: [page.key for page in pagerduty.open_pages()] == [ticket_key("open", 1)])
    before, told = (ticket_findings(cluster), cluster.events()), len(pagerduty.events)

    keys.flushall()
    report = await_report(cluster, "being rebuilt")
    cluster.catch_up()
    eventually(lambda: pagerduty.events[told:])

    triggered = {e["dedup_key"] for e in pagerduty.events[told:] if e["event_action"] == "trigger"}
    assert triggered == {ticket_key("open", 1)}
    assert (ticket_findings(cluster), cluster.events()) == before
    assert "acknowledgements" in report.state
    assert ClusterClock(cluster.store).settled()


def test_a_redis_restored_from_an_older_backup_is_brought_up_to_date(cluster, keys):
    call, resolution = closed("later")
    cluster.send(call)
    cluster.catch_up()
    backup = keys.eval(DUMP_ALL, 0)
    cluster.send(resolution, classified("newer"))
    cluster.catch_up()
    before = ticket_findings(cluster), cluster.events()

    with keys.pipeline() as restore:
        restore.flushall()
        for key, value in backup:
            restore.restore(key, 0, value)
        restore.execute()
    await_report(cluster, "is back at offset")
    cluster.catch_up()

    assert (ticket_findings(cluster), cluster.events()) == before


def test_what_has_left_kafka_is_reported_as_not_rebuilt(cluster, keys, brokers):
    cluster.send(classified("expired"))
    cluster.catch_up()
    ends = {TopicPartition(*p): extent.end for p, extent in cluster.admin.extents([cluster.topic]).items()}
    brokers.delete_records(ends)
    cluster.send(classified("retained"))

    keys.flushall()
    await_report(cluster, "have left Kafka and cannot be applied")
    cluster.catch_up()

    assert {ticket_id for ticket_id, _, _ in ticket_findings(cluster)} == {"retained"}


def test_a_topic_created_anew_is_read_from_its_start_even_past_the_old_offsets(cluster, brokers):
    cluster.send(*(classified(f"old{n}") for n in range(10)))
    cluster.catch_up()

    with cluster.processes[0].frozen():
        brokers.delete_topics([cluster.topic])
        eventually(lambda: cluster.admin.create_missing(3))
        cluster.send(*(classified(f"new{n}") for n in range(200)))
    await_report(cluster, "created anew")
    cluster.catch_up()

    assert sum(ticket_id.startswith("new") for ticket_id, _, _ in ticket_findings(cluster)) == 200


def test_health_fails_on_lag_without_progress_and_no_miss_is_invented(cluster, own_redis):
    (worker,) = cluster.processes
    call = classified("met", 30 * 60 - 8)
    cluster.send(call)
    cluster.catch_up()
    due = time.time() + 8

    own_redis.stop()
    try:
        eventually(lambda: worker.get("/readyz").status_code == 503)
        cluster.send({"type": "ticket.escalated", "ticket_id": "met", "at": call["at"]})
        eventually(lambda: "none is being applied" in worker.get("/healthz").text)
        assert worker.get("/healthz").status_code == 503
        time.sleep(max(0, due - time.time()))
    finally:
        own_redis.start()
    eventually(lambda: worker.get("/healthz").status_code == 200)
    cluster.catch_up()

    assert "sla_missed" not in [finding.kind for finding in TICKETS.get(cluster.store, "met").findings]
