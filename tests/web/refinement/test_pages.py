"""The pages and routes of refinement, as people with different roles use them."""

import html
import re

import pytest

from sevwatch.failures.repairs import GaveUp, attempt
from sevwatch.model.counts import Paired
from sevwatch.store.transaction import read_counts, stored_buckets
from sevwatch.streams.http_client import Reply, accepted
from tests.support.access import client_of, token_for
from tests.support.refinement import scores, under_small_rubric

HOSTILE = "</textarea><script>alert(1)</script>"
PARROT = "My parrot ordered pianos."


@pytest.fixture
def person(timeline):
    """A client for a name such as `expert-1`, whose first word is the role."""
    client, tokens = client_of(under_small_rubric(timeline).at("09:00")), {}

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


def patterns(person):
    return [(each["pattern"], each["occurrences"], each["scored"]) for each in report(person)["fix_queue"]]


def test_a_name_goes_to_the_whole_pattern_unless_one_ticket_is_moved(overridden, person):
    def name(reviewer, ticket_id, pattern, **more):
        sheet = scores(3, 3, 1, 1, 1, 1, ticket_id=ticket_id, pattern=pattern, **more)
        person(reviewer).post("/overrides/score", data=sheet)

    name("reviewer-1", "T-88", "Parots")
    assert patterns(person) == [("Parots", 8, 1)]
    name("reviewer-2", "T-77", "Parrots")
    assert patterns(person) == [("Parrots", 8, 2)]
    name("reviewer-2", "T-66", "Pianos", whole_pattern="false")
    assert patterns(person) == [("Parrots", 7, 2), ("Pianos", 1, 1)]


def test_an_erased_ticket_is_skipped_and_takes_no_scores(overridden, person):
    person("owner-1").post("/v1/erasures", json={"tickets": ["T-88"]})
    refused = person("reviewer").post("/v1/overrides/scores", json={"ticket_id": "T-88", "effort": 1})

    assert (refused.status_code, "erased" in refused.json()["detail"]) == (422, True)
    assert "Score T-77" in person("reviewer").get("/overrides/score", follow_redirects=True).text


def test_each_figure_links_to_as_many_tickets_as_it_says(timeline, log, person):
    patch = "signals: {parrot: {phrases: [parrot]}}\nrules: [{id: parrot, rule: IF parrot THEN P1}]"
    person("owner-1").post("/v1/rubric/shadow", json={"patch": patch})
    log.call("P3", n=2).review("P4", role="expert").call("P3", PARROT, 3).review("P1", role="expert")
    timeline.send(*log.act("fix").call("P3").call("P1", n=2).events)
    viewer, linked = person("viewer"), re.compile(r'href="(/\w+/(?:tickets|findings)\?[^"]*)">(.*?)</a>')

    for path in ("/overrides", "/rubric", "/recovery?agent_id=triage-bot"):
        figures = linked.findall(viewer.get(path).text)
        assert len(figures) >= 3
        for address, label in figures:
            said = re.search(r"\b\d+\b", re.sub(r"<h3>.*</h3>|<[^>]*>", " ", label))[0]
            assert viewer.get(html.unescape(address)).text.count("/tickets/view?id=") == int(said), address


def test_the_api_approves_only_what_was_tested_and_a_dry_run_changes_nothing(timeline, person):
    owner, patch = person("owner-1"), {"patch": "rules: [{id: outage, mode: review}]"}
    tested = {"tested": owner.post("/v1/rubric/backtest", json=patch).json()["tested"]}
    other = {"patch": "rules: [{id: breach, mode: review}]"}

    assert "not the change" in owner.post("/v1/rubric/promote", json=other | tested).json()["detail"]
    version = owner.post("/v1/rubric/promote", json=patch | tested).json()["version"]
    assert owner.post("/v1/rubric/rollback", json={"dry_run": True}).json()["edits"] == [
        {"what": "rule outage", "before": "mode: review", "after": "mode: enforce"}
    ]
    assert timeline.deployment.loop.rubric().version == version


def test_resending_a_dead_letter_is_on_record(person):
    event = {"type": "ticket.opened", "ticket_id": "T-1", "at": "2026-03-02T08:00:00Z"}
    person("owner-1").post("/v1/events", json=event | {"at": "soon"})
    [letter] = person("owner-1").get("/v1/dead-letters").json()["dead_letters"]
    person("owner-2").post(f"/v1/dead-letters/{letter['id']}/replay", json=event)
    entry = person("owner-1").get("/v1/audit-log").json()["entries"][0]

    assert (entry["by"], entry["action"], entry["subject"]) == ("owner-2", "dead_letter.resent", letter["id"])
    assert entry["details"] == {"type": "ticket.opened", "ticket_id": "T-1", "mended": True}


def test_an_erasure_warns_only_of_typed_ids_and_gives_no_receipt_for_nothing(timeline, person):
    owner, sure = person("owner-1"), {"confirmed": "true"}
    owner.post(
        "/v1/events", json={"type": "ticket.opened", "ticket_id": "T-9", "customer_id": "c-1", "at": "?"}
    )
    assert "c-1</textarea>" in owner.get("/erasure?customer_id=c-1").text

    receipt = owner.post("/erasure", data=sure | {"customers": "c-1"}).text
    nothing = owner.post("/erasure", data=sure | {"customers": "c-2"}).text
    timeline.opened(body=PARROT, customer_id="c-2", at="2026-03-02T08:00:00Z")

    assert ("Erased by" in receipt, "Check the ids" in receipt) == (True, False)
    assert ("Erased by" in nothing, "Check the ids" in nothing) == (False, True)
    assert PARROT not in owner.get("/v1/tickets/T-1").text


@pytest.mark.parametrize(
    ("status", "shown"), [(500, "Server error"), (429, "Rate limit"), (408, "Slow or down")]
)
def test_a_failure_is_listed_as_what_it_was(timeline, person, status, shown):
    with pytest.raises(GaveUp) as gave_up:
        attempt(lambda: accepted(Reply(status, b"", None)), "webhook", sleep=lambda seconds: None)
    timeline.deployment.escalations.report(gave_up.value.escalation)
    timeline.deployment.escalations.save()
    assert f">{shown}<" in person("viewer").get("/failures").text
