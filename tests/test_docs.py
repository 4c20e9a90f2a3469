"""The docs against the code. `python -m tests.test_docs` rewrites the table of settings."""

import json
import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from sevwatch.cli import COMMANDS
from sevwatch.model.time import parse_duration, spell_duration
from sevwatch.runtime.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SETTINGS_PAGE = ROOT / "docs" / "settings.md"
TABLE_HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n"


def default_of(field):
    default = field.get_default(call_default_factory=True)
    if default is None or default in ("", (), [], {}) or isinstance(default, BaseModel):
        return ""
    if isinstance(default, dict):
        return ", ".join(f"`{key}: {value}`" for key, value in default.items())
    if isinstance(default, tuple):
        return f"`{json.dumps(default)}`"
    if any(getattr(rule, "func", None) is parse_duration for rule in field.metadata):
        return f"`{spell_duration(default)}`"
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


def settings_page():
    names = (name for part in Settings.__mro__ for name in vars(part).get("__annotations__", ()))
    fields = [(name, Settings.model_fields[name]) for name in names if name in Settings.model_fields]
    rows = [f"| `{name}` | {default_of(field)} | {field.description} |\n" for name, field in fields]
    return SETTINGS_PAGE.read_text().partition(TABLE_HEAD)[0] + TABLE_HEAD + "".join(rows)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_settings_page_lists_every_setting():
    assert all(field.description for field in Settings.model_fields.values())
    assert SETTINGS_PAGE.read_text() == settings_page(), "run: python -m tests.test_docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_named_settings_and_commands_exist(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    variables = {name.lower() for name in re.findall(r"SEVWATCH_([A-Z_]*[A-Z])\b(?!_)", text)}
    assert variables <= {*Settings.model_fields, "config", "data"}
    code = "\n".join(re.findall(r"```sh.*?```|`[^`\n]+`", text, re.DOTALL))
    assert set(re.findall(r"(?:^|`)sevwatch ([a-z][a-z-]+)", code, re.MULTILINE)) <= set(COMMANDS)


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


if __name__ == "__main__":
    SETTINGS_PAGE.write_text(settings_page())
