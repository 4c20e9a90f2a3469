import sqlite3

from sevwatch.governance.retention import expire
from sevwatch.model.time import DAY
from tests.support.timeline import TAKEOVER


def expire_at(timeline, time):
    while expire(timeline.deployment.store, timeline.time(time), 10 * DAY, DAY):
        pass


def test_a_ticket_goes_whole_and_only_after_its_last_event(timeline):
    timeline.ticket("old").at("09:00").classified("P3", body=TAKEOVER).ticket("active").classified(
        "P3", body=TAKEOVER
    )
    timeline.ticket("old").at("09:10").escalated().ticket("active")
    timeline.send({"type": "nonsense"})
    timeline.at("2026-03-10T09:00").message("Any news?")

    expire_at(timeline, "2026-03-14T00:00")
    assert {finding.ticket_id for finding in timeline.findings()} == {"active"}
    with sqlite3.connect(timeline.folder / "data" / "sevwatch.db") as db:
        assert db.execute("SELECT space FROM scores WHERE member = 'old'").fetchall() == []
        kept = db.execute(
            "SELECT key FROM records WHERE space IN ('tickets', 'texts', 'dead_letters')"
        ).fetchall()
    assert kept
    assert all("active" in key for (key,) in kept)


def test_merged_tickets_expire_together(timeline):
    timeline.ticket("merged").at("09:00").classified("P1").merged("survivor")
    timeline.ticket("survivor").at("2026-03-10T09:00").classified("P3")
    expire_at(timeline, "2026-03-14T00:00")
    assert len(timeline.deployment.history().named(["merged", "survivor"])) == 2


def test_an_unhandled_p1_outlives_its_words_until_someone_handles_it(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER, url="https://help.example.com/1")
    timeline.ticket("twin").classified("P3").merged("T-1").ticket("T-1").advance_to("2026-03-20T00:00")
    expire_at(timeline, "2026-03-20T00:00")
    assert timeline.only("critical_underclassified").status == "open"
    past, _ = timeline.deployment.history().named(["T-1", "twin"])
    assert [(text.body, text.quotes, text.url) for text in past.texts.values()] == [
        (None, None, "https://help.example.com/1")
    ]

    timeline.at("2026-03-21T09:00").escalated()
    expire_at(timeline, "2026-04-05T00:00")
    assert timeline.deployment.history().named(["T-1", "twin"]) == []


def test_a_p1_whose_deadline_passed_during_a_long_stop_still_pages(timeline):
    timeline.at("09:00").classified("P1")

    expire_at(timeline, "2026-03-20T00:00")

    assert timeline.advance_to("2026-03-20T00:00").only("sla_missed").lane == "page"
