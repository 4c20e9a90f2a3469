"""One member of the cluster: the Faust consumer, and the jobs that only a worker has."""

import asyncio
import threading
from contextlib import suppress

import structlog
from aiokafka.errors import KafkaError

from sevwatch.failures.repairs import attempt
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.runner import Job
from sevwatch.streams.kafka.admin import Admin, as_failure
from sevwatch.streams.kafka.applier import Applier
from sevwatch.streams.kafka.clock import ClusterClock
from sevwatch.streams.kafka.faust_app import App
from sevwatch.streams.kafka.fetcher import Progress
from sevwatch.streams.kafka.producer import Producer
from sevwatch.streams.kafka.publisher import Publisher
from sevwatch.streams.kafka.scout import Scout
from sevwatch.streams.kafka.watch import Watch

log = structlog.get_logger()

_STOP_TIMEOUT = 10.0


class Worker:
    def __init__(self, deployment: Deployment) -> None:
        settings, store = deployment.settings, deployment.store
        self._settings = settings
        self._admin = admin = Admin(settings)
        self._producer = producer = Producer(settings)
        self.progress = Progress()
        self._applier = Applier(
            deployment.loop, deployment.clock, admin, self.progress, deployment.escalations
        )
        self._watch = Watch(settings, admin, store, ClusterClock(store), self.progress)
        publisher = Publisher(store, producer, settings)
        scout = Scout(deployment, self.progress, self._applier)
        self.jobs = [
            Job("scout", 0.05, scout.run, scout.close, leased=False),
            Job("watch", 0.5, self._watch.look, leased=False),
            Job("topics", 0.05, publisher.publish),
        ]

    def prepare(self) -> None:
        """Create the topics that are missing, and warn of an input topic that may lose events."""
        if created := attempt(self._admin.create_missing, "start"):
            log.info("created topics", topics=created)
        for name, topic in attempt(self._admin.topics, "start").items():
            if topic and name in self._settings.input_topics:
                for risk in topic.risks(self._settings.keep_tickets):
                    log.warning("events may be lost", topic=name, cause=risk)

    def close(self) -> None:
        self._producer.close()
        self._admin.close()

    def problems(self) -> list[str]:
        return self._watch.problems()

    def consume(self, stopping: threading.Event) -> None:
        """Until `stopping` is set. Raises what Faust cannot recover from: the process must then end."""
        # Not `asyncio.run`, which would wait for a batch that is backing off from a dead store.
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        try:
            loop.run_until_complete(self._consume(stopping))
        except (KafkaError, OSError) as error:
            raise as_failure(error, self._settings.kafka_brokers) from None

    async def _consume(self, stopping: threading.Event) -> None:
        app = App(self._settings, self.progress, self._applier.locate, self._applier.apply)
        started = asyncio.create_task(app.start())
        assigned = None
        try:
            while not stopping.is_set():
                if error := (started.done() and started.exception()) or app.fatal_error():
                    raise error
                if self.progress.assigned not in (None, assigned):
                    assigned = self.progress.assigned
                    log.info("assigned", partitions=list(map(str, sorted(assigned or ()))))
                await asyncio.sleep(0.1)
        finally:
            # Leaving the group hands the partitions over at once. If that fails, the session times out.
            with suppress(TimeoutError):
                async with asyncio.timeout(_STOP_TIMEOUT):
                    await app.stop()
            started.cancel()
