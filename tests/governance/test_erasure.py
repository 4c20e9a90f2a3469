import base64
import json

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.failures.repairs import Failure
from sevwatch.governance.audit_export import as_jsonl
from sevwatch.governance.audit_verification import heads, verify_store
from sevwatch.governance.erasure import erase, preview, sweep
from sevwatch.governance.retention import expire
from sevwatch.model.errors import UserError
from sevwatch.model.time import DAY
from sevwatch.reviews.post_incident import Work, record_work
from sevwatch.runtime.jobs.governance import upkeep_jobs
from sevwatch.store.outbox import FOR_ALERTS
from sevwatch.store.tables import TICKETS
from sevwatch.store.tombstones import COMPACTIONS
from sevwatch.store.transaction import transact
from sevwatch.streams.dead_letters import newest_dead_letters
from sevwatch.streams.intake import admit
from tests.support.access import client_of, stored_bytes
from tests.support.services import DurableRedis, running
from tests.support.timeline import TAKEOVER

UNIQUE = "zq7Kxv93Lm"
KEPT = "hw4Rty81Pd"
CUSTOMER = "customer-8812"


@pytest.fixture
def own_redis():
    """Uncompressed, or its files would hide the string from a search."""
    yield from running(DurableRedis("--rdbcompression", "no"))


@pytest.fixture(params=["sqlite", "redis"])
def files(request, timeline):
    """The folder that holds the store."""
    if request.param == "sqlite":
        return timeline.folder
    server = request.getfixturevalue("own_redis")
    if server._container:
        pytest.skip("a container's files cannot be searched from here")
    timeline.restart(redis_url=server.url)
    return server.folder


def tell_the_story(timeline):
    timeline.at("09:00").ticket("T-2").classified("P3", body=KEPT, customer_id="another")
    timeline.ticket("T-1").classified(
        "P3",
        subject=UNIQUE,
        body=f"{UNIQUE} says: {TAKEOVER} {'And more. ' * 2000}{UNIQUE}",
        reasoning=UNIQUE,
        fields={"issue_type": UNIQUE, "order_value": UNIQUE},
        url=f"https://example.com/{UNIQUE}",
        customer_id=CUSTOMER,
    )
    timeline.message(UNIQUE).reviewed("P1", role="expert", reason=UNIQUE, annotation={"pattern": UNIQUE})
    assert timeline.send(timeline.event("ticket.message", body=UNIQUE, author="nobody")) == ["rejected"]
    work = Work("closed", None, "o1", timeline.wall)
    transact(timeline.deployment.store, "test", lambda tx: record_work(tx, "T-1", work, UNIQUE))


def send_raw(timeline, raw):
    deployment = timeline.deployment
    return deployment.intake.submit([admit(raw, "test", deployment.loop.reader(), timeline.wall)])


def texts(timeline, ticket_id):
    [past] = timeline.deployment.history().named([ticket_id])
    return list(past.texts.values())


@pytest.mark.parametrize("named", [(["T-1"], []), ([], [CUSTOMER])], ids=["ticket", "customer"])
def test_erased_text_is_in_no_stored_file_even_after_a_second_import(timeline, files, named):
    tell_the_story(timeline)
    store = timeline.deployment.store
    findings, exported = timeline.findings(), heads(store)
    assert FOR_ALERTS.depth(store)
    assert UNIQUE.encode() in stored_bytes(files)

    expected = preview(timeline.deployment, *named)
    assert texts(timeline, "T-1")
    receipt = erase(timeline.deployment, *named, "o1")

    assert (expected.tickets, expected.texts, expected.dead_letters) == (["T-1"], 4, 1)
    assert (receipt.erased, receipt.compacted, timeline.findings()) == (expected, True, findings)
    assert UNIQUE.encode() not in stored_bytes(files)

    timeline.send(*timeline.events)
    timeline.send(*(event | {"id": f"again-{n}"} for n, event in enumerate(timeline.events[:5])))

    stored = stored_bytes(files)
    assert [word for word in (UNIQUE, CUSTOMER, KEPT) if word.encode() in stored] == [KEPT]
    assert verify_store(store, exported, 0).problems == []
    assert '"action":"ticket.erased","by":"o1","details":{},"subject":"T-1"' in "".join(as_jsonl(store))


def test_an_alert_that_was_queued_goes_out_without_the_erased_text(alerting):
    alerting.takeover("T-1", subject=UNIQUE, body=f"{UNIQUE} says: {TAKEOVER}").track()

    erase(alerting.deployment, ["T-1"], [], "o1")
    assert UNIQUE.encode() not in stored_bytes(alerting.folder)
    sent = str(alerting.deliver().slack.texts())

    assert ("T-1" in sent, UNIQUE in sent) == (True, False)


def test_an_erasure_event_alone_is_finished_by_the_jobs(timeline):
    tell_the_story(timeline)
    jobs = {job.name: job.run for job in upkeep_jobs(timeline.deployment)}

    erasure = timeline.event("customer.erased", customer_id=CUSTOMER)
    assert timeline.send(erasure, erasure) == ["accepted", "duplicate"]
    jobs["erasure"]()
    assert (texts(timeline, "T-1"), newest_dead_letters(timeline.deployment.store, 9)) == ([], [])

    jobs["compaction"]()
    assert COMPACTIONS.depth(timeline.deployment.store) == 1
    timeline.advance_to("10:00")
    jobs["compaction"]()
    assert UNIQUE.encode() not in stored_bytes(timeline.folder)
    assert COMPACTIONS.depth(timeline.deployment.store) == 0


def test_a_tombstone_outlasts_its_ticket(timeline):
    timeline.classified("P3", body=UNIQUE)
    erase(timeline.deployment, ["T-1"], [], "o1")
    expire(timeline.deployment.store, timeline.wall + 200 * DAY, 90 * DAY, 14 * DAY)
    assert list(timeline.deployment.history().tickets()) == []

    assert timeline.send(*timeline.events) == ["accepted"]

    assert texts(timeline, "T-1") == []


def test_a_ticket_erased_before_it_arrives_is_still_watched(timeline):
    assert erase(timeline.deployment, ["T-1"], [], "o1").erased.not_stored == ["T-1"]

    timeline.at("09:00").classified("P3", body=TAKEOVER)

    evidence = timeline.published(timeline.only("critical_underclassified"))["evidence"]
    assert {seen["text"] for seen in evidence} == {None}


def test_an_erased_customers_old_tickets_stay_out_and_new_ones_are_kept(timeline):
    timeline.at("12:00")
    assert erase(timeline.deployment, [], [CUSTOMER], "o1").erased.unknown_customers == 1

    timeline.ticket("old").at("09:05").message(UNIQUE).at("09:00").opened(body=UNIQUE, customer_id=CUSTOMER)
    timeline.ticket("new").at("13:00").opened(body=KEPT, customer_id=CUSTOMER)
    timeline.send(timeline.event("customer.erased", customer_id="another"))
    sweep(timeline.deployment)

    assert (texts(timeline, "old"), [text.body for text in texts(timeline, "new")]) == ([], [KEPT])


def test_a_customers_tickets_are_found_on_every_day_and_page(timeline):
    for day in ("02", "03"):
        timeline.at(f"2026-03-{day}T09:00")
        opened = [
            timeline.event("ticket.opened", ticket_id=f"{day}-{n}", customer_id=n % 4) for n in range(600)
        ]
        timeline.send(*opened)

    erased = erase(timeline.deployment, [], ["1"], "o1").erased.tickets

    assert set(erased) == {event["ticket_id"] for event in timeline.events if event["customer_id"] == 1}
    assert all(ticket.erased for ticket in TICKETS.get_many(timeline.deployment.store, erased).values())


def cloud_event(**keys):
    return json.dumps({"specversion": "1.0", "type": "ticket.message"} | keys).encode()


LETTERS = {
    "cut short": b'{"ticket_id": "71", "body": "%s' % UNIQUE.encode(),
    "a number": b'{"ticket_id": 71, "body": "%s"}' % UNIQUE.encode(),
    "second of two": b'{"ticket_id": "9"}{"ticket_id": "71", "body": "%s"}' % UNIQUE.encode(),
    "single quotes": repr({"ticket_id": "71", "body": UNIQUE}).encode(),
    "UTF-16": json.dumps({"ticket_id": "71", "body": UNIQUE}).encode("utf-16"),
    "oversize": json.dumps({"body": UNIQUE * 110_000, "ticket_id": "71"}).encode(),
    "envelope": cloud_event(subject="71", data={"subject": "Hello", "body": UNIQUE}),
    "envelope of text": cloud_event(subject="71", data=UNIQUE),
    "base64": cloud_event(data_base64=base64.b64encode(b'{"ticket_id": "71"}').decode()),
    "only a customer": json.dumps({"customer_id": CUSTOMER, "body": UNIQUE}).encode(),
}


@pytest.mark.parametrize("raw", LETTERS.values(), ids=LETTERS)
def test_a_dead_letter_is_reached_however_it_names_its_ticket(timeline, raw):
    other = b'{"ticket_id": "710", "parent_ticket_id": "71"}'
    assert send_raw(timeline, raw) == send_raw(timeline, other) == ["rejected"]

    assert erase(timeline.deployment, ["71"], [CUSTOMER], "o1").erased.dead_letters == 1
    send_raw(timeline, raw)

    assert {letter.raw for letter in newest_dead_letters(timeline.deployment.store, 9)} == {other, b""}


def test_the_preview_names_merged_tickets_that_it_leaves(timeline):
    timeline.ticket("T-2").opened(body=KEPT).merged("T-1").ticket("T-1").opened(body=UNIQUE)

    assert erase(timeline.deployment, ["T-1"], [], "o1").erased.merged_not_included == ["T-2"]
    assert [text.body for text in texts(timeline, "T-2")] == [KEPT]


def test_a_receipt_admits_that_the_files_were_not_rewritten(timeline, monkeypatch):
    def refuse():
        raise Failure("authorization", "this user may not run BGSAVE")

    monkeypatch.setattr(timeline.opened(body=UNIQUE).deployment.store, "compact", refuse)

    receipt = erase(timeline.deployment, ["T-1"], [], "o1")

    assert (receipt.compacted, "BGSAVE" in receipt.problem) == (False, True)
    assert (texts(timeline, "T-1"), COMPACTIONS.depth(timeline.deployment.store)) == ([], 1)


@pytest.mark.parametrize("tickets", [[], [" "], ["x" * 257], ["\ud800"], ["T"] * 1001])
def test_unusable_ids_are_refused(timeline, tickets):
    with pytest.raises(UserError):
        erase(timeline.deployment, tickets, [], "o1")


def test_the_page_erases_only_once_confirmed(timeline):
    client, form = client_of(timeline.ticket("<i>1").opened(body=UNIQUE)), {"tickets": "<i>1\r\n\r\n"}

    shown = client.post("/erasure", data=form).text
    assert ("Erase for good" in shown, "<i>" in shown) == (True, False)
    assert client.post("/v1/erasures/preview", json={"tickets": ["<i>1"]}).json()["texts"] == 1

    assert "files were rewritten" in client.post("/erasure", data=form | {"confirmed": "true"}).text
    assert texts(timeline, "<i>1") == []


CUT = {
    "past the cut": json.dumps({"body": UNIQUE * 110_000, "customer_id": CUSTOMER}).encode(),
    "second ticket": b'{"ticket_id": "9", "body": "%s"}{"ticket_id": "71"}' % (UNIQUE.encode() * 110_000),
    "cut by its sender": b'{"body": "%s", "tick' % UNIQUE.encode(),
}


@pytest.mark.parametrize("raw", CUT.values(), ids=CUT)
def test_a_dead_letter_that_is_cut_before_it_says_whose_it_is_goes_too(timeline, raw):
    others = json.dumps({"body": KEPT * 110_000, "customer_id": "another"}).encode()
    assert send_raw(timeline, raw) == send_raw(timeline, others) == ["rejected"]

    assert erase(timeline.deployment, ["71"], [CUSTOMER], "o1").erased.dead_letters == 1

    stored = stored_bytes(timeline.folder)
    assert [word for word in (UNIQUE, CUSTOMER, KEPT) if word.encode() in stored] == [KEPT]


def test_a_truncated_dead_letter_of_an_erased_customer_is_stored_empty(timeline):
    erase(timeline.at("09:00").deployment, [], [CUSTOMER], "o1")

    assert send_raw(timeline, CUT["past the cut"]) == ["rejected"]

    assert [word for word in (UNIQUE, CUSTOMER) if word.encode() in stored_bytes(timeline.folder)] == []


@pytest.mark.parametrize(("stamp", "swept"), [("09:03", "09:01"), ("09:03", "09:10"), ("20:00", "23:00")])
def test_an_erasure_event_reaches_a_stored_ticket_that_is_stamped_after_it(timeline, stamp, swept):
    timeline.at("09:00").opened(body=UNIQUE, customer_id=CUSTOMER, at=f"2026-03-02T{stamp}:00Z")

    timeline.at("09:01").send(timeline.event("customer.erased", customer_id=CUSTOMER))
    sweep(timeline.advance_to(swept).deployment)

    assert texts(timeline, "T-1") == []


def test_a_ticket_stamped_hours_ahead_is_no_new_ticket_of_an_erased_customer(timeline):
    erase(timeline.at("09:00").deployment, [], [CUSTOMER], "o1")

    timeline.at("09:01").opened(body=UNIQUE, customer_id=CUSTOMER, at="2026-03-02T20:00:00Z")
    timeline.ticket("new").opened(body=KEPT, customer_id=CUSTOMER, at="2026-03-02T09:01:02Z")

    assert (texts(timeline, "T-1"), [text.body for text in texts(timeline, "new")]) == ([], [KEPT])


def test_check_shows_no_text_of_a_ticket_that_stands_before_the_erasure_and_is_stamped_after(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER, customer_id=CUSTOMER, at="2026-03-02T09:03:00Z")
    events = [*timeline.events, timeline.event("customer.erased", customer_id=CUSTOMER)]
    (path := timeline.folder / "events.jsonl").write_text("\n".join(map(json.dumps, events)))

    shown = CliRunner().invoke(build(["check"]), ["check", str(path)]).output

    assert ("T-1" in shown, "never been to" in shown) == (True, False)


def test_an_erasure_that_carries_its_senders_own_event_id_takes_the_whole_ticket(timeline):
    timeline.classified("P3", body=UNIQUE)

    assert timeline.send(timeline.event("ticket.erased", event_id="evt-4711")) == ["accepted"]

    assert texts(timeline, "T-1") == []


def redact(timeline, event_id):
    assert timeline.send(timeline.event("ticket.erased", redacts=event_id)) == ["accepted"]


@pytest.mark.parametrize("arrived", [True, False])
def test_a_redaction_outlasts_its_ticket(timeline, arrived):
    told = [timeline.event("ticket.message", id=body, body=body) for body in (KEPT, UNIQUE)]
    timeline.send(*told[: 2 * arrived])
    redact(timeline, UNIQUE)
    expire(timeline.deployment.store, timeline.wall + 200 * DAY, 90 * DAY, 14 * DAY)
    assert list(timeline.deployment.history().tickets()) == []

    assert timeline.send(*told) == ["accepted"] * 2

    assert [text.body for text in texts(timeline, "T-1") if text.body] == [KEPT]


def test_a_redaction_reaches_the_dead_letter_of_its_event_and_no_other(timeline):
    def unusable(event_id, body):
        assert timeline.send(timeline.event("ticket.message", id=event_id, body=body, author="?")) == [
            "rejected"
        ]

    unusable("m-1", UNIQUE)
    unusable("m-2", KEPT)

    redact(timeline, "m-1")
    sweep(timeline.deployment)
    unusable("m-1", UNIQUE)

    kept = b"".join(letter.raw for letter in newest_dead_letters(timeline.deployment.store, 9)).decode()
    assert KEPT in kept
    assert UNIQUE not in kept
