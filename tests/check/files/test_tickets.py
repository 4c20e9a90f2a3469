import pytest

from sevwatch.model.errors import UserError

AT = "2026-03-16T09:00:00Z"


def test_a_row_tells_its_ticket_s_whole_story(read, examples):
    result = read(examples / "tickets.csv")

    assert result.story()[:4] == [
        "03-16 03:07 classified P3",
        "03-16 09:12 escalated",
        "03-16 10:40 reviewed P1",
        "03-16 10:40 status resolved",
    ]
    assert result.events[0].confidence == 0.96
    assert result.file.times_escalations


def test_what_a_file_cannot_support_is_said(read):
    result = read("subject,priority\nHello,P3\n", agent_id="bot")

    assert (result.events[0].ticket_id, result.events[0].agent_id) == ("export:2", "bot")
    for limit in ("id", "time of creation", "confidence is not checked", "SLA is not measured", "overrides"):
        assert limit in result.notes


def test_a_table_without_priorities_is_refused_with_its_columns(read):
    with pytest.raises(
        UserError, match=r"no column holds the priority; the header has 'id', 'text'.*--mapping"
    ):
        read("id,text\n1,Hello\n")


@pytest.mark.parametrize(
    ("columns", "cells", "rulings"),
    [
        ("ai_priority,priority", "P3,P1", ["P1"]),
        ("ai_priority,priority", "P3,P3", []),
        ("priority,final_priority", "P3,Medium", []),
        ("priority,final_priority,reviewer", "P3,P3,lead", ["P3"]),
        ("priority,reviewed_priority", "P3,P3", ["P3"]),
        ("priority,severity", "P3,P1", []),
    ],
)
def test_a_priority_that_nobody_touched_is_no_ruling(read, columns, cells, rulings):
    result = read(f"id,created,{columns}\n1,{AT},{cells}\n")

    assert result.events[0].severity == "P3"
    assert [event.severity for event in result.of("reviewed")] == rulings


@pytest.mark.parametrize(("resolved", "problem"), [("soon", "is not a time"), ("2020-01-01", "is before")])
def test_a_bad_optional_cell_is_left_out_and_said(read, resolved, problem):
    result = read(f"id,created,priority,resolved\n1,{AT},P3,{resolved}\n")

    assert result.story() == ["03-16 09:00 classified P3"]
    assert f"Row 2: '{resolved}' {problem}" in result.notes


def test_a_reopened_ticket_is_not_resolved(read):
    assert not read(f"id,created,priority,status,resolved\n1,{AT},P3,Reopened,{AT}\n").of("status")


def test_escalated_yes_or_no_does_not_time_the_sla(read):
    result = read(f"id,created,priority,escalated\n1,{AT},P1,yes\n2,{AT},P1,no\n")

    assert not result.file.times_escalations
    assert result.events[0].fields == {"escalated": "yes"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [("96 1 55", [0.96, 0.01, 0.55]), ("0.9 0.8 7", [0.9, 0.8, 7]), ("High Low", [None, None])],
)
def test_the_unit_of_confidence_is_told_from_the_column(read, written, expected):
    rows = "".join(f"{number},P3,{value}\n" for number, value in enumerate(written.split()))

    assert [event.confidence for event in read(f"id,priority,confidence\n{rows}").events] == expected


@pytest.mark.parametrize("written", ["481", "481.0", "'481", '"=""481"""'])
def test_an_id_survives_spreadsheets(read, written):
    assert read(f"id,priority\n{written},P3\n").events[0].ticket_id == "481"


@pytest.mark.parametrize(("other", "expected"), [("1.450,50", "12000"), ("20.5", "12.000"), ("7", "12.000")])
def test_a_column_s_decimal_commas_show_that_its_points_mark_thousands(read, other, expected):
    result = read(f"id;priority;order_value\n1;P3;12.000\n2;P3;{other}\n")

    assert [event.fields["order_value"] for event in result.events] == [expected, other]


def test_a_table_can_hold_events(read):
    result = read(
        "Type,Ticket ID,At,Severity,Reviewer,Order value,annotation.pattern\n"
        "ticket.classified,1,16/03/2026 09:00,low,,1500,\n"
        "ticket.reviewed,1,16/03/2026 10:00,P1,lead,,takeover\n"
        "ticket.reviewed,1,16/03/2026 11:00,P1,,,\n"
    )

    assert result.story() == ["03-16 09:00 classified P4", "03-16 10:00 reviewed P1"]
    assert result.events[0].fields == {"order_value": "1500"}
    assert result.events[1].annotation.pattern == "takeover"
    assert result.rejected == {4: "reviewer: missing"}


def test_a_mapping_names_columns_and_values(read, examples):
    result = read(examples / "own-columns.csv", examples / "mapping.yaml", timezone="Europe/Berlin")

    assert result.story() == [
        "03-16 03:07 classified P3",
        "03-16 08:15 classified P4",
        "03-16 09:05 status resolved",
        "03-16 09:30 classified P3",
    ]
    assert result.events[-1].fields == {"order_value": "1.450,50 €"}


def test_a_mapping_can_release_a_column_and_supply_the_priority(read):
    (event,) = read("text,model\nIt broke,X200\n", "columns: {model: null}\ndefault_priority: P3").events

    assert (event.severity, event.model, event.fields) == ("P3", None, {"model": "X200"})


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("columns: {priority: Level}", "names the column 'Level'; the header has 'id', 'priority'"),
        ("columns: {prority: id}", r"columns\.prority: should be 'id'"),
        ("priorities: {Red: P0}", r"priorities\.Red: should be 'P1'"),
        ("colums: {}", "the keys of a mapping are columns"),
        ("columns: [", "not YAML"),
    ],
)
def test_a_mistake_in_a_mapping_is_named(read, mapping, message):
    with pytest.raises(UserError, match=message):
        read("id,priority\n1,P3\n", mapping)
