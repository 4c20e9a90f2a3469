import pytest

from sevwatch.check.files import DateOrder
from sevwatch.model.errors import UserError


def table(*times):
    return "id,created,priority\n" + "".join(f'{number},"{time}",P3\n' for number, time in enumerate(times))


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-16T14:05:00Z",
        "2026-03-16 14:05",
        "2026-03-16 14:05:00 UTC",
        "2026-03-16T06:05:00.000-0800",
        "2026-03-16 19:35:00 +05:30",
        "2026/03/16 2:05 PM",
        "16/Mar/26 2:05 PM",
        "16/Mär/26 14:05",
        "16-Mar-2026 14:05:00",
        "16/3/2026 14:05",
        "3/16/26 2:05\u202fPM",
        "16.03.2026 14:05",
        "March 16th, 2026 at 2:05 pm",
        "Mon, 16 Mar 2026 10:05:00 EDT",
        "Mon Mar 16 2026 15:05:00 GMT+0100 (Central European Standard Time)",
        "2026年3月16日 14:05",
        "16.3.2026 14.05",
        "16.3.2026 14.05.00",
        "16/03/2026 2:05 p.m.",
        "16/03/2026 14:05 PM",
        "16/03/2026, 14h05",
        "16. März 2026 15:05 CET",
        "2026-03-16 15:05 UTC+1",
        "46097.58680555556",
        "1773669900",
        "1773669900000",
    ],
)
def test_a_time_is_read_as_exports_write_it(read, written):
    assert read(table(written)).events[0].at.isoformat() == "2026-03-16T14:05:00+00:00"


@pytest.mark.parametrize(
    "written",
    ["March 2026", "16 March", "14:05", "5", "260316", "Monday", "16 Mar 2026 14:05 17", "30/2/2026"],
)
def test_a_part_of_a_time_is_not_made_whole(read, written):
    assert "is not a" in read(table(written), date_order=DateOrder.DAY_FIRST).rejected[2]


@pytest.mark.parametrize("order", DateOrder)
def test_a_year_in_front_is_followed_by_the_month(read, order):
    assert read(table("2026/03/04 2:05 PM"), date_order=order).story() == ["03-04 14:05 classified P3"]


@pytest.mark.parametrize(("written", "hour"), [("12:10 AM", 0), ("12:10 PM", 12)])
def test_twelve_o_clock(read, written, hour):
    assert read(table(f"16/Mar/26 {written}")).events[0].at.hour == hour


@pytest.mark.parametrize(("proof", "month"), [("25/04/2026", 4), ("04/25/2026", 3)])
def test_one_date_anywhere_in_the_file_settles_the_order(read, proof, month):
    assert read(table(*["03/04/2026"] * 300, proof)).events[0].at.month == month


def test_a_column_that_is_not_read_can_settle_the_order(read):
    assert read("id,created,priority,Due date\n1,03/04/2026,P3,17/04/2026\n").events[0].at.month == 4


def test_an_open_order_names_the_flag(read):
    with pytest.raises(UserError, match=r"row 2 has '03/04/2026'.*--date-order day-first"):
        read(table("03/04/2026"))
    assert read(table("03/04/2026"), date_order=DateOrder.MONTH_FIRST).events[0].at.month == 3


def test_dates_written_both_ways_are_refused(read):
    with pytest.raises(UserError, match="both ways"):
        read(table("25/04/2026", "04/25/2026"))


def test_a_date_against_the_stated_order_is_rejected(read):
    assert "not a day-first date" in read(table("04/25/2026"), date_order=DateOrder.DAY_FIRST).rejected[2]


def test_local_times_follow_the_zone_through_a_clock_change(read):
    result = read(
        table("2026-03-28 12:00", "2026-03-29 12:00", "2026-03-29T12:00Z"), timezone="Europe/Berlin"
    )

    assert [event.at.hour for event in result.events] == [11, 10, 12]
    assert "--timezone" not in result.notes


def test_assuming_utc_is_said(read):
    assert "--timezone" in read(table("2026-03-28 12:00")).notes


def test_a_zone_with_several_meanings_names_the_flag(read):
    indian = table("2026-03-16 19:35 IST")

    assert "--timezone" in read(indian).rejected[2]
    assert read(indian, timezone="Asia/Kolkata").story() == ["03-16 14:05 classified P3"]


def test_an_unknown_zone_is_refused(read):
    with pytest.raises(UserError, match="not a time zone"):
        read(table("2026-03-16"), timezone="Berlin")
