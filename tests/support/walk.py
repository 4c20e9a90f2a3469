"""A seeded walk through the service's HTTP routes and jobs, with a stand-in pager and a fake clock."""

import random
import re
from contextlib import ExitStack
from html import unescape
from urllib.parse import quote

from fastapi.testclient import TestClient

from sevwatch.model.time import DAY, HOUR, MINUTE, rfc3339
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.jobs.refinement import refinement_jobs
from sevwatch.runtime.service import shared_jobs
from sevwatch.runtime.settings import Settings
from sevwatch.web.access import NAME_COOKIE
from sevwatch.web.app import create_app
from tests.support.emergencies import ALARMS, Acknowledgement, Emergencies
from tests.support.standins import StandIns

RUBRIC = """
extends: []
version: walk-1
signals:
  fire: {phrases: [warehouse is ablaze]}
  flood: {phrases: [cellar is flooded]}
  smoke: {phrases: [smell of smoke]}
rules:
  - {id: fire, rule: IF fire THEN P1, category: [security]}
  - {id: flood, rule: IF flood THEN P1}
  - {id: smoke, rule: IF smoke THEN P1, mode: review}
  - {id: big-order, rule: IF order_value > 1000 THEN P2}
sla: {track: all}
thresholds: {mean_confidence_min_tickets: 3}
reviews: {audits_per_day: 200, first_day_tickets: 1000, calibration_size: 5}
"""
CALM = (
    "Could I have my invoice?",
    "Thanks, it is fixed.",
    "Still not working.",
    "There is a smell of smoke.",
)
LEVELS = ("P1", "P2", "P3", "P4")
AGENT = "triage-bot"
KEEP_TICKETS = 2 * DAY
MONDAY_AT_NINE = 1_772_442_000


class Walk(ExitStack):
    """Each move is a method. `log` has what was done, for the reader of a failure."""

    def __init__(self, folder, seed):
        super().__init__()
        self.random, self.wall = random.Random(seed), float(MONDAY_AT_NINE)
        self.expected, self.tickets, self.sent, self.log = Emergencies(), [], [], []
        self._views = []
        self._outside = self.enter_context(StandIns(lambda: self.wall))
        self.pager = self._outside.pagerduty
        (folder / "rubric.yaml").write_text(RUBRIC)
        self._settings = Settings(
            data_dir=folder / "data",
            rubric=str(folder / "rubric.yaml"),
            keep_tickets=f"{KEEP_TICKETS}s",
            storm_after=2,
            **self._outside.settings(),
            heartbeat_url=self._outside.watchdog.url,
        )
        self._process = self.enter_context(ExitStack())
        self._start()
        self.app = create_app(self.deployment)
        self._client = self.enter_context(TestClient(self.app, "http://127.0.0.1", client=("127.0.0.1", 1)))

    def take(self, steps):
        moves = {
            self.new_ticket: 10,
            self.customer_writes: 8,
            self.staff_act: 10,
            self.agent_calls: 3,
            self.review: 3,
            self.merge: 4,
            self.close_then_report: 2,
            self.storm: 2,
            self.backlog: 1,
            self.look_at_incidents: 3,
            self.acknowledge: 8,
            self.silence: 1,
            self.end_silence: 1,
            self.erase: 2,
            self.act_on_agent: 2,
            self.judge: 1,
            self.send_again: 1,
            self.restart: 1,
            self.wait: 8,
            self.days_pass: 0.5,
            self.run_every_job: 1,
        }
        self.new_ticket()
        for move in self.random.choices(list(moves), list(moves.values()), k=steps):
            move()
            self.let_pass(self.pick(1, 1, 5, 20))

    def pick(self, *choices):
        return self.random.choice(choices)

    def ask(self, method, path, *, name="owner-1", **keys):
        cookie = {"Cookie": f"{NAME_COOKIE}={name.partition('-')[0]}.{name}"}
        answer = self._client.request(method, path, headers=cookie, follow_redirects=False, **keys)
        assert answer.status_code < 500, f"{method} {path}: {answer.text}"
        return answer

    def send(self, kind, ticket=None, skew=None, **keys):
        """Now and then the sender's clock is wrong."""
        if skew is None:
            skew = self.pick(-2 * HOUR, -90, 3 * MINUTE, 40 * MINUTE) if self.random.random() < 0.08 else 0
        at = self.wall + skew
        event = {"type": kind, "at": rfc3339(at), "seq": len(self.sent)} | keys
        if ticket:
            event["ticket_id"] = ticket
            self.expected.hear(event, at, self.wall)
        self.sent.append(event)
        self._note(f"{kind} {ticket} {keys}" + (f" stamped {skew:+} s" if skew else ""))
        assert self.ask("POST", "/v1/events", json=event).json()["rejected"] == []

    def let_pass(self, seconds):
        """Then hold that every unhandled P1 has rung. Rates and pauses may cost it a minute more."""
        self.wall += seconds
        for pause in (3, 12, 45, None):
            self._run(self._urgent_jobs)
            if not (unrung := self.expected.look(self.pager.pages, self.wall)):
                return
            assert pause, f"nobody was woken for {unrung}"
            self.wall += pause

    def new_ticket(self):
        ticket, words = self._new_id(), self._words()
        content = {"body": words, "customer_id": f"c-{self.random.randrange(9)}"}
        content["fields"] = self.pick({}, {}, {"order_value": 2000}, {"order_value": "n/a"})
        if self.random.random() < 0.3:
            self.send("ticket.opened", ticket, **content)
        else:
            self.agent_calls(ticket, **content)

    def agent_calls(self, ticket=None, **keys):
        call = {
            "severity": self.pick(*LEVELS, "P3", "P3", "P7"),
            "confidence": self.pick(0.3, 0.62, 0.62, 0.9, None),
            "model": self.pick("small", "large"),
        }
        self.send("ticket.classified", ticket or self._ticket(), agent_id=AGENT, **call | keys)

    def customer_writes(self):
        self.send("ticket.message", self._ticket(), body=self._words(), author="customer")

    def staff_act(self):
        author = self.pick("staff", "staff", "staff", "customer", "bot")
        kind, keys = self.pick(
            ("ticket.escalated", {}),
            ("ticket.message", {"body": "We are looking into it.", "author": self.pick("staff", "bot")}),
            ("ticket.status", {"status": "resolved", "outcome": self.pick("action_taken", "no_action")}),
            ("ticket.status", {"status": "resolved", "author": author}),
            ("ticket.status", {"status": self.pick("open", "pending"), "author": author}),
        )
        self.send(kind, self._ticket(), **keys)

    def review(self):
        self.send(
            "ticket.reviewed",
            self._ticket(),
            reviewer=self.pick("x", "y", "z"),
            severity=self.pick("P1", *LEVELS),
            role=self.pick("reviewer", "expert"),
            purpose=self.pick("override", "override", "audit", "calibration"),
        )

    def merge(self):
        ticket = self._ticket()
        if (into := self._ticket()) != ticket:
            self.send("ticket.merged", ticket, into=into)

    def close_then_report(self):
        """The helpdesk's clock is ahead of the mail server's."""
        ticket = self._ticket()
        self.send("ticket.status", ticket, self.pick(0, 3 * MINUTE, 3 * MINUTE, HOUR), status="resolved")
        self.let_pass(self.pick(1, MINUTE))
        self.send("ticket.message", ticket, 0, body=self.pick(*ALARMS.values()), author="customer")

    def storm(self, skew=0):
        """Its tickets come a few at a time, and someone may acknowledge in between."""
        for _ in range(self.pick(1, 2, 3)):
            for _ in range(self.pick(1, 2, 4)):
                self.agent_calls(self._new_id(), skew=skew, severity="P3", body=ALARMS["fire"])
            self.let_pass(self.pick(3, 20))
            self.pick(self.acknowledge, self.acknowledge, self.look_at_incidents)()

    def backlog(self):
        self.storm(-3 * HOUR)

    def look_at_incidents(self):
        """Someone opens an incident that pages, and may leave the page open for a while."""
        incidents = self.ask("GET", "/v1/incidents?limit=8").json()["incidents"]
        paging = [each for each in incidents if "pagerduty" in each["destinations"]]
        groups = [each for each in paging if each["members"]]
        if paging:
            shown = self.pick(*paging, *groups * 5)
            members = [shown]
            if shown["members"]:
                members = self.ask("GET", "/v1/incidents", params={"group": shown["key"]}).json()["incidents"]
            self._views.append((shown, {each["ticket_id"] for each in members}, self.expected.step))

    def acknowledge(self):
        if not self._views or self.random.random() < 0.6:
            self.look_at_incidents()
        if self._views:
            shown, saw, step = self._views.pop()
            key = shown["key"]
            answer = self.ask("POST", f"/v1/incidents/{key}/acknowledge?up_to={shown['arrivals']}")
            self._note(f"acknowledged {key}, having seen {sorted(saw)}: {answer.status_code}")
            if answer.is_success:
                self.expected.acknowledgements.append(Acknowledgement(key, saw, step, self.expected.step))

    def silence(self):
        ticket, seconds = self.pick(self._ticket(), None), self.pick(MINUTE, 10 * MINUTE, HOUR)
        asked = {"duration": f"{seconds}s", "reason": "Planned work"}
        asked |= {"tickets": [ticket]} if ticket else self.pick({"rules": ["fire"]}, {"agents": [AGENT]})
        made = self.ask("POST", "/v1/silences", json=asked).raise_for_status().json()
        self.expected.silences[made["id"]] = (ticket, self.wall + seconds)
        self._note(f"silenced {asked}")

    def end_silence(self):
        if self.expected.silences:
            self.ask("DELETE", f"/v1/silences/{self.expected.silences.popitem()[0]}")
            self._note("ended the latest silence")

    def erase(self):
        ticket, customer = self._ticket(), f"c-{self.random.randrange(9)}"
        match self.pick("ticket", "customer", "request"):
            case "ticket":
                self.send("ticket.erased", ticket)
            case "customer":
                self.send("customer.erased", customer_id=customer)
            case _:
                named = {"tickets": [ticket], "customers": [customer]}
                self.ask("POST", "/v1/erasures", json=named).raise_for_status()
                self._note(f"erased {named}")

    def act_on_agent(self):
        action = self.pick("pause", "resume", "fix", "rollback", "model_switch")
        self.send("agent.action", agent_id=AGENT, action=action)

    def judge(self):
        verdict = self.pick("emergency", "unsure", "routine", "failed")
        self.send("ticket.judged", self._ticket(), about="an-event", verdict=verdict)

    def send_again(self):
        recent = [each for each in self.sent[-9:] if each["at"] > rfc3339(self.wall - DAY)]
        self.ask("POST", "/v1/events", json=[*recent, {"type": "ticket.opened", "at": "no time"}])

    def restart(self):
        self._process.close()
        self.wall += self.pick(1, 1, 20 * MINUTE)
        self._note("restarted")
        self._start()
        self.app.state.deployment = self.deployment
        self.wall += 3

    def wait(self):
        self.let_pass(self.pick(MINUTE, 6 * MINUTE, 16 * MINUTE, 31 * MINUTE))

    def days_pass(self):
        self.let_pass(KEEP_TICKETS + 2 * DAY)
        self.run_every_job()

    def run_every_job(self):
        self._note("every job ran")
        # Made afresh, since they rest by the real clock.
        jobs = {job.name: job for job in (*self._jobs, *refinement_jobs(self.deployment))}
        self._run(jobs.values())
        self.expected.expire(self.wall - KEEP_TICKETS)

    def reported_failures(self):
        self.deployment.escalations.save()
        return self.ask("GET", "/v1/failures").json()["failures"]

    def browse(self, name, paths):
        """Open these pages and follow their links, two of each shape. Gives those that opened."""
        waiting, shapes, opened = list(paths), {}, []
        for path in waiting:
            answer = self.ask("GET", path, name=name)
            if answer.status_code < 400:
                opened.append(path)
            for link in map(unescape, re.findall(r'href="(/[^"#]*)', answer.text)):
                followed = shapes.setdefault(frozenset(re.findall(r"^[^?]*|\w+=", link)), set())
                if len(followed) < 2 and link not in waiting:
                    followed.add(link)
                    waiting.append(link)
        return opened

    def ticket_pages(self):
        return [f"/tickets/view?id={quote(ticket)}" for ticket in self.tickets]

    def _start(self):
        opening = open_deployment(self._settings, wall=lambda: self.wall)
        self.deployment = self._process.enter_context(opening)
        loop = self.deployment.loop
        loop.rubrics.adopt_file(loop.given_rubric, self._settings.rubric, self.wall)
        self._jobs = shared_jobs(self.deployment)
        self._urgent_jobs = [job for job in self._jobs if job.every <= 1]
        for close in filter(None, (job.close for job in self._jobs)):
            self._process.callback(close)

    def _run(self, jobs):
        """A job's exception, which the service would report and survive, fails the test."""
        for job in jobs:
            while job.run() or (job.name == "incidents" and job.run()):
                pass

    def _new_id(self):
        self.tickets.append(f"T-{len(self.tickets)}")
        return self.tickets[-1]

    def _ticket(self):
        """Mostly a recent one, so that tickets have long lives, or one that awaits staff."""
        waiting = [each.ticket for _, each in self.expected.open()]
        return self.pick(*self.pick(self.tickets[-4:], self.tickets[-12:], waiting or self.tickets))

    def _words(self):
        return self.pick(*ALARMS.values(), ALARMS["fire"], *CALM)

    def _note(self, what):
        self.log.append(f"{rfc3339(self.wall)} {what}")
