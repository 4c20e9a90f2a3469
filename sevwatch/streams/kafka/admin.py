"""Questions to the brokers, and topic creation, through kafka-python. Nothing here is on the hot path."""

import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, TopicPartition, errors
from kafka.admin import ConfigResource, OffsetSpec

from sevwatch.failures.repairs import Failure, FailureClass
from sevwatch.model.time import spell_duration
from sevwatch.streams.kafka.settings import KafkaSettings

INPUT_PARTITIONS = 12
_OUTPUT_PARTITIONS = 3
_REPLICAS = 3
_TIMEOUT_MS = 10_000
_library_log = logging.getLogger("kafka")


class Partition(NamedTuple):
    topic: str
    partition: int

    def __str__(self) -> str:
        return f"{self.topic}/{self.partition}"


class Extent(NamedTuple):
    """What a partition holds."""

    topic_id: str
    """New each time a topic of this name is created; "" from brokers before 2.8."""
    first: int
    end: int


class Topic(NamedTuple):
    name: str
    partitions: int
    replicas: int
    config: Mapping[str, str]

    def risks(self, keep_tickets: float) -> Iterator[str]:
        """Settings of an input topic under which events can be lost, as far as the brokers show them."""
        config = self.config
        if self.replicas < 2:
            yield "there is one replica, so events go with that broker's disk"
        elif int(config.get("min.insync.replicas", 1)) >= self.replicas:
            yield "min.insync.replicas needs every replica, so restarting one broker refuses all writes"
        elif config.get("min.insync.replicas") == "1":
            yield "min.insync.replicas is 1, so an acknowledged event may be on one broker only"
        if config.get("unclean.leader.election.enable") == "true":
            yield "unclean leader election can drop acknowledged events"
        if "compact" in config.get("cleanup.policy", ""):
            yield "compaction keeps only the last event of each key; set cleanup.policy=delete"
        if 0 <= (kept := int(config.get("retention.ms", -1)) / 1000) < keep_tickets:
            yield f"events stay {spell_duration(kept)}, so only that much of a lost Redis can be rebuilt"


def topic_config(replicas: int) -> dict[str, str]:
    """A write needs half the replicas, so that one broker can restart."""
    return {
        "min.insync.replicas": str((replicas + 1) // 2),
        "unclean.leader.election.enable": "false",
        "cleanup.policy": "delete",
    }


def as_failure(error: Exception, brokers: str | None) -> Failure:
    """Classify an error of either client library. They share the protocol's names, but no classes."""
    name = type(error).__name__
    kind: FailureClass = "timeout"
    if "Auth" in name or "Sasl" in name or "CERTIFICATE_VERIFY_FAILED" in str(error):
        kind = "authorization"
    elif "TooLarge" in name:
        kind = "validation"
    return Failure(kind, f"Kafka at {brokers}: {error if name in str(error) else f'{name} {error}'.strip()}")


class _LastError(logging.Handler):
    """kafka-python raises a time-out whatever kept it from connecting. Only its log has the cause."""

    error: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            if isinstance(argument, errors.KafkaError) and not isinstance(argument, errors.KafkaTimeoutError):
                # A broker that refuses a login sometimes just hangs up.
                refused = self.error and as_failure(self.error, None).kind == "authorization"
                self.error = self.error if refused else argument


class Admin:
    """Connects when first asked, and again after any failure. Safe to share between threads."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._options = settings.kafka_connection()
        self._lock = threading.Lock()
        self._client: Any = None

    def extents(self, topics: Sequence[str]) -> dict[Partition, Extent]:
        """Every partition of the topics, with records of open transactions counted in."""
        with self._connected() as client:
            ids = {}
            for topic in client.describe_topics(list(topics)):
                if topic["error_code"]:
                    raise errors.for_code(topic["error_code"])(f"topic {topic['name']}")
                for partition in topic["partitions"]:
                    ids[TopicPartition(topic["name"], partition["partition_index"])] = topic.get("topic_id")
            firsts = client.list_partition_offsets(dict.fromkeys(ids, OffsetSpec.EARLIEST))
            ends = client.list_partition_offsets(dict.fromkeys(ids, OffsetSpec.LATEST))
        return {Partition(*p): Extent(ids[p] or "", firsts[p].offset, ends[p].offset) for p in sorted(ids)}

    def ping(self) -> None:
        with self._connected() as client:
            client.describe_topics(self._settings.input_topics)

    def topics(self) -> dict[str, Topic | None]:
        """Each topic of the settings; None for one that does not exist."""
        names = self._settings.input_topics + self._settings.output_topics
        found: dict[str, Topic | None] = dict.fromkeys(names)
        with self._connected() as client:
            for name, partitions in _existing(client, names).items():
                config = {}
                with suppress(errors.TopicAuthorizationFailedError):
                    described = client.describe_configs([ConfigResource("TOPIC", name)], config_filter="all")
                    config = {key: entry["value"] for key, entry in described["topic"][name].items()}
                replicas = min(len(partition["replica_nodes"]) for partition in partitions)
                found[name] = Topic(name, len(partitions), replicas, config)
        return found

    def create_missing(self, partitions: int = INPUT_PARTITIONS, replicas: int | None = None) -> list[str]:
        """Create the settings' topics that do not exist, and name them."""
        wanted = dict.fromkeys(self._settings.input_topics, partitions)
        wanted |= dict.fromkeys(self._settings.output_topics, _OUTPUT_PARTITIONS)
        with self._connected() as client:
            existing = _existing(client, list(wanted))
            missing = [name for name in wanted if name not in existing]
            for name in missing:
                copies = replicas or min(_REPLICAS, len(client.describe_cluster()["brokers"]))
                options = {
                    "num_partitions": wanted[name],
                    "replication_factor": copies,
                    "configs": topic_config(copies),
                }
                with suppress(errors.TopicAlreadyExistsError):
                    client.create_topics({name: options})
            if missing:
                client.wait_for_topics(missing, _TIMEOUT_MS)
        return missing

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _disconnect(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        with self._lock:
            try:
                if self._client is None:
                    self._connect()
                yield self._client
            except (errors.KafkaError, OSError) as error:
                self._disconnect()
                raise as_failure(error, self._settings.kafka_brokers) from None

    def _connect(self) -> None:
        client, last = KafkaAdminClient.__new__(KafkaAdminClient), _LastError()
        _library_log.addHandler(last)
        try:
            client.__init__(**self._options, request_timeout_ms=_TIMEOUT_MS, bootstrap_timeout_ms=_TIMEOUT_MS)
        except (errors.KafkaError, OSError) as error:
            cause = last.error or error
            # The constructor starts a thread before it connects, and leaves it running when that fails.
            client._closed = False
            client.close()
            raise cause from None
        finally:
            _library_log.removeHandler(last)
        self._client = client


def _existing(client: Any, names: list[str]) -> dict[str, list[Any]]:
    found = {}
    for topic in client.describe_topics(names):
        error = errors.for_code(topic["error_code"])
        if error is errors.NoError:
            found[topic["name"]] = topic["partitions"]
        elif error is not errors.UnknownTopicOrPartitionError:
            raise error(f"topic {topic['name']}")
    return found
