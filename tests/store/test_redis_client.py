"""Redis under Sentinel."""

from contextlib import suppress

import pytest
from pydantic import ValidationError

from sevwatch.failures.repairs import Failure
from sevwatch.store.base import Commit
from sevwatch.store.redis import RedisStore
from sevwatch.store.settings import RedisSettings
from tests.support.replicated import PRIMARY_NAME, Sentinel, WatchedRedis
from tests.support.services import Redis, eventually, free_port, running
from tests.support.tls import self_signed

WRITE = Commit(increments={"g": {"n": 1}})


@pytest.fixture
def watched():
    yield from running(WatchedRedis(sentinels=1, down_after=1))


def store_on(watched, *first):
    addresses = ",".join([*first, watched.settings["redis_sentinels"]])
    return RedisStore(watched.url, settings=RedisSettings(redis_url=watched.url, redis_sentinels=addresses))


def refusal(action):
    with pytest.raises(Failure) as caught:
        action()
    return caught.value


def test_a_fail_over_is_followed_and_what_it_lost_is_reported(watched):
    store, old = store_on(watched), watched.primary
    store.commit(WRITE)
    eventually(lambda: watched.replica.ask("HGET", "sevwatch:c:g", "n"))
    with watched.replica_cut_off():
        store.commit(WRITE)
        store.commit(WRITE)
        old.stop()
    watched.await_successor(old)

    assert "last 2 commits" in str(refusal(lambda: store.commit(WRITE)))
    store.commit(WRITE)
    assert store.counters(["g"]) == [{"n": 2}]


def test_an_old_primary_that_takes_writes_is_left_though_one_sentinel_still_names_it(watched):
    old = watched.primary
    with Sentinel(f"sentinel monitor {PRIMARY_NAME} 127.0.0.1 {old.port} 1") as cut_off:
        store = store_on(watched, f"127.0.0.1:{cut_off.port}")
        with cut_off.frozen():
            watched.promote_replica()
        # It would hear of the fail-over through the servers, so it is kept from reading their news.
        for node in watched.nodes:
            node.ask("ACL", "SETUSER", "default", "resetchannels")
        cut_off.ask("SENTINEL", "REMOVE", PRIMARY_NAME)
        cut_off.ask("SENTINEL", "MONITOR", PRIMARY_NAME, "127.0.0.1", old.port, 1)
        store.commit(WRITE)
        assert old.ask("HGET", "sevwatch:c:g", "n") == b"1"

        with suppress(Failure):
            store.probe()

        assert cut_off.ask("SENTINEL MASTER", PRIMARY_NAME)["port"] == old.port
        assert store.counters(["g"]) == [{}]


def test_the_primary_is_kept_while_every_sentinel_is_down(watched):
    store = store_on(watched)
    watched.sentinels[0].stop()
    watched.nodes[0].ask("CLIENT", "KILL", "TYPE", "normal")

    store.probe()
    assert "no Sentinel names it" in str(refusal(lambda: store_on(watched)))


def test_tls_and_a_password_for_each(tmp_path):
    certificate, key = self_signed(tmp_path)
    tls = {"cert-file": certificate, "key-file": key, "ca-cert-file": certificate, "auth-clients": "no"}
    port, sentinel_port = free_port(), free_port()
    primary = Redis(
        *(word for name, value in (tls | {"port": port}).items() for word in (f"--tls-{name}", value)),
        *("--requirepass", "hunter2"),
    )
    primary.local = True
    sentinel = Sentinel(
        *(f"tls-{name} {value}" for name, value in (tls | {"port": sentinel_port}).items()),
        "tls-replication yes",
        "requirepass hunter3",
        f"sentinel monitor {PRIMARY_NAME} 127.0.0.1 {port} 1",
        f"sentinel auth-pass {PRIMARY_NAME} hunter2",
    )

    def connect(name=PRIMARY_NAME, password="hunter3", options=f"?ssl_ca_certs={certificate}"):
        settings = RedisSettings(
            redis_url=(url := f"rediss://:hunter2@{name}/0{options}"),
            redis_sentinels=f"127.0.0.1:{sentinel_port}",
            redis_sentinel_password=password,
        )
        RedisStore(url, settings=settings).commit(WRITE)

    for _ in running(primary):
        with sentinel:
            connect()
            wrong = refusal(lambda: connect(password="hunter4"))
            untrusted = refusal(lambda: connect(options=""))
            unknown = refusal(lambda: connect("other"))

    assert wrong.kind == "authorization"
    assert "certificate verify failed" in str(untrusted)
    assert "No such master" in str(unknown)
    assert "hunter" not in f"{wrong} {untrusted} {unknown}"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"redis_sentinels": "a"}, "redis://mymaster/0"),
        ({"redis_sentinels": "redis://a", "redis_url": "redis://m"}, "each Sentinel as host:port"),
        ({"redis_sentinel_password": "x", "redis_url": "redis://m"}, "needs SEVWATCH_REDIS_SENTINELS"),
    ],
)
def test_settings_that_do_not_fit_are_refused_by_name(given, message):
    with pytest.raises(ValidationError, match=message):
        RedisSettings(**given)


def test_a_sentinel_has_its_usual_port():
    settings = RedisSettings(redis_url="redis://m", redis_sentinels="a, [::1]:5")

    assert settings.redis_sentinels == "a:26379,[::1]:5"
