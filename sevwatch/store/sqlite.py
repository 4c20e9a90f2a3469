"""The store in one SQLite file."""

import math
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sevwatch.failures.repairs import Failure
from sevwatch.store import sqlite_search
from sevwatch.store.base import (
    FORMAT,
    STAMP_BYTES,
    Commit,
    Conflict,
    Entry,
    Place,
    UnusableStore,
    check_format,
    probe_write,
    slices,
)

APPLICATION_ID = int.from_bytes(b"sevw")
_KEYS_PER_QUERY = 500
_PROOF_LASTS = 1.0
_ROOM_FOR_A_BATCH = 1 << 20
_PATIENCE_AT_START = 5.0
_MEND = "stop sevwatch and run sevwatch restore"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    space TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (space, key));
CREATE TABLE IF NOT EXISTS scores (
    space TEXT, member TEXT, score REAL NOT NULL, PRIMARY KEY (space, member)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_score ON scores (space, score, member);
CREATE TABLE IF NOT EXISTS counters (
    space TEXT, name TEXT, value INTEGER NOT NULL, PRIMARY KEY (space, name)) WITHOUT ROWID;
{sqlite_search.SCHEMA}
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class SqliteStore:
    """Writes, reads and searches have a connection each, so that a read waits for no commit or search."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._damage: str | None = None
        """Once it is set, nothing more is written."""
        self._committed_at = -math.inf
        self._refused = False
        """A write has failed since the last probe."""
        self._purging = False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._inode = path.stat().st_ino
            self._writer = (self._connect(), threading.Lock())
            self._prepare(self._writer[0])
            self._reader = (self._connect(), threading.Lock())
            self._searcher = (self._connect(), threading.Lock())
        except (sqlite3.Error, OSError) as error:
            advice = f"; {_MEND}" if _is_damage(error) else ""
            raise UnusableStore(f"cannot open {path}: {error}{advice}") from None

    def read(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        with self._using(self._reader) as db:
            found = _select(db, "value", table, keys)
        return [found.get(key) for key in keys]

    def scan(
        self,
        index: str,
        low: float,
        high: float,
        limit: int,
        after: Place | None = None,
        reverse: bool = False,
    ) -> list[Place]:
        order, beyond = ("DESC", "<") if reverse else ("ASC", ">")
        where, values = "score BETWEEN ?3 AND ?4", [index, limit, low, high]
        if after and (after[1] <= high if reverse else after[1] >= low):
            # The place must be the only bound on its side, or SQLite reads all that share its score.
            where = f"(score, member) {beyond} (?6, ?5) AND score {'>= ?3' if reverse else '<= ?4'}"
            values += after
        with self._using(self._reader) as db:
            return db.execute(
                f"SELECT member, score FROM scores INDEXED BY by_score WHERE space = ?1 AND {where}"
                f" ORDER BY score {order}, member {order} LIMIT ?2",
                values,
            ).fetchall()

    def size(self, index: str, low: float = -math.inf, high: float = math.inf) -> int:
        with self._using(self._reader) as db:
            query = "SELECT count(*) FROM scores WHERE space = ? AND score BETWEEN ? AND ?"
            return int(db.execute(query, (index, low, high)).fetchone()[0])

    def entries(self, keys: Sequence[str]) -> dict[str, Entry]:
        with self._using(self._reader) as db:
            return sqlite_search.read(db, keys)

    def search(
        self, terms: Sequence[str], low: float, high: float, limit: int, after: Place | None = None
    ) -> list[Place]:
        with self._using(self._searcher) as db:
            return sqlite_search.search(db, terms, low, high, limit, after)

    def purge(self) -> bool:
        self._check_sound()
        with self._using(self._writer) as db:
            self._purging = sqlite_search.merge(db, self._purging)
        return self._purging

    def counters(self, groups: Sequence[str]) -> list[dict[str, int]]:
        with self._using(self._reader) as db:
            query = "SELECT name, value FROM counters WHERE space = ?"
            return [dict(db.execute(query, (group,))) for group in groups]

    def commit(self, commit: Commit) -> None:
        self._check_sound()
        try:
            self._write(commit)
        except Failure as failure:
            self._refused |= not isinstance(failure, Conflict)
            raise
        self._committed_at = time.monotonic()

    def probe(self) -> None:
        self._check_sound()
        # On a full disk a small write still fits where a larger one has just failed.
        if self._refused:
            self.commit(probe_write(_ROOM_FOR_A_BATCH))
            self.commit(probe_write(0))
            self._refused = False
        elif time.monotonic() - self._committed_at > _PROOF_LASTS:
            self.commit(probe_write(0))

    def examine(self) -> list[str]:
        """Paging does not wait long for a large file. The rest of it is read while the service runs."""

        def look() -> None:
            with suppress(sqlite3.OperationalError), closing(self._connect()) as db:
                if damage := damage_in(db):
                    self._damage = f"is damaged ({damage}); {_MEND}"

        looking = threading.Thread(target=look, name="store check", daemon=True)
        looking.start()
        looking.join(_PATIENCE_AT_START)
        if self._damage:
            raise UnusableStore(f"{self._path} {self._damage}")
        return []

    def _check_sound(self) -> None:
        try:
            replaced = self._path.stat().st_ino != self._inode
        except OSError:
            replaced = True
        cause = "was deleted or replaced while in use; restart sevwatch" if replaced else self._damage
        if cause:
            raise Failure("lost_state", f"{self._path} {cause}")

    def _write(self, commit: Commit) -> None:
        with self._using(self._writer) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for table, stamps in commit.expected.items():
                found = _select(db, f"substr(value, 1, {STAMP_BYTES})", table, list(stamps))
                if any(found.get(key, b"") != stamp for key, stamp in stamps.items()):
                    raise Conflict(table)
            for table, records in commit.records.items():
                db.executemany(
                    "INSERT INTO records VALUES (?, ?, ?)"
                    " ON CONFLICT (space, key) DO UPDATE SET value = excluded.value",
                    [(table, key, value) for key, value in records.items() if value is not None],
                )
                db.executemany(
                    "DELETE FROM records WHERE space = ? AND key = ?",
                    [(table, key) for key, value in records.items() if value is None],
                )
            for index, scores in commit.scores.items():
                db.executemany(
                    "INSERT INTO scores VALUES (?, ?, ?)"
                    " ON CONFLICT (space, member) DO UPDATE SET score = excluded.score",
                    [(index, member, score) for member, score in scores.items() if score is not None],
                )
                db.executemany(
                    "DELETE FROM scores WHERE space = ? AND member = ?",
                    [(index, member) for member, score in scores.items() if score is None],
                )
            if commit.entries:
                sqlite_search.write(db, commit.entries)
            db.executemany("DELETE FROM counters WHERE space = ?", [(group,) for group in commit.dropped])
            for group, increments in commit.increments.items():
                db.executemany(
                    "INSERT INTO counters VALUES (?, ?, ?)"
                    " ON CONFLICT (space, name) DO UPDATE SET value = value + excluded.value",
                    [(group, name, amount) for name, amount in increments.items()],
                )
                db.executemany(
                    "DELETE FROM counters WHERE space = ? AND name = ? AND value = 0",
                    [(group, name) for name in increments],
                )

    def compact(self) -> None:
        with self._using(self._writer) as db, self._using(self._searcher):
            sqlite_search.rebuild(db)
            db.execute("VACUUM")
            with self._using(self._reader):
                busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise Failure("timeout", f"another process is reading {self._path}, so its log was not emptied")

    def close(self) -> None:
        for db, lock in (self._searcher, self._reader, self._writer):
            with lock:
                db.close()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=10, isolation_level=None, check_same_thread=False)
        # FULL, because a 202 promises that the event survives a power cut.
        db.executescript("PRAGMA synchronous = FULL; PRAGMA cache_size = -32768; PRAGMA secure_delete = ON;")
        return db

    def _prepare(self, db: sqlite3.Connection) -> None:
        has_tables = db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if has_tables and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise UnusableStore(f"{self._path} is another program's database; choose another data folder")
        found = db.execute("PRAGMA user_version").fetchone()[0]
        check_format(found, str(self._path))
        db.execute("PRAGMA journal_mode = WAL")
        if found < FORMAT:
            db.executescript(_SCHEMA)

    @contextmanager
    def _using(self, connection: tuple[sqlite3.Connection, threading.Lock]) -> Iterator[sqlite3.Connection]:
        db, lock = connection
        with lock:
            try:
                yield db
            except sqlite3.OperationalError as error:
                raise Failure("timeout", f"SQLite at {self._path}: {error}") from error
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
                self._damage = f"is damaged ({error}); {_MEND}"
                raise Failure("lost_state", f"{self._path} {self._damage}") from error


def damage_in(db: sqlite3.Connection) -> str | None:
    """The first fault that reading the whole file shows."""
    try:
        found: str = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        return str(error)
    return None if found == "ok" else found.splitlines()[-1]


def _is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _select(db: sqlite3.Connection, column: str, table: str, keys: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for some in slices(keys, _KEYS_PER_QUERY):
        marks = ",".join("?" * len(some))
        query = f"SELECT key, {column} FROM records WHERE space = ? AND key IN ({marks})"
        found.update(db.execute(query, (table, *some)))
    return found
