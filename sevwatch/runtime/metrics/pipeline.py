"""How things stand now: what is waiting, for how long, and what was last done to the agents."""

import math
from collections import Counter
from collections.abc import Collection
from typing import get_args

from sevwatch.alerts.lookup import Waiting, count_open, waiting
from sevwatch.alerts.tables import active_silences
from sevwatch.history.surges import SURGES, WATCHED_SURGES
from sevwatch.model.findings import Lane, TrendKind
from sevwatch.model.time import Instant
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.metrics.gauges import Gauges
from sevwatch.store.base import Store
from sevwatch.store.outbox import FOR_TOPICS
from sevwatch.store.tables import ACTIONS, DEAD_LETTERS, ONLY, TRENDS, last_event_at

_QUEUES = {"open_tickets": "open", "reviews": "queue", "audits": "audits", "dead_letters": DEAD_LETTERS.name}
_ACTIONS_READ = 200


def pipeline_metrics(deployment: Deployment, agents: Collection[str]) -> Gauges:
    """`agents` are those that may be named in a label."""
    gauges, store, wall = Gauges(), deployment.store, deployment.loop.wall()
    gauges.set(
        "sevwatch_last_event_age_seconds",
        "Since a real triage event last arrived. Absent before the first.",
        _age(last_event_at(store), wall),
    )
    overdue = next((due for _, due in store.scan("timers", -math.inf, wall, 1)), wall)
    gauges.set("sevwatch_timer_delay_seconds", "How overdue the oldest timer is.", _age(overdue, wall))
    for queue, index in _QUEUES.items():
        gauges.set("sevwatch_queue_depth", "Items waiting.", store.size(index), queue=queue)
    _trends(gauges, store, wall)
    _surges(gauges, store)
    _alerts(gauges, deployment, wall)
    _actions(gauges, store, agents)
    return gauges


def _trends(gauges: Gauges, store: Store, wall: Instant) -> None:
    trends = TRENDS.get(store, ONLY)
    if trends is None:
        return
    gauges.set(
        "sevwatch_trends_age_seconds", "Since the trend detectors last ran.", _age(trends.ran_at, wall)
    )
    standing = Counter(finding.kind for finding in trends.standing.values())
    for kind in get_args(TrendKind):
        gauges.set("sevwatch_open_trends", "Open findings about many tickets.", standing[kind], kind=kind)


def _surges(gauges: Gauges, store: Store) -> None:
    going = [surge for surge in SURGES.listed(store, WATCHED_SURGES) if surge.ended_at is None]
    for lane in get_args(Lane):
        own = [surge for surge in going if ("digest" if surge.expected else surge.lane) == lane]
        gauges.set(
            "sevwatch_open_surges", "Surges going on. An expected one is under `digest`.", len(own), lane=lane
        )
        gauges.set(
            "sevwatch_surge_tickets", "Their tickets so far.", sum(each.count for each in own), lane=lane
        )


def _alerts(gauges: Gauges, deployment: Deployment, wall: Instant) -> None:
    store, outboxes = deployment.store, waiting(deployment)
    if deployment.settings.kafka_brokers:
        outboxes["kafka topics"] = Waiting(
            FOR_TOPICS.depth(store), _age(FOR_TOPICS.oldest(store), wall) or 0, 0
        )
    for name, outbox in outboxes.items():
        gauges.set(
            "sevwatch_outbox_depth",
            "Unsent messages. `incidents` is news not yet grouped; `kafka topics` is unpublished records.",
            outbox.depth,
            destination=name,
        )
        gauges.set("sevwatch_outbox_age_seconds", "The wait of the oldest.", outbox.age, destination=name)
    for lane, n in count_open(store).items():
        gauges.set("sevwatch_open_incidents", "Incidents that are not resolved.", n, lane=lane)
    gauges.set("sevwatch_active_silences", "Silences in force.", len(active_silences(store, wall)))


def _actions(gauges: Gauges, store: Store, agents: Collection[str]) -> None:
    newest = store.scan(ACTIONS.name, -math.inf, math.inf, _ACTIONS_READ, reverse=True)
    last: dict[tuple[str, str], Instant] = {}
    for acted in ACTIONS.get_many(store, [key for key, _ in newest]).values():
        if acted.counts:
            last.setdefault((acted.agent if acted.agent in agents else "other", acted.action), acted.at)
    for (agent, action), at in last.items():
        gauges.set(
            "sevwatch_action_timestamp_seconds",
            "The last action of each kind. An agent with no series of its own is `other`.",
            at,
            agent=agent,
            action=action,
        )


def _age(since: Instant | None, wall: Instant) -> float | None:
    return None if since is None else round(max(0.0, wall - since), 3)
