import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.check.files import PriorityScale, json_items

EVENT = {"type": "ticket.classified", "ticket_id": "1", "at": "2026-03-16T09:00:00Z", "severity": "P3"}
LINE = json.dumps(EVENT)


def lines(events):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def enveloped(event):
    return {"specversion": "1.0", "type": f"com.example.{event['type']}", "data": event}


SAVED = {
    "crlf": lambda events: lines(events).replace("\n", "\r\n"),
    "cr": lambda events: lines(events).replace("\n", "\r"),
    "bom": lambda events: lines(events).encode("utf-8-sig"),
    "utf-16": lambda events: lines(events).encode("utf-16"),
    "windows-1252": lambda events: lines(events).encode("cp1252"),
    "blank lines": lambda events: "\n" + lines(events).replace("\n", "\n  \n"),
    "comments and a fence": lambda events: f"```json\n// March\n{lines(events)}# end\n```\n",
    "commas after lines": lambda events: lines(events).replace("\n", ",\n"),
    "commas before brackets": lambda events: lines(events).replace("}\n", ",}\n"),
    "array": json.dumps,
    "indented array": lambda events: json.dumps(events, indent=2),
    "fenced array": lambda events: f"```json\n{json.dumps(events, indent=2)}\n```\n",
    "wrapped array": lambda events: json.dumps({"count": 10, "events": events, "next": {"page": [2]}}),
    "pages": lambda events: lines([{"events": events[:3]}, {"events": events[3:]}]),
    "indented objects": lambda events: "\n".join(json.dumps(event, indent=2) for event in events),
    "no line ends": lambda events: "".join(map(json.dumps, events)),
    "cloudevents": lambda events: lines(map(enveloped, events)),
}


@pytest.mark.parametrize("way", SAVED)
def test_events_read_the_same_however_they_were_saved(read, examples, way):
    clean = examples / "events.jsonl"
    events = [json.loads(line) for line in clean.read_bytes().splitlines()]

    result = read(SAVED[way](events))

    assert not result.rejected
    assert len(result.events) == len(events)
    assert result.events == read(clean).events


@pytest.mark.parametrize("position", [1, 2, 3])
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        pytest.param(LINE[:40], "not JSON", id="cut"),
        pytest.param(LINE.partition(' "at"')[0], "not JSON", id="cut after a comma"),
        pytest.param("[1, 2]", "must be a JSON object", id="array"),
        pytest.param("INFO starting", "not JSON", id="log line"),
        pytest.param(LINE.replace("classified", "filed"), "type: must be one of", id="type"),
        pytest.param(LINE.replace("00Z", "00"), "--timezone", id="no zone"),
        pytest.param(LINE.replace("2026", "2999"), "in the future", id="future"),
        pytest.param('{"a":' * 5000 + "1" + "}" * 5000, "nested", id="deep"),
        pytest.param(json.dumps(EVENT | {"body": "x" * 1_100_000}), "limit", id="large"),
        pytest.param(json.dumps(EVENT | {"body": "x" * 4_100_000}), "limit", id="huge"),
    ],
)
def test_a_bad_line_is_rejected_with_its_number_and_costs_no_other(read, line, reason, position):
    file = [LINE, LINE]
    file.insert(position - 1, line)

    result = read("\n".join(file))

    assert list(result.rejected) == [position]
    assert reason in result.rejected[position]
    assert len(result.events) == 2


def test_an_array_s_items_are_numbered_by_the_line_they_start_on(read):
    result = read(json.dumps([EVENT, {"type": "ticket.opened"}, 7, EVENT], indent=1))

    assert list(result.rejected) == [8, 11]
    assert len(result.events) == 2


def test_an_array_cut_short_keeps_what_came_before(read):
    result = read(json.dumps([EVENT] * 3, indent=1)[:-30])

    assert (len(result.events), len(result.rejected)) == (2, 1)
    assert "cut short" in result.notes


def test_a_zone_can_be_given_for_events_without_one(read):
    assert (
        read(LINE.replace("00Z", "00"), timezone="+02:00").events[0].at.isoformat().endswith("09:00:00+02:00")
    )


def test_what_the_events_cannot_support_is_said(read, examples):
    notes = read(LINE).notes

    assert all(lack in notes for lack in ("a body", "a confidence"))
    assert read(examples / "events.jsonl").notes == ""


def test_half_an_emoji_in_a_cell_of_json_is_replaced(read):
    result = read('type;ticket_id;at;fields\nticket.opened;1;2026-03-16;{"note": "a\\ud83d"}\n')

    assert result.events[0].fields == {"note": "a?"}


def test_flags_that_events_ignore_are_pointed_out(read):
    assert "apply to tables" in read(LINE, priority_scale=PriorityScale.ONE).notes


def test_objects_that_are_tickets_read_as_a_table(read):
    tickets = [{"id": 1, "created": "2026-03-16", "priority": "low"}, {"id": 2, "body": "No time"}]

    result = read(lines(tickets))

    assert result.story() == ["03-16 00:00 classified P4"]
    assert result.rejected == {2: "'created' is empty"}


@given(st.lists(st.text('a[]{}",\\\né', max_size=30), min_size=1, max_size=4), st.integers(1, 40))
def test_an_array_is_split_rightly_wherever_its_chunks_end(read, bodies, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_items, "_CHUNK", chunk)
        result = read(json.dumps({"events": [EVENT | {"body": body} for body in bodies]}, ensure_ascii=False))

    assert [event.body for event in result.events] == bodies
