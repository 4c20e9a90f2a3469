"""The frozen corpus: four clean cases and four of each failure class, each followed to its end.

Every case causes its fault in the real code path. A new class of failure adds a row to the table in
`sevwatch.failures.repairs` and four cases here.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NamedTuple

import pytest
import redis

from sevwatch.failures.repairs import TABLE, GaveUp, attempt
from sevwatch.runtime.jobs.rubric_file import RubricFile
from sevwatch.store import transaction
from sevwatch.store.redis import RedisStore
from sevwatch.store.tables import DEAD_LETTERS, FAILURES, TICKETS
from sevwatch.store.transaction import Table, transact
from sevwatch.streams.dead_letters import replay
from sevwatch.streams.intake import admit
from tests.support.services import DurableRedis, running
from tests.support.standins import Reply

OPENED = {"type": "ticket.opened", "ticket_id": "7", "at": "2026-03-02T09:00:00Z"}
COUNTER = Table("counter", int)


def event(world, copies=1):
    return world.send(*[OPENED] * copies)


def unreadable(world, raw):
    """The dead letter's reason, once it has been mended and replayed."""
    deployment = world.deployment
    raw = raw if isinstance(raw, bytes) else json.dumps(raw).encode()
    deployment.intake.submit([admit(raw, "test", deployment.loop.reader(), world.wall)])
    (letter,) = DEAD_LETTERS.listed(world.store, DEAD_LETTERS.name)
    assert letter.raw == raw
    replay(deployment.loop, deployment.intake, letter, "owner", json.dumps(OPENED).encode())
    assert TICKETS.get(world.store, "7")
    return letter.reason.partition(":")[0]


def page(world, *replies, service="pagerduty", seconds=10):
    """When each request was made, in seconds from the first."""
    outside = getattr(world.outside, service)
    outside.script(*replies)
    world.takeover("7").wait(seconds)
    return [request.at - outside.requests[0].at for request in outside.requests]


def page_through_an_outage(world):
    page(world, *[Reply(503, "")] * 6, seconds=60)
    return [each.status for each in world.pagerduty.pages]


def write_back(world, priority, *replies, rivals=0, expire=False):
    """The priority that a Zendesk ticket ends with after a ruling of P2."""
    zendesk = world.outside.zendesk
    world.restart(**zendesk.settings())
    zendesk.change("7", priority=priority)
    zendesk.script(*replies)
    troubles = [partial(zendesk.change, "7")] * rivals + [zendesk.tokens.clear] * expire
    zendesk.after_read = lambda: troubles and troubles.pop()()
    world.ticket("7").classified("P4").reviewed("P2").wait(5)
    return zendesk.tickets["7"]["priority"]


def write_back_to_jira(world, priority):
    jira = world.outside.jira
    world.restart(**jira.settings())
    jira.change("SUP-7", priority)
    world.ticket("SUP-7").classified("P4").reviewed("P2").wait(5)
    return jira.priority("SUP-7")


def contended(world, rivals):
    """Add 1 to a counter, while others get in first to add 10."""
    waiting = list(range(rivals))

    def add(tx, amount):
        tx.put(COUNTER, "n", (tx.get(COUNTER, "n") or 0) + amount)

    def work(tx):
        add(tx, 1)
        if waiting:
            waiting.pop()
            transact(world.store, "rival", partial(add, amount=10))

    escalating(world, lambda: transact(world.store, "counter", work))
    return COUNTER.get(world.store, "n")


def redis_refuses(world, trouble):
    """What a write left in a real Redis that was down, or had changed its password."""
    for server in running(DurableRedis()):
        with closing(RedisStore(server.url)) as store, redis.Redis.from_url(server.url) as client:
            if trouble == "password":
                client.config_set("requirepass", "changed")
                store.close()
            else:
                server.stop()
            escalating(world, lambda: transact(store, "redis", lambda tx: tx.put(COUNTER, "n", 1)))
            server.restart()
            left = COUNTER.get(store, "n")
    return left


def broken_rubric(world):
    world.rubric("version: sound\n")
    deployment = world.deployment
    file = RubricFile(deployment.settings.rubric, deployment.loop, deployment.escalations)
    file.adopt()
    (world.folder / "rubric.yaml").write_text("version: broken\nrules: [{id: x, rule: IF THEN}]\n")
    file.reload()
    file.reload()
    return deployment.loop.rubric().version


def escalating(world, work):
    try:
        work()
    except GaveUp as gave_up:
        world.deployment.escalations.report(gave_up.escalation)


class Case(NamedTuple):
    kind: str
    name: str
    run: Callable
    result: object
    escalated: tuple | None = None
    """The origin of the stored record, and then the repairs it must list."""


REFUSED, BUSY, HTML = Reply(400, "{}"), Reply(500, ""), Reply(200, "<html>Maintenance</html>")
BAD_BLOCKS = Reply(200, {"ok": False, "error": "invalid_blocks"})
REVIEW = OPENED | {"type": "ticket.reviewed", "reviewer": "lead"}
BACK_OFFS = ("back_off",) * 5

# fmt: off
CORPUS = [
    Case("clean", "an event", event, ["accepted"]),
    Case("clean", "an event twice", lambda w: event(w, 2), ["accepted", "duplicate"]),
    Case("clean", "a page", page, [0]),
    Case("clean", "a write-back", lambda w: write_back(w, "low"), "high"),

    Case("validation", "not JSON", lambda w: unreadable(w, b"{oops"), "not JSON"),
    Case("validation", "no ticket", lambda w: unreadable(w, OPENED | {"ticket_id": None}), "ticket_id"),
    Case("validation", "far ahead", lambda w: unreadable(w, OPENED | {"at": "2999-01-01T00:00:00Z"}), "at"),
    Case("validation", "a review of P9", lambda w: unreadable(w, REVIEW | {"severity": "P9"}), "severity"),

    Case("timeout", "two errors", lambda w: page(w, BUSY, BUSY), [0, 1, 2]),
    Case("timeout", "Retry-After", lambda w: page(w, Reply(429, "", 30), seconds=40), [0, 30]),
    Case("timeout", "a long outage", page_through_an_outage, ["triggered"], ("pagerduty", *BACK_OFFS)),
    Case("timeout", "Redis is down", lambda w: redis_refuses(w, "down"), None, ("redis", *BACK_OFFS)),

    Case("malformed_output", "refused once", lambda w: page(w, REFUSED), [0, 0]),
    Case("malformed_output", "refused twice", lambda w: page(w, REFUSED, REFUSED), [0, 0],
         ("pagerduty", "normalise")),
    Case("malformed_output", "200 but not ok", lambda w: page(w, BAD_BLOCKS, BAD_BLOCKS, service="slack"),
         [0, 0], ("slack", "normalise")),
    Case("malformed_output", "a web page", lambda w: write_back(w, "low", HTML, HTML), "low",
         ("zendesk", "normalise")),

    Case("stale_state", "two lost commits", lambda w: contended(w, 2), 21),
    Case("stale_state", "three lost commits", lambda w: contended(w, 3), 30,
         ("counter", "refresh", "refresh")),
    Case("stale_state", "two 409s", lambda w: write_back(w, "low", rivals=2), "high"),
    Case("stale_state", "three 409s", lambda w: write_back(w, "low", rivals=3), "low",
         ("zendesk", "refresh", "refresh")),

    Case("authorization", "401", lambda w: page(w, Reply(401, "")), [0], ("pagerduty",)),
    Case("authorization", "403", lambda w: page(w, Reply(403, ""), service="slack"), [0], ("slack",)),
    Case("authorization", "an expired token", lambda w: write_back(w, "low", expire=True), "high"),
    Case("authorization", "a refused login", lambda w: redis_refuses(w, "password"), None, ("redis",)),

    Case("policy", "lowering in Zendesk", lambda w: write_back(w, "urgent"), "urgent", ("zendesk",)),
    Case("policy", "lowering in Jira", lambda w: write_back_to_jira(w, "Highest"), "Highest", ("jira",)),
    Case("policy", "an unknown priority", lambda w: write_back_to_jira(w, "Someday"), "Someday", ("jira",)),
    Case("policy", "a broken rubric", broken_rubric, "sound", ("rubric",)),
]
# fmt: on


def test_the_corpus_has_four_cases_of_every_class():
    """Bugs and lost state have test files of their own."""
    classes = TABLE.keys() - {"bug", "lost_state"}
    assert Counter(case.kind for case in CORPUS) == dict.fromkeys(["clean", *classes], 4)


@pytest.mark.parametrize("case", CORPUS, ids=lambda case: f"{case.kind}: {case.name}")
def test_a_case_ends_as_the_table_says(case, alerting, monkeypatch):
    monkeypatch.setattr(transaction, "attempt", partial(attempt, sleep=lambda _: None))

    assert case.run(alerting) == case.result

    alerting.deployment.escalations.save()
    records = list(FAILURES.listed(alerting.store, FAILURES.name))
    assert [(record.origin, *record.repairs) for record in records] == [case.escalated] * bool(case.escalated)
    for record in records:
        assert (record.kind, record.owner) == (case.kind, TABLE[case.kind].owner)
        assert [step.decision for step in record.trace] == [*record.repairs, "escalate"]
        assert sorted(step.at for step in record.trace) == [step.at for step in record.trace]
        assert record.state
        assert all(step.message for step in record.trace)
