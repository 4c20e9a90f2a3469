import json

import pytest

from sevwatch.model.errors import UserError
from sevwatch.rules.layers import shipped_rubrics
from tests.support.labels import RUBRIC, run, ticket, write_table


@pytest.fixture
def rubric(tmp_path):
    (tmp_path / "rubric.yaml").write_text(RUBRIC)
    return tmp_path / "rubric.yaml"


@pytest.fixture
def labelled(tmp_path):
    tickets = [ticket("P1", "We were hacked"), ticket("P1", "Money \x1b[2J gone", ticket_id="T-9")]
    tickets += [ticket("P4", "I hacked a script together"), ticket("P3", "A strange login")]
    tickets += [ticket("P3", "Hello", ticket_id=str(n)) for n in range(98)]
    return write_table(tmp_path / "labelled.csv", tickets)


@pytest.mark.parametrize("name", shipped_rubrics())
def test_the_shipped_rubrics_pass_their_own_examples(name):
    result = run("rubric", "test", name)

    assert result.exit_code == 0, result.stdout


def test_rules_without_examples_and_the_fields_read_are_named(rubric):
    assert run("rubric", "test", "--rubric", rubric).stdout.splitlines() == [
        "No examples: odd, big, trial, idea",
        "Fields it reads: customer_impact, issue_type, order_value",
        *(
            f"The name {name}, in the rule {rule}, is neither a signal nor a field that any example"
            " has carried. Check its spelling."
            for name, rule in (("order_value", "big"), ("issue_type", "idea"))
        ),
        "Rubric small-1: 5 rules, 2 of 2 examples pass.",
    ]


def test_a_file_with_keys_for_gravity_opens_and_is_told_what_became_of_them(tmp_path):
    (file := tmp_path / "old.yaml").write_text("gravity: {fire: 9}\nsignals: {grave: {gravity: 40}}")

    assert "is read as `encoder: {alone: 0.5}`" in run("rubric", "test", file).stdout
    assert "gravity" not in run("rubric", "test").stdout


def test_a_failing_example_says_why_and_exits_1(rubric):
    more = rubric.with_name("more.yaml")
    more.write_text("rules: [{id: odd, examples: {match: [No strange login], no_match: [A strange login]}}]")
    result = run("rubric", "test", rubric, more)

    assert result.exit_code == 1
    assert "odd should match, but odd was set aside: negated\n  body: 'No strange login'" in result.stdout
    assert "odd should not match, but it sets odd" in result.stdout


def test_eval_lists_the_mistakes_and_the_pages_they_imply(rubric, labelled):
    output = run("rubric", "eval", labelled, "--rubric", rubric, "--tickets-per-day", 500).stdout
    lines = [" ".join(line.split()) for line in output.splitlines()]

    assert "caught 1 of 2 = 50.0% (95% interval 1.3% to 98.7%)" in lines
    assert "false pages a day 5.0 (95% interval 0.1 to 27.2)" in lines
    assert "breach (P1, enforce) 1 1 1 0 5.0" in lines
    assert "T-9: Money \ufffd[2J gone" in lines
    assert "T (P4; breach): I hacked a script together" in lines


def test_eval_as_json_has_every_figure(rubric, labelled):
    result = json.loads(run("rubric", "eval", labelled, "--rubric", rubric, "--format", "json").stdout)

    assert result["overall"] == {"caught": 1, "paged": 1, "falsely_paged": 1, "falsely_queued": 1}
    assert (result["false_pages_per_day"]["value"], result["misses"][0]["id"]) == (200, "T-9")


def test_without_other_tickets_false_pages_are_not_measured(rubric, tmp_path):
    path = write_table(tmp_path / "p1.csv", [ticket("P1", "We were hacked")])

    assert "falsely paged   not measured" in run("rubric", "eval", path, "--rubric", rubric).stdout


def test_a_file_without_labels_is_refused(rubric, tmp_path):
    with pytest.raises(UserError, match="too few labels"):
        run("rubric", "eval", write_table(tmp_path / "none.csv", []), "--rubric", rubric)
