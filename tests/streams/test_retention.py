import sqlite3

from sevwatch.model.time import DAY
from sevwatch.streams.retention import expire
from tests.support.timeline import TAKEOVER


def expire_at(timeline, time):
    while expire(timeline.deployment.store, timeline.time(time), 10 * DAY, DAY):
        pass


def test_a_ticket_goes_whole_and_only_after_its_last_event(timeline):
    timeline.ticket("old").at("09:00").classified("P3", body=TAKEOVER).ticket("active").classified(
        "P3", body=TAKEOVER
    )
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
