import asyncio
import json
import math
import time

import pytest

from sevwatch.model.counts import ALL_TIME, Total
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from sevwatch.store.escalations import Escalations
from sevwatch.store.tables import FINDINGS
from sevwatch.store.transaction import read_counts
from sevwatch.streams.kafka.admin import Partition
from sevwatch.streams.kafka.applier import Applier
from sevwatch.streams.kafka.fetcher import Progress
from sevwatch.streams.kafka.positions import read_positions
from sevwatch.streams.kafka.records import read_records
from sevwatch.streams.kafka.scout import Glances, Scout
from sevwatch.streams.loop import Loop, stopped_at
from tests.support.cluster import classified
from tests.support.services import eventually
from tests.support.spans import span_of, stand_at
from tests.support.timeline import TAKEOVER

P = Partition("events", 0)
ROUTINE = "Please send me a copy of my invoice."


def overtaking(*events):
    return Glances().overtaking(span_of(*events).records, Reader(load_rubric(None)), time.time())


def test_a_grave_ticket_overtakes_with_all_of_its_events_and_nothing_else_does():
    going = overtaking(
        classified("grave", body=ROUTINE),
        classified("routine", body=ROUTINE),
        classified("history", ago=7200),
        {"not": "an event"},
        classified("grave", type="ticket.message"),
        classified("grave", type="ticket.status", status="resolved"),
    )

    assert [each.offset for each in going] == [0, 4, 5]


def test_doubtful_tickets_wait_their_turn_behind_certain_ones_and_go_gravest_first():
    looks = {"mild": 0.1, "routine": -1.0, "certain": math.inf, "grave": 2.0, "certain too": math.inf}
    reader, glances = Reader(load_rubric(None)), Glances()
    reader.glance = lambda event: looks[event.ticket_id]
    turns = [span_of(*map(classified, looks)).records, [], [], []]

    gone = [{each.event.ticket_id for each in glances.overtaking(new, reader, time.time())} for new in turns]

    assert gone == [{"certain", "certain too"}, {"grave"}, {"mild"}, set()]


@pytest.mark.parametrize("order", ["early", "early twice", "too late"])
def test_what_overtook_is_counted_once(store, order):
    loop = Loop(store, load_rubric(None))
    stand_at(store, P, 0)
    applier = Applier(loop, stopped_at(time.time()), None, Progress(), Escalations(store))
    events = [classified("routine", body=ROUTINE), classified("grave")]
    early = [(each.partition, each.offset, each.event) for each in overtaking(*events)]

    for _ in range({"early": 1, "early twice": 2, "too late": 0}[order]):
        applier.overtake(early)
        assert {finding.ticket_id for finding in FINDINGS.listed(store, FINDINGS.name)} == {"grave"}
    applier.apply({P: span_of(events[0])})
    applier.apply({P: span_of(events[1], events[1], start=1)})
    applier.overtake(early)

    totals = read_counts(store, [ALL_TIME]).summed(Total)
    counted = {cell.labels[0]: amount.n for cell, amount in totals.items() if cell.name == "events"}
    assert counted == {"accepted": 2, "duplicate": 1}


def test_the_scout_outlives_a_client_that_stops_with_a_cancellation():
    class BackingOff:
        async def stop(self):
            stops.append(True)
            raise asyncio.CancelledError

    scout, stops = Scout(None, Progress(), None), []
    for _ in range(2):
        scout._consumer = BackingOff()
        scout.close()

    assert len(stops) == 2


def test_an_emergency_behind_an_import_is_found_before_the_import_is_read(new_cluster):
    cluster = new_cluster(partitions=1)
    cluster.start().await_logged("assigned")
    cluster.catch_up()
    text = "My account was charged for order {0} and {1}, and I cannot log in to see why. Is it a scam?"
    old = [classified(f"old-{n}", ago=86400, body=text.format(n % 97, n // 97)) for n in range(6000)]

    cluster.send(*(json.dumps(event).encode() for event in old), classified("new"))

    eventually(lambda: any(finding.ticket_id == "new" for finding in cluster.findings()), "the page")
    [position] = read_positions(cluster.store, [Partition(cluster.topic, 0)]).values()
    assert position.offset < len(old)


def test_a_ticket_does_not_overtake_its_own_older_events(timeline):
    """Heard after the close that answered it, the first message would reopen the ticket and page."""
    timeline.at("09:00")
    events = [timeline.event("ticket.classified", severity="P1", body=ROUTINE)]
    events.append(timeline.at("09:01").event("ticket.message", body=TAKEOVER))
    events.append(timeline.at("09:20").event("ticket.message", body=TAKEOVER))
    events.append(timeline.at("09:25").event("ticket.status", status="resolved"))
    loop, behind = timeline.at("10:10").deployment.loop, stopped_at(timeline.time("09:00"))
    records = span_of(*events).records

    loop.apply([each.event for each in Glances().overtaking(records, loop.reader(), timeline.wall)], behind)
    loop.apply(read_records(records, loop.reader(), timeline.wall), behind)

    assert timeline.advance_to("10:11").findings("sla_missed") == []
    assert [past.state.cycle for past in timeline.deployment.history().tickets()] == [1]
