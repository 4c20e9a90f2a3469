"""FTS5 only marks a term as deleted, so these look for it in the files."""

import pytest

from sevwatch.store.backup import back_up
from sevwatch.store.base import Commit, Entry
from sevwatch.store.sqlite import SqliteStore

# FTS5 leaves out what a term shares with the one before, and no other term starts as this does.
GONE = "zq7kxv93lm"


@pytest.fixture(params=[20, 8000])
def removed(request, tmp_path):
    store = SqliteStore(tmp_path / "data" / "store.db")
    store.commit(Commit(entries={"gone": Entry(5, f"common {GONE}")}))
    for part in range(10):
        numbers = range(part, request.param, 10)
        store.commit(Commit(entries={f"k{n}": Entry(n, f"common w{n}") for n in numbers}))
    store.commit(Commit(entries={"gone": None}))
    yield store
    store.close()


def test_purging_leaves_no_trace_of_a_removed_entry_and_keeps_the_others(removed, tmp_path):
    while removed.purge():
        pass

    assert [key for key, _ in removed.search(["comm*", "w7"], 0, 9999, 9)] == ["k7"]
    removed.close()
    assert GONE.encode() not in (tmp_path / "data" / "store.db").read_bytes()


def test_neither_a_backup_nor_a_compacted_store_holds_a_removed_entry(removed, tmp_path):
    back_up(tmp_path / "data" / "store.db", tmp_path / "backup.db")
    removed.compact()

    assert [path.name for path in tmp_path.rglob("*.db*") if GONE.encode() in path.read_bytes()] == []
