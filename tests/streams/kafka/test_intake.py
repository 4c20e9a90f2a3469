import json
import time
from functools import partial

import pytest
from fastapi.testclient import TestClient

from sevwatch.failures.repairs import Failure, GaveUp, attempt
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.jobs.kafka import kafka_job
from sevwatch.store.tables import DEAD_LETTERS
from sevwatch.streams.intake import Overloaded, admit
from sevwatch.streams.kafka import intake
from sevwatch.streams.local import MAX_WAITING
from sevwatch.web.app import create_app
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


def test_serve_is_ready_only_for_the_console_while_kafka_is_down(new_cluster, monkeypatch):
    monkeypatch.setattr("sevwatch.streams.kafka.admin._TIMEOUT_MS", 200)
    cluster = new_cluster(partitions=0, kafka_brokers=f"127.0.0.1:{free_port()}")

    with open_deployment(cluster.settings) as deployment:
        http = TestClient(create_app(deployment), "http://127.0.0.1")
        with pytest.raises(Failure):
            kafka_job(deployment).run()

        paths = ("/healthz", "/readyz", "/readyz?without=kafka")
        assert [http.get(path).status_code for path in paths] == [200, 503, 200]


def test_serve_is_ready_before_any_worker_has_made_the_topics(new_cluster):
    with open_deployment(new_cluster(partitions=0).settings) as deployment:
        deployment.readiness.kafka_problems = ["Kafka does not answer"]
        job = kafka_job(deployment)
        job.run()
        job.close()

        assert deployment.readiness.kafka_problems == []


def test_more_than_may_wait_is_refused_whole(cluster):
    with pytest.raises(Overloaded):
        submit(cluster.settings, classified("T-1"), copies=MAX_WAITING + 1)
    assert cluster.published(cluster.topic) == []
