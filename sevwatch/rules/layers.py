"""`extends`: finding the files a rubric builds on, and merging them in order."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sevwatch.rules.document import Document, RubricError, read_document
from sevwatch.rules.merging import Flat
from sevwatch.rules.released import copied_from, with_named_wording, without_copies
from sevwatch.rules.spec import KeyPath, suggestion

SHIPPED = Path(__file__).with_name("shipped")
MAX_FILES = 50


def shipped_rubrics() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}


@cache
def shipped_data(*names: str) -> Flat:
    """Shipped rubrics, merged and not compiled. The result is shared: do not change it."""
    layers = Layers()
    for name in names:
        layers.add_file(shipped_rubrics()[name])
    return layers.merged()


class Layers:
    """A rubric's documents, bases first. A file that is extended twice counts once, at its first place."""

    def __init__(self, documents: Sequence[Document] = ()) -> None:
        self.documents = list(documents)
        self.files: list[Path] = []

    def add_file(self, path: Path, extending: tuple[Path, ...] = ()) -> None:
        # Links are kept as given, so that watching `files` notices a link being pointed elsewhere.
        if path.resolve() not in {file.resolve() for file in self.files}:
            document = read_document(path)
            if not (extending or self.documents or path.resolve().is_relative_to(SHIPPED.resolve())):
                _extend_by_default(document)
            self.add(document, path.parent, (*extending, path.resolve()))
            self.files.append(path.absolute())

    def add(self, document: Document, folder: Path | None = None, extending: tuple[Path, ...] = ()) -> None:
        """Without a folder, the document may extend shipped rubrics only."""
        names = document.data.pop("extends", None) or []
        for count, name in enumerate(names if isinstance(names, list) else [names]):
            base = _base(document, name, folder)
            if base.resolve() in extending:
                circle = " extends ".join(path.name for path in (*extending, base))
                raise document.error(("extends",), f"the files extend each other in a circle: {circle}")
            if max(count, len(self.files) + len(extending)) >= MAX_FILES:
                raise document.error(("extends",), f"a rubric may be made of {MAX_FILES} files at most")
            self.add_file(base, extending)
        self.documents.append(document)

    def merged(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for document in self.documents:
            # A version names one content, so it is not inherited.
            data.pop("version", None)
            own = document.data | ({"rules": _rules_by_id(document)} if "rules" in document.data else {})
            data = _overlay(data, own, ())
        return with_named_wording(data | {"rules": list(data.get("rules", {}).values())})

    def error(self, path: KeyPath, problem: str) -> RubricError:
        """The error for a path into the merged data, placed in the last file that gives most of it."""
        label = ".".join(str(part) for part in path if isinstance(part, str))
        places = [(document, path) for document in reversed(self.documents)]
        if len(path) > 1 and path[0] == "rules" and isinstance(path[1], int):
            rule_id = self.merged()["rules"][path[1]]["id"]
            label = f"rule {rule_id!r}" + "".join(f", {key}" for key in path[2:3] if key != "rule")
            places = [
                (document, ("rules", index, *path[2:]))
                for document, _ in places
                for index, rule in enumerate(document.data.get("rules") or ())
                if rule["id"] == rule_id
            ]
        problem = f"{label}: {problem}" if label else problem
        for length in range(len(path), 0, -1):
            for document, own in places:
                if own[:length] in document.lines:
                    return document.error(own[:length], problem)
        return self.documents[-1].error((), problem)


def _extend_by_default(document: Document) -> None:
    """For the file that a user gives. Files that it includes, and patches, extend only what they name."""
    if document.data.get("extends") is not None:
        return
    # `rubric show` wrote format 1 out whole, and those copies would hide the shipped wording for good.
    copied = copied_from(document.data) if "gravity" in document.data else None
    if copied:
        if "rules" in document.data:
            _rules_by_id(document)
        document.data = without_copies(document.data, copied)
    document.data["extends"] = [copied or "default"]


def _base(document: Document, name: object, folder: Path | None) -> Path:
    shipped = shipped_rubrics()
    if not isinstance(name, str) or "\0" in name:
        raise document.error(("extends",), "`extends` takes names of rubrics, as in `extends: [default]`")
    if name in shipped:
        return shipped[name]
    if folder is not None and os.path.isfile(folder / name):
        return folder / name
    missing = f"a file in {folder.absolute()}" if folder else "allowed here, where no file can be extended"
    raise document.error(
        ("extends",), f"{name!r} is not a shipped rubric ({suggestion(name, shipped)}), nor {missing}"
    )


def _rules_by_id(document: Document) -> dict[str, Any] | None:
    rules = document.data["rules"]
    if rules is None:
        return None
    if not isinstance(rules, list):
        raise document.error(("rules",), "`rules` is a list: start each rule with `- id:`")
    by_id: dict[str, Any] = {}
    for index, rule in enumerate(rules):
        if not isinstance(rule, dict) or not isinstance(rule.get("id"), str):
            example = "`- {id: breach, rule: IF security_breach THEN P1}`"
            raise document.error(("rules", index), f"each rule needs an id, as in {example}")
        if by_id.setdefault(rule["id"], rule) is not rule:
            raise document.error(("rules", index), f"two rules have the id {rule['id']!r}; rename one")
    return by_id


def _overlay(base: dict[str, Any], own: dict[str, Any], path: KeyPath) -> dict[str, Any]:
    """Mappings merge key by key, though a signal or a week's hours is replaced whole. None removes a key."""
    whole = (len(path) == 2 and path[0] == "signals") or path == ("sla", "calendar", "hours")
    merged = {} if whole else dict(base)
    for key, value in own.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            inherited = merged.get(key)
            merged[key] = _overlay(inherited if isinstance(inherited, dict) else {}, value, (*path, key))
        else:
            merged[key] = value
    return merged
