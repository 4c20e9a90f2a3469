import pytest

from sevwatch.model.errors import UserError
from sevwatch.streams.kafka.admin import Topic, topic_config
from sevwatch.streams.kafka.settings import KafkaSettings


def test_brokers_get_the_usual_port():
    settings = KafkaSettings(kafka_brokers=" localhost, 127.0.0.1:9093,[::1],")

    assert settings.kafka_brokers == "localhost:9092,127.0.0.1:9093,[::1]:9092"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kafka_brokers": "kafka://localhost"}, "without a scheme"),
        ({"kafka_brokers": "localhost:port"}, "not a port"),
        ({"kafka_username": "me"}, "together"),
        ({"kafka_key_file": "key.pem"}, "CERT_FILE"),
        ({"kafka_topics": "events,sevwatch.findings"}, "sevwatch writes to"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(ValueError, match=message):
        KafkaSettings(**given)


def test_an_unusable_certificate_is_named(tmp_path):
    settings = KafkaSettings(kafka_brokers="localhost", kafka_ca_file=tmp_path / "absent.pem")

    with pytest.raises(UserError, match=r"absent\.pem"):
        settings.kafka_connection()


def test_topic_settings_that_lose_events_are_named():
    safe = {"min.insync.replicas": "2", "cleanup.policy": "delete", "retention.ms": "-1"}
    unsafe = {
        "min.insync.replicas": "1",
        "cleanup.policy": "compact,delete",
        "retention.ms": "3600000",
        "unclean.leader.election.enable": "true",
    }

    assert list(Topic("t", 12, 3, safe).risks(86400)) == []
    assert len(list(Topic("t", 12, 3, unsafe).risks(86400))) == 4


@pytest.mark.parametrize(("replicas", "needed"), [(1, "1"), (2, "1"), (3, "2"), (5, "3")])
def test_a_topic_with_several_replicas_takes_writes_while_one_broker_restarts(replicas, needed):
    assert topic_config(replicas)["min.insync.replicas"] == needed


def test_a_topic_that_needs_all_its_replicas_is_named():
    [risk] = Topic("t", 12, 2, {"min.insync.replicas": "2"}).risks(86400)

    assert "refuses all writes" in risk


@pytest.mark.parametrize(("more", "protocol"), [({}, "SASL_SSL"), ({"kafka_tls": False}, "SASL_PLAINTEXT")])
def test_a_password_is_sent_in_the_clear_only_on_request(more, protocol):
    settings = KafkaSettings(kafka_brokers="127.0.0.1", kafka_username="me", kafka_password="pw", **more)

    assert settings.kafka_connection()["security_protocol"] == protocol
