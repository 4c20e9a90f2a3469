import json

import pytest

from sevwatch.model.decoding import parse_event
from sevwatch.model.errors import UserError
from sevwatch.model.time import NEVER
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.settings import Settings
from tests.support.labels import event, generated, reviewed_events, run, write_lines, write_table

TICKETS = generated(30, 150)


def test_a_table_events_and_a_deployment_give_the_same_model(tmp_path):
    events = list(reviewed_events(TICKETS))
    with open_deployment(Settings(data_dir=tmp_path / "data")) as deployment:
        deployment.loop.apply([parse_event(each, NEVER) for each in events], deployment.clock)
    sources = [
        [write_table(tmp_path / "labels.csv", TICKETS)],
        [write_lines(tmp_path / "events.jsonl", events)],
        ["--data", tmp_path / "data"],
    ]
    models = set()
    for source in sources:
        assert "30 P1 tickets and 150 others" in run("train", *source, "--out", tmp_path / "model").stdout
        models.add((tmp_path / "model").read_bytes())

    assert len(models) == 1


def test_a_trained_model_raises_a_suspicion_with_its_sentence_and_never_pages(tmp_path):
    run("train", write_table(tmp_path / "labels.csv", TICKETS), "--out", tmp_path / "model")
    (tmp_path / "rubric.yaml").write_text("extends: []\nversion: no-rules")
    new = write_lines(
        tmp_path / "new.jsonl", [event("classified", "N", severity="P3", body="Hello. My wallet is stolen.")]
    )
    flags = ["--model", tmp_path / "model", "--rubric", tmp_path / "rubric.yaml"]
    output = run("check", new, *flags, "--format", "jsonl").stdout
    (finding,) = map(json.loads, output.splitlines())

    assert (finding["kind"], finding["lane"], finding["expected"]) == (
        "suspected_underclassified",
        "notify",
        "P1",
    )
    assert finding["evidence"][0]["text"] == "My wallet is stolen."


def test_a_refusal_leaves_the_old_model_alone(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(UserError, match="too few labels"):
        run("train", write_table(tmp_path / "labels.csv", TICKETS[25:]), "--out", tmp_path / "model")

    assert (tmp_path / "model").read_text() == "old"


@pytest.mark.parametrize(
    ("out", "problem"), [("labels.csv", "is an input"), ("no/model", "folder that exists")]
)
def test_an_unusable_place_for_the_model_is_refused_before_training(tmp_path, out, problem):
    with pytest.raises(UserError, match=problem):
        run("train", write_table(tmp_path / "labels.csv", TICKETS), "--out", tmp_path / out)
