"""Backing up a SQLite store, and putting a backup in its place."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sevwatch.model.errors import UserError
from sevwatch.store.base import check_format
from sevwatch.store.sqlite import APPLICATION_ID, damage_in
from sevwatch.store.sqlite_search import rebuild

# The logs go first. One that is left beside another file would be written into it.
_SUFFIXES = ("-wal", "-shm", "-journal", "")


def back_up(store: Path, backup: Path) -> None:
    """The store may be in use. The backup is one file, which appears whole or not at all."""
    if backup.exists():
        raise UserError(f"{backup} exists already; give the backup a new name")
    with _copy_of(store, backup.parent, "mode=ro") as copy:
        _put_in_place(copy, backup)


def restore(backup: Path, store: Path, carried: Sequence[str]) -> Path | None:
    """Returns the folder that keeps what was replaced. The `carried` tables stay as that had them."""
    # SQLite cannot otherwise open a file on read-only media. It must not pass over a log, though.
    options = "mode=ro" if Path(f"{backup}-wal").exists() else "immutable=1"
    with _copy_of(backup, store.parent, options) as copy:
        if store.exists():
            _carry_over(store, copy, carried)
        kept = None
        if old := [path for suffix in _SUFFIXES if (path := Path(f"{store}{suffix}")).exists()]:
            name = time.strftime("replaced-%Y%m%dT%H%M%SZ-", time.gmtime())
            kept = Path(tempfile.mkdtemp(prefix=name, dir=store.parent))
            for path in old:
                path.rename(kept / path.name)
        _put_in_place(copy, store)
    return kept


@contextmanager
def _copy_of(source: Path, folder: Path, options: str) -> Iterator[Path]:
    """A checked copy under a temporary name, without the bytes of deleted records."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sevwatch-", dir=folder) as scratch:
            copy = Path(scratch, "copy.db").resolve()
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(f"{source.resolve().as_uri()}?{options}", uri=True)) as db:
                if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                    raise UserError(f"{source} is not a sevwatch store")
                check_format(db.execute("PRAGMA user_version").fetchone()[0], str(source))
                if damage := damage_in(db):
                    raise UserError(f"{source} is damaged ({damage}); nothing was changed")
                db.execute("VACUUM INTO ?", (str(copy),))
            with closing(sqlite3.connect(copy, isolation_level=None)) as db:
                if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'search'").fetchone():
                    db.execute("PRAGMA secure_delete = ON")
                    rebuild(db)
            yield copy
    except (sqlite3.Error, OSError) as error:
        raise UserError(f"cannot copy {source} to {folder}: {error}") from None


def _carry_over(store: Path, copy: Path, tables: Sequence[str]) -> None:
    """Refuses a store that another process has open. A damaged one gives what it can."""
    with closing(sqlite3.connect(store, timeout=1)) as old, closing(sqlite3.connect(copy)) as new:
        try:
            old.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise UserError(f"{store} is in use; stop sevwatch first. Nothing was changed") from None
        with suppress(sqlite3.DatabaseError), new:
            for table in tables:
                for part in ("records", "scores"):
                    rows = old.execute(f"SELECT * FROM {part} WHERE space = ?", (table,))
                    new.executemany(f"REPLACE INTO {part} VALUES (?, ?, ?)", rows)


def _put_in_place(copy: Path, path: Path) -> None:
    with copy.open("rb+") as file:
        os.fsync(file.fileno())
    copy.replace(path)
