import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.model.errors import UserError

HEADER = "number,incident_state,sys_mod_count,opened_at,sys_updated_by,sys_updated_at,priority,resolved_at"
LOG = [
    "INC1,New,0,16/3/2026 09:00,a,16/3/2026 09:05,3 - Moderate,17/3/2026 08:00",
    "INC1,Active,1,16/3/2026 09:00,b,16/3/2026 11:00,1 - Critical,17/3/2026 08:00",
    "INC1,Awaiting User Info,2,16/3/2026 09:00,b,16/3/2026 11:00,1 - Critical,17/3/2026 08:00",
    "INC1,-100,3,16/3/2026 09:00,b,16/3/2026 12:00,?,17/3/2026 08:00",
    "INC1,Resolved,4,16/3/2026 09:00,b,17/3/2026 08:00,1 - Critical,17/3/2026 08:00",
    "INC1,Closed,5,16/3/2026 09:00,c,22/3/2026 08:00,1 - Critical,17/3/2026 08:00",
    "INC2,New,0,16/3/2026 10:00,a,16/3/2026 10:00,4 - Low,?",
]
STORY = [
    "03-16 09:00 classified P3",
    "03-16 11:00 reviewed P1",
    "03-16 11:00 status pending",
    "03-17 08:00 status resolved",
    "03-16 10:00 classified P4",
]


def log(rows):
    return "\n".join([HEADER, *rows])


def test_a_change_of_priority_is_an_override_by_whoever_made_it(read):
    result = read(log(LOG))

    assert result.file.format == "ServiceNow update log"
    assert result.story() == STORY
    assert [(each.reviewer, each.purpose) for each in result.of("reviewed")] == [("b", "override")]
    assert "'-100' is not a known status" in result.notes


def test_the_final_resolution_time_does_not_leak_into_earlier_rows(read):
    assert read(log(LOG[:2])).story() == STORY[:2]


@given(st.lists(st.sampled_from(LOG), max_size=7).flatmap(lambda again: st.permutations(LOG + again)))
def test_order_and_repeats_change_nothing_and_every_row_is_accounted_for(read, rows):
    result = read(log(rows))

    assert result.story() == STORY
    assert sorted(row.number for row in result.rows) == list(range(2, len(rows) + 2))
    assert sum(row.duplicate for row in result.rows) == len(rows) - len(LOG)


def test_an_update_dated_before_the_one_it_follows_stays_after_it(read):
    late = LOG[2].replace("11:00,1 - Critical", "10:00,2 - High")

    first, second = read(log([LOG[0], LOG[1], late])).of("reviewed")

    assert second.severity == "P2"
    assert (first.at, first.seq) < (second.at, second.seq)


def test_a_log_pasted_in_twice_invents_no_override(read):
    rows = "".join(f"7,2026-03-16,2026-03-16 {update}\n" for update in ("09:00,P3", "10:00,P2", "10:00,P1"))

    result = read("id,created,updated,priority\n" + rows * 2)

    assert [each.severity for each in result.of("reviewed")] == ["P2", "P1"]


def test_a_bad_update_is_rejected_alone(read):
    result = read(log([*LOG, "INC2,Active,many,16/3/2026 10:00,a,16/3/2026 11:00,2 - High,?"]))

    assert result.rejected == {9: "'sys_mod_count': 'many' is not a count"}
    assert result.story() == STORY


def test_a_log_whose_dates_could_be_either_way_names_the_flag(read):
    with pytest.raises(UserError, match="--date-order"):
        read(log(LOG[:2]).replace("16/3", "6/3").replace("17/3", "7/3"))


def test_the_servicenow_log_gives_its_known_counts(read, public_data):
    result = read(public_data / "servicenow" / "incident_event_log.csv.gz")

    first = {event.ticket_id: event.severity for event in result.of("classified")}
    last = {event.ticket_id: event.severity for event in result.of("reviewed")}
    moves = [(first[ticket], ended) for ticket, ended in last.items()]
    assert (len(result.rows), result.rejected, len(first), len(last)) == (113_199, {}, 19_941, 299)
    assert sum(ended < began for began, ended in moves) == 216
    assert sum(ended > began for began, ended in moves) == 71
    assert list((first | last).values()).count("P1") == 208
    assert sum(ended == "P1" and began >= "P3" for began, ended in moves) == 100
