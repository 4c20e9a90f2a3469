"""Incidents and acknowledgements of format 1 carry on, and the upgrade pages nobody twice."""

import gzip

import pytest

from sevwatch.alerts import actions, lookup
from tests.releases.record import HERE, RECORDED_AT

STORM = "sevwatch:storm:account-takeover:page:1772442000"


def upgraded(alerting, name, time="09:01"):
    alerting.close()
    alerting.folder /= "upgraded"
    (alerting.folder / "data").mkdir(parents=True)
    stored = gzip.decompress((HERE / "format-1" / name).read_bytes())
    (alerting.folder / "data" / "sevwatch.db").write_bytes(stored)
    return alerting.at(time).deliver()


def statuses(alerting):
    return sorted((each.kind, each.status) for each in lookup.open_incidents(alerting.store))


def test_open_and_acknowledged_pages_stay_as_they_are_and_ring_for_nobody(alerting):
    upgraded(alerting, "storm.db.gz").at("09:19").deliver().restart().deliver()

    assert alerting.pagerduty.requests == alerting.slack.requests == []
    assert statuses(alerting) == [
        ("storm", "acknowledged"),
        ("ticket", "acknowledged"),
        *[("ticket", "open")] * 4,
    ]
    alerting.at("16:00").deliver()
    assert {event["dedup_key"] for event in alerting.pagerduty.events} <= {
        f"sevwatch:ticket:S-{number}:1" for number in range(1, 5)
    }


def test_they_are_acknowledged_and_resolved_under_their_old_keys(alerting):
    upgraded(alerting, "storm.db.gz").do(actions.acknowledge, "sevwatch:ticket:S-1:1", "lee")
    for number in range(5, 8):
        alerting.ticket(f"S-{number}").escalated()

    assert [(event["event_action"], event["dedup_key"]) for event in alerting.deliver().pagerduty.events] == [
        ("acknowledge", "sevwatch:ticket:S-1:1"),
        ("resolve", STORM),
    ]


@pytest.mark.parametrize("came", ["before", "after"])
def test_a_ticket_that_came_after_the_acknowledgement_rings_once(alerting, came):
    if came == "before":
        upgraded(alerting, "storm-with-a-later-ticket.db.gz")
    else:
        upgraded(alerting, "storm.db.gz").takeover("LATER")

    [page] = alerting.deliver().at("09:19").deliver().pagerduty.pages

    assert (page.key, page.details["tickets"][0]) == (f"{STORM}:ring-2", "LATER")


def test_an_open_page_that_had_no_destination_is_sent_once(alerting):
    upgraded(alerting, "sevwatch.db.gz", RECORDED_AT).at("09:29").deliver().at("10:30").deliver()

    assert [page.key for page in alerting.pagerduty.pages] == ["sevwatch:ticket:takeover:1"]
