"""Tokens, the audit log and erasure, as an operator runs them beside a live service."""

import json
import os
import time

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.model.errors import UserError
from sevwatch.model.time import rfc3339
from tests.support.access import stored_bytes
from tests.support.processes import sevwatch
from tests.support.timeline import TAKEOVER

pytestmark = pytest.mark.slow

UNIQUE = "zq7Kxv93Lm"


def event(kind, **keys):
    return {"type": kind, "at": rfc3339(int(time.time()) - 60)} | keys


def takeover(ticket_id, word, **keys):
    return event("ticket.classified", ticket_id=ticket_id, severity="P3", body=f"{word}, {TAKEOVER}", **keys)


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("SEVWATCH_")]:
        monkeypatch.delenv(name)

    def command(*arguments, status=0):
        given = [*map(str, arguments), "--data", str(tmp_path / "data")]
        done = CliRunner().invoke(build(arguments[:1]), given, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.stdout

    return command


def test_a_token_an_erasure_and_the_audit_log_on_a_running_service(run, serve, tmp_path):
    token = run("token", "create", "desk", "--role", "ingest", "--expires", "1d").strip()
    served, sent = serve(), takeover("T-1", UNIQUE, customer_id="c-1")

    def post():
        return served.http.post("/v1/events", json=sent, headers={"Authorization": f"Bearer {token}"})

    assert post().status_code == 202
    (tmp_path / "heads.json").write_text(run("audit", "heads"))

    assert "Nothing was changed" in run("erase", "--customer", "c-1")
    assert UNIQUE.encode() in stored_bytes(served.data)
    assert json.loads(run("erase", "--customer", "c-1", "--yes", "--format", "json"))["erased"]["texts"] == 1
    assert post().status_code == 202
    assert UNIQUE.encode() not in stored_bytes(tmp_path)

    run("token", "revoke", "desk")
    assert post().status_code == 401
    assert json.loads(run("token", "list", "--format", "jsonl"))["state"] == "revoked"

    assert "2 of 2 match" in run("audit", "verify", "--heads", tmp_path / "heads.json")
    (tmp_path / "log.jsonl").write_text(run("audit", "export").replace('"P3"', '"P1"'))
    assert "local #1: edited" in run("audit", "verify", tmp_path / "log.jsonl", status=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("token", "create", "r1", "--role", "viewer", "--expires", "30"), "not a duration"),
        (("token", "revoke", "nobody"), "no token has"),
        (("audit", "verify", __file__), "no audit link"),
        (("audit", "verify", "--heads", __file__), "no heads"),
        (("audit", "export", "--subject", "T-1"), "--format csv"),
        (("erase", "--yes"), "name from 1"),
    ],
)
def test_a_mistake_is_named(run, timeline, arguments, cause):
    timeline.opened()

    with pytest.raises(UserError, match=cause):
        run(*arguments)


def test_check_honours_erasures_wherever_they_stand():
    events = [
        event("ticket.erased", ticket_id="T-1"),
        takeover("T-1", UNIQUE),
        takeover("T-2", UNIQUE, customer_id="c-2"),
        takeover("T-3", "Kept", customer_id="c-3"),
        event("customer.erased", customer_id="c-2", at=rfc3339(int(time.time()))),
    ]

    done = sevwatch("check", "-", "--format", "jsonl", stdin="\n".join(map(json.dumps, events)))

    found = [f for f in map(json.loads, done.stdout.splitlines()) if f["kind"] == "critical_underclassified"]
    assert sorted(finding["ticket_id"] for finding in found) == ["T-1", "T-2", "T-3"]
    assert ("Kept" in done.stdout, UNIQUE in done.stdout) == (True, False)
