"""Surges in the service and in files. The quiet cases on real messages are in `benchmarks.surges`."""

import json
from itertools import count
from random import Random

import pytest
from typer.testing import CliRunner

from sevwatch.alerts.lookup import open_incidents
from sevwatch.alerts.surges import mark_expected
from sevwatch.cli import build
from sevwatch.demo.surge import SAID
from sevwatch.detectors.surges.surge import MOST_TICKETS, Surge
from sevwatch.history.surges import SURGES
from sevwatch.model.time import DAY, HOUR, MINUTE, rfc3339
from sevwatch.runtime.jobs.surges import SurgeJob, surge_jobs
from tests.support.access import client_of, stored_bytes
from tests.support.alerting import Alerting

ASKED = ("Could you send me the invoice for", "What colours do you have of", "Thanks for sending", "I return")
THINGS = ("the lamp", "a garden chair", "my blue kettle", "two towels", "the bookshelf", "a wool coat", "it")
LOOSE = ("same here", "black screen", "is something up?", "me too", "nothing shows", "what is going on")
SALE = [
    f"{opening} {asked}"
    for opening in ("About the voucher in the winter sale:", "Winter sale voucher,", "Your sale voucher -")
    for asked in ("is it for lamps?", "until when?", "can I use two?", "what discount?", "in shops?", "how?")
]


class Helpdesk(Alerting):
    """It is noon on a Monday."""

    shows_handling = False

    def __init__(self, folder):
        super().__init__(folder)
        self.noon, self.random, self._numbers, self._job = self.time("12:00"), Random(1), count(), None
        self.at(self.noon)

    def close(self):
        self._job = None
        super().close()

    def routine(self, n):
        return [f"{self.random.choice(ASKED)} {self.random.choice(THINGS)}?" for _ in range(n)]

    def tickets(self, texts, start, span, **keys):
        return [
            self.event("ticket.classified", ticket_id=f"T-{number}", at=rfc3339(int(at)), body=text)
            | {"severity": "P3", "customer_id": f"C-{number}"}
            | keys
            for n, (text, number) in enumerate(zip(texts, self._numbers, strict=False))
            for at in [start + n * span / len(texts)]
        ]

    def history(self, per_day, hours=24):
        self.send(*self.tickets(self.routine(per_day), self.noon - hours * HOUR, hours * HOUR))
        return self

    def write(self, texts, span, **keys):
        """From now on, with the detector looking each minute."""
        events, end = self.tickets(texts, self.wall + 1, span, **keys), self.wall + span
        while self.wall < end:
            self.at(self.wall + MINUTE)
            self.send(*(due := [each for each in events if self.time(each["at"]) <= self.wall]))
            del events[: len(due)]
            self.look()
        return self

    def look(self):
        self._job = self._job or SurgeJob(self.deployment)
        self._job.run()
        return self

    def surges(self):
        return self.findings("ticket_surge")


@pytest.fixture
def desk(tmp_path):
    desk = Helpdesk(tmp_path)
    with desk.outside:
        yield desk
        desk.close()


def check(desk, *flags):
    path = desk.folder / "events.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in desk.events))
    return CliRunner().invoke(build(("check",)), ["check", str(path), *flags], catch_exceptions=False).stdout


def test_a_loosely_worded_outage_on_a_small_feed_pages_soon_and_once_and_ends_with_its_rate(desk):
    desk.history(10).write(LOOSE * 5, 40 * MINUTE).deliver()
    desk.restart().write(LOOSE * 10, 80 * MINUTE).deliver()

    [surge] = desk.surges()
    assert (surge.lane, surge.status, surge.details["tickets"]) == ("page", "open", 90)
    assert surge.at - desk.noon <= 16 * MINUTE
    assert desk.pagerduty.actions() == ["trigger"]
    desk.at(desk.wall + 61 * MINUTE).look().deliver()
    assert [each.status for each in desk.surges()] == ["resolved"]
    assert open_incidents(desk.store) == []


def test_one_subject_is_found_in_a_busy_feed_and_a_file_shows_the_same(desk):
    desk.history(250).write(
        [text for pair in zip(SAID, desk.routine(30), strict=True) for text in pair], 3600
    )

    [surge] = desk.surges()
    [found] = json.loads(check(desk, "--format", "json"))["surges"]
    assert (surge.lane, surge.details["found_by"]) == ("page", "subject")
    assert sum(int(each[2:]) % 2 == 0 for each in surge.details["ticket_ids"]) >= 25
    assert (found["id"], found["details"]["ticket_ids"]) == (surge.id, surge.details["ticket_ids"])
    assert 0 <= surge.at - desk.time(found["at"]) < MINUTE
    assert any(found["label"] in said for said in SAID)
    assert "Surges: 1" in check(desk, "--report", desk.folder / "report.html")
    assert "on one subject" in (desk.folder / "report.html").read_text()


def test_only_slack_gets_the_words_and_an_erasure_takes_them(desk):
    desk.history(10).write([f"The zebra page is blank, mail me at me{n}@example.com" for n in range(12)], 420)
    desk.deliver()
    [surge], client = desk.surges(), client_of(desk)

    slack, pager = (json.dumps([each.json for each in to.requests]) for to in (desk.slack, desk.pagerduty))
    assert ("zebra" in slack, "@example.com" in slack) == (True, False)
    assert ("Ticket surge" in pager, "zebra" in pager) == (True, False)
    assert "zebra" in client.get(f"/surges/{surge.id}").text
    assert client.post("/v1/erasures", json={"tickets": surge.details["ticket_ids"]}).is_success
    assert client.get(f"/v1/surges/{surge.id}").json()["label"] is None
    assert b"zebra" not in stored_bytes(desk.folder / "data")
    assert 'sevwatch_open_surges{lane="page"} 1.0' in client.get("/metrics").text


@pytest.mark.parametrize(
    ("texts", "span", "keys"),
    [
        pytest.param(LOOSE * 5, 600, {"customer_id": "C-1"}, id="one customer"),
        pytest.param([f"Job {n} failed" for n in range(30)], 600, {"customer_id": None}, id="one text"),
        pytest.param(LOOSE * 5, 600, {"subject": "Automatic reply: Hello"}, id="auto-replies"),
        pytest.param(LOOSE * 5, 600, {"synthetic": True}, id="test events"),
        pytest.param(LOOSE * 5, 20, {}, id="stamped at once"),
        pytest.param(LOOSE * 5, 600, {"opened_at": "2026-03-02T08:00:00Z"}, id="an agent's backlog"),
    ],
)
def test_a_crowd_that_is_none_stays_quiet(desk, texts, span, keys):
    desk.history(10).write(texts, span, **keys).write([], 300)

    assert desk.surges() == []


def test_many_tickets_in_the_usual_mix_are_an_import(desk):
    assert desk.history(60).write(desk.routine(150), 600).surges() == []


def test_the_first_hours_are_quiet_though_old_tickets_are_heard_of(desk):
    old = [rfc3339(desk.noon - n * DAY) for n in range(1, 6)]
    desk.send(*(desk.tickets(["Any news?"], desk.noon, 0, opened_at=at)[0] for at in old))

    assert desk.history(3, hours=3).write(LOOSE * 5, 600).surges() == []


@pytest.mark.parametrize(("late", "lanes"), [(30 * MINUTE, ["page"]), (3 * HOUR, [])])
def test_a_surge_survives_a_short_delay_and_is_history_after_a_long_one(desk, late, lanes):
    desk.history(10).at(desk.noon + late).look()
    desk.send(*desk.tickets(LOOSE * 4, desk.noon, 600))
    desk.at(desk.wall + 30).look()

    assert [(each.lane, each.status, each.at) for each in desk.surges()] == [
        (lane, "open", desk.wall) for lane in lanes
    ]


def test_tickets_that_are_handled_as_p1_do_not_page_again(desk):
    [surge] = desk.history(10).write(LOOSE * 4, 600, severity="P1").surges()

    assert (surge.lane, surge.details["handled"]) == ("notify", True)


def test_without_the_encoder_volume_still_pages(desk):
    desk.deployment.loop.encoder.warning = "It is missing."

    assert [each.lane for each in desk.history(10).write(LOOSE * 4, 600).surges()] == ["page"]


def test_a_surge_marked_as_expected_ends_its_incident_and_hides_no_outage(desk):
    [sale] = desk.history(200).write(SALE, 300).deliver().surges()

    assert mark_expected(desk.deployment, sale.id, "owner-1").expected == "marked by owner-1"
    assert open_incidents(desk.write(SALE, 300).deliver().store) == []
    desk.write([text for pair in zip(SAID, SALE, strict=False) for text in pair], 300)
    assert [(each.status, each.lane) for each in desk.surges()] == [("resolved", "page"), ("open", "page")]


@pytest.mark.parametrize("by", ["a slip", "the rubric"])
def test_a_surge_that_was_not_expected_after_all_pages(desk, by):
    if by == "the rubric":
        desk.rubric(
            "surges: {expected: [{name: S, starts: 2026-03-02T11:00:00Z, ends: 2026-03-03T00:00:00Z}]}"
        )
    [surge] = desk.history(10).write(SALE, 600).deliver().surges()
    mark_expected(desk.deployment, surge.id, "ann")
    assert open_incidents(desk.deliver().store) == []

    mark_expected(desk.deployment, surge.id, "ann", undo=True)

    [incident] = open_incidents(desk.write(SALE, 300).deliver().store)
    assert [(each.id, each.lane) for each in incident.findings] == [(surge.id, "page")]
    assert desk.pagerduty.actions()[-1] == "trigger"


@pytest.mark.parametrize(("words", "lane"), [("[voucher]", "digest"), ("[refund]", "page")])
def test_the_rubric_can_announce_a_surge(desk, words, lane):
    planned = f"{{name: Sale, starts: 2026-03-02T11:00:00Z, ends: 2026-03-03T00:00:00Z, words: {words}}}"
    desk.rubric(f"surges: {{expected: [{planned}]}}").history(10).write(SALE, 600)

    assert [each.lane for each in desk.surges()] == [lane]


def test_a_surge_is_listed_and_marked_by_command_and_expires_with_its_tickets(desk):
    [surge] = desk.history(10).write(LOOSE * 4, 600).surges()

    def run(*words):
        arguments = ["surges", *words, "--data", str(desk.folder / "data")]
        return CliRunner().invoke(build(("surges",)), arguments, catch_exceptions=False).stdout

    assert surge.id in run("list")
    assert "It is expected" in run("expect", surge.id)
    assert "It is expected" not in run("expect", surge.id, "--undo")
    assert client_of(desk).post("/v1/surges/none/expected").status_code == 404
    desk.at(desk.noon + 91 * DAY).look()
    for job in surge_jobs(desk.deployment):
        job.run()
    assert (desk.surges(), SURGES.get(desk.store, surge.id)) == ([], None)


def test_a_huge_surge_counts_each_ticket_once_and_lists_a_bounded_number():
    surge = Surge("s", 0, 0, True, 0.1, [])
    receipts = [(n // 4, f"T-{n}") for n in range(3 * MOST_TICKETS)]

    for start in range(0, len(receipts), 500):
        surge.add(receipts[max(0, start - 6000) : start + 500])

    assert (surge.count, len(surge.tickets), surge.began) == (len(receipts), MOST_TICKETS, 0)
