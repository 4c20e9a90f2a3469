from sevwatch.store.sqlite import SqliteStore
from sevwatch.store.transaction import transact
from sevwatch.streams.kafka.admin import Extent, Partition
from sevwatch.streams.kafka.clock import BrokerSurvey, ClusterClock, begin_rebuild
from sevwatch.streams.kafka.metrics import cluster_metrics
from sevwatch.streams.kafka.positions import Position
from sevwatch.streams.kafka.watch import Stalls
from tests.support.spans import stand_at

A, B = Partition("events", 0), Partition("events", 1)


def survey(at, a, b):
    return BrokerSurvey(at, {A: Extent("id", 0, a), B: Extent("id", 0, b)})


def test_the_clock_waits_for_the_slowest_partition(store):
    clock = ClusterClock(store)
    stand_at(store, A, 5)
    clock.advance(survey(100, 5, 1))
    assert (clock.now(), clock.settled()) == (0, False)

    stand_at(store, B, 1)
    clock.advance(survey(101, 5, 1))
    assert (clock.now(), clock.settled()) == (101, True)


def test_the_clock_moves_on_a_stream_that_is_never_drained(store):
    clock = ClusterClock(store)
    for second in range(1, 200):
        stand_at(store, A, max(0, second - 100))
        clock.advance(survey(second, second, 0))

    assert 90 <= clock.now() <= 99


def test_a_worker_whose_wall_clock_is_behind_does_not_turn_the_clock_back(store):
    ClusterClock(store).advance(survey(100, 0, 0))
    ClusterClock(store).advance(survey(90, 0, 0))

    assert ClusterClock(store).now() == 100


def test_a_rebuild_lasts_until_all_that_was_waiting_at_its_start_is_applied(store):
    clock = ClusterClock(store)
    clock.advance(survey(100, 0, 0))
    transact(store, "test", lambda tx: begin_rebuild(tx, 200))
    clock.advance(survey(201, 7, 0))
    assert not clock.settled()

    stand_at(store, A, 7)
    clock.advance(survey(202, 9, 0))
    assert clock.settled()


def test_an_older_store_is_unsettled_before_any_worker_has_said_so(store, tmp_path):
    older = SqliteStore(tmp_path / "older.db")
    ClusterClock(older).advance(survey(100, 0, 0))
    clock = ClusterClock(store)
    clock.advance(survey(200, 0, 0))
    assert clock.settled()

    store.read = older.read
    assert not clock.settled()


def test_lag_is_absent_from_the_metrics_until_it_is_known(store):
    def samples():
        return {
            (s.name, s.labels.get("partition")): s.value for m in cluster_metrics(store) for s in m.samples
        }

    assert samples() == {("sevwatch_rebuilding", None): 1}

    stand_at(store, A, 2)
    ClusterClock(store).advance(survey(100, 5, 0))
    assert samples()["sevwatch_kafka_lag_records", "0"] == 3


def test_a_stall_is_lag_without_progress():
    now = 0
    stalls = Stalls(60, lambda: now)
    for now in range(0, 200, 10):
        stalls.note(survey(now, 1000, 1000).extents, {A: Position("id", now), B: Position("id", 5)})
    assert stalls.stalled() == [B]

    stalls.note(survey(now, 1000, 5).extents, {A: Position("id", now), B: Position("id", 5)})
    assert stalls.stalled() == []
