import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from sevwatch.rules.layers import shipped_rubrics
from tests.support.labels import RUBRIC, event, run


def validator(subject):
    schema = json.loads(run("schema", subject).stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_without_a_subject_both_are_printed():
    assert json.loads(run("schema").stdout).keys() == {"events", "rubric"}


def test_the_event_schema_takes_an_event_and_refuses_an_incomplete_one():
    events = validator("events")

    assert events.is_valid(event("classified", "T-1", severity="P3"))
    assert not events.is_valid(event("reviewed", "T-1", severity="P3"))


@pytest.mark.parametrize(
    "text",
    [
        RUBRIC,
        "extends: default\nrules: [{id: fraud, mode: off}]\nsla: {track: off, calendar: null}",
        *(path.read_text() for path in shipped_rubrics().values()),
    ],
    ids=lambda text: text.strip()[:16],
)
def test_the_rubric_schema_takes_rubrics_as_an_editor_reads_them(text):
    validator("rubric").validate(yaml.safe_load(text))


def test_the_rubric_schema_refuses_a_misspelt_key():
    assert not validator("rubric").is_valid({"rulez": []})
