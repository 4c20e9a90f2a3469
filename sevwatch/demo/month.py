"""A past for the demo: tickets, their reviews, a bad model change that was rolled back, and a surge."""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from sevwatch.demo import surge
from sevwatch.demo.traffic import AGENT, GOOD, POOR, Life, Sent, Traffic, event
from sevwatch.detectors.surges.watch import STEP
from sevwatch.model.decoding import parse_event
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, HOUR, MINUTE, NEVER, Instant, rfc3339
from sevwatch.reviews.reviewer import Person, ReviewerView
from sevwatch.reviews.sessions import close_session, give_label, open_session
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.jobs.surges import SurgeJob
from sevwatch.runtime.jobs.trends import watch_trends

TICKETS_PER_DAY = 300
RUBRIC = f"""extends: [default, payments]
version: demo-1
reviews: {{audits_per_day: 60, first_day_tickets: {TICKETS_PER_DAY}}}
"""

_STEP = 6 * HOUR
_REVIEWERS = ("reviewer-1", "reviewer-2", "reviewer-3")
_LEFT_TO_REVIEW = 12 * HOUR
"""Tickets this recent keep their place in the queues, so that there is something to try."""
_SWITCHED, _ROLLED_BACK, _CALIBRATED = 11 * DAY, 7 * DAY, 3 * DAY
_CONFUSED_WITH: dict[Severity, Severity] = {"P3": "P4", "P4": "P3"}


class Agenda:
    """Events that have not happened yet."""

    def __init__(self) -> None:
        self._heap: list[tuple[Instant, int, dict[str, Any]]] = []
        self._order = count()

    def add(self, events: list[Sent]) -> None:
        for at, data in events:
            heapq.heappush(self._heap, (at, next(self._order), data))

    def due(self, now: Instant) -> list[dict[str, Any]]:
        events = []
        while self._heap and self._heap[0][0] <= now:
            events.append(heapq.heappop(self._heap)[2])
        return events


def live_through(
    deployment: Deployment,
    set_wall: Callable[[Instant], object],
    traffic: Traffic,
    start: Instant,
    end: Instant,
) -> Agenda:
    """Play `start` to `end` on a deployment whose clock `set_wall` moves, and return what is left."""
    agenda, lives, truths = Agenda(), dict[str, Life](), dict[str, Severity]()
    agenda.add([action for action in _actions(end) if action[0] > start])
    now, surging_from, surges = start, end - surge.LASTS, SurgeJob(deployment)
    if start < surging_from:
        agenda.add(surge.surge_events(traffic, surging_from))
    while now < end:
        earlier, now = now, min(now + _STEP, surging_from) if now < surging_from else min(now + STEP, end)
        arrivals = int(TICKETS_PER_DAY * (now - earlier) / DAY + traffic.random.random())
        for at in sorted(traffic.random.uniform(earlier, now) for _ in range(arrivals)):
            life = traffic.ticket(at, POOR if end - _SWITCHED < at < end - _ROLLED_BACK else GOOD)
            agenda.add(life.events)
            truths[life.ticket_id] = life.truth
            if at < end - _LEFT_TO_REVIEW:
                lives[life.ticket_id] = life
        set_wall(now)
        _send(deployment, agenda.due(now))
        agenda.add(list(_reviews(deployment, traffic, lives)))
        _send(deployment, agenda.due(now))
        while deployment.loop.fire_timers(deployment.clock):
            pass
        if earlier < end - _CALIBRATED <= now:
            _calibrate(deployment, traffic, truths)
        if now >= surging_from:
            surges.run()
        if now == end or (now < surging_from and (end - now) % DAY < _STEP):
            watch_trends(deployment.loop, deployment.clock)
    return agenda


def _send(deployment: Deployment, events: list[dict[str, Any]]) -> None:
    deployment.intake.submit([parse_event(data, NEVER) for data in events])


def _actions(end: Instant) -> Iterator[Sent]:
    changes = (
        (_SWITCHED, "model_switch", POOR, "A cheaper model."),
        (_ROLLED_BACK, "rollback", GOOD, "It filed too many critical tickets as routine."),
    )
    for ago, action, model, reason in changes:
        keys = {"agent_id": AGENT, "action": action, "model": model.name, "by": "owner-1", "reason": reason}
        yield end - ago, {"type": "agent.action", "at": rfc3339(end - ago)} | keys


def _opinion(traffic: Traffic, truth: Severity) -> Severity:
    return _CONFUSED_WITH.get(truth, truth) if traffic.random.random() < 0.06 else truth


def _calibrate(deployment: Deployment, traffic: Traffic, truths: dict[str, Severity]) -> None:
    owner, *reviewers = (
        ReviewerView(deployment.loop, deployment.intake, deployment.now(), Person(name))
        for name in ("owner-1", *_REVIEWERS[:2])
    )
    session = open_session(owner, seed="demo").session
    for view in reviewers:
        for number, ticket_id in enumerate(session.tickets, 1):
            give_label(view, session.id, number, _opinion(traffic, truths[ticket_id]), "")
    close_session(owner, session.id)


def _reviews(deployment: Deployment, traffic: Traffic, lives: dict[str, Life]) -> Iterator[Sent]:
    """Reviewers work the monitor's two queues, and staff pass on the missed P1s that they come across."""
    audits, queue = (
        {ticket_id for ticket_id, _ in deployment.store.scan(index, -math.inf, math.inf, 10_000)}
        for index in ("audits", "queue")
    )
    random = traffic.random
    for life in list(lives.values()):
        called_at = life.events[1][0]
        if called_at > deployment.loop.wall():
            continue
        del lives[life.ticket_id]
        missed = life.truth == "P1" != life.call
        purposes = ["audit"] * (life.ticket_id in audits) + ["override"] * (life.ticket_id in queue or missed)
        for purpose in purposes:
            at = called_at + random.uniform(2, 8) * MINUTE
            twice = purpose == "override" or life.truth == "P1" or random.random() < 0.15
            for turn, reviewer in enumerate(random.sample(_REVIEWERS, 1 + twice)):
                said = _opinion(traffic, life.truth) if turn else life.truth
                keys: dict[str, object] = {"reviewer": reviewer, "purpose": purpose, "severity": said}
                if said != life.truth:
                    ruling = {"reviewer": "expert-1", "role": "expert", "severity": life.truth}
                    yield event(life.ticket_id, at + HOUR, "reviewed", **keys | ruling)
                elif missed:
                    keys["reason"] = f"A case of {life.topic.replace('_', ' ')}, filed as routine."
                yield event(life.ticket_id, at + turn * MINUTE, "reviewed", **keys)
