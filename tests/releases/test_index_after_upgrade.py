"""Format 1 had no search index. It is built a little at a time, while the service runs."""

import pytest

from sevwatch.governance.erasure import erase, sweep
from sevwatch.history import tickets
from sevwatch.history.search import Query
from sevwatch.runtime.service import shared_jobs
from sevwatch.store.base import Conflict
from sevwatch.store.tombstones import SWEEPS, Sweep, bury_customer
from sevwatch.store.transaction import Transaction, transact
from tests.releases.record import RECORDED_AT
from tests.releases.test_releases import FORMATS, reopened
from tests.support.timeline import TAKEOVER

ALL = ["disputed", "erased", "late", "routine", "takeover", "twin"]


@pytest.fixture(params=["sqlite", "redis"])
def old(request, tmp_path, monkeypatch):
    monkeypatch.setattr(tickets, "_INDEXED_AT_ONCE", 2)
    timeline = reopened(FORMATS[0], request.param, tmp_path, request)
    timeline.shows_handling = False
    yield timeline.at(RECORDED_AT)
    timeline.close()


def step(timeline):
    return next(job for job in shared_jobs(timeline.deployment) if job.name == "index").run()


def indexed(timeline):
    return sorted(timeline.deployment.store.entries(ALL))


def found(timeline, words="", **query):
    return sorted(ticket_id for ticket_id, _ in timeline.deployment.history().find(Query(words, **query)))


def test_the_index_is_built_in_steps_across_a_restart_while_tickets_page(old):
    assert (step(old), indexed(old)) == (True, ALL[:2])

    old.restart().ticket("new").classified("P3", body=TAKEOVER).ticket("takeover").message("A kettle too")
    assert "new" in [finding.ticket_id for finding in old.findings() if finding.lane == "page"]
    assert (step(old), indexed(old)) == (True, [*ALL[:3], "takeover"])
    while step(old):
        pass

    assert indexed(old) == ALL
    assert (found(old, "password"), found(old, "password kettle")) == (["new", "takeover"], ["takeover"])


def test_a_search_is_whole_before_the_job_has_run(old):
    assert found(old, "invoice") == ["disputed", "routine"]
    assert (found(old, customer="C-1"), found(old, model="m-1")) == (["routine"], ["late"])


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_an_erasure_is_whole_while_the_index_is_being_built(old, steps):
    for _ in range(steps):
        step(old)

    assert erase(old.deployment, [], ["C-1"], "owner").erased.tickets == ["routine"]
    assert (found(old, "invoice"), found(old, customer="C-1")) == (["disputed"], [])


def test_an_erasure_that_format_1_left_unfinished_is_finished(old):
    def begin(tx):
        bury_customer(tx, "C-1", old.wall)
        SWEEPS.put(tx, Sweep(customers=True), old.wall)

    assert found(old, customer="C-1") == ["routine"]
    transact(old.deployment.store, "test", begin)
    sweep(old.deployment)

    assert found(old, "invoice") == ["disputed"]


def test_a_change_that_did_not_see_the_new_entry_must_start_again(old):
    tx = Transaction(old.deployment.store)
    ticket = tx.get(tickets.TICKETS, "disputed")
    step(old)
    tx.put(tickets.TICKETS, ticket.id, ticket)

    with pytest.raises(Conflict):
        tx.commit()
