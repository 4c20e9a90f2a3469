import json

import pytest
from typer.testing import CliRunner

from sevwatch.cli import build
from sevwatch.model.errors import UserError
from tests.support.standins.server import Reply

HINT, FRAUD = "There is an odd charge.", "This is about my stolen card."


def event(ticket_id, kind="classified", minute=0, **keys):
    return {"type": f"ticket.{kind}", "ticket_id": ticket_id, "at": f"2026-03-02T03:{minute:02}:00Z"} | keys


@pytest.fixture
def check(tmp_path, model, rubric_file):
    def run(events, *flags, **settings):
        path = tmp_path / "events.jsonl"
        path.write_text("".join(json.dumps(one) + "\n" for one in events))
        env = {f"SEVWATCH_{name.upper()}": value for name, value in model.settings(**settings).items()}
        arguments = ["check", str(path), "--rubric", rubric_file, *map(str, flags)]
        return CliRunner().invoke(build(("check",)), arguments, env=env, catch_exceptions=False)

    return run


def kinds(result):
    return sorted((f["ticket_id"], f["kind"]) for f in map(json.loads, result.stdout.splitlines()))


def test_nothing_is_sent_without_the_flag(check, model):
    assert "Suspects judged" not in check([event("T-1", severity="P3", body=HINT)]).stdout
    assert not model.requests
    with pytest.raises(UserError, match="set SEVWATCH_JUDGE_URL"):
        check([], "--judge", judge_url="")


def test_suspects_are_raised_as_they_would_have_been_and_kept_verdicts_replay(check, model, tmp_path):
    events = [
        event("closed-later", severity="P3", body=HINT),
        event("closed-later", "status", 10, status="resolved"),
        event("never-filed", "opened", body=HINT),
        event("routine", severity="P3", body="Where is my invoice?"),
        event("erased", severity="P3", body=HINT),
        event("erased", "erased"),
    ]
    kept = tmp_path / "verdicts.jsonl"
    first = check(events, "--judge", "--verdicts", kept, "--format", "jsonl")

    assert [ticket for ticket, kind in kinds(first) if "critical" in kind] == ["closed-later", "never-filed"]
    assert "Suspects judged: 2, of which 2 emergency, 0 unsure and 0 routine. Failed: 0." in first.stderr
    assert check(events, kept, "--format", "jsonl").stdout == first.stdout
    assert "Suspects judged: 0" in check(events, kept, "--judge").stdout
    assert len(model.requests) == 2


def test_pages_are_held_only_when_that_is_switched_on(check, model):
    model.verdict, events = "routine", [event("T-1", severity="P3", body=FRAUD)]
    assert kinds(check(events, "--judge", "--format", "jsonl")) == [("T-1", "critical_underclassified")]
    held = check(events, "--judge", "--format", "jsonl", judge_holds_pages="true")
    assert kinds(held) == [("T-1", "suspected_underclassified")]


def test_a_judge_that_is_down_changes_no_finding_and_is_soon_left_alone(check, model):
    model.down, events = Reply(500), [event(f"T-{n}", severity="P3", body=HINT) for n in range(8)]
    result = check(events, "--judge", "--format", "json")

    summary = json.loads(result.stdout)
    assert summary.pop("judge").items() >= {"judged": 0, "failed": 8}.items()
    assert summary == json.loads(check(events, "--format", "json").stdout)
    assert "5: the judge answered HTTP 500" in result.stderr
    assert len(model.requests) == 5
