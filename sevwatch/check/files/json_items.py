"""Splitting JSON into its items without parsing them, in bounded memory."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from sevwatch.check.files.helpdesks import VOCABULARY
from sevwatch.check.files.source import Source
from sevwatch.model.decoding import MAX_EVENT_BYTES

Item = tuple[int, bytes | None]
"""The line an item starts on, and its UTF-8 bytes; None where it is over the limit."""

MAX_ITEM_BYTES = 2 * MAX_EVENT_BYTES
"""Above the limit on an event, since an exported ticket carries all its comments."""

_CHUNK = 1 << 18
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_IN_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_SCALAR = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^\s,]+', re.DOTALL)
_COMMENT = re.compile(rb"^[ \t]*+(?://|#|```).*$", re.MULTILINE)
_NOT_DATA = re.compile(rb"(?:\xef\xbb\xbf)?[\s\x1a\0]*+(?:(?://|#|```).*\n?)?")
_OPENS_OBJECT = re.compile(r'\s*\{\s*"[^"]')
"""Not Jira's `{code}`, nor JSON in a CSV cell, whose quotes are doubled."""
_OPENING_BRACE = ord("{")
_LIST_KEY = rb'"(?:%b)"\s*:\s*' % "|".join(VOCABULARY.json.lists).encode()
_ENDS_IN_LIST_KEY = re.compile(_LIST_KEY + rb"\Z", re.IGNORECASE)
_OWN_KEY = re.compile(rb'"(?:ticket_id|at|subject|priority|specversion)"\s*:')
_LIST_OF_OBJECTS = re.compile(_LIST_KEY + rb"\[\s*[{\]]", re.IGNORECASE)


def json_layout(sample: str) -> Callable[[Source], Iterator[Item]] | None:
    """`json_lines` or `json_document`, whichever suits a text that starts so; None if it is not JSON."""
    lines = [line.rstrip() for line in sample.split("\n", 200)[:200]]
    lines = [line for line in lines if line and not line.lstrip().startswith(("//", "#", "```"))][:20]
    if not lines:
        return None
    if re.match(r'\s*\[\s*(?:[\[{\]]|"[^"]*"\s*[,\]]|[\d.]+\s*[,\]]|null|$)', lines[0]) and (
        len(lines) == 1 or not lines[0].endswith("]") or "{" in lines[0]
    ):
        return json_document
    first = lines[0].encode()
    if (wrapped := _LIST_OF_OBJECTS.search(first)) and not _OWN_KEY.search(first, 0, wrapped.start()):
        return json_document if first.lstrip().startswith(b"{") else None
    whole = sum(bool(_OPENS_OBJECT.match(line)) and line.endswith(("}", "},")) for line in lines)
    if not lines[0].lstrip().startswith("{"):
        return json_lines if whole * 2 >= len(lines) else None
    if len(lines) == 1:
        return json_document if re.search(r'\}\s*\{"', lines[0]) else json_lines
    # The first line may be an event that was cut anywhere, so the lines below it have a say.
    if sum(line.startswith("{") and line.endswith("}") for line in lines[1:]) * 2 > len(lines) - 1:
        return json_lines
    spread = lines[0].endswith(("{", "[", ",")) and not lines[0].endswith("},")
    return json_document if spread or not whole else json_lines


def json_lines(source: Source) -> Iterator[Item]:
    """Each line, but for blank lines, comments and the fence round a pasted block."""
    plain = source.encoding == "utf-8" and (b"\n" in source.head or b"\r" not in source.head)
    readline = source.binary().readline if plain else partial(_encoded, source.text().readline)
    for number, line in enumerate(iter(partial(readline, MAX_ITEM_BYTES), b""), 1):
        if len(line) >= MAX_ITEM_BYTES:
            while line and not line.endswith(b"\n"):
                line = readline(MAX_ITEM_BYTES)
            yield number, None
        elif line[0] == _OPENING_BRACE or not _NOT_DATA.fullmatch(line):
            yield number, line


def json_document(source: Source) -> Iterator[Item]:
    """The items of arrays, of arrays wrapped as `{"events": […]}`, and objects that stand alone."""
    line = 1
    depth = 0
    level = 0
    """The depth at which items start: 0 outside any array, 1 in a bare one, 2 in a wrapped one."""
    in_wrapper = False
    item = wrapper = _ItemBytes()
    for gap, bracket in _brackets(source):
        if depth > level:
            item.add(gap)
        elif (depth == level and not in_wrapper) and gap.strip(b" \t\r\n,"):
            for below, text in enumerate(_COMMENT.sub(b"", gap).split(b"\n")):
                yield from ((line + below, scalar) for scalar in _SCALAR.findall(text))
        line += gap.count(b"\n")
        if not bracket:
            continue
        if in_wrapper:
            depth += 1 if bracket in b"[{" else -1
            in_wrapper = depth > 0
            item.add(bracket)
            if not in_wrapper:
                source.wrapper = item.bytes()
        elif bracket == b"[" and depth == 0:
            depth = level = 1
        elif bracket == b"[" and (depth, level) == (1, 0) and item.is_wrapper():
            depth = level = 2
            wrapper = item
        elif bracket in b"[{":
            if depth == level:
                item = _ItemBytes(line)
            item.add(bracket)
            depth += 1
        elif depth > level:
            item.add(bracket)
            depth -= 1
            if depth == level:
                yield item.line, item.bytes()
        else:
            in_wrapper, depth, level = level == 2, int(level == 2), 0
            item = wrapper
            item.add(b"[]")
    if depth > level and not in_wrapper:
        yield item.line, item.bytes()
    if depth:
        source.note(f"The JSON stops at line {line} with a bracket still open: the file may be cut short.")


class _ItemBytes:
    def __init__(self, line: int = 0) -> None:
        self.line = line
        self._held = bytearray()

    def add(self, piece: bytes) -> None:
        if len(self._held) <= MAX_ITEM_BYTES:
            self._held += piece

    def is_wrapper(self) -> bool:
        return bool(_ENDS_IN_LIST_KEY.search(self._held[-200:])) and not _OWN_KEY.search(self._held[:2000])

    def bytes(self) -> bytes | None:
        return bytes(self._held) if len(self._held) <= MAX_ITEM_BYTES else None


def _brackets(source: Source) -> Iterator[tuple[bytes, bytes]]:
    """Each bracket outside a string, with the bytes before it. A long gap comes in pieces with no bracket."""
    read = partial(_encoded, source.text().read)
    held = b""
    in_string = False
    while chunk := read(_CHUNK):
        held += chunk
        start = 0
        while True:
            found = (_IN_STRING if in_string else _UP_TO_BRACKET).match(held, start)
            end = found.end() if found else start
            stop = held[end : end + 1]
            if stop == b'"' and (in_string or len(held) - end > _CHUNK):
                in_string = not in_string
                yield held[start : end + 1], b""
            elif in_string or stop in (b"", b'"'):
                if in_string or len(held) - start > _CHUNK:
                    yield held[start:end], b""
                    start = end
                break
            else:
                yield held[start:end], stop
            start = end + 1
        held = held[start:]
    yield held, b""


def _encoded(read: Callable[[int], str], size: int) -> bytes:
    return read(size).encode(errors="surrogateescape")
