"""Jobs outlive their failures, and keep their lease for as long as they run."""

import threading
from contextlib import ExitStack, closing

import pytest

from sevwatch.runtime.jobs import runner as jobs
from sevwatch.runtime.jobs.lease import Leases
from sevwatch.runtime.jobs.runner import Job, Jobs
from sevwatch.store.escalations import Escalations
from sevwatch.store.sqlite import SqliteStore
from sevwatch.store.tables import FAILURES
from tests.support.services import eventually

LEASE = 1.0


@pytest.fixture
def store(timeline):
    return timeline.deployment.store


@pytest.fixture
def start(store):
    """Starts jobs as one more process would."""
    with ExitStack() as stack:

        def process(*work):
            started = Jobs(work, Escalations(store), stack.enter_context(closing(Leases(store, LEASE))))
            started.start()
            stack.callback(started.stop)
            return started

        yield process


def test_a_job_that_trips_a_bug_is_reported_runs_again_and_fails_no_probe(store, start, monkeypatch):
    monkeypatch.setattr(jobs, "_REST_AFTER_GIVING_UP", 0.01)
    runs = []

    running = start(Job("verdicts", 0.01, lambda: runs.append(1) or [][0]))

    eventually(lambda: len(runs) > 2)
    failure, *_ = eventually(lambda: list(FAILURES.listed(store, FAILURES.name)))
    assert (failure.kind, failure.origin, running.problems()) == ("bug", "verdicts", [])
    assert failure.trace[-1].message.startswith("IndexError at runtime/test_jobs.py:")


def test_a_run_that_outlasts_its_lease_keeps_it_and_hands_it_over_on_stopping(start):
    began, finish, rival_ran, own_ran = (threading.Event() for _ in range(4))
    first = start(Job("long", 0.01, lambda: began.set() or finish.wait(60)))
    assert began.wait(60)

    start(Job("long", 0.01, rival_ran.set), Job("long", 0.01, own_ran.set, leased=False))
    overlapped = rival_ran.wait(2.5 * LEASE)
    finish.set()
    first.stop()

    assert (overlapped, own_ran.wait(60), rival_ran.wait(60)) == (False, True, True)


def test_a_run_that_outlasts_the_stop_does_not_report_the_closed_store(tmp_path, monkeypatch):
    store, began, closed, reported = SqliteStore(tmp_path / "db"), threading.Event(), threading.Event(), []
    monkeypatch.setattr(Escalations, "report", lambda _, escalation: reported.append(escalation))
    job = Job("slow", 0.01, lambda: began.set() or (closed.wait(60) and store.probe()), store.probe)
    running = Jobs([job], Escalations(store))
    running.start()
    assert began.wait(60)

    running.stop(patience=0)
    store.close()
    closed.set()

    eventually(lambda: "the slow job has died" in running.problems())
    assert reported == []
