"""What SQLite and Redis must both do."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.store.base import Commit, Conflict
from sevwatch.store.sqlite import SqliteStore
from sevwatch.store.transaction import pages
from tests.support.services import unique

A, B = b"AAAAAAAA", b"BBBBBBBB"
EVERYTHING = (-math.inf, math.inf)


@pytest.fixture(params=["sqlite", "redis"])
def connect(request, tmp_path):
    """Opens one more connection to the same store."""
    opened = []
    prefix = unique("contract")

    def open_store():
        if request.param == "sqlite":
            opened.append(SqliteStore(tmp_path / "store.db"))
        else:
            from sevwatch.store.redis import RedisStore

            opened.append(RedisStore(request.getfixturevalue("redis_server").url, prefix))
        return opened[-1]

    yield open_store
    for store in opened:
        store.close()


@pytest.fixture
def store(connect):
    return connect()


def test_an_empty_store_has_nothing(store):
    assert store.read("t", ["a"]) == [None]
    assert store.read("t", []) == []
    assert store.scan("i", *EVERYTHING, 10) == []
    assert store.size("i", *EVERYTHING) == 0
    assert store.counters(["g"]) == [{}]
    assert store.counters([]) == []


def test_records_come_back_byte_for_byte_in_the_order_asked(store, connect):
    binary = A + bytes(range(256))
    store.commit(Commit(records={"t": {"a": binary, "é 💥\r\n*": B, "": A}}))

    assert connect().read("t", ["é 💥\r\n*", "missing", "a", "a", ""]) == [B, None, binary, binary, A]


def test_tables_indexes_and_counters_of_one_name_stay_apart(store):
    store.commit(Commit(records={"x": {"k": A}}, scores={"x": {"k": 1}}, increments={"x": {"k": 2}}))

    assert store.read("x", ["k"]) == [A]
    assert store.read("y", ["k"]) == [None]
    assert store.scan("x", *EVERYTHING, 9) == [("k", 1)]
    assert store.counters(["x"]) == [{"k": 2}]


def test_none_deletes(store):
    store.commit(Commit(records={"t": {"a": A, "b": A}}, scores={"i": {"a": 1, "b": 2}}))
    store.commit(Commit(records={"t": {"a": None, "never": None}}, scores={"i": {"a": None, "never": None}}))

    assert store.read("t", ["a", "b"]) == [None, A]
    assert store.scan("i", *EVERYTHING, 9) == [("b", 2)]


@pytest.mark.parametrize("expected", [{"a": B}, {"a": b""}, {"absent": A}, {"a": A, "absent": A}])
def test_a_commit_that_expects_wrongly_writes_nothing(store, expected):
    store.commit(Commit(records={"t": {"a": A + b"old"}}, increments={"g": {"n": 1}}))
    commit = Commit(
        {"u": {"a": b""}, "t": expected}, {"t": {"a": B}}, {"i": {"a": 1}}, {"h": {"n": 1}}, ["g"]
    )

    with pytest.raises(Conflict, match="a record in t "):
        store.commit(commit)

    assert store.read("t", ["a"]) == [A + b"old"]
    assert store.size("i", *EVERYTHING) == 0
    assert store.counters(["g", "h"]) == [{"n": 1}, {}]


def test_a_commit_that_expects_rightly_is_applied(store):
    store.commit(Commit(records={"t": {"a": A + b"old"}}))
    store.commit(Commit({"t": {"a": A, "b": b""}}, {"t": {"a": B + b"new"}}))

    assert store.read("t", ["a"]) == [B + b"new"]


def test_a_scan_is_inclusive_and_breaks_ties_by_bytes(store):
    store.commit(Commit(scores={"i": {"é": 2, "b": 2, "Z": 2, "low": 1, "high": 3, "never": math.inf}}))

    assert [member for member, _ in store.scan("i", 2, 3, 9)] == ["Z", "b", "é", "high"]
    assert store.scan("i", 1, 3, 2, ("low", 1)) == [("Z", 2), ("b", 2)]
    assert store.scan("i", 1, 3, 2, ("high", 3), reverse=True) == [("é", 2), ("b", 2)]
    assert store.scan("i", 4, math.inf, 9) == [("never", math.inf)]
    assert store.scan("i", *EVERYTHING, 0) == store.scan("i", 3, 1, 9) == []
    assert store.size("i", 2, 3) == 4


@pytest.mark.parametrize("reverse", [False, True])
def test_paging_loses_nothing_when_members_share_a_score_and_are_removed_meanwhile(store, reverse):
    store.commit(Commit(scores={"i": {f"T-{n}": n // 1100 for n in range(1200)}}))
    seen = []

    for page in pages(store, "i", reverse=reverse, size=100):
        seen += dict(page)
        store.commit(Commit(scores={"i": dict.fromkeys(seen[-60:])}))

    assert sorted(seen) == sorted(f"T-{n}" for n in range(1200))


SCORES = st.sampled_from([-math.inf, 0.0, 1.5, 1772420820.1234567, math.inf])
PLACES = st.tuples(st.text("aZé-😀", max_size=2), SCORES)


@settings(max_examples=150)
@given(st.lists(PLACES).map(dict), PLACES, SCORES, SCORES, st.integers(0, 6), st.booleans())
def test_a_scan_goes_on_from_any_place(store, scores, after, low, high, limit, reverse):
    index = unique("i")
    store.commit(Commit(scores={index: scores}))

    def order(place):
        return place[1], place[0].encode()

    ranked = sorted({*scores.items(), after}, key=order, reverse=reverse)
    following = [place for place in ranked[ranked.index(after) + 1 :] if low <= place[1] <= high]
    assert store.scan(index, low, high, limit, after, reverse) == following[:limit]


def test_scores_and_counters_keep_every_digit(store):
    instant = 1772420820.1234567
    store.commit(Commit(scores={"i": {"a": instant}}, increments={"g": {"n": 2**53 + 1}}))

    assert store.scan("i", instant, instant, 1) == [("a", instant)]
    assert store.size("i", math.nextafter(instant, math.inf), math.inf) == 0
    assert store.counters(["g"]) == [{"n": 2**53 + 1}]


def test_counters_add_up_and_vanish_at_zero(store):
    store.commit(Commit(increments={"g": {"up": 2, "gone": 3, "zero": 0}}))
    store.commit(Commit(increments={"g": {"up": 5, "gone": -3, "down": -1}}))

    assert store.counters(["g"]) == [{"up": 7, "down": -1}]


def test_a_group_is_dropped_before_the_increments(store):
    store.commit(Commit(increments={"g": {"a": 1, "b": 1}}))
    store.commit(Commit(increments={"g": {"a": 5}}, dropped=["g"]))

    assert store.counters(["g"]) == [{"a": 5}]


def test_a_large_commit_is_checked_to_its_last_record(store):
    keys = [f"k{n}" for n in range(9001)]
    ones = dict.fromkeys(keys, 1)
    store.commit(
        Commit({"t": dict.fromkeys(keys, b"")}, {"t": dict.fromkeys(keys, A)}, {"i": ones}, {"g": ones})
    )
    nones = dict.fromkeys(keys)

    with pytest.raises(Conflict):
        store.commit(Commit({"t": dict.fromkeys(keys, A) | {keys[-1]: B}}, {"t": nones}))
    assert store.read("t", keys) == [A] * len(keys)
    assert store.counters(["g"]) == [ones]

    store.commit(Commit({"t": dict.fromkeys(keys, A)}, {"t": nones}, {"i": nones}))
    assert not any(store.read("t", keys))
    assert store.size("i", *EVERYTHING) == 0


def test_of_racing_commits_exactly_one_wins(store, connect):
    def claim(racer, key):
        try:
            racer.commit(Commit({"t": {key: b""}}, {"t": {key: A}}, increments={"g": {"wins": 1}}))
        except Conflict:
            return 0
        return 1

    racers = [store, store, connect(), connect()]
    with ThreadPoolExecutor(len(racers)) as pool:
        wins = sum(pool.map(lambda racer: sum(claim(racer, str(n)) for n in range(25)), racers))

    assert wins == 25
    assert store.counters(["g"]) == [{"wins": 25}]


def test_compacting_keeps_what_is_stored(store):
    store.commit(Commit(records={"t": {"a": A}}))
    store.compact()

    assert store.read("t", ["a"]) == [A]


@settings(max_examples=40)
@given(st.lists(st.dictionaries(st.text(max_size=2), st.none() | st.floats(allow_nan=False)), max_size=4))
def test_an_index_is_a_sorted_dictionary(store, changes):
    index, model = unique("index"), {}
    for scores in changes:
        store.commit(Commit(scores={index: scores}))
        model |= scores

    ranked = sorted((score, member.encode()) for member, score in model.items() if score is not None)
    assert store.scan(index, *EVERYTHING, 1000) == [(member.decode(), score) for score, member in ranked]
