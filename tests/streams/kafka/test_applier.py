"""A fault at each step between a fetch and its commit."""

import time
from functools import partial

import pytest

from sevwatch.failures import repairs
from sevwatch.failures.repairs import Failure
from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from sevwatch.store import transaction
from sevwatch.store.base import Conflict
from sevwatch.store.escalations import Escalations
from sevwatch.store.tables import DEAD_LETTERS, FAILURES
from sevwatch.store.transaction import read_counts
from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.applier import Applier
from sevwatch.streams.kafka.fetcher import MOST_RECORDS, Progress
from sevwatch.streams.kafka.positions import read_positions
from sevwatch.streams.loop import Loop, stopped_at
from tests.support.spans import span_of, stand_at

P = Partition("events", 0)
EVENTS = [{"type": "ticket.opened", "ticket_id": f"T{n}", "at": "2026-03-02T03:07:00Z"} for n in range(8)]


class Rig:
    def __init__(self, store):
        self.store, self.progress, self._escalations = store, Progress(), Escalations(store)
        loop = Loop(store, load_rubric(None))
        loop.rubric()
        stand_at(store, P, 0)
        self._applier = Applier(loop, stopped_at(time.time()), None, self.progress, self._escalations)
        self._turn = self.progress.turn

    def apply(self, commit=None):
        """Apply `EVENTS`. `commit` stands between the loop and the store, and is given the store's own."""
        own = self.store.commit
        self.store.commit = partial(commit, own) if commit else own
        self._applier.apply({P: span_of(*EVENTS)})
        self.store.commit = own
        self._escalations.save()

    @property
    def starts_over(self):
        return self.progress.turn is not self._turn

    @property
    def state(self):
        """The stored offset, the one that Kafka may be told of, and the events tallied."""
        totals = read_counts(self.store, [ALL_TIME]).summed(Total)
        tallied = sum(amount.n for cell, amount in totals.items() if cell.name == "events")
        acknowledged = self.progress.applied[P].offset if self.progress.applied else 0
        return read_positions(self.store, [P])[P].offset, acknowledged, tallied

    @property
    def escalated(self):
        return [failure.kind for failure in FAILURES.listed(self.store, FAILURES.name)]


@pytest.fixture
def rig(store, monkeypatch):
    monkeypatch.setattr(transaction, "attempt", partial(repairs.attempt, sleep=lambda _: None))
    return Rig(store)


def test_a_span_fetched_twice_is_applied_once(rig):
    rig.apply()
    assert (rig.state, rig.starts_over) == ((8, 8, 8), False)

    rig.apply()
    assert (rig.state, rig.starts_over) == ((8, 8, 8), True)


def test_while_the_store_is_down_nothing_is_acknowledged(rig):
    def down(commit, changes):
        raise Failure("timeout", "down")

    rig.apply(down)

    assert (rig.state, rig.starts_over, rig.escalated) == ((0, 0, 0), True, ["timeout"])


def test_a_commit_whose_reply_is_lost_is_not_made_again(rig):
    def unanswered(commit, changes):
        commit(changes)
        raise Failure("timeout", "no reply")

    rig.apply(unanswered)

    assert (rig.state, rig.starts_over, rig.escalated) == ((8, 0, 8), True, [])


def test_a_batch_that_keeps_conflicting_is_applied_in_smaller_ones(rig):
    def contended(commit, changes):
        if len(changes.expected["tickets"]) > 2:
            raise Conflict("tickets")
        commit(changes)

    rig.apply(contended)

    assert (rig.state, rig.escalated) == ((8, 8, 8), [])
    assert rig.progress.limit < MOST_RECORDS


def test_one_event_that_keeps_conflicting_is_escalated_and_fetched_again(rig):
    def contended(commit, changes):
        if "T5" in changes.expected["tickets"]:
            raise Conflict("tickets")
        commit(changes)

    rig.apply(contended)

    assert (rig.state, rig.starts_over, rig.escalated) == ((5, 5, 5), True, ["stale_state"])


def test_an_event_that_trips_a_bug_is_a_dead_letter_and_stops_no_other(rig, monkeypatch):
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, e: 1 / 0 if e.ticket_id == "T5" else read(self, e))

    rig.apply()

    (letter,) = DEAD_LETTERS.listed(rig.store, DEAD_LETTERS.name)
    assert (letter.origin, letter.ticket_id) == ("events/0@5", "T5")
    assert "ZeroDivisionError" in letter.reason
    assert rig.state == (8, 8, 8)
    assert rig.escalated == ["bug"]


def test_a_bug_that_every_event_trips_leaves_them_in_kafka(rig, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda self, event: 1 / 0)

    rig.apply()

    assert list(DEAD_LETTERS.listed(rig.store, DEAD_LETTERS.name)) == []
    assert (rig.state, rig.starts_over, rig.escalated) == ((0, 0, 0), True, ["bug"])
