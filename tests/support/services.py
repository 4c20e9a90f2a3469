"""Real Kafka and Redis on free loopback ports, for tests, the chaos run and benchmarks.

Where a Docker engine answers they run through testcontainers. Otherwise Kafka runs from its Maven
artifact, fetched once into the user's cache folder, and Redis is the `redis-server` on the path.
"""

import base64
import functools
import itertools
import os
import resource
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.tls import self_signed

USER, PASSWORD = "sevwatch", "correct-horse"
KAFKA_VERSION = "4.1.2"
_POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>sevwatch</groupId><artifactId>broker</artifactId><version>1</version><dependencies>
<dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
<version>{KAFKA_VERSION}</version></dependency>
<dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId>
<version>1.7.36</version></dependency></dependencies></project>"""
_JVM = "-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
# Below the ports that the system hands out, in a stretch of its own for each process that runs tests.
_FIRST_PORT = 1000 * int(os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix("gw") or os.getpid())
_PORTS = (10_000 + (_FIRST_PORT + n) % 20_000 for n in itertools.count())


class Unavailable(Exception):
    """A service cannot be had on this machine. The message says how to get it."""


def free_port():
    """One that stays free until its server starts, and while that is down."""
    while True:
        port = next(_PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def eventually(condition, what="the condition", timeout=90):
    """The first true result of `condition`."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(0.1)
    return result


@contextmanager
def full_disk(process):
    """No file of this process, which must ignore SIGXFSZ, takes a write beyond its first few bytes."""
    usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (16, usual[1]))
    try:
        yield
    finally:
        if process.poll() is None:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)


class _Server:
    """Keeps its ports and data from `stop` to `start`. `stop` is a crash, not a shutdown."""

    local = False
    """It is never put in a container: it must reach others on loopback, or its process is needed."""

    def __init__(self, files, ports):
        """`files` is a folder that the server must see, `ports` those it listens on besides its own."""
        self.port = free_port()
        self._files = files
        self._published = [self.port, *ports]
        self.folder = Path(tempfile.mkdtemp(prefix="sevwatch-service-"))
        self.process = None
        self._container = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self._container:
            self._container.stop()
        else:
            self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self.launch()
        self.await_up()

    def launch(self):
        if self._container:
            self._container.get_wrapped_container().start()
        elif not self.local and _docker_answers():
            from testcontainers.core.container import DockerContainer

            container = self._in_container(DockerContainer)
            for port in self._published:
                container.with_bind_ports(port, ("127.0.0.1", port))
            if self._files:
                container.with_volume_mapping(str(self._files), str(self._files))
            self._container = container.start()
        else:
            with (self.folder / "log").open("ab") as log:
                # It keeps Python's deafness to SIGXFSZ, for `full_disk`.
                self.process = subprocess.Popen(
                    self._command(), stdout=log, stderr=log, cwd=self.folder, restore_signals=False
                )

    def await_up(self):
        eventually(self._is_up, f"{type(self).__name__} to start", timeout=180)

    def stop(self):
        if self._container:
            self._container.get_wrapped_container().kill()
        elif self.process:
            self.process.kill()
            self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _is_up(self):
        if self.process and self.process.poll() is not None:
            raise RuntimeError(f"{type(self).__name__} exited:\n{(self.folder / 'log').read_text()[-3000:]}")
        return self._answers()


class Redis(_Server):
    """Syncs once a second, so `stop` may lose its last writes. `options` are `redis-server` arguments."""

    def __init__(self, *options, files=None, ports=()):
        super().__init__(files, ports)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.settings = {}
        """What sevwatch needs besides the URL."""
        self._options = ["--appendonly", "yes", "--save", "", "--port", str(self.port), *map(str, options)]

    def ask(self, *command):
        import redis

        with redis.Redis.from_url(self.url, protocol=2, socket_timeout=60) as client:
            return client.execute_command(*command)

    def memory(self):
        return self.ask("INFO", "memory")["used_memory"]

    def _command(self):
        if not shutil.which("redis-server"):
            raise Unavailable("no Redis: install redis-server, or start a Docker engine")
        return ["redis-server", "--bind", "127.0.0.1", *self._options]

    def _in_container(self, container):
        return container("redis:7", command=["redis-server", *self._options])

    def _answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith((b"+PONG", b"-NOAUTH"))
        except OSError:
            return False


class DurableRedis(Redis):
    """Answers a write once it is on disk. For a test that looks at its files, or at what a crash left."""

    def __init__(self, *options):
        super().__init__("--appendfsync", "always", *options)


class Kafka(_Server):
    """One KRaft node. `listeners` adds ports by protocol, `properties` any other broker settings."""

    def __init__(self, listeners=None, properties=None, files=None):
        super().__init__(files, (listeners or {}).values())
        self.brokers = f"127.0.0.1:{self.port}"
        self.cluster_id = base64.urlsafe_b64encode(b"s" + os.urandom(15)).decode().rstrip("=")
        self.controller_port = free_port()
        self._ports = {"PLAINTEXT": self.port, "CONTROLLER": self.controller_port, **(listeners or {})}
        self.overrides = properties or {}

    def _properties(self, host):
        protocols = {name: name for name in self._ports} | {"CONTROLLER": "PLAINTEXT"}
        return {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{self.controller_port}",
            "controller.listener.names": "CONTROLLER",
            "listeners": ",".join(f"{name}://{host}:{port}" for name, port in self._ports.items()),
            "advertised.listeners": ",".join(f"{name}://127.0.0.1:{p}" for name, p in self._ports.items()),
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 6000,
            "log.cleaner.dedupe.buffer.size": 4 * 2**20,
        } | self.overrides

    def _command(self):
        java = ["java", *_JVM.split(), "-cp", f"{_kafka_jars()}/*"]
        config = self.folder / "server.properties"
        if not config.exists():
            properties = self._properties("127.0.0.1") | {"log.dirs": self.folder / "data"}
            config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
            storage = [*java, "kafka.tools.StorageTool", "format", "-t", self.cluster_id, "-c", config]
            _run(storage, "Kafka needs Java 17 or later")
        return [*java, "kafka.Kafka", config]

    def _in_container(self, container):
        kafka = container(f"apache/kafka:{KAFKA_VERSION}").with_env("KAFKA_HEAP_OPTS", "-Xmx512m")
        for key, value in self._properties("").items():
            name = key.replace("_", "__").replace("-", "___").replace(".", "_")
            kafka.with_env(f"KAFKA_{name.upper()}", str(value))
        return kafka

    def _answers(self):
        from kafka import KafkaAdminClient
        from kafka.errors import KafkaError

        try:
            socket.create_connection(("127.0.0.1", self.port), timeout=5).close()
            KafkaAdminClient(bootstrap_servers=self.brokers, bootstrap_timeout_ms=5000).close()
        except (OSError, KafkaError):
            return False
        return True


class GuardedKafka(Kafka):
    """Besides its plain port, it has one for SASL over TLS and one for mutual TLS."""

    def __init__(self, folder):
        self.certificate, self.key = self_signed(folder)
        both = folder / "keystore.pem"
        both.write_text(self.key.read_text() + self.certificate.read_text())
        sasl, tls = free_port(), free_port()
        self.with_sasl, self.with_mutual_tls = f"127.0.0.1:{sasl}", f"127.0.0.1:{tls}"
        modules = "org.apache.kafka.common.security"
        properties = {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": both,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.certificate,
            "listener.name.ssl.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f'{modules}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
            ),
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                f"{modules}.scram.ScramLoginModule required;"
            ),
        }
        super().__init__({"SASL_SSL": sasl, "SSL": tls}, properties, folder)


@functools.cache
def _docker_answers():
    return (
        bool(shutil.which("docker"))
        and not subprocess.run(["docker", "info"], capture_output=True).returncode
    )


def _kafka_jars():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sevwatch"
    jars = cache / f"kafka-{KAFKA_VERSION}"
    if not shutil.which("java") or not (jars.is_dir() or shutil.which("mvn")):
        raise Unavailable("no Kafka: install Java 17 and Maven, or start a Docker engine")
    if not jars.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            pom = Path(scratch, "pom.xml")
            pom.write_text(_POM)
            fetch = ["mvn", "-q", "-B", "-f", pom, "dependency:copy-dependencies", "-DoutputDirectory=jars"]
            _run(fetch, "Maven could not fetch Kafka")
            if not jars.is_dir():
                Path(scratch, "jars").rename(jars)
    return jars


def _run(command, problem):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise Unavailable(f"{problem}: {(done.stdout + done.stderr)[-500:]}")


def running(server):
    """The body of a fixture that yields a server. Where it cannot be had, CI fails and other runs skip."""
    try:
        with server:
            yield server
    except Unavailable as reason:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))


def unique(name):
    """A topic, group or key prefix that no other test shares."""
    return f"{name}-{uuid.uuid4().hex[:8]}"


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    yield from running(GuardedKafka(tmp_path_factory.mktemp("kafka")))


@pytest.fixture(scope="session")
def redis_server():
    yield from running(Redis())
