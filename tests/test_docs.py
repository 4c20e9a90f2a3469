"""The docs against the code."""

import re
from pathlib import Path

import pytest

from sevwatch.cli import COMMANDS
from sevwatch.runtime.settings import Settings
from tests import reference

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
FOLDERS = ("sevwatch", "tests", "benchmarks", "training", "observability", "helm", "examples", ".ci")
FILES = [*ROOT.iterdir(), *MANUAL, *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))]
PAGES = [path for path in FILES if path.suffix == ".md"]
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def leads_somewhere(target, anchor):
    if not (anchor and target.is_file()):
        return target.exists() and not anchor
    headings = re.findall(r"^#+ (.+)", prose(target), re.MULTILINE)
    return anchor in {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_is_up_to_date():
    assert all(field.description for field in Settings.model_fields.values())
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run: make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))
    dead = [(path, at) for path, at in links if not leads_somewhere(page.parent / path if path else page, at)]
    assert dead == []


def test_pages_that_code_and_configuration_name_exist():
    sources = [path for path in FILES if path.suffix in (".py", ".yaml", ".yml", ".txt", ".html", ".toml")]
    dead = [
        (str(source.relative_to(ROOT)), path, anchor)
        for source in sources
        for path, anchor in re.findall(r"\b(docs/[\w-]+\.md)#?([\w-]*)", source.read_text("utf-8", "replace"))
        if not leads_somewhere(ROOT / path, anchor)
    ]
    assert dead == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *MANUAL], ids=lambda page: page.name)
def test_named_settings_and_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    variables = {name.lower() for name in re.findall(r"SEVWATCH_([A-Z_]*[A-Z])\b(?!_)", text)}
    assert variables <= {*Settings.model_fields, "config", "data"}
    code = "\n".join(re.findall(r"```sh.*?```|`[^`\n]+`", text, re.DOTALL))
    assert set(re.findall(r"(?:^|`)sevwatch ([a-z][a-z-]+)", code, re.MULTILINE)) <= set(COMMANDS)


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert listed == {page.name for page in MANUAL}
