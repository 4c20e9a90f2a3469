"""A cluster of real sevwatch processes on its own topics, group and key prefix."""

import json
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import CoordinatorLoadInProgressError, CoordinatorNotAvailableError, NotCoordinatorError

from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.model.time import rfc3339
from sevwatch.runtime.settings import Settings
from sevwatch.store.redis import RedisStore
from sevwatch.store.tables import FAILURES, FINDINGS
from sevwatch.store.transaction import read_counts
from sevwatch.streams.kafka.admin import Admin
from sevwatch.streams.kafka.clock import ClusterClock
from sevwatch.streams.kafka.producer import OutgoingRecord, Producer
from tests.support.processes import environment
from tests.support.services import eventually, unique

_ROOT = Path(__file__).parents[2]


def classified(ticket_id, ago=0, **more):
    """An event from `ago` seconds back. Unless `more` says otherwise, a breach filed as P3."""
    head = {"type": "ticket.classified", "ticket_id": ticket_id, "at": rfc3339(int(time.time() - ago))}
    return head | {"severity": "P3", "body": "We have a security breach in progress."} | more


class Process:
    """A worker or `serve`, with its log in a file."""

    def __init__(self, command, environment, folder):
        self._log = Path(folder, unique("log"))
        with self._log.open("wb") as log:
            self.popen = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=folder)

    def log(self):
        return self._log.read_text(errors="replace")

    def logged(self, event):
        lines = (line for line in self.log().splitlines(True) if line.startswith("{") and line.endswith("\n"))
        return [entry for entry in map(json.loads, lines) if entry["event"] == event]

    def await_logged(self, event):
        def seen():
            if self.popen.poll() is not None:
                raise RuntimeError(f"the process exited with {self.popen.returncode}:\n{self.log()[-3000:]}")
            return self.logged(event)

        return eventually(seen, f"{event!r} in the log")[-1]

    @property
    def url(self):
        return self.await_logged("listening")["url"]

    def get(self, path):
        return httpx.get(self.url + path, timeout=60, trust_env=False)

    def signal(self, number):
        self.popen.send_signal(number)

    @contextmanager
    def frozen(self):
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        """The exit status after SIGTERM."""
        self.signal(signal.SIGTERM)
        return self.popen.wait(90)


class Cluster(ExitStack):
    """`settings` are given by name, as text. None of the caller's own SEVWATCH_ variables gets through."""

    def __init__(self, kafka, redis, partitions=4, **settings):
        super().__init__()
        name = unique("test")
        self.variables = {
            "kafka_brokers": kafka.brokers,
            "kafka_topics": f"{name}.events",
            "kafka_findings_topic": f"{name}.findings",
            "kafka_refinement_topic": f"{name}.refinement",
            "kafka_dead_letter_topic": f"{name}.dead-letters",
            "kafka_group": name,
            "kafka_session_timeout": "6s",
            "redis_url": redis.url,
            "redis_prefix": name,
            **redis.settings,
        } | {key: str(value) for key, value in settings.items()}
        self.settings = Settings.model_validate(self.variables)
        self.topic = self.settings.input_topics[0]
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="sevwatch-cluster-")))
        store = RedisStore(self.variables["redis_url"], name, settings=self.settings)
        self.store = self.enter_context(closing(store))
        self.admin = self.enter_context(closing(Admin(self.settings)))
        self.producer = self.enter_context(closing(Producer(self.settings)))
        self.processes = []
        if partitions:
            self.admin.create_missing(partitions)

    def environment(self, **settings):
        return environment(**self.variables | settings) | {"PYTHONPATH": str(_ROOT)}

    def start(self, command="worker", program=("sevwatch",), source=_ROOT, **settings):
        """Start `worker` or `serve`. `program` is a module under `source`, with any arguments of its own."""
        arguments = [sys.executable, "-m", *program, command, "--port", "0"]
        process = Process(arguments, self.environment(**settings) | {"PYTHONPATH": str(source)}, self.folder)
        self.callback(process.kill)
        self.processes.append(process)
        return process

    def run(self, *arguments, **settings):
        command = [sys.executable, "-m", "sevwatch", *map(str, arguments)]
        environment = self.environment(**settings)
        return subprocess.run(command, env=environment, capture_output=True, text=True, cwd=self.folder)

    def send(self, *events, key=None):
        """Write dictionaries or bytes to the input topic."""
        values = (event if isinstance(event, bytes) else json.dumps(event).encode() for event in events)
        self.producer.send([OutgoingRecord(self.topic, key, value) for value in values])

    def catch_up(self, timeout=120):
        """Wait until all that has been sent is applied, and the timers due by then have fired."""
        start, clock = time.time(), ClusterClock(self.store)
        try:
            eventually(lambda: clock.now() >= start, "the workers to catch up", timeout)
            eventually(lambda: not self.store.size("timers", 0, start), "the timers to fire", timeout)
        except TimeoutError as error:
            error.add_note("\n".join(process.log()[-3000:] for process in self.processes))
            raise

    def findings(self):
        """Those that stand, as `check` would print them."""
        return [f for f in FINDINGS.listed(self.store, FINDINGS.name) if f.status != "withdrawn"]

    def events(self):
        """How many events were accepted, duplicate and rejected."""
        totals = read_counts(self.store, [ALL_TIME]).summed(Total)
        return {cell.labels[0]: amount.n for cell, amount in totals.items() if cell.name == "events"}

    def failures(self):
        return list(FAILURES.listed(self.store, FAILURES.name))

    def holder_of(self, job):
        """The running process that has a job's lease, or None."""
        (lease,) = self.store.read("leases", [job])
        running = (process for process in self.processes if process.popen.poll() is None)
        return next((process for process in running if b"/%d/" % process.popen.pid in (lease or b"")), None)

    def acknowledged(self):
        """The consumer group's own offsets."""
        group = self.settings.kafka_group
        # A new broker has no coordinator until the first group asks for one.
        with (
            closing(KafkaAdminClient(**self.settings.kafka_connection())) as client,
            suppress(CoordinatorNotAvailableError, CoordinatorLoadInProgressError, NotCoordinatorError),
        ):
            return {p: at.offset for p, at in client.list_group_offsets(group)[group].items()}
        return {}

    def published(self, topic):
        """The JSON of every record in a topic, each partition's in order."""
        ends = {TopicPartition(*p): extent.end for p, extent in self.admin.extents([topic]).items()}
        records = []
        with closing(KafkaConsumer(**self.settings.kafka_connection(), fetch_max_wait_ms=50)) as consumer:
            consumer.assign(list(ends))
            for partition in ends:
                consumer.seek(partition, 0)
            while any(consumer.position(partition) < end for partition, end in ends.items()):
                records += (record for some in consumer.poll(200, 10_000).values() for record in some)
        return [json.loads(record.value) for record in records]
