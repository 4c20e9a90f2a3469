import csv
import json

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.demo.traffic import POOR, Traffic
from sevwatch.model.errors import UserError
from sevwatch.model.time import rfc3339
from tests.support.processes import sevwatch
from tests.support.timeline import ROUTINE, TAKEOVER

START = 1_772_442_000


def event(ticket_id, kind="classified", minute=0, **keys):
    return {"type": f"ticket.{kind}", "ticket_id": ticket_id, "at": rfc3339(START + 60 * minute)} | keys


MISSED = event("T-1", severity="P3", subject="Help \x1b[2J", body=TAKEOVER)


@pytest.fixture
def check(tmp_path):
    def run(events, *flags):
        path = tmp_path / "events.jsonl"
        path.write_text("".join((e if isinstance(e, str) else json.dumps(e)) + "\n" for e in events))
        return CliRunner().invoke(
            build(("check",)), ["check", str(path), *map(str, flags)], catch_exceptions=False
        )

    return run


def test_the_text_opens_on_the_missed_p1_and_then_the_pages_per_day(check):
    text = check([MISSED, event("T-2", minute=95, severity="P3", body=ROUTINE)]).stdout
    assert text.startswith("Likely missed P1s: 1\n  T-1  2026-03-02 09:00  still waiting after 1h 35m")
    assert text.index(TAKEOVER) < text.index("rule account-takeover") < text.index("Pages per day by rule")
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("until", "kinds"),
    [
        ([], ["critical_underclassified"]),
        (["--until", "2026-03-02T09:25:00Z"], ["critical_underclassified", "sla_warning"]),
        (["--until", "2026-03-02T10:30:00+01:00"], ["critical_underclassified", "sla_warning"]),
        (["--until", "2026-03-02T08:00:00Z"], []),
    ],
)
def test_the_clock_stops_at_the_last_event_or_at_until(check, until, kinds):
    lines = check([event("T-0", "escalated"), MISSED], "--format", "jsonl", *until).stdout.splitlines()
    assert [json.loads(line)["kind"] for line in lines] == kinds


def test_every_row_is_accounted_for(check, tmp_path):
    rows = [
        MISSED,
        "{broken",
        MISSED,
        event("T-1", "reviewed", reviewer="r", severity="P9"),
        event("T-2", "opened"),
    ]
    summary = json.loads(check(rows, "--format", "json", "--rejects", tmp_path / "rejects.csv").stdout)
    assert summary["input"] == {"read": 5, "accepted": 2, "duplicate": 1, "rejected": 2}
    assert summary["tickets"] == 2
    listed = csv.DictReader((tmp_path / "rejects.csv").read_text().splitlines())
    assert sorted((row["row"], row["result"]) for row in listed) == [
        ("2", "rejected"),
        ("3", "duplicate"),
        ("4", "rejected"),
    ]


@pytest.mark.parametrize(
    ("fail_on", "status"),
    [("page", 1), ("any", 1), ("notify", 1), ("sla_missed", 0), ("override,critical_underclassified", 1)],
)
def test_fail_on(check, fail_on, status):
    assert check([MISSED], "--fail-on", fail_on).exit_code == status


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--until", "noon"], "--until"),
        (["--fail-on", "bad"], "--fail-on"),
        (["--rejects", "/"], "cannot write"),
    ],
)
def test_a_wrong_flag_is_named(check, flags, cause):
    with pytest.raises(UserError, match=cause):
        check([MISSED], *flags)


def test_an_input_is_never_overwritten(check, tmp_path):
    with pytest.raises(UserError, match="is an input"):
        check([MISSED], "--report", tmp_path / "events.jsonl")


def audited(n, **keys):
    for index in range(n):
        yield event(str(index), severity="P3")
        yield event(
            str(index), "reviewed", 1, reviewer="r", severity="P2" if index % 10 == 0 else "P3", **keys
        )


def error_rate(result):
    return json.loads(result.stdout)["metrics"]["severity_misclassification_rate_percent"]


def test_only_audits_measure_the_error_rate(check, tmp_path):
    assert error_rate(check(audited(200), "--format", "json"))["state"] == "not_measured"
    stated = error_rate(check(audited(200, purpose="audit", audit_probability=0.5), "--format", "json"))
    assert (stated["value"], stated["n"]) == (10, 200)
    rubric = tmp_path / "audits.yaml"
    rubric.write_text("reviews: {audits_per_day: 200}")
    drawn = error_rate(check(audited(2000, purpose="audit"), "--format", "json", "--rubric", str(rubric)))
    assert 5 < drawn["n"] == drawn["audits_drawn"] < 50


def test_alerts_about_many_tickets_are_raised_and_cleared_along_the_file(check):
    low = [event(f"low{n}", severity="P3", confidence=0.65) for n in range(100)]
    high = [event(f"high{n}", minute=200, severity="P3", confidence=0.95) for n in range(100)]
    [line] = check(low + high, "--format", "jsonl").stdout.splitlines()
    assert (json.loads(line)["kind"], json.loads(line)["status"]) == ("low_mean_confidence", "resolved")


def test_standard_input_and_exit_statuses():
    assert (
        json.loads(sevwatch("check", "-", "--format", "json", stdin=json.dumps(MISSED)).stdout)["tickets"]
        == 1
    )
    unusable = sevwatch("check", "-", stdin='{"type": "ticket.opened"}')
    assert (unusable.returncode, "no usable row" in unusable.stderr) == (2, True)


def test_the_servicenow_log_gives_its_known_counts(public_data):
    ran = sevwatch("check", public_data / "servicenow" / "incident_event_log.csv.gz", "--format", "json")
    summary = json.loads(ran.stdout)
    assert summary["input"] == {"read": 113_199, "accepted": 113_199, "duplicate": 0, "rejected": 0}
    assert summary["tickets"] == 19_941
    assert summary["overrides"] == {"tickets": 299, "raised": 216, "lowered": 71, "missed_p1": 100}
    assert summary["metrics"]["escalation_speed_by_severity_sla_met_percent"]["state"] == "not_measured"


def test_the_hadoop_export_reads_whole(public_data, tmp_path):
    (rubric := tmp_path / "rubric.yaml").write_text("extends: []")
    summary = json.loads(
        sevwatch(
            "check", public_data / "hadoop-jira" / "hadoop_bugs.csv", "--format", "json", "--rubric", rubric
        ).stdout
    )
    assert (summary["input"]["accepted"], summary["tickets"]) == (1291, 1291)


def test_sharing_a_large_file_among_processes_changes_nothing(tmp_path):
    traffic = Traffic(seed=2)
    rows = [json.dumps(data) for n in range(2600) for _, data in traffic.ticket(START + 20 * n, POOR).events]
    odd = [MISSED, "{broken", event("T-1", "merged", 1, into="T-10005"), *map(json.loads, rows[:3])]
    action = {"type": "agent.action", "agent_id": "a", "action": "fix", "at": rfc3339(START)}
    rows += [row if isinstance(row, str) else json.dumps(row) for row in (*odd, action, action)]
    (tmp_path / "events.jsonl").write_text("\n".join(rows))

    hacked = (
        "{extends: [], signals: {hacked: {phrases: [hacked]}}, rules: [{id: a, rule: IF hacked THEN P1}]}"
    )
    (tmp_path / "rubric.yaml").write_text(hacked)

    def outputs(jobs):
        flags = (
            "check",
            "events.jsonl",
            "--rubric",
            "rubric.yaml",
            "--jobs",
            jobs,
            "--rejects",
            "rejects.csv",
            "--format",
        )
        printed = [sevwatch(*flags, form, cwd=tmp_path).stdout for form in ("json", "jsonl")]
        return *printed, sorted((tmp_path / "rejects.csv").read_text().splitlines())

    alone = outputs(1)
    assert json.loads(alone[0])["input"] == {
        "read": len(rows),
        "accepted": len(rows) - 5,
        "duplicate": 4,
        "rejected": 1,
    }
    assert outputs(3) == alone


@pytest.mark.parametrize("lines", [[], ["", " "], ["id,priority,body"], ['{"tickets": []}'], ["[]"]])
def test_input_without_a_row_is_refused(check, lines):
    with pytest.raises(UserError, match="no usable row"):
        check(lines)


@pytest.mark.parametrize(
    "lines",
    [
        ["id,priority,queue", "1,P3,Billing"],
        ["id,priority,subject,body", "1,P3,,"],
        [event("T-1", severity="P3"), event("T-1", "message", author="staff", body="On it")],
    ],
)
def test_the_headline_says_when_no_text_was_checked(check, tmp_path, lines):
    text = check(lines, "--report", tmp_path / "report.html").stdout
    page = (tmp_path / "report.html").read_text()
    assert text.startswith("No text was checked")
    assert "<h1>No text was checked" in page
    assert "likely missed" not in (text + page).lower()


def test_routine_text_counts_as_checked(check):
    assert check([event("T-1", severity="P3", body=ROUTINE)]).stdout.startswith("Likely missed P1s: 0")


def test_misses_that_rulings_show_are_counted_without_text(check):
    text = check(["id,ai_priority,priority", "1,P3,P1"]).stdout
    assert text.startswith("No text was checked. Likely missed P1s, from fields and rulings alone: 1")


def test_a_rule_on_tags_works_on_an_export(check, tmp_path):
    (tmp_path / "rubric.yaml").write_text(
        "{extends: [], signals: {down: {phrases: [is down]}},"
        " rules: [{id: vip, rule: IF tags IN (vip) AND down THEN P1}]}"
    )
    export = [
        "Summary,Issue key,Priority,Labels,Labels",
        "Till is down,A-1,Low,eu,vip",
        "Till is down,A-2,Low,eu,",
    ]
    found = check(export, "--rubric", tmp_path / "rubric.yaml", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["ticket_id"] for line in found] == ["A-1"]


def test_rejects_keep_their_accents_in_excel_and_show_no_card(check, tmp_path):
    rows = ["id,created,priority", "1,2026-03-02,P3", "2,après-midi,P3", "3,card 5555 5555 5555 4444,P3"]
    text = check(rows, "--rejects", tmp_path / "rejects.csv").stdout
    listed = (tmp_path / "rejects.csv").read_text("utf-8")
    assert listed.startswith("\ufefffile,")
    assert "après-midi" in listed
    assert "5555 5555" not in listed + text
