"""Making the next version of a rubric from a patch, or by changing the mode of some rules."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal

import yaml

from sevwatch.model.errors import UserError
from sevwatch.rules import Rubric
from sevwatch.rules.document import parse_document
from sevwatch.rules.language import leaves

_NAME = re.compile(r"\w+")


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110)


def written_out(rubric: Rubric) -> str:
    """The whole rubric as one file that extends nothing."""
    return as_yaml({"extends": []} | rubric.data)


def without_examples(patch: str) -> str:
    """Examples quote customers, and a stored rubric can neither expire nor be erased."""
    data = parse_document(patch, "the patch").data
    rules = data.get("rules")
    for rule in rules if isinstance(rules, list) else ():
        if isinstance(rule, dict):
            rule.pop("examples", None)
    return as_yaml(data)


def mode_patch(rule_id: str, mode: str) -> str:
    return as_yaml({"rules": [{"id": rule_id, "mode": mode}]})


def with_mode(
    rubric: Rubric, rule_ids: Iterable[str], mode: Literal["enforce", "review", "shadow"]
) -> Rubric:
    rules = [{"id": rule_id, "mode": mode} for rule_id in dict.fromkeys(rule_ids)]
    return rubric.patched(as_yaml({"rules": rules, "version": rubric.spec.version})) if rules else rubric


def named(rubric: Rubric, version: str | None) -> Rubric:
    """Without a name, a version goes by its digest."""
    return rubric.patched(as_yaml({"version": version}))


def shadow_rules(rubric: Rubric) -> list[str]:
    return [rule.id for rule in rubric.rules.values() if rule.mode == "shadow"]


def live_changes(old: Rubric, new: Rubric) -> list[str]:
    """What `new` changes that could alter a finding, its new rules aside."""
    before, after = old.spec.model_dump(), new.spec.model_dump()
    changed = [
        key
        for key in before
        if key not in ("version", "rules", "signals", "words", "fields") and before[key] != after[key]
    ]
    on_trial = {f"signals.{name}" for name in _read_only_in_shadow(old)}
    for section in ("signals", "words"):
        edited = (
            f"{section}.{name}" for name, was in before[section].items() if after[section].get(name) != was
        )
        changed += [name for name in edited if name not in on_trial]
    # A new signal named like a field that a rule reads would take that field's place.
    changed += [
        f"signals.{name}"
        for name in after["signals"].keys() - before["signals"].keys()
        if name in old.ruleset.uses
    ]
    live = (rule for rule in old.rules.values() if rule.mode != "shadow")
    return changed + [f"rule {rule.id}" for rule in live if new.rules.get(rule.id) != rule]


def _read_only_in_shadow(rubric: Rubric) -> set[str]:
    """The signals that can be corrected while their rules stay in shadow."""
    tried = set().union(*(_names_read(rubric, rule) for rule in shadow_rules(rubric)))
    live = (rule.id for rule in rubric.rules.values() if rule.mode != "shadow")
    others = {name: spec for name, spec in rubric.data.get("signals", {}).items() if name not in tried}
    elsewhere = set(_NAME.findall(json.dumps(rubric.data | {"rules": [], "signals": others})))
    return tried - elsewhere - set().union(*(_names_read(rubric, rule) for rule in live))


def _names_read(rubric: Rubric, rule_id: str) -> set[str]:
    """The fields and signals of a rule's condition, and the signals that those include."""
    names = [leaf.name for leaf in leaves(rubric.ruleset.conditions[rule_id])]
    for name in names:
        if signal := rubric.spec.signals.get(name):
            names += [included for included in signal.includes if included not in names]
    return set(names)


def wording_of(rubric: Rubric, rule_id: str) -> tuple[object, ...] | None:
    """All that decides which tickets a rule holds on. None if the rubric has no such rule."""
    if rule_id not in rubric.rules:
        return None
    signals = {name: rubric.data.get("signals", {}).get(name) for name in _names_read(rubric, rule_id)}
    lists = {name: rubric.spec.words.get(name) for name in _NAME.findall(json.dumps(signals))}
    return rubric.rules[rule_id].text, signals, lists


def added_rules(old: Rubric, new: Rubric) -> list[str]:
    """Those that are new or changed, and the shadow rules whose signals are."""
    reworded = [rule for rule in shadow_rules(new) if wording_of(old, rule) != wording_of(new, rule)]
    return [rule.id for rule in new.rules.values() if old.rules.get(rule.id) != rule or rule.id in reworded]


def shadowed(rubric: Rubric, patch: str) -> Rubric:
    """The rubric with a patch's rules in shadow, whatever mode they name. It must change nothing else."""
    new = rubric.patched(patch)
    if changed := live_changes(rubric, new):
        raise UserError(
            f"the patch changes {', '.join(changed[:5])}, which cannot run in shadow;"
            " backtest it, then put it in force with `sevwatch rubric promote --patch`"
        )
    if not (added := added_rules(rubric, new)):
        raise UserError("the patch adds no rule that is not there already")
    return with_mode(new, added, "shadow")


def promoted(rubric: Rubric, rule_ids: Iterable[str], mode: Literal["enforce", "review"]) -> Rubric:
    wanted, waiting = list(rule_ids), shadow_rules(rubric)
    asking = [rule.id for rule in rubric.rules.values() if rule.mode == "review" and mode == "enforce"]
    for rule_id in wanted:
        if rule_id not in (*waiting, *asking):
            known = ", ".join(waiting + asking) or "none"
            raise UserError(f"{rule_id!r} is not a rule that can be promoted; those that are: {known}")
    return with_mode(named(rubric, None), wanted, mode)


def as_if_enforced(rubric: Rubric, patch: str) -> Rubric:
    """The patched rubric, for a backtest. New shadow rules are enforced, unless that could hide a loss."""
    new = rubric.patched(patch)
    waiting = [rule for rule in added_rules(rubric, new) + _ids(patch) if rule in shadow_rules(new)]
    return new if live_changes(rubric, new) else with_mode(new, waiting, "enforce")


def _ids(patch: str) -> list[str]:
    return [rule["id"] for rule in parse_document(patch, "the patch").data.get("rules") or ()]
