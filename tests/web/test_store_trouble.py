"""A store that is full, damaged or emptied: the service says so, promises nothing and lets no stranger in."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest
import redis

from sevwatch.failures import repairs
from sevwatch.runtime.service import running
from sevwatch.store import transaction
from sevwatch.store.base import UnusableStore
from sevwatch.store.redis import RedisStore
from sevwatch.store.tables import FAILURES
from tests.support import services
from tests.support.access import client_of, token_for
from tests.support.cluster import classified
from tests.support.timeline import ROUTINE

FINDINGS = "/v1/findings"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(transaction, "attempt", partial(repairs.attempt, sleep=lambda _: None))


@pytest.fixture
def server(timeline):
    for started in services.running(services.Redis()):
        timeline.restart(redis_url=started.url)
        with redis.Redis.from_url(started.url) as client:
            yield client


def post(timeline, http, count=1):
    events = [
        timeline.ticket(f"T-{n}").event("ticket.classified", severity="P4", body=ROUTINE)
        for n in range(count)
    ]
    timeline.events += events
    return http.post("/v1/events", json=events).status_code


def probes(http):
    return http.get("/healthz").status_code, http.get("/readyz").status_code


def scribble_on(path, table):
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def test_a_full_sqlite_file_is_not_ready_until_there_is_room(timeline):
    http = client_of(timeline)
    assert (post(timeline, http), probes(http)) == (202, (200, 200))
    writer, _ = timeline.deployment.store._writer

    writer.execute("PRAGMA max_page_count = 1")
    assert (post(timeline, http, 100), probes(http), probes(http)) == (503, (200, 503), (200, 503))

    writer.execute("PRAGMA max_page_count = 100000")
    assert (probes(http), post(timeline, http, 100)) == ((200, 200), 202)


def test_a_full_redis_is_not_ready_until_there_is_room(timeline, server):
    http = client_of(timeline)
    assert post(timeline, http) == 202

    server.config_set("maxmemory", 1)
    assert (probes(http), post(timeline, http)) == ((200, 503), 503)

    server.config_set("maxmemory", 0)
    assert (probes(http), post(timeline, http)) == ((200, 200), 202)


def test_a_full_disk_under_serve_is_loud_and_loses_nothing_that_was_accepted(serve):
    def send(ticket_id):
        return served.http.post("/v1/events", json=classified(ticket_id)).status_code

    served = serve()
    assert send("before") == 202
    with services.full_disk(served.process):
        assert (send("during"), probes(served.http)) == (503, (200, 503))
        assert "sevwatch_store_up 0" in served.http.get("/metrics").text

    assert (probes(served.http), send("after")) == ((200, 200), 202)
    assert {finding["ticket_id"] for finding in served.findings()} == {"before", "after"}
    assert (
        "disk"
        in services.eventually(lambda: served.http.get("/v1/failures").json()["failures"])[0]["trace"][0][
            "message"
        ]
    )


def test_a_redis_that_was_emptied_while_nothing_ran_is_reported_once(timeline, server):
    def losses_after_a_start():
        timeline.restart().deployment.readiness.recognise_redis()
        timeline.deployment.escalations.save()
        return [each.kind for each in FAILURES.listed(timeline.deployment.store, FAILURES.name)]

    assert losses_after_a_start() == losses_after_a_start() == []

    timeline.close()
    server.flushall()

    assert losses_after_a_start() == losses_after_a_start() == ["lost_state"]


def test_a_service_does_not_start_on_a_damaged_file(timeline):
    timeline.classified("P4", body=ROUTINE).close()
    scribble_on(timeline.folder / "data" / "sevwatch.db", "counters")

    with pytest.raises(UnusableStore, match="sevwatch restore"), running(timeline.deployment, []):
        pass


def test_damage_that_only_a_read_meets_stops_every_write(timeline):
    timeline.classified("P4", body=ROUTINE).close()
    scribble_on(timeline.folder / "data" / "sevwatch.db", "counters")
    store, http = timeline.deployment.store, client_of(timeline)
    store.probe()

    with pytest.raises(repairs.Failure, match="damaged"):
        store.counters(["any"])

    assert (probes(http), post(timeline, http)) == ((200, 503), 503)


def test_events_are_not_promised_to_a_file_that_was_deleted(timeline):
    http = client_of(timeline)
    assert post(timeline, http) == 202

    (timeline.folder / "data" / "sevwatch.db").unlink()

    assert (probes(http), post(timeline, http)) == ((200, 503), 503)


def test_a_service_does_not_start_on_a_redis_that_evicts(timeline, server):
    server.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lfu")

    with pytest.raises(UnusableStore, match="noeviction"), running(timeline.deployment, []):
        pass


def test_a_flushed_redis_stops_the_service_until_its_data_is_back(timeline, server):
    owner, stranger = client_of(timeline, token_for(timeline, "lead", "owner")), client_of(timeline)
    assert (post(timeline, owner), stranger.get(FINDINGS).status_code) == (202, 401)
    backup = {key: server.dump(key) for key in server.scan_iter()}

    server.flushall()
    # A command that opens the store meanwhile does not hide the loss.
    RedisStore(timeline.deployment.settings.redis_url.get_secret_value(), only_copy=True).close()
    assert stranger.get(FINDINGS).status_code == 401
    assert (probes(stranger), post(timeline, owner), owner.get(FINDINGS).status_code) == (
        (200, 503),
        503,
        503,
    )

    for key, value in backup.items():
        server.restore(key, 0, value, replace=True)
    assert (probes(stranger), post(timeline, owner)) == ((200, 200), 202)
    timeline.deployment.escalations.save()
    assert {each.kind for each in FAILURES.listed(timeline.deployment.store, FAILURES.name)} == {"lost_state"}


def test_a_restart_on_a_flushed_redis_lets_in_only_a_new_token(timeline, server):
    token_for(timeline, "lead", "owner")
    assert client_of(timeline).get(FINDINGS).status_code == 401

    server.flushall()
    timeline.restart()

    assert client_of(timeline).get(FINDINGS).status_code == 401
    assert client_of(timeline, token_for(timeline, "lead", "owner")).get(FINDINGS).status_code == 200
