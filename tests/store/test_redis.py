"""What only a server can do to a store: restart, fill up, refuse."""

import math

import pytest
import redis

from sevwatch.failures.repairs import Failure
from sevwatch.store.base import FORMAT, Commit, UnusableStore
from sevwatch.store.redis import RedisStore
from tests.support.services import DurableRedis, Redis, eventually, free_port, full_disk, running
from tests.support.tls import self_signed

STAMP = b"12345678"
WRITE = Commit(records={"t": {"a": STAMP}}, scores={"i": {"a": 1}}, increments={"g": {"n": 1}})


@pytest.fixture
def server():
    yield from running(DurableRedis())


@pytest.fixture
def client(server):
    with redis.Redis.from_url(server.url) as client:
        yield client


def refusal(action):
    with pytest.raises(Failure) as caught:
        action()
    return caught.value


def test_commits_survive_a_crash_and_the_store_reconnects(server):
    store = RedisStore(server.url)
    store.commit(WRITE)
    server.stop()

    assert refusal(lambda: store.commit(WRITE)).kind == "timeout"
    server.start()
    store.commit(WRITE)
    assert store.counters(["g"]) == [{"n": 2}]


def test_a_full_redis_takes_none_of_a_commit(server, client):
    store = RedisStore(server.url)
    client.config_set("maxmemory", 1)

    assert "maxmemory" in str(refusal(lambda: store.commit(WRITE)))
    assert client.keys() == [b"sevwatch:format"]


def test_a_full_disk_refuses_commits_and_keeps_each_one_that_it_took():
    def refused():
        try:
            store.commit(WRITE)
        except Failure as failure:
            return failure
        return taken.append(WRITE)

    server, taken = Redis(), []
    server.local = True
    for _ in running(server):
        store = RedisStore(server.url)
        with full_disk(server.process):
            assert "MISCONF" in str(eventually(refused))
        eventually(lambda: not refused())
        server.restart()

        assert store.counters(["g"]) == [{"n": len(taken)}]


def test_a_foreign_key_under_the_prefix_stops_the_whole_commit(server, client):
    client.set("sevwatch:c:g", "not ours")
    store = RedisStore(server.url)

    assert "sevwatch:c:g" in str(refusal(lambda: store.commit(WRITE)))
    assert store.read("t", ["a"]) == [None]


def test_a_forbidden_command_stops_the_whole_commit(server, client):
    client.execute_command("ACL", "SETUSER", "limited", "on", ">pw", "~*", "+@all", "-zadd", "-info")
    store = RedisStore(server.url.replace("//", "//limited:pw@"))

    assert refusal(lambda: store.commit(WRITE)).kind == "authorization"
    assert store.read("t", ["a"]) == [None]


def test_a_score_that_redis_would_refuse_stops_the_whole_commit(server):
    store = RedisStore(server.url)

    with pytest.raises(ValueError, match="not a number"):
        store.commit(Commit(records={"t": {"a": STAMP}}, scores={"i": {"a": math.nan}}))
    assert store.read("t", ["a"]) == [None]


def test_a_newer_format_is_refused_on_opening_and_on_writing(server, client):
    store = RedisStore(server.url)
    client.set("sevwatch:format", FORMAT + 1)

    with pytest.raises(UnusableStore, match="upgrade sevwatch"):
        RedisStore(server.url)
    with pytest.raises(UnusableStore, match="upgrade sevwatch"):
        store.commit(WRITE)


def test_compacting_leaves_no_trace_of_a_deleted_record(server):
    def on_disk():
        return any(b"needle" in path.read_bytes() for path in server.folder.rglob("*.*") if path.is_file())

    store = RedisStore(server.url)
    store.commit(Commit(records={"t": {"a": STAMP + b"needle"}}))
    store.commit(Commit(records={"t": {"a": None}}))
    if server._container:
        pytest.skip("the server's files are inside a container")
    assert on_disk()
    store.compact()

    assert not on_disk()


def test_a_redis_that_may_forget_is_named_and_one_that_evicts_is_refused(server, client):
    store = RedisStore(server.url)
    assert store.examine() == []

    client.config_set("appendonly", "no", "maxmemory", "1gb", "maxmemory-policy", "volatile-lru")
    assert [risk.rpartition("; ")[2] for risk in store.examine()] == ["set appendonly yes"]

    client.config_set("maxmemory-policy", "allkeys-lru")
    with pytest.raises(UnusableStore, match="noeviction"):
        store.examine()
    assert (refusal(store.probe).kind, refusal(lambda: store.commit(WRITE)).kind) == ("lost_state",) * 2

    client.config_set("maxmemory-policy", "noeviction")
    store.commit(WRITE)


def test_a_redis_that_went_back_in_time_is_reported_once(server, client):
    store = RedisStore(server.url, only_copy=True)
    store.commit(WRITE)
    earlier = {key: client.dump(key) for key in client.scan_iter()}
    store.commit(WRITE)
    store.commit(WRITE)
    for key, value in earlier.items():
        client.restore(key, 0, value, replace=True)

    assert "last 2 commits" in str(refusal(lambda: store.commit(WRITE)))
    store.commit(WRITE)
    assert store.counters(["g"]) == [{"n": 2}]


@pytest.mark.parametrize(
    "url", ["127.0.0.1:6379", "redis://:hunter2/x@127.0.0.1", "redis://:hunter2@127.0.0.1?x=1"]
)
def test_a_bad_url_is_explained_without_its_password(url):
    with pytest.raises(UnusableStore, match="write redis://") as caught:
        RedisStore(url)
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def guarded(tmp_path):
    """The URL of a server that wants TLS and a password, and the certificate to trust."""
    certificate, key = self_signed(tmp_path)
    port = free_port()
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    for _ in running(Redis(*tls, "--requirepass", "hunter2", files=tmp_path, ports=[port])):
        yield f"rediss://:hunter2@127.0.0.1:{port}/0", certificate


def test_tls_and_a_password(guarded):
    url, certificate = guarded
    trusting = f"{url}?ssl_ca_certs={certificate}"
    RedisStore(trusting).commit(WRITE)

    wrong = refusal(lambda: RedisStore(trusting.replace("hunter2", "hunter3")))
    untrusted = refusal(lambda: RedisStore(url))
    assert wrong.kind == "authorization"
    assert "certificate verify failed" in str(untrusted)
    assert "hunter" not in f"{wrong} {untrusted}"
