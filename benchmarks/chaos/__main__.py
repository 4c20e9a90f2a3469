"""`python -m benchmarks.chaos`. Progress goes to standard error; the last line printed is the result."""

import argparse
import json
import logging
import random
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.chaos.faults import PATIENCE, WORKERS, Faults, regardless
from benchmarks.chaos.paging import FAILING_SHARE, SETTINGS, Pager, await_pages
from benchmarks.chaos.sabotage import BREAKS
from benchmarks.chaos.traffic import make_traffic
from benchmarks.chaos.verdict import duplicated, losses
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.streams.kafka.clock import ClusterClock
from sevwatch.streams.kafka.positions import read_positions
from sevwatch.streams.kafka.producer import OutgoingRecord
from tests.support.cluster import Cluster
from tests.support.services import Kafka, Redis, Unavailable, eventually
from tests.support.standins.slack import Slack

SHORT = ["kill_all_during_delivery", "restart_redis", "kill", "freeze", "restart_broker", "join"]
FULL = [*SHORT, "kill", "freeze", "leave", "kill"]
_SECONDS_PER_FAULT = 6
_STARTED = time.monotonic()


def say(text):
    print(f"{time.monotonic() - _STARTED:6.1f} s  {text}", file=sys.stderr, flush=True)


def feed(cluster, records):
    for start in range(0, len(records), 2000):
        messages = [OutgoingRecord(cluster.topic, *record) for record in records[start : start + 2000]]
        regardless(lambda messages=messages: cluster.producer.send(messages))


def strike(cluster, faults, name, records, sent_before):
    """Send a burst, and strike once the workers are into it."""
    partitions = list(regardless(lambda: cluster.admin.extents([cluster.topic])))

    def applied():
        positions = regardless(lambda: read_positions(cluster.store, partitions))
        return sum(position.offset for position in positions.values())

    # A worker that finds no server as it starts exits, and no orchestrator here would start it again.
    faults.await_members(len(faults.workers) if name.startswith("restart") else 2)
    with ThreadPoolExecutor(1) as pool:
        feeding = pool.submit(feed, cluster, records)
        eventually(lambda: applied() > sent_before + len(records) // 20, "the workers to get going", PATIENCE)
        say(f"{name.replace('_', ' ')}, with {applied():,} records applied")
        getattr(faults, name)()
        feeding.result()


def run(options, kafka, redis, pager, slack):
    names = SHORT if options.short else FULL
    program = ("benchmarks.chaos.sabotage", options.broken) if options.broken else ("sevwatch",)
    for service in (pager, slack):
        service.fail_at_random(FAILING_SHARE, options.seed)
    with Cluster(kafka, redis, partitions=12, **SETTINGS, **pager.settings(), **slack.settings()) as cluster:
        faults = Faults(cluster, kafka, redis, pager, random.Random(options.seed), program)
        faults.await_members(WORKERS)
        start, seconds = time.time(), _SECONDS_PER_FAULT * len(names)
        traffic = make_traffic(options.events, options.seed, start, seconds)
        traffic.events.extend(pager.late_events)
        share = -(-len(traffic.records) // len(names))
        for place, name in enumerate(names):
            strike(cluster, faults, name, traffic.records[place * share : (place + 1) * share], place * share)
        say("all is sent")
        faults.await_members(WORKERS)
        time.sleep(max(0, start + seconds + 1 - time.time()))
        regardless(lambda: cluster.catch_up(PATIENCE))
        eventually(lambda: not FOR_TOPICS.depth(cluster.store), "the topics' outbox to drain", PATIENCE)
        say("all is applied")
        problems, open_pages = await_pages(cluster, pager, 10 if options.broken else PATIENCE)
        for problem in problems[:20]:
            say(problem)
        for worker in faults.workers:
            worker.kill()
        say("comparing with sevwatch check")
        lost, findings = losses(cluster, traffic, ClusterClock(cluster.store).now())
        lost["pages"] = len(problems)
        return {
            "events": len(traffic.events),
            "faults": len(names) + 1,
            "lost": sum(lost.values()),
            "duplicated": duplicated(cluster, traffic),
            "findings": findings,
            "open_page_findings": open_pages,
            "pagerduty": {"requests": len(pager.requests), "incidents": len(pager.pages)},
            "lost_by_kind": lost,
            "faults_by_kind": Counter([*names, "poison"]),
            "poison_records": len(traffic.poison),
            "escalations": Counter(f"{failure.origin}: {failure.kind}" for failure in cluster.failures()),
            "redis_bytes_per_event": redis.memory() // len(traffic.events),
            "seed": options.seed,
            "seconds": round(time.monotonic() - _STARTED),
        }


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--short", action="store_true", help="20,000 events, and each kind of fault once")
    parser.add_argument("--events", type=int, help="the least number of events (100,000)")
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**6), help="of the traffic and victims"
    )
    parser.add_argument(
        "--break", dest="broken", choices=BREAKS, help="remove a safeguard; the run should fail"
    )
    options = parser.parse_args()
    options.events = options.events or (20_000 if options.short else 100_000)
    logging.disable()
    # So that a cancelled run stops its servers and workers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))
    try:
        with Kafka() as kafka, Redis() as redis, Pager() as pager, Slack(time.time) as slack:
            result = run(options, kafka, redis, pager, slack)
    except Unavailable as reason:
        sys.exit(str(reason))
    print(json.dumps(result))
    sys.exit(1 if result["lost"] or result["duplicated"] else 0)


main()
