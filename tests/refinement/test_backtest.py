import json

import pytest

from sevwatch.refinement.backtest import backtest
from sevwatch.refinement.patches import as_if_enforced
from tests.support.processes import sevwatch
from tests.support.refinement import BREACH, OUTAGE, RUBRIC, RUBRIC_TEXT, SCAMS

SCAM_RULE = (
    "signals: {scam: {phrases: [gift card]}}\nrules: [{id: scam, rule: IF scam THEN P1, mode: shadow}]"
)


@pytest.fixture
def past(log):
    log.call("P3", BREACH).review("P1").call("P3", OUTAGE).routine(5)
    log.call("P3", SCAMS[0]).review("P1").call("P3", SCAMS[1]).review("P3").call(
        "P3", SCAMS[2], synthetic=True
    )
    log.now = log.now + 2 * 86400
    return log.call("P3", SCAMS[2]).call("P3", "")


def compared(log, patch):
    with log.history() as history:
        return backtest(history, RUBRIC, as_if_enforced(RUBRIC, patch))


def test_a_new_rule_shows_its_gains_and_its_cost(past):
    result = compared(past, SCAM_RULE)

    assert (result.p1s_gained, result.confirmed_p1s_gained, result.false_p1s_gained) == (3, 1, 1)
    assert (result.old.pages_per_day, result.new.pages_per_day, result.new.reviews) == (1, 2.5, 5)
    assert (result.tickets, result.without_text, result.confirmed_p1s_lost) == (10, 1, 0)
    assert [change.ticket_id for change in result.changes] == ["T-11", "T-8", "T-9"]


@pytest.mark.parametrize(
    "patch",
    [
        "rules: [{id: breach, mode: 'off'}]",
        "rules: [{id: breach, mode: shadow}]",
        "rules: [{id: breach, mode: review}]",
        "rules: [{id: breach, rule: IF breach THEN P2}]",
        "rules: [{id: breach, mode: 'off'}, {id: anew, rule: IF breach THEN P1, mode: shadow}]",
        "signals: {breach: {phrases: [break-in]}}",
        "lanes: {critical_underclassified: digest}",
    ],
)
def test_any_way_of_no_longer_paging_a_confirmed_p1_is_a_loss(past, patch):
    result = compared(past, patch)
    assert (result.confirmed_p1s_lost, result.changes[0].ticket_id) == (1, "T-1")


def test_dropping_what_nobody_confirmed_is_no_loss(past):
    result = compared(past, "rules: [{id: outage, mode: 'off'}]")
    assert (result.confirmed_p1s_lost, result.other_p1s_dropped) == (0, 1)


def test_a_loss_exits_1_unless_someone_signs_for_it(past, tmp_path):
    (old := tmp_path / "old.yaml").write_text(RUBRIC_TEXT)
    (new := tmp_path / "new.yaml").write_text("extends: [old.yaml]\nrules: [{id: breach, mode: 'off'}]")
    asked = ("rubric", "backtest", new, past.written(), "--rubric", old)

    refused, signed = sevwatch(*asked), sevwatch(*asked, "--accept-loss", "lead", "--format", "json")

    assert (refused.returncode, signed.returncode) == (1, 0)
    assert "T-1: confirmed P1 lost" in refused.stdout
    assert json.loads(signed.stdout)["loss_accepted_by"] == "lead"
