"""TLS and SASL, against a broker that asks for them."""

import pytest
from kafka import KafkaAdminClient
from kafka.admin import UserScramCredentialUpsertion

from sevwatch.failures.repairs import Failure
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.streams.kafka.producer import OutgoingRecord
from tests.support.cluster import classified
from tests.support.services import PASSWORD, USER, eventually


@pytest.fixture
def sasl(kafka):
    return {
        "kafka_brokers": kafka.with_sasl,
        "kafka_ca_file": kafka.certificate,
        "kafka_username": USER,
        "kafka_password": PASSWORD,
    }


def test_a_worker_reads_and_publishes_over_tls_with_scram(kafka, new_cluster, sasl):
    admin = KafkaAdminClient(bootstrap_servers=kafka.brokers)
    admin.alter_user_scram_credentials([UserScramCredentialUpsertion(USER, "SCRAM-SHA-512", PASSWORD)])
    admin.close()
    cluster = new_cluster()
    worker = cluster.start(**sasl, kafka_sasl_mechanism="SCRAM-SHA-512", log_level="debug")

    cluster.send(classified("T-1"))
    cluster.catch_up()
    eventually(lambda: not FOR_TOPICS.depth(cluster.store))

    assert "T-1" in [
        record.get("ticket_id") for record in cluster.published(cluster.settings.kafka_findings_topic)
    ]
    assert PASSWORD not in worker.log()


@pytest.mark.parametrize("login", ["password", "certificate"])
def test_both_clients_log_in(kafka, new_cluster, sasl, login):
    mutual = {
        "kafka_brokers": kafka.with_mutual_tls,
        "kafka_ca_file": kafka.certificate,
        "kafka_cert_file": kafka.certificate,
        "kafka_key_file": kafka.key,
    }
    cluster = new_cluster(**sasl if login == "password" else mutual)
    cluster.send(b"1")

    assert sum(extent.end for extent in cluster.admin.extents([cluster.topic]).values()) == 1


def test_a_wrong_password_ends_the_worker_with_the_cause(cluster, sasl):
    done = cluster.run("worker", "--port", 0, **sasl | {"kafka_password": "not-the-secret"})

    assert done.returncode == 2
    assert "Authentication" in done.stderr.splitlines()[-1]
    assert "not-the-secret" not in done.stderr


def test_a_broker_that_is_not_trusted_gets_nothing(new_cluster, sasl, monkeypatch):
    monkeypatch.setattr("sevwatch.streams.kafka.admin._TIMEOUT_MS", 3000)
    del sasl["kafka_ca_file"]
    cluster = new_cluster(partitions=0, kafka_tls=True, **sasl)

    with pytest.raises(Failure):
        cluster.producer.send([OutgoingRecord(cluster.topic, None, b"1")])
    with pytest.raises(Failure, match="certificate verify failed"):
        cluster.admin.topics()
