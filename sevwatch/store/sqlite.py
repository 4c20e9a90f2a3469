"""The store in one SQLite file."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sevwatch.failures import Failure
from sevwatch.store.base import FORMAT, STAMP_BYTES, Commit, Conflict, UnusableStore, check_format, slices

_APPLICATION_ID = int.from_bytes(b"sevw")
_KEYS_PER_QUERY = 500
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    space TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (space, key));
CREATE TABLE IF NOT EXISTS scores (
    space TEXT, member TEXT, score REAL NOT NULL, PRIMARY KEY (space, member)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_score ON scores (space, score, member);
CREATE TABLE IF NOT EXISTS counters (
    space TEXT, name TEXT, value INTEGER NOT NULL, PRIMARY KEY (space, name)) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class SqliteStore:
    """One connection writes and one reads, so that a reader never waits for a commit to reach the disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._writer = (self._connect(), threading.Lock())
            self._prepare(self._writer[0])
            self._reader = (self._connect(), threading.Lock())
        except (sqlite3.Error, OSError) as error:
            raise UnusableStore(f"cannot open {path}: {error}") from None

    def read(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        with self._using(self._reader) as db:
            found = _select(db, "value", table, keys)
        return [found.get(key) for key in keys]

    def scan(
        self, index: str, low: float, high: float, limit: int, skip: int = 0, reverse: bool = False
    ) -> list[tuple[str, float]]:
        order = "score DESC, member DESC" if reverse else "score, member"
        with self._using(self._reader) as db:
            return db.execute(
                "SELECT member, score FROM scores INDEXED BY by_score"
                f" WHERE space = ? AND score BETWEEN ? AND ? ORDER BY {order} LIMIT ? OFFSET ?",
                (index, low, high, limit, skip),
            ).fetchall()

    def size(self, index: str, low: float, high: float) -> int:
        with self._using(self._reader) as db:
            query = "SELECT count(*) FROM scores WHERE space = ? AND score BETWEEN ? AND ?"
            return int(db.execute(query, (index, low, high)).fetchone()[0])

    def counters(self, groups: Sequence[str]) -> list[dict[str, int]]:
        with self._using(self._reader) as db:
            query = "SELECT name, value FROM counters WHERE space = ?"
            return [dict(db.execute(query, (group,))) for group in groups]

    def commit(self, commit: Commit) -> None:
        with self._using(self._writer) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for table, stamps in commit.expected.items():
                found = _select(db, f"substr(value, 1, {STAMP_BYTES})", table, list(stamps))
                if any(found.get(key, b"") != stamp for key, stamp in stamps.items()):
                    raise Conflict(table)
            for table, records in commit.records.items():
                db.executemany(
                    "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
                    [(table, key, value) for key, value in records.items() if value is not None],
                )
                db.executemany(
                    "DELETE FROM records WHERE space = ? AND key = ?",
                    [(table, key) for key, value in records.items() if value is None],
                )
            for index, scores in commit.scores.items():
                db.executemany(
                    "INSERT INTO scores VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET score = excluded.score",
                    [(index, member, score) for member, score in scores.items() if score is not None],
                )
                db.executemany(
                    "DELETE FROM scores WHERE space = ? AND member = ?",
                    [(index, member) for member, score in scores.items() if score is None],
                )
            db.executemany("DELETE FROM counters WHERE space = ?", [(group,) for group in commit.dropped])
            for group, increments in commit.increments.items():
                db.executemany(
                    "INSERT INTO counters VALUES (?, ?, ?)"
                    " ON CONFLICT DO UPDATE SET value = value + excluded.value",
                    [(group, name, amount) for name, amount in increments.items()],
                )
                db.executemany(
                    "DELETE FROM counters WHERE space = ? AND name = ? AND value = 0",
                    [(group, name) for name in increments],
                )

    def compact(self) -> None:
        with self._using(self._writer) as db, self._using(self._reader):
            db.execute("VACUUM")
            busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise Failure("timeout", f"another process is reading {self._path}, so its log was not emptied")

    def close(self) -> None:
        for db, lock in (self._reader, self._writer):
            with lock:
                db.close()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=10, isolation_level=None, check_same_thread=False)
        # FULL, because a 202 promises that the event survives a power cut.
        db.executescript("PRAGMA synchronous = FULL; PRAGMA cache_size = -32768;")
        return db

    def _prepare(self, db: sqlite3.Connection) -> None:
        has_tables = db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if has_tables and db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise UnusableStore(f"{self._path} is another program's database; choose another data folder")
        check_format(db.execute("PRAGMA user_version").fetchone()[0], str(self._path))
        if not has_tables:
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(_SCHEMA)

    @contextmanager
    def _using(self, connection: tuple[sqlite3.Connection, threading.Lock]) -> Iterator[sqlite3.Connection]:
        db, lock = connection
        with lock:
            try:
                yield db
            except sqlite3.OperationalError as error:
                raise Failure("timeout", f"SQLite at {self._path}: {error}") from error


def _select(db: sqlite3.Connection, column: str, table: str, keys: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for some in slices(keys, _KEYS_PER_QUERY):
        marks = ",".join("?" * len(some))
        query = f"SELECT key, {column} FROM records WHERE space = ? AND key IN ({marks})"
        found.update(db.execute(query, (table, *some)))
    return found
