"""A name that is neither a signal nor a field is pointed out wherever a rubric is used."""

import json

from sevwatch.store.feed import MAX_NAMES, fields_seen
from tests.releases.record import client
from tests.support.labels import run
from tests.support.timeline import ROUTINE

RULES = """
rules:
  - {id: typo, rule: IF hacked AND tier = gold THEN P1, examples: {no_match: [{fields: {tier: gold}}]}}
  - {id: unused, rule: IF nonesuch THEN P1, mode: 'off'}
"""
SAID = "The name hacked, in the rule typo, is neither a signal nor a field that any "


def test_check_and_rubric_test_name_it(timeline):
    timeline.rubric(RULES)
    event = timeline.event("ticket.classified", severity="P3", body=ROUTINE, fields={"Tier": None})
    (events := timeline.folder / "events.jsonl").write_text(json.dumps(event))
    rubric = timeline.folder / "rubric.yaml"

    for command in (("check", events, "--rubric", rubric), ("rubric", "test", rubric)):
        said = " ".join(run(*command).stdout.split())
        assert SAID in said
        assert said.count("The name ") == 1


def test_the_console_names_it_until_an_event_has_carried_it_under_any_version(timeline):
    timeline.at("09:00").classified("P3", fields={"Tier": "gold"}).rubric(RULES)
    page = client(timeline).get("/rubric").text
    assert (SAID in page, page.count("The name ")) == (True, 1)

    timeline.message("On it.", "staff", fields={"hacked": False})
    assert "The name " not in client(timeline).get("/rubric").text


def test_made_up_names_neither_fill_the_store_nor_crowd_out_a_rules_field(timeline):
    timeline.rubric(RULES).at("09:00")
    for part in range(MAX_NAMES // 50 + 1):
        timeline.opened(fields={f"f{part}_{n}": 1 for n in range(50)})
    seen = fields_seen(timeline.opened(fields={"tier": "gold"}).deployment.store)

    assert (len(seen), "tier" in seen) == (MAX_NAMES + 1, True)
