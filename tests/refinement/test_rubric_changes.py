import pytest

from sevwatch.cli.refinement_options import read_patch
from sevwatch.model.errors import UserError
from sevwatch.refinement import patches
from sevwatch.refinement.proposals import next_version
from sevwatch.refinement.recheck import recheck_open_tickets
from sevwatch.refinement.rubric_changes import adoptions, put_in_force, roll_back
from sevwatch.refinement.shadow_records import shadow_records, shadow_tickets
from sevwatch.rules import load_rubric
from sevwatch.store.audit_log import UNSEALED
from tests.support.refinement import RUBRIC, under_small_rubric
from tests.support.timeline import TAKEOVER

PARROT = "My parrot ordered nine pianos."
PATCH = """
signals: {parrot: {phrases: [parrot]}}
rules: [{id: parrot, rule: IF parrot THEN P1, examples: {match: [A private parrot]}}]
"""


def change(timeline, make, **options):
    old = timeline.deployment.loop.rubric()
    return put_in_force(timeline.deployment, old, make(old), "lead", **options)


def shadow(timeline, patch=PATCH):
    return change(timeline, lambda old: next_version(old, patch, in_shadow=True))


def promote(timeline):
    return change(timeline, lambda old: patches.promoted(old, ["parrot"], "enforce"))


def test_a_shadow_rule_is_counted_and_raises_nothing_whatever_mode_the_patch_names(timeline):
    shadow(timeline.at("09:00"))
    timeline.classified("P3", body=PARROT).ticket("T-2").classified("P1", body=PARROT).reviewed("P1")
    [record] = shadow_records(timeline.deployment)

    assert timeline.kinds() == []
    assert (record.rule, record.matched, record.findings, record.confirmed) == ("parrot", 2, 1, 1)
    assert b"private parrot" not in timeline.deployment.loop.rubric().dump()


@pytest.mark.parametrize(
    "patch",
    [
        "rules: [{id: security-breach, mode: shadow}]",
        "signals: {customer_angry: {phrases: [x]}}\nrules: [{id: x, rule: IF customer_angry THEN P2}]",
        "sla: {track: 'off'}\n" + PATCH,
    ],
)
def test_a_patch_that_would_change_findings_cannot_be_shadowed(timeline, patch):
    with pytest.raises(UserError, match="cannot run in shadow"):
        shadow(timeline, patch)


def test_a_promotion_outlives_a_restart_and_leaves_open_tickets_until_they_are_rechecked(timeline):
    shadow(timeline.at("09:00"))
    timeline.classified("P3", body=PARROT).ticket("ruled").classified("P3", body=PARROT).reviewed("P3")
    timeline.ticket("closed").classified("P3", body=PARROT).status("resolved")
    version = promote(timeline.at("09:05")).version
    timeline.restart().ticket("T-1").message("Any news?")
    assert recheck_open_tickets(timeline.deployment, "lead", dry_run=True).matched == ["T-1"]

    recheck_open_tickets(timeline.deployment, "lead")
    finding = timeline.only("critical_underclassified")

    assert (finding.ticket_id, finding.rubric_version) == ("T-1", version)
    assert timeline.published(finding)["evidence"][0]["text"] == PARROT


def test_what_a_recheck_finds_is_a_miss_and_is_clocked_from_receipt(timeline):
    timeline.rubric("sla: {track: all}").at("09:00").classified("P3", body=PARROT)
    change(timeline.at("11:00"), lambda old: old.patched(PATCH))

    recheck_open_tickets(timeline.deployment, "lead")
    timeline.at("11:01").reviewed("P1", role="expert")

    assert timeline.findings("severity_changed") == []
    assert (timeline.only("override").expected, timeline.only("sla_missed").status) == ("P1", "open")


def test_rechecking_finds_what_an_old_rubric_could_not_read_and_does_so_once(timeline):
    timeline.at("09:00").classified("P3", body=PARROT).ticket("T-2").classified("P3", body=TAKEOVER)
    before = timeline.only("critical_underclassified")
    change(timeline.at("09:05"), lambda old: old.patched(PATCH))
    assert recheck_open_tickets(timeline.deployment, "lead", dry_run=True) == (2, ["T-1"])
    assert timeline.findings("critical_underclassified") == [before]

    assert recheck_open_tickets(timeline.deployment, "lead").matched == ["T-1"]
    assert recheck_open_tickets(timeline.deployment, "lead").matched == []
    old, new = timeline.findings("critical_underclassified")
    assert (old, new.ticket_id, new.at) == (before, "T-1", timeline.time("09:05"))
    assert timeline.published(new)["evidence"][0]["text"] == PARROT


def test_losing_a_confirmed_p1_needs_a_signature(timeline):
    change(timeline.at("09:00"), lambda old: old.patched(PATCH))
    timeline.classified("P3", body=PARROT).reviewed("P1", role="expert")

    def off(old):
        return old.patched("rules: [{id: parrot, mode: 'off'}]")

    with pytest.raises(UserError, match="loses 1 confirmed P1"):
        change(timeline, off)
    change(timeline, off, accept_loss=True)
    assert "parrot" not in timeline.deployment.loop.rubric().rules


def test_each_rollback_goes_one_step_further_and_a_named_version_can_come_back(timeline):
    [first] = adoptions(timeline.deployment)
    second, third = shadow(timeline), promote(timeline)
    steps = [roll_back(timeline.deployment, None, "lead").version for _ in range(2)]

    assert steps == [second.version, first.version]
    with pytest.raises(UserError, match="no earlier version"):
        roll_back(timeline.deployment, None, "lead")
    assert (
        roll_back(timeline.deployment, third.version, "lead").digest
        == timeline.deployment.loop.rubric().digest
    )


def test_a_version_needs_a_person_a_name_of_its_own_and_the_rubric_it_was_made_from(timeline):
    deployment, old = timeline.deployment, timeline.deployment.loop.rubric()
    new = old.patched(PATCH)
    with pytest.raises(UserError, match="name the person"):
        put_in_force(deployment, old, new, " ")
    with pytest.raises(UserError, match="a new name"):
        put_in_force(deployment, old, patches.named(new, old.version), "lead")
    shadow(timeline)
    with pytest.raises(UserError, match="meanwhile"):
        put_in_force(deployment, old, new, "lead")


def test_the_rubric_in_force_can_be_written_out_as_a_file(timeline):
    shadow(timeline)
    rubric = timeline.deployment.loop.rubric()
    (file := timeline.folder / "shown.yaml").write_text(patches.written_out(rubric))
    assert load_rubric(file).digest == rubric.digest


@pytest.mark.parametrize(
    "rewrite",
    ["rules: [{id: parrot, rule: IF parrot AND wings > 2 THEN P1}]", "signals: {parrot: {phrases: [owl]}}"],
)
def test_a_rewritten_shadow_rule_counts_afresh_and_an_untouched_one_goes_on(timeline, rewrite):
    shadow(under_small_rubric(timeline).at("09:00"))
    shadow(timeline, "signals: {piano: {phrases: [piano]}}\nrules: [{id: piano, rule: IF piano THEN P2}]")
    timeline.classified("P3", body=PARROT)
    shadow(timeline.at("09:05"), rewrite)

    assert {each.rule: each.matched for each in shadow_records(timeline.deployment)} == {
        "parrot": 0,
        "piano": 1,
    }
    assert shadow_tickets(timeline.deployment, "parrot", "matched") == []
    assert shadow_tickets(timeline.deployment, "piano", "matched") == ["T-1"]


def test_a_signal_that_a_live_rule_shares_cannot_be_changed_in_shadow(timeline):
    shadow(under_small_rubric(timeline), "rules: [{id: calm, rule: IF NOT breach AND x > 1 THEN P2}]")
    with pytest.raises(UserError, match="cannot run in shadow"):
        shadow(timeline, "signals: {breach: {phrases: [owl]}}")


@pytest.mark.parametrize(
    ("last_lines", "refusal"),
    [
        ("rule: IF owl THEN P9", "line 8: "),
        (
            "rule: IF owl THEN P1\n    examples:\n      match:\n        - An owl\n        - A crow",
            "line 12: .*A crow",
        ),
        ("rule: IF owl THEN P1\n    examples: {no_match: [An owl]}", "line 9: .*should not match"),
    ],
)
def test_a_mistake_or_a_failing_example_is_refused_with_the_line_as_written(tmp_path, last_lines, refusal):
    head = "# Owls\n\nsignals:\n  owl: {phrases: [owl]}\nrules:\n  # why\n  - id: owl\n    "
    (file := tmp_path / "patch.yaml").write_text(head + last_lines)
    with pytest.raises(UserError, match=refusal):
        next_version(RUBRIC, read_patch(file), in_shadow=True)


def test_the_audit_log_says_which_rule_went_to_which_mode(timeline):
    shadow(under_small_rubric(timeline))
    promote(timeline)
    roll_back(timeline.deployment, None, "lead")
    links = UNSEALED.table.listed(timeline.deployment.store, UNSEALED.name)

    assert [act.details["rules"] for link in links for act in link.acts if act.by == "lead"] == [
        {"parrot": "new to shadow"},
        {"parrot": "shadow to enforce"},
        {"parrot": "enforce to shadow"},
    ]
