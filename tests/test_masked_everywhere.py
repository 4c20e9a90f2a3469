"""Card numbers, security codes and passwords reach nothing that is shown or exported."""

import base64
import csv
import json

import msgspec
import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.store.base import STAMP_BYTES
from sevwatch.store.findings import with_text
from sevwatch.store.tables import TEXTS
from sevwatch.streams.dead_letters import describe, newest_dead_letters
from tests.support.access import client_of, stored_bytes

SUBJECT = "Card 5555 5555 5555 4444"
BODY = "There are fraudulent charges on my card 5555-5555-5555-4444, CVV 98765, and my password is tangerine"
SECRETS = ("5555 5555", "5555-5555", "55555555", "98765", "tangerine")


def assert_masked(shown):
    assert [secret for secret in SECRETS if secret in shown] == []
    assert "[card]" in shown


def run(*arguments):
    arguments = list(map(str, arguments))
    result = CliRunner().invoke(build(arguments[:1]), arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def tell_the_story(timeline):
    fields = {"pan": 5555555555554444, "cvv": "98765"}
    timeline.at("09:00").classified("P3", subject=SUBJECT, body=BODY, reasoning=BODY, fields=fields)
    timeline.message(BODY, "staff").reviewed(
        "P1", role="expert", reason=BODY, annotation={"pattern": SUBJECT}
    )
    return timeline


def test_check_masks_every_format_and_its_report(tmp_path):
    table, report = tmp_path / "tickets.csv", tmp_path / "report.html"
    with table.open("w", newline="") as file:
        rows = [
            ("id", "created", "priority", "subject", "body"),
            ("T-1", "2026-03-02 09:00", "P3", SUBJECT, BODY),
        ]
        csv.writer(file).writerows(rows)

    for output in ("text", "jsonl"):
        assert_masked(run("check", table, "--format", output, "--report", report))
    assert_masked(run("check", table, "--format", "json") + report.read_text())


@pytest.mark.parametrize("output", ["text", "json"])
def test_explain_and_eval_mask_the_sentences_that_they_show(tmp_path, output):
    table = tmp_path / "labelled.csv"
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "label", "body"), ("A", "P3", BODY), ("B", "P1", SUBJECT)])

    assert_masked(run("explain", f"{BODY}. Nobody stole {SUBJECT}.", "--format", output))
    assert_masked(run("rubric", "eval", table, "--format", output))


def test_override_reports_and_exports_are_masked(timeline, tmp_path):
    events = tmp_path / "events.jsonl"
    events.write_text("\n".join(map(json.dumps, tell_the_story(timeline).events)))

    assert_masked(run("report", "regressions", events))
    assert_masked(run("report", "overrides", events, "--format", "json"))


def test_the_store_the_api_the_console_the_topics_and_alerts_hold_no_secret(alerting):
    tell_the_story(alerting.restart(alert_text=True)).deliver()
    http, asked = client_of(alerting), {"subject": SUBJECT, "body": BODY}

    for path in (
        "/v1/findings",
        "/v1/tickets/T-1",
        "/v1/incidents/sevwatch:ticket:T-1:1",
        "/tickets/view?id=T-1",
    ):
        assert_masked(http.get(path).text)
    assert_masked(http.post("/v1/explain", json=asked).text)
    assert_masked(http.post("/explain", data=asked).text)
    assert_masked(json.dumps(list(with_text(alerting.store, alerting.findings()))))
    assert_masked(str([alerting.pagerduty.events, alerting.slack.messages]))
    assert b"tangerine" not in stored_bytes(alerting.folder)


def test_an_encoded_mail_is_masked_once_it_is_decoded(timeline):
    head = "MIME-Version: 1.0\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\n"
    timeline.classified("P3", body=head + base64.encodebytes(BODY.encode()).decode())

    assert_masked(client_of(timeline).get("/tickets/view?id=T-1").text)


def test_text_that_was_stored_unmasked_is_masked_when_it_is_loaded():
    stored = bytes(STAMP_BYTES) + msgspec.msgpack.encode({"body": BODY, "quotes": {"fraud": BODY}})

    assert_masked(repr(TEXTS.decode(stored)))


def test_a_dead_letter_is_shown_masked_and_can_still_be_mended(timeline):
    timeline.ticket("4000056655665556").send(timeline.event("ticket.message", body=BODY, author="nobody"))
    [letter] = newest_dead_letters(timeline.deployment.store, 1)

    shown = json.loads(describe(letter)["raw"])

    assert_masked(client_of(timeline).get("/dead-letters").text)
    assert shown["ticket_id"] == "4000056655665556"
    assert timeline.send(shown | {"author": "customer"}) == ["accepted"]
