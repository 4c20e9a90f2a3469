import json
import time
from functools import partial

import pytest

from sevwatch.failures.repairs import GaveUp, attempt
from sevwatch.runtime.deployment import open_deployment
from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.streams.intake import Overloaded, admit
from sevwatch.streams.kafka import intake
from sevwatch.streams.local import MAX_WAITING
from tests.support.cluster import classified
from tests.support.services import free_port


def submit(settings, *events, copies=1):
    with open_deployment(settings) as deployment:
        raws = [json.dumps(event, separators=(",", ":")).encode() for event in events]
        incoming = [admit(raw, "http", deployment.loop.reader(), time.time()) for raw in raws]
        return deployment.intake.submit(incoming * copies)


def test_events_are_taken_before_any_worker_has_made_the_topics(new_cluster):
    cluster = new_cluster(partitions=0)

    assert submit(cluster.settings, classified("T-1"), {"type": "ticket.opened"}) == ["accepted", "rejected"]
    assert [event["ticket_id"] for event in cluster.published(cluster.topic)] == ["T-1"]
    assert len(list(DEAD_LETTERS.listed(cluster.store, DEAD_LETTERS.name))) == 1


def test_an_event_is_accepted_only_if_a_worker_can_read_it(cluster):
    def of_size(size):
        return classified("T-1", body="a" * (size - len(json.dumps(classified("T-1", body=""))) + 9))

    assert submit(cluster.settings, of_size(999_900), of_size(1_000_000)) == ["accepted", "rejected"]
    assert len(cluster.published(cluster.topic)) == 1


def test_nothing_is_accepted_while_kafka_is_down(new_cluster, monkeypatch):
    monkeypatch.setattr(intake, "attempt", partial(attempt, sleep=lambda _: None))
    monkeypatch.setattr("sevwatch.streams.kafka.admin._TIMEOUT_MS", 200)
    cluster = new_cluster(partitions=0, kafka_brokers=f"127.0.0.1:{free_port()}")

    with pytest.raises(GaveUp, match="Kafka at"):
        submit(cluster.settings, classified("T-1"))


def test_more_than_may_wait_is_refused_whole(cluster):
    with pytest.raises(Overloaded):
        submit(cluster.settings, classified("T-1"), copies=MAX_WAITING + 1)
    assert cluster.published(cluster.topic) == []
