"""Ten times the merges, versions or reopenings take at most fifteen times the work, counted in calls."""

import cProfile
from contextlib import ExitStack

import pytest

from benchmarks.side_by_side import growth
from benchmarks.side_by_side.growth import DOWN, START, event
from sevwatch.history.search import Query
from sevwatch.history.tickets import StoredHistory
from sevwatch.monitor.step import step
from sevwatch.streams import batch, pacing
from tests.support.timeline import TAKEOVER, Timeline


def calls(run):
    with cProfile.Profile() as profile:
        run()
    return sum(entry.callcount for entry in profile.getstats())


def work(tmp_path_factory, way, shape, n):
    return calls(way(tmp_path_factory.mktemp("growth"), list(shape(n))))


def chain(n):
    """Each ticket is merged into the next."""
    for each in range(n):
        yield event("classified", f"T-{each}", each, severity="P3", body=DOWN)
        yield event("merged", f"T-{each}", each + 1.5, into=f"T-{each + 1}")


@pytest.mark.parametrize("shape", [growth.merges, chain, growth.versions, growth.reopens])
def test_a_file_costs_in_line_with_its_size(tmp_path_factory, shape):
    _, none, few, many = (work(tmp_path_factory, growth.from_a_file, shape, n) for n in (1, 1, 41, 401))

    assert many - none <= 15 * (few - none)


@pytest.fixture
def outage(tmp_path):
    """Returns a deployment in which so many tickets are merged into one."""
    (tmp_path / "rubric.yaml").write_text(growth.RUBRIC)
    opened = []

    def outage(n):
        timeline = Timeline(tmp_path / str(len(opened)), rubric=str(tmp_path / "rubric.yaml"))
        opened.append(timeline)
        timeline.advance_to(START + 60).send(*growth.merges(n))
        return timeline

    yield outage
    for timeline in opened:
        timeline.close()


def one_more(name, opened=60):
    return (
        event("classified", name, opened, severity="P3", body=DOWN),
        event("merged", name, 60, into="outage"),
    )


def test_one_more_merge_costs_the_same_however_many_came_before(outage):
    small, large = outage(50), outage(500)

    assert calls(lambda: large.send(*one_more("new"))) <= 1.5 * calls(lambda: small.send(*one_more("new")))


def test_reading_a_history_judges_a_family_once(outage):
    def read(timeline):
        loop = timeline.deployment.loop
        return calls(
            lambda: list(StoredHistory(loop.store, loop.rubrics, loop.rubric(), START + 60).tickets())
        )

    assert read(outage(100)) <= 15 * read(outage(10))


def test_a_waiting_merge_holds_no_page_and_ends_as_one_that_did_not_wait(outage, monkeypatch):
    waiting, prompt = outage(50), outage(50)
    waiting.send(*one_more("new"))
    assert [finding.lane for finding in waiting.findings() if finding.ticket_id == "new"] == ["page"]
    waiting.restart().advance_to(START + 3600)

    monkeypatch.setattr(pacing, "LARGE", 1000)
    prompt.send(*one_more("new"))
    prompt.advance_to(START + 3600)

    assert waiting.findings(withdrawn=True) == prompt.findings(withdrawn=True)
    assert waiting.only("sla_missed").ticket_id == "outage"


@pytest.fixture
def looping(tmp_path):
    """Returns a deployment in which one ticket has been reopened 30 times, an event at a time."""
    (tmp_path / "rubric.yaml").write_text(
        growth.RUBRIC.replace("rules:", "  breach: {phrases: [we were hacked]}\nrules:")
        + "  - {id: breach, description: A breach, rule: IF breach THEN P1}"
    )
    with ExitStack() as stack:

        def looping(name):
            timeline = Timeline(tmp_path / name, rubric=str(tmp_path / "rubric.yaml")).advance_to(START)
            stack.callback(timeline.close)
            for each in growth.reopens(30):
                timeline.advance_to(each["at"]).send(each)
            return timeline

        yield looping


def test_a_flood_on_one_ticket_is_judged_less_often_and_ends_the_same(looping, monkeypatch):
    steps = []
    monkeypatch.setattr(batch, "step", lambda *given: steps.append(1) or step(*given))
    paced = looping("paced")
    paced_steps = len(steps)
    monkeypatch.setattr(pacing, "LARGE", 1000)
    prompt = looping("prompt")

    assert paced_steps < len(steps) - paced_steps
    assert paced.restart().advance_to(START + 32).findings() == prompt.advance_to(START + 32).findings()
    assert [name for name, _ in paced.deployment.history().find(Query(rule="outage"))] == ["T-1"]


def test_new_evidence_in_a_flood_does_not_wait(looping):
    timeline = looping("paced")

    timeline.send(event("message", "T-1", 30.5, author="customer", body="We were hacked."))

    assert any("breach" in finding.rules for finding in timeline.findings())


def test_a_merge_never_waits_past_the_deadline_that_it_brings(outage):
    timeline = outage(200)
    timeline.send(*one_more("old", opened=60.5 - 1800))

    assert timeline.advance_to(START + 61).only("sla_missed").ticket_id == "outage"


def test_a_reply_that_waits_to_be_judged_is_not_taken_for_one_stamped_ahead(timeline):
    timeline.at("09:00").classified("P1", body=TAKEOVER)
    timeline.send(*(timeline.event("ticket.message", body="Noted.", author="bot", seq=n) for n in range(99)))
    late = timeline.at("09:00:00.2").event("ticket.message", body=TAKEOVER)
    timeline.at("09:00:00.4").message("We are on it.", author="staff").at("09:00:00.6").send(late)

    [past] = timeline.advance_to("09:01").deployment.history().tickets()
    assert past.state.clock.met_at == timeline.time("09:00:00.4")
