"""Finding stored tickets, on both stores."""

from itertools import islice

from sevwatch.governance.erasure import erase, preview
from sevwatch.governance.retention import expire
from sevwatch.history.index import customer_index
from sevwatch.history.search import Query
from sevwatch.history.tickets import count
from sevwatch.model.time import DAY
from tests.support.timeline import ROUTINE, TAKEOVER

WRITTEN = {
    "curly": "I didn\u2019t order this",
    "straight": "It DIDN'T arrive",
    "french": "L\u2019accès au Café est refusé",
    "html": '<p style="color: red">Wrong <b>par</b>cel &amp; caf&eacute;</p>',
    "secret": "<p>My card is 4111&nbsp;1111&nbsp;1111&nbsp;1111 and my password: hunter22x</p>",
    "chinese": "我的账户被盗了",
    "german": "Falsche Straße, Bestellung ORD-4711-B",
    "long": "Alpha " + "log line " * 30_000 + "omega",
    "T-1": "A chargeback",
    "T-12": "Plan T, 1 chargeback",
}
ASKED = {
    "didn't": "curly straight",
    "didn\u2019t ORDER": "curly",
    "didnt": "curly straight",
    "cafe": "french html",
    "ACCÈS": "french",
    "parcel": "html",
    "alpha omega": "long",
    "color": "",
    "hunter22x": "",
    "4111": "",
    "账户": "chinese",
    "户账": "",
    "strasse ord-4711": "german",
    "ord-471": "",
    "#T-1": "T-1",
    "charge": "T-1 T-12",
    'chargeback OR "parcel': "",
    '* " \x00 ^ _': "",
}


def test_words_are_found_as_they_are_shown(stored, found):
    for ticket_id, body in WRITTEN.items():
        stored.ticket(ticket_id).opened(body=body)

    assert {words: " ".join(sorted(found(stored, words))) for words in ASKED} == ASKED


def test_words_may_be_in_different_messages_but_not_in_reviews_or_reasoning(stored, found):
    stored.classified("P3", subject="Kettle", reasoning="walrus").message("It leaks").reviewed(
        "P2", reason="narwhal"
    )

    assert [found(stored, words) for words in ("kettle leaks", "walrus", "narwhal")] == [["T-1"], [], []]


def test_each_filter_narrows_and_the_latest_received_comes_first(stored, found):
    stored.ticket("c").classified("P3", body=TAKEOVER, model="m1", prompt_version="v1", customer_id="cust-42")
    stored.at("10:00").ticket("a").classified("P2", body=ROUTINE, model="m2", customer_id="cust-421")
    stored.at("11:00").ticket("b").classified("P3", agent_id="other", model="m1", customer_id="cust-42")
    [takeover] = stored.deployment.history().named(["c"])
    rule = next(iter(takeover.state.case.held))[0].id

    assert found(stored) == ["b", "a", "c"]
    assert found(stored, agent="triage-bot") == ["a", "c"]
    assert found(stored, model="m1") == found(stored, customer="cust-42") == ["b", "c"]
    assert found(stored, prompt="v1") == found(stored, rule=rule) == ["c"]
    assert found(stored, severity="P3", agent="other") == ["b"]
    assert found(stored, since=stored.time("10:00"), until=stored.time("11:00")) == ["a"]
    assert found(stored, "login", customer="cust-42", among="open") == ["c"]
    assert found(stored, model="M1") == found(stored, customer="cust") == []


def test_the_index_follows_a_new_call_a_close_and_a_late_event(stored, found):
    stored.ticket("other").opened().at("10:00").ticket("T-1").classified("P3", customer_id="c")
    stored.at("10:01").classified("P2").status("resolved").at("08:00").opened(body="Kettle")

    assert (found(stored, severity="P3"), found(stored, "kettle", severity="P2")) == ([], ["T-1"])
    assert (found(stored), found(stored, "kettle", among="open")) == (["other", "T-1"], [])
    assert found(stored, customer="c", until=stored.time("09:00")) == ["T-1"]


def test_a_search_goes_on_from_its_place_among_tickets_of_one_instant(stored):
    stored.send(*(stored.event("ticket.opened", ticket_id=f"T-{n}", body="Late") for n in range(600)))
    seen = []

    while page := list(islice(stored.deployment.history().find(Query("late"), *seen[-1:]), 270)):
        seen += page

    assert sorted(ticket_id for ticket_id, _ in seen) == sorted(f"T-{n}" for n in range(600))


def test_erasure_takes_the_words_and_the_customer_and_leaves_the_call(stored, found):
    stored.classified("P3", body="Kettle", customer_id="c-1")
    stored.ticket("T-2").classified("P3", body="Kettle", customer_id="c-12")

    erase(stored.deployment, [], ["c-1"], "owner")
    stored.ticket("T-1").message("Kettle again")

    assert (found(stored, "kettle"), found(stored, customer="c-1")) == (["T-2"], [])
    assert count(stored.deployment.store, customer_index("c-1")) == 0
    assert found(stored, "T-1", severity="P3") == ["T-1"]


def test_erasing_a_customer_reads_no_other_ticket(stored, found, monkeypatch):
    stored.classified("P3", customer_id="c-1").ticket("T-2").classified("P3", customer_id="c-2")
    assert found(stored, customer="c-2") == ["T-2"]
    store, read = stored.deployment.store, set()
    original = store.read
    monkeypatch.setattr(store, "read", lambda table, keys: read.update(keys) or original(table, keys))

    erase(stored.deployment, [], ["c-1"], "owner")

    assert read & {"T-1", "T-2"} == {"T-1"}


def test_retention_takes_the_words_and_an_unhandled_p1_keeps_only_its_customer(stored, found):
    stored.classified("P3", body="Kettle", customer_id="c-1")
    stored.ticket("T-2").classified("P3", body=f"Kettle. {TAKEOVER}", customer_id="c-1")

    expire(stored.deployment.store, stored.wall + 200 * DAY, 90 * DAY, 14 * DAY)

    assert (found(stored, "kettle"), found(stored), found(stored, customer="c-1")) == ([], ["T-2"], ["T-2"])
    assert count(stored.deployment.store, customer_index("c-1")) == 1
    assert preview(stored.deployment, [], ["c-1"]).tickets == ["T-2"]
