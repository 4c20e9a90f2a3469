"""Words that wait in the store for the rest of their trace."""

import pytest

from sevwatch.governance.erasure import erase, preview
from sevwatch.streams.otlp.waiting import TRACES
from tests.support.otlp import chat, says
from tests.support.timeline import ROUTINE, TAKEOVER

TICKET, CUSTOMER = {"ticket.id": "T-1"}, {"customer.id": "c-quokka"}
SECRETS = "My card is 4111 1111 1111 1111 and my password is swordfish9."
LEAK = """
signals: {live_key: {phrases: [sk_live_0123456789abc]}}
rules: [{id: live-key, rule: IF live_key THEN P1}]
"""


def on_disk(traced):
    return b"".join(path.read_bytes() for path in (traced.folder / "data").iterdir() if path.is_file())


def misses(traced):
    return traced.findings("critical_underclassified")


def test_secrets_are_masked_before_they_are_stored_and_a_repeated_message_is_kept_once(traced):
    noted = {"ticket.subject": SECRETS, "ticket.cvv": "x737x", "triage.reasoning": SECRETS}
    traced.export(traced.span(chat(SECRETS, "Thinking.") | noted, 2, parent=1))
    traced.export(traced.span({"ticket.body": SECRETS}, 2, parent=1, trace=2))

    assert traced.deployment.store.size(TRACES.name) == 2
    assert not any(secret in on_disk(traced) for secret in (b"4111 1111", b"swordfish9", b"x737x"))

    traced.export(traced.span(chat(SECRETS, "P3") | TICKET))
    [text] = traced.texts()
    assert text.body == "My card is [card] and my password is [secret]"


@pytest.mark.parametrize("is_example", [False, True])
def test_the_rules_still_see_what_was_masked_unless_it_was_an_example(traced, is_example):
    prompt = [says("user", "Your page shows sk_live_0123456789abc")]
    prompt += [says("assistant", "P1"), says("user", ROUTINE)] * is_example
    traced.rubric(LEAK).export(traced.span(chat(prompt, "P3"), 2, parent=1))
    traced.export(traced.span(TICKET))

    assert len(misses(traced)) == (not is_example)


def test_a_field_that_a_rule_compares_is_not_taken_for_a_card(traced):
    traced.rubric('rules: [{id: key-account, rule: IF account = "4111111111111111" THEN P1}]')
    traced.export(traced.span(chat(ROUTINE, "P3") | {"ticket.account": "4111111111111111"}, 2, parent=1))
    traced.export(traced.span(TICKET))

    assert len(misses(traced)) == 1


@pytest.mark.parametrize("named", [(["T-1"], []), ([], ["c-quokka"])])
def test_an_erasure_takes_the_waiting_words_and_leaves_the_page(traced, named):
    noted = {"ticket.nickname": "quokka", "ticket.url": "https://example.com/quokka"}
    traced.export(
        traced.span(chat(f"I am quokka. {TAKEOVER}", "P3") | TICKET | CUSTOMER | noted, 2, parent=1)
    )
    traced.export(traced.span(chat("I am wombat.", "P3") | {"ticket.id": "T-2"}, 2, parent=1, trace=2))
    assert preview(traced.deployment, *named).matched

    erase(traced.deployment, *named, "owner")
    assert b"quokka" not in on_disk(traced)

    traced.export(traced.span(chat("I am quokka.", "Thinking.") | TICKET, 3, parent=1))
    traced.wait(11)
    assert b"quokka" not in on_disk(traced)
    assert len(misses(traced)) == 1
    assert [text.body for text in traced.texts("T-2")] == ["I am wombat."]


def test_a_customers_erasure_reaches_words_that_have_no_ticket_yet(traced):
    traced.export(traced.span(chat("I am numbat.", "P3") | CUSTOMER, 2, parent=1))

    erase(traced.deployment, [], ["c-quokka"], "owner")

    assert b"numbat" not in on_disk(traced)
