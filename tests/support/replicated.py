"""Servers that stand in for each other, as processes on loopback: three brokers, and Redis under Sentinel."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

import redis
from kafka import KafkaAdminClient

from tests.support.services import Kafka, Redis, eventually

PRIMARY_NAME = "Tickets"


class _Group(ExitStack):
    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self


class Brokers(_Group):
    """Three KRaft nodes. Any two are a quorum."""

    def _start(self):
        self.nodes = [self.push(Kafka()) for _ in range(3)]
        self.brokers = ",".join(node.brokers for node in self.nodes)
        voters = ",".join(f"{n}@127.0.0.1:{node.controller_port}" for n, node in enumerate(self.nodes))
        for number, node in enumerate(self.nodes):
            node.local, node.cluster_id = True, self.nodes[0].cluster_id
            node.overrides = {
                "node.id": number,
                "controller.quorum.voters": voters,
                "offsets.topic.replication.factor": 3,
                "initial.broker.registration.timeout.ms": 300_000,
            }
        with ThreadPoolExecutor() as pool:
            list(pool.map(Kafka.start, self.nodes))
        with self._admin() as admin:
            eventually(lambda: len(admin.describe_cluster()["brokers"]) == 3, "three brokers")

    def leaders(self, topic):
        """The node that leads each partition, or None."""
        numbers = (partition["leader_id"] for partition in self._partitions(topic))
        return [self.nodes[number] if number >= 0 else None for number in numbers]

    def in_sync(self, topic):
        return all(len(partition["isr_nodes"]) == 3 for partition in self._partitions(topic))

    def _partitions(self, topic):
        with self._admin() as admin:
            return admin.describe_topics([topic])[0]["partitions"]

    def _admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.brokers.split(",")))


class Sentinel(Redis):
    """`lines` are its configuration."""

    local = True

    def __init__(self, *lines):
        super().__init__()
        self._config = self.folder / "sentinel.conf"
        self._config.write_text("\n".join([f"port {self.port}", "bind 127.0.0.1", *lines, ""]))

    def _command(self):
        return ["redis-server", self._config, "--sentinel"]


class WatchedRedis(_Group):
    """A primary, its replica and some Sentinels, which fail over after `down_after` seconds."""

    url = f"redis://{PRIMARY_NAME}/0"

    def __init__(self, sentinels=3, down_after=5):
        super().__init__()
        self._count, self._down_after = sentinels, down_after

    def _start(self):
        self.nodes = [Redis("--repl-diskless-sync-delay", 0) for _ in range(2)]
        for node in self.nodes:
            node.local = True
            self.enter_context(node)
        self.nodes[1].ask("REPLICAOF", "127.0.0.1", self.nodes[0].port)
        eventually(lambda: self.nodes[1].ask("INFO", "replication")["master_link_status"] == "up")
        lines = (
            f"sentinel monitor {PRIMARY_NAME} 127.0.0.1 {self.nodes[0].port} {self._count // 2 + 1}",
            f"sentinel down-after-milliseconds {PRIMARY_NAME} {int(self._down_after * 1000)}",
            f"sentinel failover-timeout {PRIMARY_NAME} 10000",
        )
        self.sentinels = [self.enter_context(Sentinel(*lines)) for _ in range(self._count)]
        self.settings = {"redis_sentinels": ",".join(f"127.0.0.1:{each.port}" for each in self.sentinels)}
        self.await_replica()

    @property
    def primary(self):
        port = self.sentinels[0].ask("SENTINEL MASTER", PRIMARY_NAME)["port"]
        return next(node for node in self.nodes if node.port == port)

    @property
    def replica(self):
        primary = self.primary
        return next(node for node in self.nodes if node is not primary)

    def memory(self):
        return self.primary.memory()

    def await_replica(self):
        """Until a fail-over could succeed."""

        def fit(sentinel):
            replicas = sentinel.ask("SENTINEL SLAVES", PRIMARY_NAME)
            peers = sentinel.ask("SENTINEL MASTER", PRIMARY_NAME)["num-other-sentinels"]
            states = [(each["flags"], each["master-link-status"]) for each in replicas]
            return peers == self._count - 1 and states == [("slave", "ok")]

        def linked():
            # A replica ends itself, some time after it could not store what its primary sent.
            if self.replica.process.poll() is not None:
                self.replica.start()
            with suppress(redis.RedisError):
                return self.replica.ask("INFO", "replication").get("master_link_status") == "up"

        try:
            eventually(lambda: linked() and all(map(fit, self.sentinels)), "the replica to be in step", 300)
        except TimeoutError as error:
            for node in self.nodes:
                error.add_note((node.folder / "log").read_text(errors="replace")[-3000:])
            raise

    @contextmanager
    def replica_cut_off(self):
        """What is written in the block reaches only the primary."""
        primary, replica = self.primary, self.replica
        with replica.frozen():
            primary.ask("CLIENT", "KILL", "TYPE", "replica")
            yield

    def promote_replica(self):
        """The old primary is not told, and takes writes for several seconds more."""
        old = self.primary
        self.sentinels[0].ask("SENTINEL", "FAILOVER", PRIMARY_NAME)
        self.await_successor(old)

    def await_successor(self, old):
        eventually(lambda: self.primary is not old, "the Sentinels to fail over", 300)
