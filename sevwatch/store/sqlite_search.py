"""SQLite's search index: a table of entries, and FTS5 over their terms.

An entry's row id starts with the second of its time. FTS5 keeps its matches by row id, so it gives the
latest first without sorting them all. A place's score is that id, scaled back to seconds.
"""

import sqlite3
from collections.abc import Mapping, Sequence

from sevwatch.store.base import Entry, Place, slices

SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, at REAL NOT NULL, terms TEXT NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (
    terms, content = entries, content_rowid = id, detail = none, columnsize = 0,
    tokenize = "ascii tokenchars _");
"""
_IDS_PER_SECOND = 2**21
_LAST_SECOND = 2**32 - 1
_KEYS_PER_QUERY = 500
_FEW_ENTRIES = 5000
_PAGES_PER_STEP = 200


def read(db: sqlite3.Connection, keys: Sequence[str]) -> dict[str, Entry]:
    return {key: Entry(at, terms) for _, key, at, terms in _rows(db, keys)}


def write(db: sqlite3.Connection, entries: Mapping[str, Entry | None]) -> None:
    old = _rows(db, list(entries))
    db.executemany("DELETE FROM entries WHERE id = ?", [row[:1] for row in old])
    changes: list[tuple[str | None, int, str]] = [("delete", row_id, terms) for row_id, _, _, terms in old]
    kept = {(key, first_id(at)): row_id for row_id, key, at, _ in old}
    new = [(kept.get((key, first_id(entry.at))), key, entry) for key, entry in entries.items() if entry]
    # Those that keep their ids go first, or a new entry could take one.
    for row_id, key, entry in sorted(new, key=lambda each: (each[0] is None, each[2].at)):
        written = db.execute(
            "INSERT INTO entries VALUES (coalesce(?1, (SELECT max(id) + 1 FROM entries"
            f" WHERE id >= ?2 AND id < ?2 + {_IDS_PER_SECOND}), ?2), ?3, ?4, ?5)",
            (row_id, first_id(entry.at), key, *entry),
        )
        changes.append((None, written.lastrowid or 0, entry.terms))
    # FTS5 starts a new segment whenever a row id is lower than the one before.
    changes.sort(key=lambda change: change[1])
    db.executemany("INSERT INTO search (search, rowid, terms) VALUES (?, ?, ?)", changes)


def search(
    db: sqlite3.Connection, terms: Sequence[str], low: float, high: float, limit: int, after: Place | None
) -> list[Place]:
    end = first_id(high) + _IDS_PER_SECOND
    if after:
        end = int(max(0, min(end, after[1] * _IDS_PER_SECOND)))
    rows = "entries WHERE id >= ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3"
    values: list[object] = [first_id(low), end, limit]
    if terms:
        rows = (
            "entries WHERE id IN (SELECT rowid FROM search(?4) WHERE rowid >= ?1 AND rowid < ?2"
            " ORDER BY rowid DESC LIMIT ?3) ORDER BY id DESC"
        )
        values.append(" ".join(f'"{term.rstrip("*")}"' + "*" * term.endswith("*") for term in terms))
    return db.execute(f"SELECT key, id / {_IDS_PER_SECOND}.0 FROM {rows}", values).fetchall()


def rebuild(db: sqlite3.Connection) -> None:
    """FTS5 only marks a term as deleted. This leaves no trace of it, at the cost of reading every entry."""
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")


def merge(db: sqlite3.Connection, begun: bool) -> bool:
    """A short step towards one segment, which drops deleted terms too. True if more steps are needed."""
    # A merge of segments that are all of one size may keep its marks, and in a small index they often are.
    if not db.execute("SELECT 1 FROM entries LIMIT 1 OFFSET ?", (_FEW_ENTRIES,)).fetchone():
        rebuild(db)
        return False
    before = db.total_changes
    pages = _PAGES_PER_STEP if begun else -_PAGES_PER_STEP
    db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
    return db.total_changes - before > 1


def _rows(db: sqlite3.Connection, keys: Sequence[str]) -> list[tuple[int, str, float, str]]:
    return [
        row
        for some in slices(keys, _KEYS_PER_QUERY)
        for row in db.execute(f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(some))})", some)
    ]


def first_id(at: float) -> int:
    return int(max(0, min(at, _LAST_SECOND))) * _IDS_PER_SECOND
