"""compose.yaml, as Compose renders it, brought up as local processes."""

import json
import shutil
from contextlib import ExitStack

from tests.deploy.containers import Containers, image_entrypoint, image_environment
from tests.deploy.programs import ROOT, program, run
from tests.support.services import _JVM, _kafka_jars, free_port


def render(folder, dotenv=None):
    """From a copy, so that a person's own .env is never read."""
    shutil.copy(ROOT / "compose.yaml", folder)
    for mounted in ("observability", "examples/rubric"):
        shutil.copytree(ROOT / mounted, folder / mounted, dirs_exist_ok=True)
    if dotenv:
        (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in dotenv.items()))
    done = run("docker-compose", "--profile", "demo", "config", "--format", "json", home=folder)
    assert done.stderr == ""
    return json.loads(done.stdout.replace("$$", "$"))["services"]


class Stack(Containers):
    def __init__(self, folder, dotenv):
        super().__init__(folder)
        self.services = render(folder, dotenv)
        self.ports = {port: free_port() for port in ("8080", "6379", "9092", "9093", "19092")}
        self.worker_ports = [free_port() for _ in range(self.services["worker"]["deploy"]["replicas"])]
        self.members = []
        self._addresses = self.ports | {
            f"{host}:{port}": f"127.0.0.1:{self.ports[port]}"
            for host, port in (("api", "8080"), ("redis", "6379"), ("kafka", "9093"), ("kafka", "19092"))
        }

    def __enter__(self):
        with ExitStack() as undo:
            undo.push(self)
            self._up()
            undo.pop_all()
        return self

    def _up(self):
        kafka = self._start_kafka()
        self.make_secrets()
        redis = self.container("redis")
        program("redis-server")
        redis.start([*self.services["redis"]["command"], "--bind", "127.0.0.1", "--port", "6379"])
        self._wait_for(redis, "redis")
        kafka.wait_until(lambda: "Kafka Server started" in kafka.log.read_text())
        for port in self.worker_ports:
            self.members.append(self.start("worker", f"worker-{port}", {"8081": port}))
        for worker in self.members:
            self._wait_for(worker, "worker")
        self.members.append(self.start("api"))
        self._wait_for(self.members[-1], "api")

    def container(self, service, name=None, addresses=None):
        described = self.services[service]
        mounts = {
            mount["target"]: mount["source"] if mount["type"] == "bind" else self.volume(mount["source"])
            for mount in described.get("volumes", [])
        }
        environment = (image_environment() if "build" in described else {}) | described.get("environment", {})
        return self.create(name or service, environment, mounts, self._addresses | (addresses or {}))

    def start(self, service, name=None, addresses=None):
        container, described = self.container(service, name, addresses), self.services[service]
        container.start([*(described["entrypoint"] or image_entrypoint()), *described["command"]])
        return container

    def volume(self, name):
        folder = self.folder / "volumes" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def make_secrets(self, name=None):
        container = self.start("secrets", name)
        assert container.process.wait(60) == 0, container.log.read_text()

    def secret(self, name):
        return (self.volume("secrets") / name).read_text().strip()

    def _wait_for(self, container, service):
        form, *check = self.services[service]["healthcheck"]["test"]
        command = ["sh", "-c", *check] if form == "CMD-SHELL" else check
        container.wait_until(lambda: container.execute(command).returncode == 0)

    def _start_kafka(self):
        """As the image does: each KAFKA_ variable is a property, then the storage is formatted."""
        container, environment = self.container("kafka"), self.services["kafka"]["environment"]
        properties = container.folder / "server.properties"
        lines = (
            f"{name.removeprefix('KAFKA_').lower().replace('_', '.')}={container.local(value)}\n"
            for name, value in environment.items()
            if name not in ("CLUSTER_ID", "KAFKA_HEAP_OPTS")
        )
        properties.write_text("".join(lines).replace("://:", "://127.0.0.1:"))
        options = [*_JVM.split(), "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info"]
        java = [program("java"), *options, "-cp", f"{_kafka_jars()}/*"]
        storage = [
            "kafka.tools.StorageTool",
            "format",
            "-t",
            environment["CLUSTER_ID"],
            "-c",
            str(properties),
        ]
        formatted = container.execute([*java, *storage])
        assert formatted.returncode == 0, formatted.stdout + formatted.stderr
        container.start([*java, "kafka.Kafka", str(properties)])
        return container
