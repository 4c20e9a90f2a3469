import pytest

from sevwatch.errors import UserError
from sevwatch.streams.kafka.admin import Topic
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
