from sevwatch.rules import parse_rubric
from sevwatch.rules.evaluation import Catches, evaluate
from tests.support.labels import RUBRIC, ticket

SMALL = parse_rubric(RUBRIC)


def counts(result, name):
    rule = next(rule for rule in result.rules if rule.id == name)
    return rule.caught, rule.paged, rule.falsely_paged, rule.falsely_queued


def test_each_ticket_counts_once_overall_and_once_for_each_rule():
    result = evaluate(
        SMALL,
        [
            ticket("P1", "We were hacked after a strange login"),
            ticket("P1", "A strange login"),
            ticket("P1", "My money is gone", ticket_id="missed"),
            ticket("P2", "Hello. I hacked a script together after a strange login."),
            ticket("P4", "A strange login"),
            ticket("P3", "Hello"),
        ],
    )

    assert (result.p1_tickets, result.other_tickets) == (3, 3)
    assert result.overall == Catches(caught=2, paged=1, falsely_paged=1, falsely_queued=1)
    assert (counts(result, "breach"), counts(result, "odd")) == ((1, 1, 1, 0), (2, 0, 0, 2))
    assert [miss.id for miss in result.misses] == ["missed"]
    assert [(wrong.rules, wrong.text) for wrong in result.false_pages] == [
        (("breach",), "I hacked a script together after a strange login.")
    ]


def test_a_shadow_rule_is_scored_as_if_enforced_but_catches_nothing():
    result = evaluate(SMALL, [ticket("P1", "Our data leaked"), ticket("P3", "The tap leaked")])

    assert (counts(result, "trial"), result.overall) == ((1, 1, 1, 0), Catches())


def test_a_p2_rule_is_judged_against_p2_and_never_pages():
    result = evaluate(
        SMALL, [ticket(level, "I am furious", order_value=5000) for level in ("P1", "P2", "P3")]
    )

    assert (counts(result, "big"), result.overall) == ((2, 0, 0, 1), Catches())


def test_the_risk_score_catches_without_paging_unless_a_ceiling_caps_it():
    tickets = [ticket("P1", "Hi", customer_impact="all", issue_type=kind) for kind in ("bug", "idea")]

    assert evaluate(SMALL, tickets).overall == Catches(caught=1)


def test_a_rule_that_held_stays_held_when_a_later_message_undoes_it():
    rubric = SMALL.patched("rules: [{id: breach, rule: IF breach AND NOT angry THEN P1}]")

    assert evaluate(rubric, [ticket("P1", "We were hacked", "I am furious")]).overall.paged == 1


def test_unreadable_fields_are_counted():
    tickets = [ticket("P2", "I am furious", order_value=value) for value in ("1.200", "n/a", "5")]

    assert evaluate(SMALL, tickets).unreadable == {"order_value": 2}
