"""The whole of compose.yaml but Grafana, fed eleven tickets whose every figure can be worked out.

Three replicas are scraped, so a query that added them up would read three times too high.
"""

import time
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from sevwatch.model.time import DAY, MINUTE, rfc3339
from tests.deploy.composing import Stack
from tests.deploy.containers import TAKEOVER, findings_of
from tests.deploy.watching import DASHBOARDS, PANELS, Prometheus
from tests.support.services import eventually, running
from tests.support.standins import StandIns

pytestmark = pytest.mark.timeout(600)

# The call, the model, the confidence and the blind audits. Each is escalated ten minutes after it was
# opened, except the first: a takeover that has waited for forty.
TICKETS = [
    ("P3", "poor", 0.85, ("P1", "P1")),
    ("P2", "poor", 0.85, ("P3", "P3")),
    ("P1", "good", 0.95, ("P1", "P1")),
    ("P2", "good", 0.95, ("P2", "P2")),
    *[("P3", "good", 0.95, ("P3", "P3"))] * 5,
    ("P4", "good", 0.95, ("P4", "P3", "P4")),
    ("P3", "good", 0.55, ()),
]


def traffic(now):
    yield {"type": "agent.action", "at": rfc3339(now), "agent_id": "bot", "action": "model_switch"}
    for number, (call, model, confidence, audits) in enumerate(TICKETS):
        ticket = {"ticket_id": f"T-{number}", "at": rfc3339(now)}
        text = {
            "body": "Hello" if number else TAKEOVER,
            "opened_at": rfc3339(now - (10 if number else 40) * MINUTE),
        }
        keys = {"agent_id": "bot", "model": model, "severity": call, "confidence": confidence}
        yield ticket | text | keys | {"type": "ticket.classified", "seq": 0}
        if number:
            yield ticket | {"type": "ticket.escalated", "seq": 1}
        for turn, severity in enumerate(audits):
            review = {"reviewer": f"reviewer-{turn}", "role": "expert" if turn == 2 else "reviewer"}
            yield (
                ticket
                | review
                | {"type": "ticket.reviewed", "seq": 2 + turn, "severity": severity, "purpose": "audit"}
            )
    # An audit lowers no ruling, so the expert settles the disputed ticket from the queue.
    ruling = {"reviewer": "reviewer-2", "role": "expert", "severity": "P4", "seq": 5}
    yield {"type": "ticket.reviewed", "ticket_id": "T-9", "at": rfc3339(now)} | ruling


@dataclass
class Between:
    low: float
    high: float

    def __eq__(self, value):
        return self.low <= value <= self.high


def exactly(value):
    return pytest.approx(value, abs=1e-4)


def about(n):
    """Prometheus stretches an increase a little past its first and last samples."""
    return Between(n, n * 1.5)


def a_minute(n):
    """Over the ten minutes that rates are taken over here."""
    return about(n / 10)


MISMATCH = {"rate": exactly(100 / 11), "n": 11}
# Besides the two errors, the disputed P4 stood at P3 until the expert ruled.
OVERRIDE = {"rate": 30, "n": 10}
ERRORS = {"rate": 20, "low": Between(1, 3), "high": Between(55, 70), "n": 10}
P1_MISSES = {"rate": 50, "low": Between(0, 5), "high": Between(95, 100), "n": 2}
# Its three reviews are three pairs, of which one agrees.
AGREEMENT = {"rate": exactly(1000 / 12), "low": Between(51, 52), "high": Between(97, 98), "n": 12}
CONFIDENCE = exactly((2 * 0.85 + 8 * 0.95 + 0.55) / 11)
IN_TIME = {"P1": (50, 2), "P2": (100, 1), "P3": (100, 7), "P4": (100, 1)}


def row(name, **columns):
    """Each column is a value with its n."""
    cells = {}
    for column, (value, n) in columns.items():
        cells |= {f"{name}: {column.replace('_', ' ')}": value, f"{name}: {column.replace('_', ' ')} n": n}
    return cells


def interval(name, low, high):
    return {f"{name}: Audited error low": low, f"{name}: Audited error high": high}


# Series that are zero need not be listed.
SHOWN = {
    "Rule-mismatch rate": MISMATCH,
    "Rule-mismatch rate since midnight UTC": MISMATCH,
    "Override rate": OVERRIDE,
    "Override rate since midnight UTC": OVERRIDE,
    "Critical tickets filed as routine": {"tickets": 1},
    "Against the targets": {
        "misclassification: off_target": 1,
        "p1_misclassification: alert": 1,
        "agreement: insufficient": 1,
        "sla_met: alert": 1,
        "confidence: on_target": 1,
    },
    "Misclassification rate": ERRORS,
    "P1 misclassification rate": P1_MISSES,
    "Confirmed P1 misses": {"floor": 50, "n missed": 1},
    "Misclassification against its target": ERRORS | {"target": 2, "alert level": 5},
    "P1 misclassification against its target": P1_MISSES | {"target": 1, "alert level": 1},
    "Filed too low and too high": {"too low": 10, "too high": 10, "n": 10},
    "Mean confidence": {"mean": CONFIDENCE, "mean n": 11, "target": 0.85, "alert level": 0.7},
    "By agent": row(
        "bot",
        Rule_mismatch=(MISMATCH["rate"], 11),
        Override=(30, 10),
        Audited_error=(20, 10),
        P1_missed=(50, 2),
        Confidence=(CONFIDENCE, 11),
    )
    | interval("bot", ERRORS["low"], ERRORS["high"]),
    "By model": row(
        "bot poor",
        Rule_mismatch=(50, 2),
        Override=(100, 2),
        Audited_error=(100, 2),
        P1_missed=(100, 1),
        Confidence=(0.85, 2),
    )
    | interval("bot poor", Between(15, 16), 100)
    | row(
        "bot good",
        Rule_mismatch=(0, 9),
        Override=(12.5, 8),
        Audited_error=(0, 8),
        P1_missed=(0, 1),
        Confidence=(exactly((8 * 0.95 + 0.55) / 9), 9),
    )
    | interval("bot good", 0, Between(36, 50)),
    **{f"{severity} escalated in time": {"rate": rate, "n": n} for severity, (rate, n) in IN_TIME.items()},
    "Escalated in time": {severity: rate for severity, (rate, _) in IN_TIME.items()}
    | {f"{severity} n": n for severity, (_, n) in IN_TIME.items()},
    "Deadline warnings and misses": {"sla_warning": a_minute(1), "sla_missed": a_minute(1)},
    "Time to escalate": {
        f"{severity}: {column}": value
        for severity, n in {"P1": 1, "P2": 1, "P3": 7, "P4": 1}.items()
        for column, value in {"Median": exactly(600), "90th percentile": exactly(840), "n": about(n)}.items()
    },
    "Reviewer agreement": AGREEMENT,
    "Agreement against its target": AGREEMENT | {"target": 90},
    "Audits answered": {"answered": exactly(1000 / 11), "n drawn": 11, "effective n": 10},
    "Waiting for a person": {"reviews": 1, "audits": 1},
    "Overrides": {"raised": a_minute(2), "lowered": a_minute(1)},
    "Replicas": {"known": 3, "answering": 3, "with the store": 3},
    "Time since": {"last event": Between(0.1, 300), "trends ran": Between(0, 60), "timer due": 0},
    "Stored": {"open_tickets": 11, "dead_letters": 1},
    "Events": {"accepted": a_minute(44), "duplicate": a_minute(1), "rejected": a_minute(1)},
    "Kafka lag": {"behind": Between(0, 60), "records": 0},
    "Calls": {"P1": a_minute(1), "P2": a_minute(2), "P3": a_minute(7), "P4": a_minute(1)},
    # Pages: the miss and its deadline. Notices: a warning, a low confidence, a disagreement, the P1 rate.
    "Findings": {"page": a_minute(2), "notify": a_minute(4), "digest": a_minute(3)},
    "Failures": {"timeout": 0},
    "Stated confidence": {"10th percentile": exactly(0.805), "median": exactly(0.93125), "n": about(11)},
    "Oldest unsent message": {"pagerduty": 0, "pagerduty waiting": 0, "kafka topics": 0},
    "Delivery attempts": {"pagerduty sent": Between(0.1, 0.3)},
    "From incident to page": {"pagerduty": Between(0, 60), "pagerduty n": 1},
    "Surges going on": {},
    "Tickets in surges": {},
    "Open incidents": {"page": 1, "notify": Between(1, 4), "silences": 0},
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with StandIns() as outside:
        pagerduty = outside.pagerduty
        dotenv = {f"SEVWATCH_{name.upper()}": value for name, value in pagerduty.settings().items()}
        for stack in running(Stack(tmp_path_factory.mktemp("stack"), dotenv)):
            stack.pagerduty = pagerduty
            yield stack


@pytest.fixture(scope="module")
def fed(stack):
    ports = [stack.ports["8080"], *stack.worker_ports]
    prometheus = Prometheus(stack, ports, stack.services["prometheus"]["command"])
    # The takeover is overdue before the feed has shown that it records escalations, so clocks are forced.
    rubric = "{version: audit-all, sla: {track: all}, reviews: {audits_per_day: 100, first_day_tickets: 11}}"
    (stack.folder / "examples/rubric/rubric.yaml").write_text(rubric)
    eventually(lambda: prometheus.value('sevwatch_rubric_info{version="audit-all"}'), "the edited rubric")
    eventually(lambda: prometheus.value("max(sevwatch_rebuilding)") == 0, "the workers to catch up")
    prometheus.freeze()
    before = SimpleNamespace(
        panels={title: prometheus.panel(title) for title in PANELS}, alerts=prometheus.alerts()
    )
    prometheus.frozen_at = None
    if (left := -time.time() % DAY) < 2 * MINUTE:
        time.sleep(left)
    now = int(time.time())
    events = list(traffic(now))
    sender = stack.client(ports[0], stack.secret("ingest_token"))
    sender.post("/v1/events", json=[*events, events[1], {"type": "nonsense"}]).raise_for_status()
    owner = stack.client(ports[0], stack.secret("token"))
    eventually(lambda: findings_of(owner, kind="p1_misclassification_rate"), "the trend detectors")
    return SimpleNamespace(prometheus=prometheus, owner=owner, before=before, at=now)


def test_an_event_comes_out_as_a_finding_and_a_page(stack, fed):
    [finding] = findings_of(fed.owner, kind="critical_underclassified")

    assert (finding["ticket_id"], finding["rubric_version"]) == ("T-0", "audit-all")
    assert len(eventually(stack.pagerduty.open_pages, "the page")) == 1


def test_before_any_ticket_no_rate_is_drawn_and_nothing_alerts(fed):
    rates = [
        title for title, panel in PANELS.items() if panel["fieldConfig"]["defaults"]["unit"] == "percent"
    ]
    drawn = {name for title in rates for name, value in fed.before.panels[title].items()}

    assert drawn == {"target", "alert level", "n drawn"}
    assert fed.before.alerts <= {"AlertsHeld"}


def test_every_panel_shows_what_the_traffic_implies(fed):
    def shown(title):
        panel = fed.prometheus.panel(title)
        return {name: value for name, value in panel.items() if value or name in SHOWN[title]}

    wrong, deadline = dict.fromkeys(PANELS), time.monotonic() + 90
    while wrong and time.monotonic() < deadline:
        wrong = {title: seen for title in wrong if (seen := shown(title)) != SHOWN[title]}
        time.sleep(1)

    assert wrong == {}
    assert SHOWN.keys() == PANELS.keys()


def test_the_action_is_marked_at_its_time_on_every_dashboard(fed):
    for board in DASHBOARDS:
        [marker] = board["annotations"]["list"]

        assert eventually(lambda marker=marker: fed.prometheus.value(marker["expr"])) == fed.at * 1000


def test_the_rules_fire_for_what_the_traffic_holds(fed):
    implied = {"CriticalMiss", "SlaMissed", "P1MisclassificationHigh", "DeadLetters"}

    assert eventually(lambda: (raised := fed.prometheus.alerts()) >= implied and raised) == implied


def test_every_replica_gives_the_same_figures(stack, fed):
    def figures(port):
        lines = stack.client(port).get("/metrics").text.splitlines()
        return [
            line for line in lines if line.startswith(("sev", "p1", "rev", "esc")) and "_seconds" not in line
        ]

    def agreed():
        api, *workers = map(figures, (stack.ports["8080"], *stack.worker_ports))
        return api if all(worker == api for worker in workers) else None

    assert "severity_misclassification_rate_percent 20.0" in eventually(agreed, timeout=20)


def test_the_api_wants_the_tokens_that_were_made_and_a_restart_keeps_them(stack):
    before = (stack.volume("secrets") / "settings.yaml").read_text()

    stack.make_secrets("secrets-again")

    assert (stack.volume("secrets") / "settings.yaml").read_text() == before
    assert len({stack.secret(name) for name in ("token", "ingest_token", "audit_key")}) == 3
    assert stack.client(stack.ports["8080"]).get("/v1/findings").status_code == 401


def test_the_demo_profile_sends_traffic(stack, fed):
    assert stack.start("demo", "demo-refused").process.wait(60) == 2
    stack.services["demo"]["environment"]["ALERTS_LEAVE"] = ""  # The only destination is a stand-in.
    demo = stack.start("demo")

    demo.wait_until(lambda: "critical_underclassified  DEMO-" in demo.log.read_text())

    assert demo.stop() == 0


def test_members_write_no_file_and_stop_cleanly(stack):
    for member in stack.members:
        member.process.terminate()

    assert [member.process.wait(60) for member in stack.members] == [0, 0, 0]
    assert [path for member in stack.members for path in member.unmounted.iterdir()] == []
