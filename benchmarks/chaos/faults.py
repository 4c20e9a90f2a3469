"""What is done to the cluster. Each fault strikes while the workers are busy."""

import signal
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress

from kafka.errors import KafkaError

from benchmarks.chaos.paging import INJURY
from benchmarks.chaos.traffic import surge_events
from benchmarks.chaos.upgrade import stop_old
from sevwatch.alerts.actions import acknowledge
from sevwatch.alerts.incidents import ticket_key
from sevwatch.alerts.tables import INCIDENTS
from sevwatch.failures.repairs import Failure, GaveUp
from sevwatch.store.transaction import transact
from sevwatch.streams.kafka.positions import read_positions
from tests.support.cluster import classified
from tests.support.services import eventually, full_disk

WORKERS = 3
PATIENCE = 300
NEED_BROKERS = {"lose_leader", "fill_broker_disk"}
NEED_SENTINEL = {"fail_over", "keep_old_primary"}
# The traffic hits no rule that this does, so its storm has no other tickets.
_DATA_LOSS = "All of our customer records were deleted overnight and the backups are gone too."


def regardless(work):
    """The harness outlasts the outages it causes."""

    def once():
        with suppress(Failure, GaveUp, KafkaError):
            return [work()]

    return eventually(once, "Kafka and Redis to answer", PATIENCE)[0]


class Faults:
    def __init__(self, cluster, kafka, redis, pager, rng, program, old_source=None):
        """With `old_source`, the first workers are of that release."""
        self._cluster, self._kafka, self._redis = cluster, kafka, redis
        self._pager, self._rng, self._program = pager, rng, program
        self._partitions = list(regardless(lambda: cluster.admin.extents([cluster.topic])))
        self.workers, self.events = [], []
        """`events` are those that the faults themselves have sent."""
        self.figures = defaultdict(list)
        if old_source:
            # The harness has opened the store, which marked it as this release's.
            self._primary.ask("DEL", f"{cluster.settings.redis_prefix}:format")
            direct = {"redis_url": self._primary.url}
            self.workers = [cluster.start(source=old_source, **direct) for _ in range(WORKERS)]
        self._fill_up()

    def await_members(self, least):
        """Wait for that many workers to have joined the group. One that ended by itself fails the run."""
        self._await(lambda: len(self._members()) >= least, f"{least} workers to join")

    def applied(self):
        positions = regardless(lambda: read_positions(self._cluster.store, self._partitions))
        return sum(position.offset for position in positions.values())

    def await_applied(self, records):
        """However long it takes, while there is progress."""
        while (before := self.applied()) < records:
            self._await(lambda before=before: self.applied() > before, "the workers to go on")

    def join(self):
        self.workers.append(self._cluster.start(program=self._program))

    def kill(self):
        self._take().kill()
        self._fill_up()

    def kill_all_during_delivery(self):
        """The ticket is escalated while nobody knows whether its page went out."""
        call, escalation = self._pager.late_events()
        self._send(call)
        self._await(self._pager.holding.is_set, "a page to be under way")
        while self.workers:
            self.workers.pop().kill()
        self._send(escalation)
        self._fill_up()

    def leave(self):
        if status := self._take().stop():
            raise RuntimeError(f"a worker that was asked to stop exited with {status}")
        self._fill_up()

    def freeze(self):
        """Stop a worker until its partitions are another's, then let it finish what it was doing."""
        frozen = self._rng.choice(self._members())
        frozen.signal(signal.SIGSTOP)
        time.sleep(self._cluster.settings.kafka_session_timeout)
        others = [worker for worker in self.workers if worker is not frozen]

        def taken_over():
            held = (entries[-1]["partitions"] for w in others if (entries := w.logged("assigned")))
            return len({name for names in held for name in names}) == len(self._partitions)

        self._await(taken_over, "the frozen worker to lose its partitions")
        time.sleep(1)
        frozen.signal(signal.SIGCONT)

    def upgrade(self):
        """As Kubernetes rolls: an old worker is stopped only once a new one is up."""
        old, self.workers = self.workers, []
        for worker in old:
            self.join()
            self._await(lambda: self.workers[-1].logged("listening"), "a new worker to start")
            self.figures["old_worker_exits"].append(stop_old(worker))

    def restart_broker(self):
        """Every one at once."""
        brokers = getattr(self._kafka, "nodes", [self._kafka])
        for step in ("stop", "launch", "await_up"):
            for broker in brokers:
                getattr(broker, step)()

    def lose_leader(self):
        leader = self._busiest_leader()
        leader.stop()
        self._go_on_without(leader)

    def fill_broker_disk(self):
        """A broker that cannot write shuts itself down."""
        leader = self._busiest_leader()
        with full_disk(leader.process):
            self._await(lambda: leader.process.poll() is not None, "the broker to give up")
        self._go_on_without(leader)

    def restart_redis(self):
        primary = self._primary
        primary.stop()
        time.sleep(1)
        primary.start()

    def fill_redis_disk(self):
        """Of every Redis at once. Each worker must say so, in its log and in its readiness."""
        nodes = getattr(self._redis, "nodes", [self._redis])
        with ExitStack() as disks:
            for node in nodes:
                disks.enter_context(full_disk(node.process))
            for worker in self.workers:
                self._await(lambda worker=worker: "MISCONF" in worker.log(), "the full disk to be reported")
                self._await(lambda worker=worker: worker.get("/readyz").status_code == 503, "unreadiness")
        for node in nodes:
            if node.process.poll() is not None:
                node.start()

    def fail_over(self):
        """Two pages and an acknowledgement are among the writes that the replica never gets."""
        self._redis.await_replica()
        old, new, before = self._primary, self._redis.replica, self.applied()
        handled, taken_on = (classified(f"lost-{name}", body=INJURY, id="call") for name in ("page", "ack"))
        with self._redis.replica_cut_off():
            self._send(handled, taken_on)
            for call in (handled, taken_on):
                self._await(lambda call=call: self._pager.rang_for(call["ticket_id"]), "a page")
            self._acknowledge(ticket_key(taken_on["ticket_id"], 1))
            self._await(lambda: self.applied() > before, "the primary to get ahead")
            commits = self._commits(old)
            old.stop()
        self.figures["commits_lost"].append(commits - self._commits(new))
        self._send({"type": "ticket.escalated", "id": "met"} | {k: handled[k] for k in ("ticket_id", "at")})
        self._redis.await_successor(old)
        old.start()

    def keep_old_primary(self):
        """The replica is promoted while the workers go on writing to a primary that has not been told."""
        self._redis.await_replica()
        self._redis.promote_replica()
        self._redis.await_replica()

    def acknowledge_storm(self):
        """A ticket that joins afterwards must ring, though the worker that sends pages is killed."""
        names = [f"storm-{n}" for n in range(self._cluster.settings.storm_after + 3)]
        self._send(*(classified(name, body=_DATA_LOSS, id="call") for name in names))

        def storm():
            keys = [ticket_key(name, 1) for name in names]
            found = regardless(lambda: INCIDENTS.get_many(self._cluster.store, keys))
            groups = [each.group for each in found.values() if each.group] if len(found) == len(keys) else []
            return next((key for key in groups if self._pager.status_of(key)), None)

        key = self._await(storm, "the storm to page")
        self._await(lambda: self._acknowledge(key), "the storm to be acknowledged")
        self._await(lambda: self._pager.status_of(key) == "acknowledged", "the pager to be told")
        sent = time.monotonic()
        self._send(classified("storm-late", body=_DATA_LOSS, id="call"))
        self._kill_holder_of("sending to pagerduty")
        self._await(lambda: self._pager.rang_for("storm-late"), "the storm to ring again")
        self.figures["storm_rang_again_after_s"].append(round(time.monotonic() - sent))

    def surge(self):
        """The worker that looks for surges is killed as one arrives. The end of the run looks for it."""
        self._send(*surge_events(time.time()))
        self._kill_holder_of("surges")

    def _kill_holder_of(self, job):
        holder = self._await(lambda: regardless(lambda: self._cluster.holder_of(job)), f"a worker for {job}")
        self.workers.remove(holder)
        holder.kill()
        self._fill_up()

    @property
    def _primary(self):
        return getattr(self._redis, "primary", self._redis)

    def _commits(self, node):
        return int(node.ask("HGET", f"{self._cluster.settings.redis_prefix}:life", "commits"))

    def _acknowledge(self, key):
        def act(tx):
            return acknowledge(tx, key, "on-call", time.time())

        return regardless(lambda: transact(self._cluster.store, "chaos", act)).status == "acknowledged"

    def _busiest_leader(self):
        topic = self._cluster.topic
        self._await(lambda: regardless(lambda: self._kafka.in_sync(topic)), "every replica to be in sync")
        return Counter(regardless(lambda: self._kafka.leaders(topic))).most_common(1)[0][0]

    def _go_on_without(self, broker):
        """It comes back only once the other two have taken a write, and the workers have gone on."""
        cluster, lost = self._cluster, time.monotonic()
        self._await(
            lambda: not {broker, None} & set(regardless(lambda: self._kafka.leaders(cluster.topic))),
            "new leaders",
        )
        self._send(classified(f"without-{len(self.events)}", body="Thank you.", id="call"))
        before = self.applied()
        self._await(lambda: self.applied() > before or self._idle(), "the workers to go on")
        self.figures["leader_replaced_after_s"].append(round(time.monotonic() - lost))
        broker.start()

    def _idle(self):
        extents = regardless(lambda: self._cluster.admin.extents([self._cluster.topic]))
        return self.applied() >= sum(extent.end for extent in extents.values())

    def _send(self, *events):
        self.events += events
        regardless(lambda: self._cluster.send(*events))

    def _await(self, condition, what):
        def checked():
            for worker in self.workers:
                if worker.popen.poll() is not None:
                    raise RuntimeError(f"a worker exited by itself:\n{worker.log()[-3000:]}")
            return condition()

        return eventually(checked, what, PATIENCE)

    def _fill_up(self):
        while len(self.workers) < WORKERS:
            self.join()

    def _members(self):
        return [worker for worker in self.workers if worker.logged("assigned")]

    def _take(self):
        worker = self._rng.choice(self._members())
        self.workers.remove(worker)
        return worker
