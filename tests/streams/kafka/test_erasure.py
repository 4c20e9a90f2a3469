"""Erasure and the audit log, with two workers on a real broker."""

import pytest
import redis

from sevwatch.governance.audit_export import all_links
from sevwatch.governance.audit_verification import verify_store
from sevwatch.governance.erasure import erase
from sevwatch.runtime.deployment import open_deployment
from sevwatch.store.tables import DEAD_LETTERS, TICKETS, read_texts
from tests.support.cluster import Cluster, classified
from tests.support.services import Redis, eventually, running


@pytest.fixture
def own_redis():
    yield from running(Redis())


def with_text(store):
    tickets = TICKETS.listed(store, TICKETS.name)
    found = {
        ticket_id for ticket_id, _ in read_texts(store, ((t.id, f.id) for t in tickets for f in t.facts))
    }
    return found | {
        letter.ticket_id for letter in DEAD_LETTERS.listed(store, DEAD_LETTERS.name) if letter.raw
    }


def test_erasures_travel_through_kafka_and_survive_a_rebuild(kafka, own_redis):
    with Cluster(kafka, own_redis, partitions=4, kafka_stall_timeout="3s") as cluster:
        store, events = cluster.store, [classified(f"T-{n}", 60, customer_id=f"c-{n % 4}") for n in range(40)]
        kept = {event["ticket_id"] for event in events if event["customer_id"] in ("c-0", "c-3")}
        for worker in (cluster.start(), cluster.start()):
            worker.await_logged("assigned")
        cluster.send(*events, b'{"ticket_id": "T-1", "body": "cut sho')
        cluster.catch_up()

        cluster.send({"type": "customer.erased", "customer_id": "c-1", "at": classified("")["at"]})
        with open_deployment(cluster.settings) as deployment:
            assert erase(deployment, [], ["c-2"], "o1").erased.texts == 10
        assert "T-2" not in with_text(store)
        eventually(lambda: with_text(store) == kept, "the workers' sweep")

        links = [link for link in all_links(store) if link.calls]
        assert sorted(call.ticket_id for link in links for call in link.calls) == sorted(
            event["ticket_id"] for event in events
        )
        assert all(link.chain.startswith(cluster.topic) for link in links)
        assert (verify_store(store, {}, 0).problems, cluster.failures()) == ([], [])

        with redis.Redis.from_url(own_redis.url) as keys:
            keys.flushall()
        eventually(lambda: len(list(TICKETS.listed(store, TICKETS.name))) == 40, "the rebuild")
        cluster.catch_up()
        eventually(lambda: with_text(store) == kept, "the erasures to be repeated")
