"""What is done to the cluster. Each fault strikes while the workers are busy."""

import signal
import time

from sevwatch.failures.repairs import Failure
from tests.support.services import eventually

WORKERS = 3
PATIENCE = 300


def regardless(work):
    """The harness outlasts the outages it causes."""

    def once():
        try:
            return [work()]
        except Failure:
            return None

    return eventually(once, "Kafka and Redis to answer", PATIENCE)[0]


class Faults:
    def __init__(self, cluster, kafka, redis, pager, rng, program):
        self._cluster, self._kafka, self._redis = cluster, kafka, redis
        self._pager, self._rng, self._program = pager, rng, program
        self.workers = []
        for _ in range(WORKERS):
            self.join()

    def await_members(self, least):
        """Wait for that many workers to have joined the group. One that ended by itself fails the run."""

        def enough():
            for worker in self.workers:
                if worker.popen.poll() is not None:
                    raise RuntimeError(f"a worker exited by itself:\n{worker.log()[-3000:]}")
            return len(self._members()) >= least

        eventually(enough, f"{least} workers to join", PATIENCE)

    def join(self):
        self.workers.append(self._cluster.start(program=self._program))

    def kill(self):
        self._take().kill()
        if len(self.workers) < WORKERS:
            self.join()

    def kill_all_during_delivery(self):
        """The ticket is escalated while nobody knows whether its page went out."""
        call, escalation = self._pager.late_events
        regardless(lambda: self._cluster.send(call))
        eventually(self._pager.holding.is_set, "a page to be under way", PATIENCE)
        while self.workers:
            self.workers.pop().kill()
        regardless(lambda: self._cluster.send(escalation))
        for _ in range(WORKERS):
            self.join()

    def leave(self):
        if status := self._take().stop():
            raise RuntimeError(f"a worker that was asked to stop exited with {status}")
        if len(self.workers) < WORKERS:
            self.join()

    def freeze(self):
        """Stop a worker until its partitions are another's, then let it finish what it was doing."""
        frozen = self._rng.choice(self._members())
        frozen.signal(signal.SIGSTOP)
        time.sleep(self._cluster.settings.kafka_session_timeout)
        others = [worker for worker in self.workers if worker is not frozen]
        partitions = len(self._cluster.admin.extents([self._cluster.topic]))

        def taken_over():
            held = (entries[-1]["partitions"] for w in others if (entries := w.logged("assigned")))
            return len({name for names in held for name in names}) == partitions

        eventually(taken_over, "the frozen worker to lose its partitions", PATIENCE)
        time.sleep(1)
        frozen.signal(signal.SIGCONT)

    def restart_broker(self):
        self._kafka.restart()

    def restart_redis(self):
        self._redis.stop()
        time.sleep(1)
        self._redis.start()

    def _members(self):
        return [worker for worker in self.workers if worker.logged("assigned")]

    def _take(self):
        worker = self._rng.choice(self._members())
        self.workers.remove(worker)
        return worker
