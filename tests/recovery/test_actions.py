"""A recorded action can be trusted: it is past, it names a real agent, and a mistaken one can be removed."""

import json

import pytest

from sevwatch.governance.audit_export import all_links, entries_of
from sevwatch.model.errors import UserError
from sevwatch.model.facts import Acted
from sevwatch.model.time import HOUR, rfc3339
from sevwatch.recovery.actions import known_agents, mark_action, remove_action
from sevwatch.recovery.verdicts import verdict_now
from sevwatch.store.audit_log import UNSEALED, seal
from sevwatch.streams.intake import admit, relayed_by
from tests.support.refinement import AGENT, BREACH, under_small_rubric


@pytest.fixture
def failed(timeline):
    under_small_rubric(timeline).at("09:00").classified("P3", body=BREACH, agent_id=AGENT)
    return timeline.at("09:10")


def reason(timeline):
    deployment = timeline.deployment
    return verdict_now(deployment.loop, deployment.now(), AGENT, "critical_underclassified").reason


def test_an_action_in_the_future_is_refused_from_a_person_and_from_a_script(failed):
    later, loop = failed.wall + 2 * HOUR, failed.deployment.loop
    event = {"type": "agent.action", "at": rfc3339(later), "agent_id": AGENT, "action": "fix"}

    with pytest.raises(UserError, match="in the future"):
        mark_action(failed.deployment, AGENT, "fix", later)
    assert "in the future" in admit(json.dumps(event).encode(), "http", loop.reader(), failed.wall).reason


def test_one_that_was_stored_ahead_hides_no_recurrence(failed):
    failed.acted("fix")
    ahead = Acted(failed.wall + 2 * HOUR, "ahead", AGENT, "fix")
    failed.deployment.change(lambda batch: batch.add_action(ahead), "test")
    failed.at("09:20").ticket("T-2").classified("P3", body=BREACH, agent_id=AGENT)
    assert reason(failed) == "recurred"


def test_a_mistyped_agent_is_refused_and_a_scripts_is_not_taken_for_known(failed):
    with pytest.raises(UserError, match=f"did you mean '{AGENT}'"):
        mark_action(failed.deployment, "triage-bto", "fix", failed.wall)
    assert known_agents(failed.acted("fix", agent_id="triage-bto").deployment.store) == [AGENT]


def test_a_removed_action_counts_for_nothing_and_can_be_recorded_again(failed):
    deployment, at = failed.deployment, failed.wall
    marked = mark_action(deployment, AGENT, "fix", at, "ann", "a private remark")
    remove_action(failed.at("09:11").deployment, marked, "bob")
    assert reason(failed) == "no_action"
    with pytest.raises(UserError, match="already, by bob"):
        remove_action(deployment, marked, "ann")

    mark_action(failed.at("09:12").deployment, AGENT, "fix", at, "ann", "a private remark")
    acts = [act for link in UNSEALED.table.listed(deployment.store, UNSEALED.name) for act in link.acts]

    assert reason(failed) == "too_few"
    assert [(act.by, act.action) for act in acts if act.subject == AGENT] == [
        ("ann", "fix.recorded"),
        ("bob", "fix.removed"),
        ("ann", "fix.recorded"),
    ]
    assert "private" not in repr(acts)


@pytest.mark.parametrize("order", [1, -1])
def test_a_removal_wins_in_either_order_in_a_file_and_live(timeline, log, order):
    log.call("P3").act("fix", id="f-1").act("fix", removes="f-1")
    log.events[1:] = log.events[1:][::order]
    under_small_rubric(timeline).at("09:00").send(*log.events, *log.events)
    assert reason(timeline) == log.verdict()["reason"] == "no_action"


def send_as_program(timeline, **keys):
    deployment, event = timeline.deployment, timeline.event("agent.action", agent_id=AGENT, **keys)
    sent = admit(json.dumps(event).encode(), relayed_by("bot"), deployment.loop.reader(), timeline.wall)
    return deployment.intake.submit([sent])


def test_an_ingest_token_cannot_take_an_action_back(failed):
    pause = mark_action(failed.deployment, AGENT, "pause", failed.wall, "e1")

    assert send_as_program(failed, action="pause", removes=pause, by="e1") == ["rejected"]

    assert [action.counts for action in failed.deployment.history().actions()] == [True]


def test_the_audit_log_names_the_token_that_vouched_for_an_action(failed):
    send_as_program(failed, action="resume", by="e1", relayed_by="nobody")

    seal(failed.deployment.store)

    entries = (entry for link in all_links(failed.deployment.store) for entry in entries_of(link))
    [entry] = [each for each in entries if each.action == "resume.recorded"]
    assert entry.details.get("relayed_by") == "bot"
