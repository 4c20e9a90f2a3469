"""Tickets that the first release stored are judged again without a second page or an invented miss."""

from msgspec import structs

from sevwatch.model.counts import Counts, Found
from sevwatch.store.feed import timed_from
from sevwatch.store.tables import TICKETS
from sevwatch.store.transaction import read_counts, stored_buckets, transact
from sevwatch.streams.loop import stopped_at
from tests.releases.record import RECORDED_AT
from tests.releases.test_releases import FORMATS, reopened


def judge_all_again(timeline):
    ids = [ticket.id for ticket in TICKETS.listed(timeline.deployment.store, TICKETS.name)]
    timeline.deployment.loop.change(
        lambda batch: [batch.touch(batch.ticket(each)) for each in ids], stopped_at(timeline.wall), "test"
    )


def test_judging_every_ticket_again_changes_no_finding_and_no_count(tmp_path, request):
    timeline = reopened(FORMATS[0], "sqlite", tmp_path, request)
    request.addfinalizer(timeline.close)
    timeline.shows_handling, timeline.wall = False, timeline.time(RECORDED_AT)
    store = timeline.deployment.store

    def concluded():
        """Judging again adds the detail of a miss that the first release did not count."""
        counts = Counts()
        for bucket, cells in read_counts(store, stored_buckets(store)).buckets.items():
            for cell, amount in cells.items():
                plain = Found(*structs.astuple(cell)[:5]) if type(cell) is Found else cell
                counts.add(bucket, plain, amount.n, amount.total)
        return timeline.findings(withdrawn=True), counts.buckets

    before = concluded()
    judge_all_again(timeline)
    assert concluded() == before
    assert timed_from(store) == 0


def test_a_deadline_that_was_met_stays_met(timeline):
    """The first release stopped this calendar's clock for a minute each night."""
    timeline.rubric('sla: {calendar: {hours: {mon-sun: ["00:00-23:59"]}}}').at("09:00").classified("P4")
    [waiting] = TICKETS.listed(timeline.deployment.store, TICKETS.name)
    late = timeline.event("ticket.escalated", ticket_id="other", at="2026-03-04T09:01:00Z")
    timeline.ticket("other").at("2026-03-04T09:01").send(late)
    facts = waiting.facts + TICKETS.get(timeline.deployment.store, "other").facts
    stored = structs.replace(waiting, id="old", facts=facts, judged_at=timeline.wall, untimed_until=None)
    transact(timeline.deployment.store, "test", lambda tx: tx.put(TICKETS, "old", stored))

    timeline.ticket("old").at("10:00").status("resolved")
    assert [finding.ticket_id for finding in timeline.findings("sla_missed")] == ["T-1"]
