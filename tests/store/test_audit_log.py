import csv
import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
from msgspec import structs

from sevwatch.governance.audit_export import all_links, as_csv, as_jsonl, entries_of
from sevwatch.governance.audit_verification import heads, verify_export, verify_store
from sevwatch.model.audit import CHECKPOINT, Act, Head, Link, sealed
from sevwatch.model.time import DAY
from sevwatch.store.audit_log import CHAINS, LINKS, UNSEALED, Chain, cut, link_key, record, seal
from sevwatch.store.base import Commit
from sevwatch.store.transaction import Transaction, transact
from tests.support.access import client_of
from tests.support.services import unique
from tests.support.timeline import TAKEOVER


@pytest.fixture(params=["sqlite", "redis"])
def store(request, timeline):
    """Its `local` chain has five links, a day apart."""
    if request.param == "redis":
        timeline.restart(redis_url=request.getfixturevalue("redis_server").url, redis_prefix=unique("audit"))
    for n in range(1, 6):
        timeline.at(f"2026-03-0{n + 1}T09:00").ticket(f"T-{n}").classified("P3", confidence=1)
    seal(timeline.deployment.store)
    return timeline.deployment.store


def entries(store, chain):
    return [entry for link in all_links(store) if link.chain == chain for entry in entries_of(link)]


def link(store, number):
    return LINKS.get(store, link_key("local", number))


def overwrite(store, links, chain=None):
    def work(tx):
        for number, one in links.items():
            tx.put(LINKS, link_key("local", number), one)
        if chain:
            tx.put(CHAINS, "local", chain)

    transact(store, "test", work)


def head_of(one):
    return Head(one.number, one.hash, one.at)


def as_p1(one):
    return structs.replace(one, calls=[structs.replace(one.calls[0], severity="P1")])


def problems(store, exported=None, expired_before=0):
    return "\n".join(verify_store(store, exported or {}, expired_before).problems)


def test_a_batch_is_one_link_of_calls_and_reviews_without_text(timeline):
    called = timeline.event(
        "ticket.classified", severity="P3", agent_id="bot", body=TAKEOVER, reasoning="Calm"
    )
    reviewed = timeline.event("ticket.reviewed", severity="P1", reviewer="r1", reason="A takeover")
    timeline.send(called, called, reviewed, timeline.event("ticket.message", body="Hello"))
    timeline.send(called)
    store = timeline.deployment.store

    found = [(e.link, e.by, e.action, e.subject, e.details["severity"]) for e in entries(store, "local")]

    assert found == [(1, "bot", "ticket.classified", "T-1", "P3"), (1, "r1", "ticket.reviewed", "T-1", "P1")]
    assert [word for word in ("login", "Calm", "takeover", "Hello") if word in "".join(as_jsonl(store))] == []


def test_a_rubric_change_is_on_record(timeline):
    timeline.classified("P3").rubric("version: second\n")

    first, second = entries(timeline.deployment.store, "operators")

    assert (second.action, second.subject) == ("rubric.adopted", "second")
    assert second.details["replaces"] == first.details["digest"]


def test_writers_never_conflict_and_each_entry_is_sealed_once(store):
    def write(n):
        tx = Transaction(store)
        record(tx, n, "o1", "silence.created", str(n), rules=("a", "b"), share=float("nan"))
        tx.commit()

    with ThreadPoolExecutor(8) as pool:
        written = pool.map(write, range(250))
        seal(store)
        list(written)
    record(Transaction(store), 0, "o1", "silence.created", "never committed")

    subjects = [entry.subject for entry in entries(store, "operators") if entry.by == "o1"]
    assert sorted(subjects) == sorted(map(str, range(250)))
    assert problems(store) == ""


def test_large_links_are_sealed_a_few_at_a_time_and_all_before_an_export(timeline):
    store = timeline.deployment.store
    for batch in range(5):
        calls = (timeline.event("ticket.classified", ticket_id=f"{batch}-{n}") for n in range(500))
        timeline.send(*(call | {"severity": "P3"} for call in calls))

    assert (seal(store), UNSEALED.depth(store)) == (True, 3)
    assert len(entries(store, "local")) == 2500


@pytest.mark.parametrize("number", [1, 3, 5])
def test_an_edited_link_is_detected(store, number):
    overwrite(store, {number: as_p1(link(store, number))})

    assert f"local #{number}: edited" in problems(store)


@pytest.mark.parametrize("number", [3, 5])
def test_an_edited_link_with_a_fresh_hash_is_detected(store, number):
    overwrite(store, {number: sealed(as_p1(link(store, number)), head_of(link(store, number - 1)))})

    assert f"local #{min(number + 1, 5)}" in problems(store)


@pytest.mark.parametrize("number", [1, 3, 5])
def test_a_removed_link_is_detected(store, number):
    overwrite(store, {number: None})

    assert f"local #{number}: missing" in problems(store)


def test_a_garbled_link_is_detected_and_shown(store, timeline):
    store.commit(Commit(records={LINKS.name: {link_key("local", 2): b"12345678 not a link"}}))

    assert "local #2: missing or unreadable" in problems(store)
    assert client_of(timeline).get("/v1/audit-log?chain=local").json()["unreadable_links"] == [2]
    assert "The log has been changed" in client_of(timeline).post("/audit-log").text


def test_a_cut_start_is_detected(store):
    overwrite(store, {1: None, 2: None}, Chain(3, head_of(link(store, 5))))

    assert "no checkpoint" in problems(store)


def test_a_cut_tail_is_detected_against_exported_heads(store):
    exported = heads(store)
    overwrite(store, {4: None, 5: None}, Chain(1, head_of(link(store, 3))))

    assert problems(store) == ""
    assert "the tail is cut" in problems(store, exported)


def test_a_rewritten_or_dropped_chain_is_detected_against_exported_heads(store, timeline):
    exported = heads(store)
    forged = sealed(as_p1(link(store, 5)), head_of(link(store, 4)))
    overwrite(store, {5: forged}, Chain(1, head_of(forged)))
    timeline.ticket("T-6").classified("P3")
    assert "rewritten" in problems(store, exported)

    transact(store, "test", lambda tx: tx.rank(CHAINS.name, "local", None))
    assert "the whole chain is gone" in problems(store, exported)


def test_retention_leaves_a_checkpoint_and_a_chain_that_verifies(store, timeline):
    exported, before = heads(store), link(store, 3).at

    assert cut(store, timeline.wall, before)
    assert not cut(store, timeline.wall, before)

    assert [entry.subject for entry in entries(store, "local")] == ["T-3", "T-4", "T-5", "local"]
    assert (link(store, 2), problems(store, exported, before)) == (None, "")

    later = timeline.wall + 500 * DAY
    cut(store, later, later - 400 * DAY)
    result = verify_store(store, exported, later - 400 * DAY)
    assert (result.problems, result.links, result.heads_expired) == ([], 2, 2)


def test_a_forged_checkpoint_is_detected_against_exported_heads(store, timeline):
    exported, last = heads(store), link(store, 5)
    act = Act("sevwatch", CHECKPOINT, "local", {"number": 5, "hash": last.hash})
    forged = sealed(Link("local", timeline.wall, acts=[act]), head_of(last))
    overwrite(store, dict.fromkeys(range(1, 6)) | {6: forged}, Chain(6, head_of(forged)))

    assert "before its retention period" in problems(store, exported, timeline.wall - 400 * DAY)


def test_backdating_a_link_does_not_make_retention_hide_it(store, timeline):
    overwrite(store, {1: structs.replace(as_p1(link(store, 1)), at=1.0)})

    assert not cut(store, timeline.wall, timeline.wall - 400 * DAY)
    assert "local #1: edited" in problems(store)


def test_an_export_verifies_alone_until_a_line_is_changed(store):
    lines = [line.encode() for line in as_jsonl(store)]

    def broken(changed):
        return bool(verify_export(changed, heads(store), 0).problems)

    assert not broken(lines)
    assert not broken([json.dumps(json.loads(line)).encode() + b"\r\n" for line in lines])
    assert all(broken(lines[:n] + lines[n + 1 :]) for n in range(len(lines)))
    assert broken([lines[0].replace(b"P3", b"P1"), *lines[1:]])
    assert broken([lines[0].replace(b"{", b'{"note":"x",'), *lines[1:]])
    assert broken([lines[1], lines[0], *lines[2:]])


def test_a_hash_is_that_of_the_exported_line_without_it(store):
    for line in as_jsonl(store):
        stated = json.loads(line)["hash"]

        assert sha256(line.strip().replace(f'"hash":"{stated}",', "").encode()).hexdigest() == stated


def test_the_csv_holds_no_formula(timeline):
    timeline.ticket("=cmd()").classified("P3", agent_id="@bot").ticket("T-2").classified("P3")

    [row] = csv.DictReader("".join(as_csv(timeline.deployment.store, "=cmd()")).splitlines())

    assert (row["subject"], row["by"]) == ("'=cmd()", "'@bot")


def test_only_the_console_download_has_a_byte_order_mark(timeline):
    timeline.classified("P3", agent_id="Zoë").ticket("T-2").classified("P3")

    download = client_of(timeline).get("/audit-log.csv").content.decode()
    export = client_of(timeline).get("/v1/audit-log/export?format=csv").content.decode()

    assert export.startswith("chain,")
    assert "Zoë" in export
    assert download == "\ufeff" + export


def test_the_api_pages_through_a_chain_and_verifies_it(timeline):
    for batch in range(5):
        events = [
            timeline.ticket(f"<b>{batch}-{n}").event("ticket.classified", severity="P3") for n in range(60)
        ]
        timeline.send(*events)
    client, seen, query = client_of(timeline), [], {"chain": "local"}

    for _ in range(3):
        answer = client.get("/v1/audit-log", params=query).json()
        seen += [entry["subject"] for entry in answer["entries"]]
        query["before"] = answer["next"]

    assert (seen, answer["next"]) == ([event["ticket_id"] for event in reversed(timeline.events)], None)
    assert "<b>4-59" not in client.get("/audit-log?chain=local").text
    verdict = client.post("/v1/audit-log/verify", json=client.get("/v1/audit-log/heads").json()).json()
    assert (verdict["intact"], verdict["heads_matched"], verdict["entries"]) == (True, 2, 301)
