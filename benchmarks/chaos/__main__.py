"""`python -m benchmarks.chaos`. Progress goes to standard error; the last line printed is the result."""

import argparse
import json
import logging
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from benchmarks.chaos.faults import NEED_BROKERS, NEED_SENTINEL, PATIENCE, WORKERS, Faults, regardless
from benchmarks.chaos.paging import FAILING_SHARE, SETTINGS, Pager, await_pages, await_surge
from benchmarks.chaos.sabotage import BREAKS
from benchmarks.chaos.traffic import bursts_of_traffic
from benchmarks.chaos.upgrade import old_source
from benchmarks.chaos.verdict import judge_run
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.streams.kafka.clock import ClusterClock
from sevwatch.streams.kafka.producer import OutgoingRecord
from sevwatch.streams.suspects import ANSWERS, WAITS
from tests.support.cluster import Cluster
from tests.support.replicated import Brokers, WatchedRedis
from tests.support.services import Kafka, Redis, Unavailable, eventually
from tests.support.standins.judge import Completions
from tests.support.standins.slack import Slack

SHORT = ["kill_all_during_delivery", "restart_redis", "kill", "freeze", "restart_broker", "join"]
# The upgrade is first, and each Redis fault is far from the next, since a replica must be copied anew.
FULL = [
    *("upgrade", "kill_all_during_delivery", "fail_over", "acknowledge_storm", "lose_leader"),
    *("fill_redis_disk", "freeze", "fill_broker_disk", "keep_old_primary", "kill", "surge"),
    *("restart_broker", "join", "restart_redis", "leave"),
]
_SECONDS_PER_FAULT = 6
_TRICKLE_SECONDS = 180
# Sentinel promotes no replica that was cut off for ten times this, and a page may take over a minute.
_DOWN_AFTER = 20
_STARTED = time.monotonic()


def say(text):
    print(f"{time.monotonic() - _STARTED:6.1f} s  {text}", file=sys.stderr, flush=True)


def show_logs(cluster):
    for process in cluster.processes:
        say(f"the log of process {process.popen.pid} ends:\n{process.log()[-2500:]}")


def feed(cluster, records):
    for start in range(0, len(records), 2000):
        messages = [OutgoingRecord(cluster.topic, *record) for record in records[start : start + 2000]]
        regardless(lambda messages=messages: cluster.producer.send(messages))


def feed_until(over, cluster, records, kept_back):
    """A burst, and then a trickle of the records kept back, so that input comes all through a long fault."""
    at = len(records) - kept_back
    feed(cluster, records[:at])
    each_second = kept_back // _TRICKLE_SECONDS + 1
    while at < len(records) and not over.wait(1):
        feed(cluster, records[at : at + each_second])
        at += each_second
    feed(cluster, records[at:])


def strike(cluster, faults, name, records, sent_before, kept_back):
    """Send a burst, and strike once the workers are into it."""
    # A worker that finds no server as it starts exits, and no orchestrator here would start it again.
    faults.await_members(2 if name in ("kill", "freeze", "join", "leave") else len(faults.workers))
    over = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        feeding = pool.submit(feed_until, over, cluster, records, kept_back)
        try:
            faults.await_applied(sent_before + len(records) // 20)
            say(f"{name.replace('_', ' ')}, with {faults.applied():,} records applied")
            getattr(faults, name)()
        finally:
            over.set()
        feeding.result()


def settle(cluster, faults, sent):
    """Until all is applied and published."""
    faults.await_applied(sent)
    eventually(lambda: not WAITS.depth(cluster.store) + ANSWERS.depth(cluster.store), "the judge", PATIENCE)
    regardless(lambda: cluster.catch_up(PATIENCE))
    eventually(lambda: not FOR_TOPICS.depth(cluster.store), "the topics' outbox to drain", PATIENCE)


def run(options, stack):
    names = options.faults
    program = ("benchmarks.chaos.sabotage", options.broken) if options.broken else ("sevwatch",)
    old = old_source(stack.enter_context(tempfile.TemporaryDirectory())) if "upgrade" in names else None
    kafka = stack.enter_context(Brokers() if NEED_BROKERS & set(names) else Kafka())
    redis = stack.enter_context(
        WatchedRedis(down_after=_DOWN_AFTER) if NEED_SENTINEL & set(names) else Redis()
    )
    pager, slack, judge = map(stack.enter_context, (Pager(), Slack(time.time), Completions(time.time)))
    for service, share in ((pager, FAILING_SHARE), (slack, FAILING_SHARE), (judge, 1)):
        service.fail_at_random(share, options.seed)
    settings = SETTINGS | pager.settings() | slack.settings()
    settings |= {} if options.short else judge.settings(judge_holds_pages=True)
    cluster = stack.enter_context(Cluster(kafka, redis, partitions=12, **settings))
    stack.push(lambda kind, *_: kind and show_logs(cluster))
    faults = Faults(cluster, kafka, redis, pager, random.Random(options.seed), program, old)
    faults.await_members(WORKERS)
    start, seconds, sent = time.time(), _SECONDS_PER_FAULT * len(names), 0
    traffic, bursts = bursts_of_traffic(options.events, options.seed, start, seconds, names)
    for name, records in zip(names, bursts, strict=True):
        strike(cluster, faults, name, records, sent, 0 if options.short else len(records) // 4)
        sent += len(records)
    traffic.events.extend(faults.events)
    say("all is sent")
    faults.await_members(WORKERS)
    time.sleep(max(0, start + seconds + 1 - time.time()))
    settle(cluster, faults, sent)
    say("all is applied")
    pages = await_pages(cluster, pager, 10 if options.broken else PATIENCE, bool(NEED_SENTINEL & set(names)))
    surge = await_surge(cluster, pager, PATIENCE) if "surge" in names else []
    for problem in (*pages.problems[:20], *surge):
        say(problem)
    for worker in faults.workers:
        worker.kill()
    say("comparing with sevwatch check")
    lost, duplicated, findings = judge_run(cluster, traffic, ClusterClock(cluster.store).now())
    lost |= {"pages": len(pages.problems), "surges": len(surge)}
    return {
        "events": len(traffic.events),
        "faults": len(names) + 1,
        "lost": sum(lost.values()),
        "duplicated": duplicated,
        "findings": findings,
        "open_page_findings": pages.due,
        "pages_repeated": pages.repeated,
        "pagerduty": {"requests": len(pager.requests), "incidents": len(pager.pages)},
        "judge_requests_failed": len(judge.requests),
        **faults.figures,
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
    parser.add_argument("--short", action="store_true", help="20,000 events, one broker and one Redis")
    parser.add_argument("--events", type=int, help="the least number of events (1,000,000)")
    parser.add_argument("--faults", nargs="+", choices=FULL, metavar="NAME", help=f"of {', '.join(FULL)}")
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**6), help="of the traffic and victims"
    )
    parser.add_argument(
        "--break", dest="broken", choices=BREAKS, help="remove a safeguard; the run should fail"
    )
    options = parser.parse_args()
    options.events = options.events or (20_000 if options.short else 1_000_000)
    options.faults = [name for name in (SHORT if options.short else FULL) if name in (options.faults or FULL)]
    if not options.faults:
        parser.error("the short form has none of these faults")
    logging.disable()
    # So that a cancelled run stops its servers and workers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))
    try:
        with ExitStack() as stack:
            result = run(options, stack)
    except Unavailable as reason:
        sys.exit(str(reason))
    print(json.dumps(result))
    sys.exit(1 if result["lost"] or result["duplicated"] else 0)


main()
