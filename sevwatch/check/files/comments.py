"""A ticket's comments, as Jira's CSV, ServiceNow's journal and the JSON exports hold them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sevwatch.check.files.json_events import load_checked
from sevwatch.check.files.json_records import document_text
from sevwatch.model.decoding import InvalidEvent

_JOURNAL_ENTRY = re.compile(
    r"^(\d[\d/.-]{7,9} [\d:]{4,8}(?: [AP]M)?) - (.{1,100}) \(([^()\n]{1,60})\) *$", re.MULTILINE
)


class Comment(NamedTuple):
    time: str
    """Empty where the cell is plain text."""
    authors: frozenset[str]
    """Every name and id given for the author."""
    body: str


def read_comments(cell: str) -> Iterator[Comment]:
    """Those that the customer can see."""
    if cell == "[]" or cell.startswith("[{"):
        try:
            listed = load_checked(cell.encode())
        except InvalidEvent:
            listed = None
        if listed is not None:
            yield from (_from_json(each) for each in listed if isinstance(each, dict) and _is_public(each))
            return
    if _JOURNAL_ENTRY.match(cell):
        parts = _JOURNAL_ENTRY.split(cell)[1:]
        for time, author, journal, body in zip(*[iter(parts)] * 4, strict=True):
            if journal.casefold() != "work notes":
                yield Comment(time, frozenset([author]), body.strip())
        return
    match cell.split(";", 2):
        case [time, author, body] if len(time) < 40 and any(map(str.isdigit, time)):
            yield Comment(time.strip(), frozenset([author.strip()]), body)
        case _:
            yield Comment("", frozenset(), cell)


def _is_public(comment: dict[str, object]) -> bool:
    return comment.get("public") is not False and comment.get("jsdPublic") is not False


def _from_json(comment: dict[str, object]) -> Comment:
    author = comment.get("author")
    names = [comment.get("author_id"), *(author.values() if isinstance(author, dict) else [author])]
    body = comment.get("body") or comment.get("plain_body") or comment.get("html_body") or ""
    return Comment(
        str(comment.get("created_at") or comment.get("created") or ""),
        frozenset(str(name) for name in names if name),
        document_text(body) if isinstance(body, dict) else str(body),
    )
