"""The pages and routes of refinement, as people with different roles use them."""

import html
import re

import pytest

from sevwatch.model.counts import Paired
from sevwatch.store.transaction import read_counts, stored_buckets
from tests.support.access import client_of, token_for
from tests.support.refinement import scores

HOSTILE = "</textarea><script>alert(1)</script>"
PARROT = "My parrot ordered pianos."


@pytest.fixture
def person(timeline):
    """A client for a name such as `expert-1`, whose first word is the role."""
    client, tokens = client_of(timeline.at("09:00")), {}

    def act_as(name):
        tokens[name] = tokens.get(name) or token_for(timeline, name, name.partition("-")[0])
        client.headers["Authorization"] = f"Bearer {tokens[name]}"
        timeline.at(timeline.wall + 1)
        return client

    return act_as


@pytest.fixture
def overridden(timeline, log):
    for _ in range(8):
        log.routine(10).call("P3", f"{PARROT} {html.escape(HOSTILE)}").review(
            "P1", role="expert", reason=HOSTILE
        )
    timeline.at("09:00").send(*log.events)
    return timeline


def report(person):
    return person("viewer").get("/v1/overrides").json()


def backtested(person, **given):
    """What the backtest's page would send on approval."""
    page = person("owner-1").post("/rubric/backtest", data=given).text
    return given | {"tested": re.search(r'name="tested" value="([^"]*)"', page)[1]}


def test_two_reviewers_score_blind_and_an_expert_adjudicates_only_what_differs(overridden, person):
    before, ticket = overridden.findings(), {"ticket_id": "T-88"}
    first = scores(3, 3, 1, 1, 1, 1, pattern=HOSTILE, family="SF1") | {"relations.ignored": "on"}
    assert "T-88" in person("reviewer-1").get("/overrides/score", follow_redirects=True).text
    assert (
        person("reviewer-1").post("/overrides/score", data=ticket | first, follow_redirects=False).status_code
        == 303
    )
    assert "reviewer-1 gave" not in person("expert-2").get("/overrides/score?id=T-88").text
    person("expert-2").post("/v1/overrides/scores", json=ticket | scores(3, 3, 3, 1, 1, 1))
    assert report(person)["to_adjudicate"] == [
        ticket | {"scores": {"effort": {"reviewer-1": 1, "expert-2": 3}}}
    ]

    sheet = person("expert-3").get("/overrides/score?id=T-88").text
    person("expert-3").post("/overrides/score", data=ticket | {"effort": 2})
    found = report(person)

    assert set(re.findall(r'type="radio" name="(\w+)"', sheet)) == {"effort"}
    assert (found["fix_queue"][0]["scores"], found["to_adjudicate"]) == (scores(3, 3, 2, 1, 1, 1), [])
    assert found["fix_queue"][0]["tags"]["relations"] == ["ignored"]
    assert found["agreement"] == {"tickets": 1, "whole_rows": 0, "severity": 1, "burden": 0}
    assert "<script>alert" not in sheet + person("viewer").get("/overrides?order=burden").text
    store = overridden.deployment.store
    assert (overridden.findings(), read_counts(store, stored_buckets(store)).summed(Paired)) == (before, {})


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"ticket_id": "T-1"}, "no such ticket"), ({"ticket_id": "T-88", "effort": 4}, "effort")],
)
def test_scores_need_an_override_and_must_be_on_the_scale(overridden, person, given, cause):
    answer = person("reviewer").post("/v1/overrides/scores", json=given)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)


def test_the_queue_and_the_regression_set_download(overridden, person):
    assert person("viewer").get("/overrides/fix-queue.csv").text.count("\n") == 2
    assert person("expert").get("/overrides/regressions.jsonl").text.count('"expected":"P1"') == 8


def test_a_suggestion_is_backtested_shadowed_promoted_rechecked_and_rolled_back(overridden, person):
    page = person("expert").get("/suggestions?look=true").text
    patch = html.unescape(re.search(r'name="patch" value="([^"]*)"', page)[1])
    tested = backtested(person, patch=patch)
    assert (
        person("expert").post("/v1/rubric/backtest", json={"patch": patch}).json()["confirmed_p1s_gained"]
        == 8
    )
    assert person("expert").post("/rubric/shadow", data={"patch": patch}).status_code == 403

    person("owner-1").post("/rubric/shadow", data=tested | {"note": HOSTILE})
    overridden.ticket("new").classified("P3", body=f"{PARROT} {html.escape(HOSTILE)}")
    [shadow] = person("viewer").get("/v1/rubric").json()["shadow"]
    assert shadow["matched"] == 1
    person("owner-1").post("/rubric/promote", data=backtested(person, rule=shadow["rule"]))
    assert person("owner-1").post("/v1/rubric/recheck", json={}).json()["matched"] == ["new"]

    back = person("owner-2").post("/v1/rubric/rollback", json={}).json()
    assert (back["by"], back["how"]) == ("owner-2", "rolled_back")
    assert "<script>alert" not in page + person("viewer").get("/rubric").text


@pytest.mark.parametrize(
    "patch",
    ["rules: [{id: x, rule: IF THEN}]", "extends: [other.yaml]", "rules: 3", f"- {HOSTILE}", "rules: [3]"],
)
def test_a_mistake_in_a_patch_is_refused_with_its_line(person, patch):
    answer = person("owner-1").post("/rubric/backtest", data={"patch": patch})

    assert answer.status_code == 422
    assert "patch, line 1: " in answer.text
    assert person("owner-1").post("/v1/rubric/shadow", json={"patch": patch}).status_code == 422


def test_an_action_is_marked_and_its_verdict_confirmed_only_as_it_was_seen(overridden, person):
    agent = {"agent_id": "triage-bot"}
    person("expert-1").post("/recovery/actions", data=agent | {"action": "pause", "reason": HOSTILE})
    verdict = person("viewer").get("/v1/recovery", params=agent).json()
    assert (verdict["verdict"], verdict["actions"][0]["by"]) == ("contained", "expert-1")

    decision = agent | {"confirmed": "true", "note": HOSTILE}
    assert (
        person("expert-1").post("/recovery/decisions", data=decision | {"verdict": "recovered"}).status_code
        == 422
    )
    person("expert-1").post("/recovery/decisions", data=decision | {"verdict": "contained"})
    page = person("viewer").get("/recovery", params=agent).text

    assert "Confirmed by expert-1" in page
    assert "<script>alert" not in page


def test_a_shift_is_shown_with_its_comparison_and_open_tickets_until_a_person_closes_it(
    timeline, log, person
):
    timeline.send(
        *log.call("P3", "", 40, model="a", confidence=0.95)
        .call("P3", "", 40, model="b", confidence=0.7)
        .events
    )
    shift = timeline.look_at_trends().only("behaviour_shift")
    page = person("viewer").get("/recovery").text
    assert "40 tickets of this version still open" in page
    assert 'model=a">40 tickets</a> on model a' in page

    person("expert").post("/recovery/close", data={"finding_id": shift.id, "note": "intended"})
    assert timeline.at("09:10").look_at_trends().only("behaviour_shift").status == "resolved"
