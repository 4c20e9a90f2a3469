"""Joining two lines of change to one rubric: an owner's edits, and a newer version of what they edited."""

from dataclasses import dataclass, field
from typing import Any

Flat = dict[str, Any]
"""A rubric's data with what it extends written out."""

_Path = tuple[str, ...]
_LISTED = 12
NOUNS = {"rules": "rule", "signals": "signal", "words": "list"}
"""What one entry of each section is called."""


@dataclass
class Merge:
    """Each change is named by its keys, as in `("rules", "fraud", "mode")`."""

    data: Flat = field(default_factory=dict)
    taken: list[_Path] = field(default_factory=list)
    """Changes that came with the new version."""
    kept: list[_Path] = field(default_factory=list)
    """Edits that the new version does not have."""
    overruled: list[_Path] = field(default_factory=list)
    """Edits that gave way to the new version."""


def merge(base: Flat, edited: Flat, new: Flat, *, edits_win: bool) -> Merge:
    """`new` with the edits that lead from `base` to `edited`. `edits_win` settles what both changed."""
    result = Merge()

    def choose(path: _Path, was: Any, own: Any, other: Any) -> Any:
        if _by_key(path, was, own, other):
            removed = was is not None and None in (own, other)
            was, own, other = was or {}, own or {}, other or {}
            chosen = {
                key: choose((*path, key), was.get(key), own.get(key), other.get(key)) for key in other | own
            }
            left = {key: value for key, value in chosen.items() if value is not None}
            return None if removed and not left else left
        if own == other:
            return own
        if own == was:
            result.taken.append(path)
            return other
        keep = edits_win or other == was
        (result.kept if keep else result.overruled).append(path)
        return own if keep else other

    data = choose((), *map(_keyed, (base, edited, new)))
    result.data = data | {"rules": list(data["rules"].values())}
    return result


def listed(paths: list[_Path]) -> str:
    """Such as `rule fraud (mode), signal parrot, sla.track`."""
    names = [
        f"{NOUNS[path[0]]} {path[1]}" + "".join(f" ({key})" for key in path[2:3])
        if path[0] in NOUNS
        else ".".join(path)
        for path in sorted(paths)
    ]
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _keyed(data: Flat) -> Flat:
    return data | {"rules": {rule["id"]: rule for rule in data.get("rules", ())}}


def _by_key(path: _Path, *versions: Any) -> bool:
    given = [version for version in versions if version is not None]
    if not all(isinstance(version, dict) for version in given):
        return False
    match path:
        case ("words" | "signals", _) | ("sla", "calendar", "hours"):
            return False
        case ("rules", _) | ("sla", "calendar"):
            # Half of one of these is not valid, so it is added and removed whole.
            return len(given) == len(versions)
    return True
