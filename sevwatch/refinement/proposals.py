"""A change to the rubric as a person asks for it, checked alike for the commands, the API and the console."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.refinement import patches
from sevwatch.rules import Rubric, RubricError
from sevwatch.rules.document import parse_document
from sevwatch.rules.examples import run_examples
from sevwatch.rules.merging import NOUNS


class Edit(Struct, frozen=True):
    """One thing that differs between two versions, as YAML. It is empty where the version lacks it."""

    what: str
    before: str
    after: str


class ExampleRun(NamedTuple):
    total: int
    failures: list[RubricError]


def next_version(
    old: Rubric,
    patch: str = "",
    rules: Sequence[str] = (),
    mode: Literal["enforce", "review"] = "enforce",
    *,
    name: str | None = None,
    in_shadow: bool = False,
    check_examples: bool = True,
) -> Rubric:
    """`old` with a patch, and with some rules promoted. Refuses a patch whose own examples fail."""
    if not (patch.strip() or (rules and not in_shadow)):
        raise UserError("give a patch" if in_shadow else "give a patch, or a rule that is in shadow")
    new = old
    if patch.strip():
        if check_examples and (failures := run_own_examples(old, patch).failures):
            raise failures[0]
        kept = patches.without_examples(patch)
        new = patches.shadowed(old, kept) if in_shadow else old.patched(kept)
    if rules and not in_shadow:
        new = patches.promoted(new, rules, mode)
    return patches.named(new, name) if name else new


def run_own_examples(old: Rubric, patch: str) -> ExampleRun:
    """The patch is read as it was typed, so that any mistake in it is reported with its own line."""
    new, document = old.patched(patch), parse_document(patch, "the patch")
    written = document.data.get("rules") or ()
    places = {rule["id"]: at for at, rule in enumerate(written) if rule.get("examples")}
    # In shadow, evidence that is too weak to page would pass for a match.
    new = patches.with_mode(new, places.keys() & patches.shadow_rules(new), "enforce")
    total, failures = 0, []
    for result in run_examples(new, places):
        side = "match" if result.should_match else "no_match"
        path = ("rules", places[result.rule.id], "examples", side)
        if path not in document.lines:
            continue
        total += 1
        if result.failure:
            spec = next(each for each in new.spec.rules if each.id == result.rule.id)
            example, should = result.example, "should" if result.should_match else "should not"
            shown = one_line(example.body or example.subject or str(example.fields), 120)
            problem = f'rule {result.rule.id!r} {should} match its example "{shown}", but {result.failure}'
            failures.append(document.error((*path, getattr(spec.examples, side).index(example)), problem))
    return ExampleRun(total, failures)


def edits(old: Rubric, new: Rubric) -> list[Edit]:
    """Rules come first. The version's name is no edit."""
    before, after = _parts(old), _parts(new)
    found = []
    for what in before | after:
        was, now = before.get(what), after.get(what)
        if isinstance(was, dict) and isinstance(now, dict):
            keys = [key for key in was | now if was.get(key) != now.get(key)]
            was, now = ({key: side[key] for key in keys if key in side} for side in (was, now))
        if was != now:
            found.append(Edit(what, _written(was), _written(now)))
    return sorted(found, key=lambda edit: not edit.what.startswith("rule "))


def _parts(rubric: Rubric) -> dict[str, Any]:
    data: dict[str, Any] = rubric.data | {"version": None}
    rules = data.get("rules", ())
    data["rules"] = {
        rule["id"]: {"mode": "enforce"} | {k: rule[k] for k in rule if k != "id"} for rule in rules
    }
    named = {
        f"{noun} {name}": value for key, noun in NOUNS.items() for name, value in data.pop(key, {}).items()
    }
    return named | data


def _written(value: Any) -> str:
    return patches.as_yaml(value).removesuffix("...\n").strip() if value else ""
