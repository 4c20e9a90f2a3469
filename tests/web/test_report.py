import json
import subprocess
import sys

from tests.support.processes import sevwatch
from tests.support.timeline import TAKEOVER


def report(tmp_path, *events):
    lines = "\n".join(event if isinstance(event, str) else json.dumps(event) for event in events)
    done = sevwatch("check", "-", "--report", tmp_path / "report.html", stdin=lines)
    assert done.returncode == 0, done.stderr
    return (tmp_path / "report.html").read_text().partition("<main>")[2]


def call(ticket_id, time, **keys):
    return {
        "type": "ticket.classified",
        "ticket_id": ticket_id,
        "at": f"2026-03-02T{time}:00Z",
        "severity": "P3",
    } | keys


def test_it_opens_on_the_missed_p1s_and_accounts_for_every_row(tmp_path):
    html = report(tmp_path, call("T-1", "09:00", body=TAKEOVER), call("T-2", "10:35"), '{"type": "nonsense"}')

    order = [
        "1 likely missed P1 in 2 tickets",
        "T-1",
        "a password reset",
        "1h 35m and waiting",
        "Pages per day",
    ]
    assert sorted(order, key=html.index) == order
    assert "3 read, 2 accepted, 0 duplicate, 1 rejected" in html
    assert 'class="chart"' in html


def test_finding_nothing_is_not_called_proof(tmp_path):
    html = report(tmp_path, call("T-1", "09:00", body="Please send me the invoice."))

    assert "no proof that none was missed" in html
    assert html.count(">Not measured</span>") == 5


def test_it_does_not_load_the_web_framework():
    code = "import sys, sevwatch.web.report; print({'fastapi', 'starlette'} & set(sys.modules))"

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
