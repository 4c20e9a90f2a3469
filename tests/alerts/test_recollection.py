"""A store that goes back in time, under a sender that stays up."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from sevwatch.alerts import actions, tables
from sevwatch.store.tables import ONLY
from sevwatch.store.transaction import transact


@pytest.fixture
def alerting(alerting):
    return alerting.restart(storm_after=2)


@contextmanager
def lost(alerting):
    """What is stored in the block is gone after it."""
    database, _ = alerting.store._writer
    with closing(sqlite3.connect(":memory:")) as earlier:
        database.backup(earlier)
        yield
        earlier.backup(database)


def open_keys(alerting):
    return [page.key for page in alerting.pagerduty.open_pages()]


def test_a_page_that_was_resolved_in_the_lost_moment_and_is_needed_again_rings(alerting):
    alerting.takeover("A").deliver()
    [key] = open_keys(alerting)
    with lost(alerting):
        alerting.escalated().deliver()
    assert open_keys(alerting) == []

    assert open_keys(alerting.wait(10, step=5)) == [key]


def test_a_page_whose_ticket_is_handled_when_it_is_read_again_is_resolved(alerting):
    with lost(alerting):
        alerting.takeover("A").deliver()

    alerting.takeover("A").escalated().wait(10, step=5)

    assert (len(alerting.pagerduty.pages), open_keys(alerting)) == (1, [])


def test_what_was_forgotten_is_put_right_though_the_process_that_noticed_ends(alerting):
    with lost(alerting):
        alerting.takeover("A").deliver()

    alerting.deliver().restart().takeover("A").escalated().wait(10, step=5)

    assert (len(alerting.pagerduty.pages), open_keys(alerting)) == (1, [])


def test_a_forgotten_page_is_resolved_ahead_of_the_resolves_that_a_rebuild_sends_in_case(alerting):
    with lost(alerting):
        alerting.takeover("Z").deliver()
    transact(alerting.store, "test", lambda tx: tx.put(tables.REBUILT, ONLY, alerting.wall + 1))
    handled = [*(f"T-{n}" for n in range(250)), "Z"]
    alerting.takeovers(handled).send(
        *(alerting.event("ticket.escalated", ticket_id=each) for each in handled)
    )

    alerting.wait(70, step=5)

    assert open_keys(alerting) == []
    assert alerting.store.size(tables.queue("pagerduty", "blind")) > 0


def test_a_page_that_is_raised_again_does_not_ring_twice(alerting):
    with lost(alerting):
        alerting.takeover("A").deliver()

    alerting.at("09:00:20").takeover("A").wait(60, step=5)

    assert [page.status for page in alerting.pagerduty.pages] == ["triggered"]


def test_a_storm_that_forms_under_another_key_leaves_none_open_under_the_first(alerting):
    with lost(alerting):
        alerting.takeovers(["A", "B", "C"]).deliver()
    *_, first = open_keys(alerting)

    alerting.at("09:00:20").takeovers(["A", "B", "C"]).wait(10, step=5)

    assert first not in open_keys(alerting)
    assert (len(open_keys(alerting)), alerting.problems()) == (3, [])


def test_a_ticket_told_alone_and_then_folded_keeps_its_page_until_it_is_handled(alerting):
    with lost(alerting):
        alerting.takeover("Z").deliver()
    [own] = open_keys(alerting)
    assert own in open_keys(alerting.takeovers(["A", "B", "Z"]).wait(10, step=5))

    for ticket_id in "ABZ":
        alerting.ticket(ticket_id).escalated()

    assert open_keys(alerting.wait(10, step=5)) == []


def test_a_forgotten_ring_is_resolved_and_its_key_is_not_used_again(alerting):
    alerting.takeovers(["A", "B", "C"]).deliver()
    *_, storm = open_keys(alerting)
    with lost(alerting):
        alerting.do(actions.acknowledge, storm, "on-call")
        alerting.takeover("D").wait(15, step=5)
    assert f"{storm}:ring-2" in open_keys(alerting)

    alerting.takeover("D").wait(10, step=5).do(actions.acknowledge, storm, "on-call")
    assert f"{storm}:ring-3" in open_keys(alerting.takeover("E").wait(30, step=5))

    for ticket_id in "ABCDE":
        alerting.ticket(ticket_id).escalated()
    assert open_keys(alerting.wait(90, step=15)) == []
