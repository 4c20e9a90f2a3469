import json
from statistics import mean

import pytest

from benchmarks.side_by_side.figures import Figure, expect, percentile, report
from benchmarks.side_by_side.stream import events
from sevwatch.model.decoding import decode_event
from sevwatch.model.time import NEVER


@pytest.fixture(autouse=True)
def _logging_stays_on(monkeypatch):
    monkeypatch.setattr("logging.disable", lambda: None)


def test_the_stream_has_whole_tickets_of_the_stated_shape_in_order_of_time():
    stream = [decode_event(event.json(), NEVER) for event in events(500)]

    assert [event.at for event in stream] == sorted(event.at for event in stream)
    assert len({event.ticket_id for event in stream if event.type == "ticket.status"}) == 500
    assert 4 <= len(stream) / 500 <= 4.3
    assert 450 <= mean(len(event.body) for event in stream if event.type == "ticket.opened") <= 550


def test_a_percentile_is_a_value_that_was_seen():
    assert percentile(range(400, 0, -1), 0.99) == 396


def test_the_last_line_names_the_missed_targets(capsys):
    report(lambda: [Figure("slow", 4.9, least=5), Figure("late", 1000, most=1000), Figure("size", 2345.6)])

    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert last == {"slow": 4.9, "late": 1000, "size": 2346, "missed": ["slow"]}


def test_a_side_that_skipped_events_gives_no_figures(capsys):
    with pytest.raises(SystemExit, match="events: 99, where 100 was expected"):
        report(lambda: expect("events", 99, 100))

    assert not capsys.readouterr().out
