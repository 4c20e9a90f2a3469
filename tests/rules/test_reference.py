"""The manual must keep up with the rubric's schema."""

import re
from pathlib import Path

import pytest

from sevwatch.rules import parse_rubric
from sevwatch.rules.examples import run_examples
from sevwatch.rules.schema import rubric_file_schema

DOCS = Path(__file__).parents[2] / "docs"
PAGE, REFERENCE = ((DOCS / name).read_text(encoding="utf-8") for name in ("rubric.md", "reference.md"))


def test_every_key_is_documented():
    schema = rubric_file_schema()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", PAGE + REFERENCE.split("## Rubric keys")[1], re.DOTALL))

    assert keys - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize(
    "text", re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text[19:26]
)
def test_the_pages_rubrics_load_and_pass_their_examples(text):
    assert [result.failure for result in run_examples(parse_rubric(text)) if result.failure] == []
