import json

import pytest

from sevwatch.governance.erasure import sweep
from sevwatch.judge.jobs import Asker
from sevwatch.runtime.metrics.totals import total_metrics
from sevwatch.store.tables import FAILURES, last_event_at
from sevwatch.streams.intake import admit, relayed_by
from sevwatch.streams.loop import stopped_at
from sevwatch.streams.suspects import ABOUT_REVIEWS
from tests.support.standins.judge import completion
from tests.support.standins.server import Reply
from tests.support.timeline import ROUTINE, Timeline

HINT = "There is an odd charge on my statement."
FRAUD = "This is about my stolen card."
PAGE, REVIEW = "critical_underclassified", "suspected_underclassified"


def failures(timeline):
    return [found.trace[-1].message for found in FAILURES.listed(timeline.deployment.store, FAILURES.name)]


def counted(timeline):
    [family] = [m for m in total_metrics(timeline.deployment.store, []) if "judge" in m.name]
    return {sample.labels["verdict"]: sample.value for sample in family.samples if sample.value}


def record_input(timeline, monkeypatch):
    """Every event that passes the intake, as a topic would keep it."""
    topic, submit = [], timeline.deployment.intake.submit
    monkeypatch.setattr(timeline.deployment.intake, "submit", lambda new: topic.extend(new) or submit(new))
    return topic


def replayed(topic, folder, rubric_file):
    """The findings of a deployment with no judge that reads the input a day later."""
    again = Timeline(folder / "again", rubric=rubric_file)
    again.wall += 86400 * 2
    for event in topic:
        again.deployment.loop.apply([event], stopped_at(event.at.timestamp()))
    found = again.findings()
    again.close()
    return found


def test_it_is_off_unless_set(timeline, rubric_file):
    timeline.restart(rubric=rubric_file).at("03:00").classified("P3", body=HINT)
    assert timeline.kinds() == [REVIEW]
    assert ABOUT_REVIEWS.depth(timeline.deployment.store) == 0


def test_an_emergency_pages_and_gets_the_p1_clock_from_the_message(judged):
    timeline = judged().at("03:00").classified("P3", body=HINT).status("open")
    assert timeline.kinds() == [REVIEW]
    timeline.at("03:00:04").work()

    page = timeline.only(PAGE)
    assert (page.lane, page.rules, page.categories) == ("page", ("possible-fraud", "judge"), ("financial",))
    assert timeline.published(page)["evidence"][0]["text"] == HINT
    assert page.summary.endswith("The judge read it as an emergency.")
    assert timeline.advance_to("03:31").only("sla_missed").due_at == timeline.time("03:30")
    assert counted(timeline) == {"emergency": 1}
    assert last_event_at(timeline.deployment.store) == timeline.time("03:00")


@pytest.mark.parametrize("verdict", ["routine", "unsure"])
def test_any_other_verdict_leaves_the_review_as_it_is(judged, model, verdict):
    model.verdict = verdict
    timeline = judged(judge_holds_pages=True).at("03:00").classified("P3", body=HINT)
    before = timeline.findings()
    assert timeline.work().message("Any news?").work().findings() == before
    assert len(model.requests) == 1


def test_only_fresh_suspects_with_their_text_are_sent(judged, model):
    timeline = judged().at("03:00")
    timeline.ticket("routine").classified("P3", body=ROUTINE)
    timeline.ticket("pages").classified("P3", body=FRAUD)
    timeline.ticket("filed-right").classified("P1", body=HINT)
    timeline.ticket("by-field").classified("P3", body=ROUTINE, fields={"possible_fraud": True})
    timeline.ticket("erased").classified("P3", body=HINT).send(timeline.event("ticket.erased"))
    timeline.ticket("backlog").at("02:30").classified("P3", body=HINT)
    timeline.ticket("suspect").at("03:00").classified("P3", body="It came with the box dented.")

    sweep(timeline.deployment)
    timeline.work()

    assert [ticket["alarming_sentences"] for ticket in model.tickets()] == [["It came with the box dented."]]
    assert "A parcel arrived crushed" in model.requests[0].json["messages"][0]["content"]


def test_an_erased_customer_is_not_sent_while_the_search_for_their_tickets_is_due(judged, model):
    timeline = judged().at("03:00").classified("P3", body=HINT, customer_id="c-1")
    timeline.send(timeline.event("customer.erased", customer_id="c-1"))
    timeline.work()
    assert not model.requests


@pytest.mark.parametrize("ruled_first", [True, False])
def test_a_ruling_outranks_the_judge_whichever_comes_first(judged, ruled_first):
    timeline = judged().at("03:00").classified("P3", body=HINT).status("open")
    timeline.at("03:01") if ruled_first else timeline.work().at("03:01")
    timeline.reviewed("P3", role="expert").at("03:02").work().advance_to("04:00")

    assert not [finding for finding in timeline.findings() if finding.status == "open"]
    assert timeline.kinds() == [REVIEW if ruled_first else PAGE]


def test_workers_share_the_rate_limit(judged, model):
    timeline = judged(judge_per_minute=2).at("03:00")
    for n in range(5):
        timeline.ticket(f"T-{n}").classified("P3", body=HINT)
    deployment = timeline.work().deployment
    other = Asker(deployment.settings, deployment.loop, ABOUT_REVIEWS, lambda: True)
    assert not other.run()
    other.close()
    assert len(model.requests) == 2
    assert len(timeline.at("03:01:01").work().findings(PAGE)) == 4


def test_a_429_pauses_the_judge_and_the_review_is_tried_again(judged, model):
    model.script(Reply(429, retry_after=120))
    timeline = judged().at("03:00").classified("P3", body=HINT).work()
    assert timeline.at("03:01:59").work().kinds() == [REVIEW]
    assert timeline.at("03:02:01").work().kinds() == [PAGE]


def test_one_writer_cannot_use_up_the_limit(judged, model):
    model.verdict = "routine"
    timeline = judged().at("03:00").classified("P3", body=HINT).work()
    for minute in range(1, 9):
        timeline.at(f"03:0{minute}").message(HINT).work()
    assert len(model.requests) == 5


def test_an_ingest_token_cannot_post_a_verdict(judged):
    timeline = judged()
    raw = json.dumps(timeline.event("ticket.judged", about="e-1", verdict="emergency")).encode()
    letter = admit(raw, relayed_by("agent"), timeline.deployment.loop.reader(), timeline.wall)
    assert letter.reason == "type: a judge's verdict needs the owner role"


@pytest.fixture
def holding(judged, model):
    model.verdict = "routine"
    return judged(judge_holds_pages=True).at("03:00")


def test_a_routine_page_is_held_down_to_a_review_with_no_p1_clock(holding):
    holding.classified("P3", body=FRAUD).status("open").at("03:00:02").work().advance_to("04:00")

    [review] = holding.findings(withdrawn=True)
    assert (review.kind, review.lane, review.expert_review_status) == (REVIEW, "notify", "pending")
    assert holding.published(review)["evidence"][0]["text"] == FRAUD
    assert counted(holding) == {"held": 1}


@pytest.mark.parametrize("verdict", ["emergency", "unsure"])
def test_any_other_verdict_lets_the_page_go_at_once(holding, model, verdict):
    model.verdict = verdict
    assert holding.classified("P3", body=FRAUD).kinds() == []
    assert holding.work().only(PAGE).at == holding.time("03:00")


@pytest.mark.parametrize(
    "keys",
    [
        {"body": "It caught fire."},
        {"body": f"{FRAUD} The reader smells burnt."},
        {"body": "It came with the seal broken."},
        {"body": f"{FRAUD} It came with the seal broken."},
        {"body": FRAUD, "fields": {"Fraud": "yes"}},
        {"body": FRAUD, "fields": {"amount_lost": 20000}},
        {"body": FRAUD, "fields": {"issue_type": "breach"}},
    ],
)
def test_safety_fields_and_own_signals_page_without_the_judge(holding, model, keys):
    assert holding.classified("P3", **keys).only(PAGE).lane == "page"
    assert holding.work().kinds() == [PAGE]
    assert not model.requests


def test_a_ticket_with_no_severity_to_fall_back_on_pages_without_the_judge(holding):
    assert holding.classified("soonish", body=FRAUD).only(PAGE).lane == "page"


@pytest.mark.parametrize("held_first", [True, False])
@pytest.mark.parametrize(
    "then",
    [
        lambda t: t.reviewed("P1"),
        lambda t: t.message("Now it caught fire."),
        lambda t: t.message("Checked.", author="bot", fields={"fraud": True}),
        lambda t: t.message("Checked.", author="bot", fields={"amount_lost": 20000}),
    ],
)
def test_a_reviewer_a_field_or_a_danger_ends_a_wait_or_a_hold(holding, then, held_first):
    holding.classified("P3", body=FRAUD)
    if held_first:
        holding.work()
    then(holding.at("03:00:03"))
    assert holding.only(PAGE).status == "open"
    assert holding.work().only(PAGE).lane == "page"


def test_more_alarming_words_after_a_hold_are_judged_afresh(holding, model):
    holding.classified("P3", body=FRAUD).work().at("03:05").message("I repeat: a stolen card!")
    assert holding.kinds() == [REVIEW]
    model.verdict = "emergency"
    assert holding.work().kinds() == [PAGE]


def test_a_dismissed_hold_stays_dismissed(holding):
    holding.classified("P3", body=FRAUD).work().at("03:05").reviewed("P3", role="expert")
    holding.at("03:06").classified("P3", body=FRAUD).work().advance_to("04:00")
    assert [(f.kind, f.status) for f in holding.findings()] == [(REVIEW, "resolved")]


def test_the_wait_ends_by_a_stored_timer_even_with_the_judge_gone(holding):
    holding.classified("P3", body=FRAUD).at("03:00:05").message("Again, a stolen card.")
    holding.restart(judge_url=None, judge_holds_pages=False)
    assert holding.advance_to("03:00:09.5").kinds() == [PAGE]


def test_further_messages_do_not_extend_the_wait(holding):
    holding.classified("P3", body=FRAUD).at("03:00:08").message("Again, a stolen card.")
    assert holding.advance_to("03:00:09.5").kinds() == [PAGE]


def test_the_wait_ends_while_the_monitors_clock_stands(holding):
    holding.classified("P3", body=FRAUD).wall += 9.5
    assert holding.work("waiting pages").kinds() == [PAGE]


def test_stale_backlog_pages_without_a_wait(holding, model):
    assert holding.at("02:40").classified("P3", body=FRAUD).work().only(PAGE)
    assert not model.requests


def test_a_late_verdict_takes_no_page_back_here_or_in_a_replay(holding, monkeypatch, tmp_path, rubric_file):
    topic = record_input(holding, monkeypatch)
    holding.classified("P3", body=FRAUD).at("03:00:02").work("judge of pages")
    page = holding.advance_to("03:00:10").only(PAGE)

    assert holding.at("03:19").work().findings(withdrawn=True) == [page]
    assert [event.verdict for event in topic[1:]] == ["routine", "failed"]
    assert replayed(topic, tmp_path, rubric_file) == [page]


def test_a_posted_verdict_takes_no_page_back(judged):
    timeline = judged().at("03:00").classified("P3", body=FRAUD, id="e-1").at("03:00:01")
    timeline.send(timeline.event("ticket.judged", about="e-1", verdict="routine", holds_page=True))
    assert timeline.kinds() == [PAGE]


@pytest.mark.parametrize(("body", "verdict", "kind"), [(HINT, "emergency", PAGE), (FRAUD, "routine", REVIEW)])
def test_a_replay_gives_the_same_findings(
    holding, model, monkeypatch, tmp_path, rubric_file, body, verdict, kind
):
    model.verdict, topic = verdict, record_input(holding, monkeypatch)
    holding.classified("P3", body=body).at("03:00:02").work()
    assert replayed(topic, tmp_path, rubric_file) == [holding.only(kind)]


@pytest.mark.parametrize("fault", [Reply(503), Reply(429), Reply(None), completion("Routine, I think.")])
def test_on_a_fault_the_page_is_the_one_without_a_judge(holding, model, tmp_path, rubric_file, fault):
    model.down = fault
    for ticket in ("T-1", "T-2"):
        holding.ticket(ticket).classified("P3", body=FRAUD).work()
    plain = Timeline(tmp_path / "plain", rubric=rubric_file).at("03:00")
    plain.send(*holding.events)

    assert len(holding.findings()) == 2
    assert holding.findings(withdrawn=True) == plain.findings()
    assert counted(holding) == {"failed": 2}
    assert failures(holding)
    assert len(set(failures(holding))) == len(failures(holding))
    plain.close()
