"""Backtests and reports as jobs: progress for those who ask for it, and the result for those who wait."""

import html
import re
import threading

import pytest

from sevwatch.history.tickets import StoredHistory
from sevwatch.web import background
from tests.support.access import client_of

PATCH = {"patch": 'rules: [{id: big, rule: "IF order_value > $5 THEN P1"}] # <b>'}
ASYNC = {"Prefer": "respond-async"}


@pytest.fixture
def go_on(timeline, monkeypatch):
    """Of 501 tickets, a scan reads the last only once this is set."""
    timeline.at("09:00").send(
        *(timeline.event("ticket.opened", ticket_id=f"T-{n}", body="Hello") for n in range(501))
    )
    event, named = threading.Event(), StoredHistory._named

    def held_up(history, ticket_ids, families):
        assert len(ticket_ids) > 1 or event.wait(60)
        return named(history, ticket_ids, families)

    monkeypatch.setattr(StoredHistory, "_named", held_up)
    monkeypatch.setattr(background, "PATIENCE", 0.05)
    yield event
    event.set()


def until(ask, wanted):
    return next(answer for answer in (ask() for _ in range(1200)) if wanted(answer))


def test_a_program_that_asks_for_progress_repeats_its_request_for_the_result(timeline, go_on):
    client = client_of(timeline)

    def ask():
        return client.post("/v1/rubric/backtest", json=PATCH, headers=ASYNC)

    waiting = until(ask, lambda answer: answer.json()["done"])
    assert (waiting.status_code, waiting.json()) == (202, {"done": 500, "total": 501})
    go_on.set()

    assert until(ask, lambda answer: answer.status_code != 202).json()["tickets"] == 501


def test_any_other_program_gets_the_result_however_long_it_takes(timeline, go_on):
    threading.Timer(0.3, go_on.set).start()

    assert client_of(timeline).post("/v1/rubric/backtest", json=PATCH).json()["tickets"] == 501


def test_the_console_shows_progress_and_keeps_what_was_typed(timeline, go_on):
    client = client_of(timeline)

    page = until(lambda: client.post("/rubric/backtest", data=PATCH), lambda page: "500 of 501" in page.text)
    form = {
        name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', page.text)
    }
    go_on.set()
    result = until(lambda: client.post("/rubric/backtest", data=form), lambda page: page.status_code != 202)

    assert (form, "501 tickets of" in result.text) == (PATCH, True)


def test_too_many_jobs_are_refused_and_one_that_nobody_asks_about_is_dropped(timeline, go_on, monkeypatch):
    monkeypatch.setattr(background, "MOST_JOBS", 1)
    client = client_of(timeline)

    assert client.get("/suggestions?look=true").headers["Refresh"] == "1"
    assert client.get("/v1/overrides").status_code == 503
    monkeypatch.setattr(background, "ABANDONED_AFTER", 0)
    [job] = client.app.state.jobs._jobs.values()
    go_on.set()

    assert isinstance(job.result.exception(60), background.Overloaded)
