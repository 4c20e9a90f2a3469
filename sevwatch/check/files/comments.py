"""A ticket's comments and changes, as Jira's CSV, ServiceNow's journal and the JSON exports hold them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sevwatch.check.files.helpdesks import VOCABULARY, keys_of
from sevwatch.check.files.json_events import loaded
from sevwatch.check.files.json_records import document_text, first_of, objects_in
from sevwatch.check.files.rows import column_key
from sevwatch.model.events import Author

_KEYS = VOCABULARY.json
_PRIVATE_JOURNALS = keys_of(VOCABULARY.private_journals)
_JOURNAL_ENTRY = re.compile(
    r"^(\d[\d/.-]{7,9} [\d:]{4,8}(?: [AP]M)?) - (.{1,100}) \(([^()\n]{1,60})\) *$", re.MULTILINE
)


class Writer(NamedTuple):
    names: tuple[str, ...] = ()
    """Every name and id given, the one to show first."""
    kind: Author = "staff"
    """As far as the export says. The reporter is the customer whatever it says."""


class Comment(NamedTuple):
    time: str
    """Empty where the cell is plain text."""
    writer: Writer
    body: str


class FieldChange(NamedTuple):
    time: str
    writer: Writer
    field: str
    before: str
    after: str


def read_comments(cell: str) -> Iterator[Comment]:
    """Those that the customer can see."""
    if (cell == "[]" or cell.startswith("[{")) and (listed := loaded(cell)) is not None:
        for each in objects_in(listed):
            body = first_of(each, _KEYS.comment_body) or ""
            # Intercom lists assignments and the like among the comments, without a body.
            if (body or "part_type" not in each) and not _tells(each, _KEYS.private):
                text = document_text(body) if isinstance(body, dict) else str(body)
                yield Comment(str(first_of(each, _KEYS.comment_time) or ""), _writer(each), text)
    elif _JOURNAL_ENTRY.match(cell):
        parts = _JOURNAL_ENTRY.split(cell)[1:]
        for time, author, journal, body in zip(*[iter(parts)] * 4, strict=True):
            if column_key(journal) not in _PRIVATE_JOURNALS:
                yield Comment(time, Writer((author,)), body.strip())
    else:
        match cell.split(";", 2):
            case [time, author, body] if len(time) < 40 and any(map(str.isdigit, time)):
                yield Comment(time.strip(), Writer(tuple(filter(None, [author.strip()]))), body)
            case _:
                yield Comment("", Writer(), cell)


def read_changelog(cell: str) -> tuple[list[FieldChange], bool]:
    """The changes of priority and status in Jira's changelog, and whether it has all its entries."""
    if not cell:
        return [], True
    log = loaded(cell)
    log = log if isinstance(log, dict) else {"histories": log}
    entries = objects_in(log.get("histories") or log.get("values"))
    changes = [
        FieldChange(
            str(entry.get("created") or ""),
            _writer(entry),
            field,
            str(item.get("fromString") or "").strip(),
            str(item.get("toString") or "").strip(),
        )
        # Entries come newest or oldest first, and their ids settle the order of those with one time.
        for entry in sorted(entries, key=lambda entry: str(entry.get("id", "")).zfill(20))
        for item in objects_in(entry.get("items"))
        if (field := column_key(str(item.get("fieldId") or item.get("field")))) in ("priority", "status")
    ]
    return changes, not (isinstance(total := log.get("total"), int) and total > len(entries))


def _tells(data: dict[str, Any], signs: dict[str, list[str]]) -> bool:
    return any(str(data.get(key)).lower() in values for key, values in signs.items())


def _writer(entry: dict[str, Any]) -> Writer:
    author = entry.get("author")
    author = author if isinstance(author, dict) else {"name": author}
    names = [first_of(author, _KEYS.labels), first_of(entry, _KEYS.author_id), *author.values()]
    said = entry | author
    kind: Author = (
        "bot" if _tells(said, _KEYS.bot) else "customer" if _tells(said, _KEYS.customer) else "staff"
    )
    return Writer(tuple(str(name) for name in names if name), kind)
