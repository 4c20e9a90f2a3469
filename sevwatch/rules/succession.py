"""The version that follows the one in force when its file, or a shipped rubric under it, has changed."""

from collections import Counter
from typing import NamedTuple

from sevwatch.rules.document import RubricError
from sevwatch.rules.layers import shipped_data
from sevwatch.rules.merging import Flat, listed, merge
from sevwatch.rules.released import copied_from, released
from sevwatch.rules.rubric import FORMAT, Rubric


class Successor(NamedTuple):
    rubric: Rubric
    note: str = ""


def after_file_edit(base: Rubric, in_force: Rubric, file: Rubric) -> Successor:
    """The file, with what was promoted since `base`, the file that the version in force descends from."""
    merged = merge(*(_without(each.data, "version") for each in (base, in_force, file)), edits_win=False)
    said = [f"The file overrules these promotions: {listed(merged.overruled)}."] if merged.overruled else []
    if not merged.kept:
        return Successor(file, " ".join(said))
    kept = listed(merged.kept)
    try:
        rubric = file.with_data(merged.data)
    except RubricError as error:
        said.append(f"These promotions do not fit the file, and were dropped: {kept}. {error.problem}")
        return Successor(file, " ".join(said))
    return Successor(rubric, " ".join([f"File {file.version}, with these promotions kept: {kept}.", *said]))


def after_upgrade(stored: Rubric) -> Successor:
    """A version of format 1 with today's shipped parts in place of those that its owner left unedited."""
    name = copied_from(stored.data) if stored.format < FORMAT else None
    if name is None:
        return Successor(stored)
    base = released(name)
    merged = merge(base, _without(stored.data, "gravity"), shipped_data(name), edits_win=True)
    changes = Counter(section for section, *_ in {path[:2] for path in merged.taken})
    shipped = base | {"rules": {rule["id"] for rule in base["rules"]}}
    edited = [path for path in merged.kept if len(path) > 1 and path[1] in shipped.get(path[0], ())]
    note = (
        f"Brought up to date with the shipped {name}: {changes['rules']} rules, {changes['signals']} signals"
        f" and {changes['words']} word lists changed."
    )
    if edited:
        note += f" These shipped parts were edited, and are kept so: {listed(edited)}."
    return Successor(stored.with_data(merged.data), note)


def _without(data: Flat, key: str) -> Flat:
    return {name: value for name, value in data.items() if name != key}
