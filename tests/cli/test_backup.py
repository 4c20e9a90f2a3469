"""`sevwatch backup` and `sevwatch restore`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from sevwatch.governance.access.tokens import TOKENS, revoke_tokens
from sevwatch.model.errors import UserError
from sevwatch.store.backup import back_up, restore
from sevwatch.store.sqlite import SqliteStore
from sevwatch.store.tables import TICKETS
from tests.support.access import client_of, token_for
from tests.support.processes import sevwatch
from tests.support.timeline import ROUTINE

pytestmark = pytest.mark.slow


@pytest.fixture
def file(timeline):
    timeline.classified("P4", body=ROUTINE)
    return timeline.folder / "data" / "sevwatch.db"


@pytest.fixture
def backup(file, tmp_path):
    back_up(file, tmp_path / "backup.db")
    return tmp_path / "backup.db"


def tickets_in(file):
    with closing(SqliteStore(file)) as store:
        assert store.examine() == []
        return sorted(ticket.id for ticket in TICKETS.listed(store, TICKETS.name))


def test_a_running_service_is_backed_up_and_restored_only_once_it_has_ended(serve, timeline, tmp_path):
    served, backup = serve(), tmp_path / "backup.db"
    served.http.post("/v1/events", json=timeline.ticket("before").event("ticket.opened"))
    assert sevwatch("backup", backup, "--data", served.data).returncode == 0
    served.http.post("/v1/events", json=timeline.ticket("after").event("ticket.opened"))

    refused = sevwatch("restore", backup, "--data", served.data)
    assert (refused.returncode, "stop sevwatch first" in refused.stderr) == (2, True)

    served.process.kill()
    served.process.wait()
    assert (served.data / "sevwatch.db-wal").stat().st_size
    restored = sevwatch("restore", backup, "--data", served.data)

    [kept] = served.data.glob("replaced-*")
    assert (restored.returncode, str(kept) in restored.stdout) == (0, True)
    assert tickets_in(served.data / "sevwatch.db") == ["before"]
    assert tickets_in(kept / "sevwatch.db") == ["after", "before"]
    assert backup.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "mishap", [lambda file: file.unlink(), lambda file: file.write_bytes(b"junk" * 2000)]
)
def test_a_lost_or_damaged_store_is_restored_beside_its_old_log(timeline, file, backup, tmp_path, mishap):
    timeline.ticket("after").classified("P4", body=ROUTINE)
    crashed = shutil.copytree(file.parent, tmp_path / "crashed") / file.name
    mishap(crashed)

    assert restore(backup, crashed, []).is_dir()
    assert tickets_in(crashed) == ["T-1"]
    with closing(sqlite3.connect(crashed)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: b"text" * 500, lambda data: data[:-5000]])
def test_a_bad_backup_changes_nothing(timeline, file, backup, spoil):
    timeline.close()
    backup.write_bytes(spoil(backup.read_bytes()))

    with pytest.raises(UserError, match=backup.name):
        restore(backup, file, [])

    assert (list(file.parent.iterdir()), tickets_in(file)) == ([file], ["T-1"])


def test_a_backup_overwrites_nothing(file, backup):
    with pytest.raises(UserError, match="exists already"):
        back_up(file, backup)


def test_a_restore_neither_revives_a_revoked_token_nor_loses_a_newer_one(timeline, file, tmp_path):
    old = token_for(timeline, "left", "owner")
    back_up(file, tmp_path / "backup.db")
    revoke_tokens(timeline.deployment.store, "left", "test", timeline.wall)
    new = token_for(timeline, "joined", "owner")
    timeline.close()

    restore(tmp_path / "backup.db", file, [TOKENS.name])

    assert [client_of(timeline, token).get("/v1/findings").status_code for token in (old, new)] == [401, 200]
