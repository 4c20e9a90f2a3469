"""The shipped rubrics of format 1, which stored rubrics copy and a team's own wording may name."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from sevwatch.rules.merging import Flat

_FROZEN = Path(__file__).with_name("shipped") / "format-1.json"
_LIST = re.compile(r"<([\w-]+)>")
_NOT_PATTERNS = ("description", "phrases")
_GRAVITY_KEYS = ("gravity", "clues_need_gravity", "subject_needs_gravity")


@cache
def released(name: str) -> Flat:
    """`default` or `payments`, without the points for gravity. The result is shared: do not change it."""
    frozen = json.loads(_FROZEN.read_bytes())
    data: Flat = frozen["default"]
    if name == "payments":
        added = frozen["payments"]
        for section in ("words", "signals"):
            data[section] |= added[section]
        data["rules"] += added["rules"]
        data["version"] = added["version"]
    return data


def copied_from(data: Flat) -> str | None:
    """The shipped rubric that this was built on, known by having most of its word lists."""
    own = _section(data, "words").keys()
    default = released("default")["words"].keys()
    if 2 * len(own & default) <= len(default):
        return None
    added = released("payments")["words"].keys() - default
    return "payments" if 2 * len(own & added) > len(added) else "default"


def without_copies(data: Flat, name: str) -> Flat:
    """A written-out rubric as what it changes of the shipped one. Each rule keeps its id and its place."""
    shipped = released(name)
    rules = {rule["id"]: rule for rule in shipped["rules"]}
    own = _differing(data, shipped)
    for section in ("words", "signals", "risk"):
        if isinstance(own.get(section), dict):
            own[section] = _differing(own[section], shipped[section])
    if own.get("rules"):
        own["rules"] = [
            {"id": rule["id"]} | _differing(rule, rules.get(rule["id"], {})) for rule in own["rules"]
        ]
    return own


def with_named_wording(data: Flat) -> Flat:
    """`data` with the released word lists and signals that it names and does not define."""
    data = dict(data)
    wanted = [
        name
        for section in ("words", "signals")
        for entry in _section(data, section).values()
        for name in _named(entry)
    ]
    while wanted:
        section, name = wanted.pop()
        defined = data.get(section, {})
        if isinstance(defined, dict) and name not in defined and name in released("payments")[section]:
            entry = released("payments")[section][name]
            data[section] = defined | {name: entry}
            wanted += _named(entry)
    return data


def without_gravity(data: Flat) -> Flat:
    """`data` without the keys for gravity. What gravity alone would set, the encoder alone sets."""
    signals = {}
    for name, signal in _section(data, "signals").items():
        if isinstance(signal, dict) and not signal.keys().isdisjoint(_GRAVITY_KEYS):
            instead = {"encoder": {"alone": "0.5"}} if "gravity" in signal else {}
            signals[name] = instead | {key: signal[key] for key in signal if key not in _GRAVITY_KEYS}
    rest = {key: value for key, value in data.items() if key != "gravity"}
    return rest | {"signals": data["signals"] | signals} if signals else rest


def _differing(own: Flat, shipped: Flat) -> Flat:
    return {key: value for key, value in own.items() if key not in shipped or shipped[key] != value}


def _section(data: Flat, key: str) -> dict[str, Any]:
    """The data is not validated yet, so it may have any shape."""
    section = data.get(key)
    return section if isinstance(section, dict) else {}


def _named(entry: object) -> Iterator[tuple[str, str]]:
    """The lists and signals that a word list or a signal names, each with its section."""
    if isinstance(entry, dict):
        if isinstance(included := entry.get("includes"), list):
            yield from (("signals", name) for name in included if isinstance(name, str))
        entry = [value for key, value in entry.items() if key not in _NOT_PATTERNS]
    yield from (("words", name) for name in _LIST.findall(json.dumps(entry)))
