"""One rubric file as plain data, with the line of every key.

Every scalar stays text, as written, and the rubric's schema gives it its type. So `no` in a word list,
`09:00` and `version: 1.10` mean what they say, which under YAML's own typing they do not.
"""

import codecs
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from sevwatch.model.errors import UserError
from sevwatch.rules.spec import KeyPath

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 20
_LONGEST_PROBLEM = 600

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HINTS = {
    "cannot start any token": "indent with spaces, not tabs, and quote text that starts with @, % or `",
    "tab character": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and quote text that holds a colon",
    "undefined alias": "quote text that starts with *",
    "another document": "a rubric is one YAML document",
}


class RubricError(UserError):
    """A rubric that cannot be used. The message names the file, the line and the way out."""

    def __init__(self, file: str, line: int | None, problem: str) -> None:
        # The problem quotes the rubric, which may hold anything, and is shown in terminals and logs.
        if len(problem) > _LONGEST_PROBLEM:
            problem = f"{problem[: _LONGEST_PROBLEM // 2]} … {problem[-_LONGEST_PROBLEM // 2 :]}"
        problem = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in problem)
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")
        self.file, self.line, self.problem = file, line, problem


@dataclass
class Document:
    name: str
    data: dict[str, Any]
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def error(self, path: KeyPath, problem: str) -> RubricError:
        return RubricError(self.name, self.lines.get(path), problem)


def read_document(path: Path) -> Document:
    document = parse_document(read_text(path), str(path))
    if not document.lines:
        # A file caught half saved must not switch every rule off.
        raise RubricError(str(path), None, "is empty; start it with `extends: [default]`")
    return document


def read_text(path: Path) -> str:
    name = str(path)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RubricError(name, None, f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise _too_large(name)
    encoding = next((encoding for mark, encoding in _MARKS if content.startswith(mark)), "utf-8-sig")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RubricError(name, line, "this is not UTF-8 text; save the file as UTF-8") from None


def parse_document(text: str, name: str) -> Document:
    if len(text) > MAX_BYTES:
        raise _too_large(name)
    document = Document(name, {})
    # Text pasted from a web page is spaced with these, and YAML would take them for part of a key.
    text = text.replace("\xa0", " ")
    if text.lstrip().startswith("```"):
        raise RubricError(name, 1, "the lines of ``` belong to Markdown, not to the rubric; remove them")
    try:
        _refuse_deep_nesting(text, name)
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, (error.context, error.problem)))
        hint = next(
            (hint for part, hint in _HINTS.items() if part in problem), "check quotes and indentation"
        )
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise RubricError(name, line, f"not valid YAML ({problem}); {hint}") from None
    except (yaml.YAMLError, UnicodeEncodeError):
        raise RubricError(name, None, "holds characters that are not text; save it as UTF-8") from None
    if root is None or _is_blank(root):
        return document
    if not isinstance(root, yaml.MappingNode):
        raise RubricError(
            name, 1, "a rubric is a set of keys, starting for example with `extends: [default]`"
        )
    document.data = _Builder(document).build(root, ())
    return document


def _too_large(name: str) -> RubricError:
    return RubricError(name, None, f"is over {MAX_BYTES:,} bytes; split it and join the parts with `extends`")


def _refuse_deep_nesting(text: str, name: str) -> None:
    """Composing recurses, so depth is measured first, on the flat stream of events."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else None
            raise RubricError(name, line, f"nested more than {MAX_DEPTH} levels deep")


def _is_plain(node: yaml.Node, *texts: str) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in texts


def _is_blank(node: yaml.Node) -> bool:
    return _is_plain(node, "")


class _Builder:
    """A key with nothing after it is left out. One set to `null` is None, which removes what it inherits."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._values = 0
        self._characters = 0

    def build(self, node: yaml.Node, path: KeyPath) -> Any:
        self._count(node, path)
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise self._error(
                node, f"the YAML tag {node.tag!r} means nothing here; quote text that starts with !"
            )
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            items = [item for item in node.value if not _is_blank(item)]
            self._document.lines |= {(*path, at): item.start_mark.line + 1 for at, item in enumerate(items)}
            return [self.build(item, (*path, at)) for at, item in enumerate(items)]
        return node.value

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be plain text; quote text that starts with { or [")
            self._count(key, path)
            if key.value in lines:
                raise self._error(key, f"{key.value!r} is already given on line {lines[key.value]}; keep one")
            lines[key.value] = self._document.lines[*path, key.value] = key.start_mark.line + 1
            if _is_plain(key, "<<"):
                merged = self._merged(value, (*path, "<<"))
            elif _is_plain(value, "null", "Null", "NULL", "~"):
                own[key.value] = None
            elif not _is_blank(value):
                own[key.value] = self.build(value, (*path, key.value))
            elif node.flow_style:
                raise self._error(
                    key,
                    f"{key.value!r} has no value; put a space after each colon, and quotes round text "
                    "that holds a comma",
                )
        return merged | own

    def _merged(self, node: yaml.Node, path: KeyPath) -> dict[str, Any]:
        built = self.build(node, path)
        sources = built if isinstance(built, list) else [built]
        if not all(isinstance(source, dict) for source in sources):
            raise self._error(node, "<< takes an alias of a mapping, or a list of them")
        return {key: value for source in reversed(sources) for key, value in source.items()}

    def _count(self, node: yaml.Node, path: KeyPath) -> None:
        self._values += 1
        self._characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self._values > MAX_VALUES or self._characters > MAX_BYTES or len(path) > MAX_DEPTH:
            raise self._error(
                node,
                f"with its aliases written out the file is over {MAX_VALUES:,} values, {MAX_BYTES:,} "
                f"characters or {MAX_DEPTH} levels; use `words` for lists that repeat",
            )

    def _error(self, node: yaml.Node, problem: str) -> RubricError:
        return RubricError(self._document.name, node.start_mark.line + 1, problem)
