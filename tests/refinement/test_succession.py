"""What becomes of the version in force when its file is edited, and when sevwatch is upgraded."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from threading import Barrier

import pytest
from structlog.testing import capture_logs

from sevwatch.model.errors import UserError
from sevwatch.refinement.rubric_changes import adoptions, put_in_force, roll_back
from sevwatch.rules import Rubric, load_rubric, succession
from sevwatch.rules.layers import shipped_data
from sevwatch.rules.released import released
from sevwatch.runtime.service import running
from sevwatch.store.rubrics import Adoption, StoredRubrics, adopt
from sevwatch.store.transaction import transact
from tests.releases.test_releases import FORMATS, reopened

PARROT = "signals: {parrot: {phrases: [parrot]}}\nrules: [{id: parrot, rule: IF parrot THEN P1}]\n"
VIP = "rules: [{id: vip, rule: IF vip THEN P2}]\n"


def in_force(timeline):
    return timeline.deployment.loop.rubric()


def promote(timeline, patch):
    old = in_force(timeline)
    return put_in_force(timeline.deployment, old, old.patched(patch), "lead")


def start(timeline):
    with running(timeline.restart().deployment, []):
        return adoptions(timeline.deployment)


def stored_in_format_1(timeline, *patches, name="default"):
    """The first patch is the rubric file, and the others are promotions."""
    rubric = Rubric.restore(json.dumps({"format": 1, "rubric": released(name)}).encode())
    versions = []
    for at, patch in enumerate(patches or [""]):
        rubric = rubric.patched(patch) if patch else rubric
        adoption = Adoption(at, rubric.digest, rubric.version, "lead", "promoted" if at else "file")
        last_file = None if at else rubric
        transact(
            timeline.deployment.store,
            "test",
            partial(adopt, rubric=rubric, adoption=adoption, last_file=last_file),
        )
        versions.append(rubric)
    return versions


def test_editing_the_file_keeps_what_was_promoted_again_and_again(timeline):
    promote(timeline.rubric(VIP), PARROT + "sla: {limits: {P1: 5m}}")
    in_force(timeline.rubric("sla: {limits: {P2: 1h}}"))
    rubric = in_force(timeline.rubric("version: third\nsla: {limits: {P2: 2h}}"))

    assert ("parrot" in rubric.rules, "vip" in rubric.rules) == (True, False)
    assert (rubric.policy.sla.limits["P1"], rubric.policy.sla.limits["P2"]) == (300, 7200)
    assert adoptions(timeline.deployment)[-1].note == (
        "File third, with these promotions kept: rule parrot, signal parrot, sla.limits.P1."
    )


def test_the_file_wins_where_both_changed_a_thing(timeline):
    promote(timeline.rubric("sla: {limits: {P1: 20m}}"), "sla: {limits: {P1: 5m}}")
    rubric = in_force(timeline.rubric("version: second\nsla: {limits: {P1: 10m}}"))

    assert (rubric.version, rubric.policy.sla.limits["P1"]) == ("second", 600)
    assert adoptions(timeline.deployment)[-1].note == "The file overrules these promotions: sla.limits.P1."


def test_a_promotion_that_was_copied_into_the_file_leaves_with_it(timeline):
    promote(timeline.rubric(""), PARROT)
    in_force(timeline.rubric(PARROT))

    assert "parrot" not in in_force(timeline.rubric(VIP)).rules


def test_promotions_that_do_not_fit_the_file_do_not_stop_the_service(timeline):
    promote(timeline.rubric("words: {bird: [parrot]}"), "signals: {bird: {patterns: [<bird>]}}")

    assert "bird" not in in_force(timeline.rubric(VIP)).spec.signals
    assert "were dropped: signal bird" in adoptions(timeline.deployment)[-1].note


def test_after_a_roll_back_a_restart_changes_nothing_and_an_edit_brings_all_of_the_file(timeline):
    promote(timeline.rubric(""), PARROT)
    promote(timeline.rubric(VIP), "sla: {limits: {P1: 5m}}")
    for _ in range(2):
        roll_back(timeline.deployment, None, "lead")
    assert "vip" not in in_force(timeline.restart()).rules

    rubric = in_force(timeline.rubric(VIP + "sla: {limits: {P2: 1h}}"))
    assert ({"vip", "parrot"} <= rubric.rules.keys(), rubric.policy.sla.limits["P1"]) == (True, 1800)


@pytest.mark.parametrize("name", ["default", "payments"])
def test_an_unedited_rubric_becomes_todays_at_the_first_start_only(timeline, name):
    [old] = stored_in_format_1(timeline, name=name)
    assert in_force(timeline.restart()).digest == old.digest
    with capture_logs() as logs:
        _, upgrade = start(timeline)

    assert (upgrade.digest, upgrade.by, upgrade.how) == (load_rubric(name).digest, "sevwatch", "upgraded")
    assert [line["note"] for line in logs if "note" in line] == [upgrade.note]
    assert len(start(timeline)) == 2
    assert timeline.deployment.loop.rubrics[old.digest].dump() == old.dump()


def test_an_upgrade_keeps_the_owners_edits_and_the_lists_they_name(timeline, monkeypatch):
    today = {
        "words": {"my": ["my"]},
        "signals": {"fraud": {"phrases": ["fraud"]}, "customer_angry": {"phrases": ["furious"]}},
        "rules": [{"id": "fraud", "rule": "IF fraud THEN P1"}],
    }
    monkeypatch.setattr(succession, "shipped_data", lambda _: today)
    edits = "signals: {customer_angry: {phrases: [grr]}, own: {patterns: ['<stranger> opened']}}\n"
    stored_in_format_1(timeline, "", edits + "rules: [{id: fraud, mode: review}]")
    note, rubric = start(timeline)[-1].note, in_force(timeline)
    reading, _ = rubric.read(None, "Grr. Someone opened it. This is fraud.", None)

    assert reading.signals == ("customer_angry", "fraud", "own")
    assert [(rule.text, rule.mode) for rule in rubric.rules.values()] == [("IF fraud THEN P1", "review")]
    assert note == (
        "Brought up to date with the shipped default: 17 rules, 18 signals and 178 word lists changed."
        " These shipped parts were edited, and are kept so: rule fraud (mode), signal customer_angry."
    )


def test_an_upgrade_that_would_not_be_valid_leaves_the_version_in_force(timeline, monkeypatch):
    monkeypatch.setattr(succession, "shipped_data", lambda _: {"rules": []})
    stored_in_format_1(timeline, "risk: {systemic_risk: {signals: {fraud: 5}}}")
    with capture_logs() as logs:
        assert len(start(timeline)) == 1

    assert "there is no signal 'fraud'" in logs[0]["why"]


def test_a_promotion_outlives_the_upgrade_of_its_file_and_the_file_wins_afterwards(timeline):
    stored_in_format_1(timeline, VIP, "signals: {customer_angry: {phrases: [swindle]}}")
    assert [each.how for each in start(timeline.rubric(VIP))] == ["file", "promoted", "upgraded"]
    wanted = load_rubric().patched("signals: {customer_angry: {phrases: [swindle]}}")
    assert in_force(timeline.rubric("")).digest == wanted.digest

    rubric = in_force(timeline.rubric("signals: {customer_angry: {phrases: [con]}}"))
    assert rubric.spec.signals["customer_angry"].phrases == ("con",)


def test_rolling_back_across_an_upgrade_goes_a_step_each_time_and_stays_up_to_date(timeline):
    stored_in_format_1(timeline, "", PARROT, VIP)
    start(timeline)
    promote(timeline, "sla: {limits: {P1: 5m}}")
    steps = [roll_back(timeline.deployment, None, "lead").digest for _ in range(3)]
    today = load_rubric()

    assert steps == [today.patched(PARROT).patched(VIP).digest, today.patched(PARROT).digest, today.digest]
    assert in_force(timeline).digest == today.digest
    with pytest.raises(UserError, match="no earlier version"):
        roll_back(timeline.deployment, None, "lead")


def test_a_rubric_that_owes_nothing_to_the_shipped_ones_is_left_alone():
    data = {"words": {"my": ["my", "our"]}, "rules": [{"id": "fraud", "rule": "IF fraud THEN P1"}]}
    stored = Rubric.restore(json.dumps({"format": 1, "rubric": data}).encode())

    assert succession.after_upgrade(stored) == (stored, "")


def test_workers_that_start_at_once_upgrade_once(timeline, monkeypatch):
    stored_in_format_1(timeline)
    store, together, calls = timeline.deployment.store, Barrier(3), count()

    def once_all_have_read(name):
        if next(calls) < together.parties:
            together.wait(60)
        return shipped_data(name)

    monkeypatch.setattr(succession, "shipped_data", once_all_have_read)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda now: StoredRubrics(store).upgrade(now), (10, 11, 12)))

    assert [each.how for each in adoptions(timeline.deployment)] == ["file", "upgraded"]


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_a_released_store_is_upgraded_and_its_findings_stay(store, tmp_path, request):
    timeline = reopened(FORMATS[0], store, tmp_path, request)
    request.addfinalizer(timeline.close)
    before = timeline.findings()
    start(timeline)

    assert in_force(timeline).digest == load_rubric().patched("version: released").digest
    assert timeline.findings() == before
