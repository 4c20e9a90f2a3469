"""Which column holds what: by a mapping file, else by its name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sevwatch.check.files.cells import filled
from sevwatch.check.files.helpdesks import PLAIN, VOCABULARY, Helpdesk, keys_of, recognise
from sevwatch.check.files.mapping import ColumnMapping, Role
from sevwatch.check.files.rows import FileTable, column_key, shown
from sevwatch.model.errors import UserError

NAMES = {role: keys_of(names) for role, names in VOCABULARY.columns.items()}
_FIRST_PRIORITY, _SEVERITY = keys_of(VOCABULARY.first_priority), keys_of(VOCABULARY.severity)
COLUMN_KEYS = frozenset(_FIRST_PRIORITY + _SEVERITY).union(*NAMES.values())
TIME_ROLES: tuple[Role, ...] = (
    "created",
    "classified",
    "updated",
    "escalated",
    "responded",
    "resolved",
    "reviewed",
)
_TEXT_ROLES: tuple[Role, ...] = ("subject", "body")
_FIELD_ROLES: tuple[Role, ...] = ("tags", "organization")
"""Their columns stay fields under their own names too."""
_REPEATED: tuple[Role, ...] = (*_TEXT_ROLES, *_FIELD_ROLES, "comments")
_MAY_BE_CUSTOM: tuple[Role, ...] = (*_FIELD_ROLES, "body", "confidence", "final_priority")

_CUSTOM = re.compile(VOCABULARY.custom_field, re.IGNORECASE)
_WRAPPED = re.compile(VOCABULARY.wrapped, re.IGNORECASE)
_UNIT = re.compile(r" ?[(\[](?:utc|gmt|%|[$€£]|usd|eur|gbp)[)\]]$", re.IGNORECASE)
ZONE_IN_TITLE = re.compile(r" ?\(((?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[\w/-]+)\)$")
_BETWEEN_TAGS = re.compile(r"[,;|\n\[\]{}]")


@dataclass(frozen=True)
class Columns:
    helpdesk: Helpdesk
    header: list[str]
    of: dict[Role, int]
    groups: dict[Role, list[list[int]]]
    """For roles that may have several columns, those of each title. The first group with a value is read."""
    fields: dict[str, list[int]]
    """The other columns, by field name. Jira repeats a column for each of its values."""
    doubt: str | None = None
    """A note for where the priority's column was not plain to see."""

    def title(self, role: Role) -> str:
        return self.header[self.of[role]]

    def values(self, role: Role, cells: list[str]) -> list[str]:
        return next(filter(None, (_values(cells, group) for group in self.groups.get(role, ()))), [])

    def text(self, role: Role, cells: list[str]) -> str:
        if role in self.groups:
            return "\n\n".join(self.values(role, cells))
        return filled(cells[self.of[role]]) if role in self.of else ""

    def field_values(self, cells: list[str]) -> dict[str, Any]:
        fields: dict[str, Any] = {
            name: value
            for name, at in self.fields.items()
            if (value := filled(cells[at[0]]) if len(at) == 1 else ", ".join(_values(cells, at)))
        }
        if organizations := self.values("organization", cells):
            fields["organization"] = ", ".join(organizations)
        if listed := self.values("tags", cells):
            fields["tags"] = list(dict.fromkeys(tag for cell in listed for tag in self._tags(cell)))
        return fields

    def _tags(self, cell: str) -> list[str]:
        tags = [tag for each in _BETWEEN_TAGS.split(cell) if (tag := each.strip("\"' \t\r"))]
        if self.helpdesk.spaces_part_tags:
            return [word for tag in tags for word in tag.split()]
        # Nothing says whether `key account` is one tag or two, so a rule may name it either way.
        return tags + cell.split() if self.helpdesk is PLAIN and tags == [cell] else tags


class _FreeColumns:
    """A header's titles in each of their spellings, and which columns have been given a role."""

    def __init__(self, table: FileTable, taken: set[int]) -> None:
        self.taken = taken
        self._table = table
        titles = [ZONE_IN_TITLE.sub("", _UNIT.sub("", title)) for title in table.header]
        self.keys = keys = [column_key(title) for title in titles]
        repeatable = {key for role in _REPEATED for key in NAMES[role]}.intersection(keys)
        for at, key in enumerate(keys):
            # Spreadsheets and data frames number a repeated title: `Description.1`.
            if (unnumbered := key.rstrip("0123456789")) in repeatable:
                keys[at] = unnumbered
        self.unwrapped = [unwrapped_key(title) for title in titles]
        self._custom = [column_key(field_name(title)) for title in titles]

    def groups(self, names: Iterable[str], custom: bool = False) -> list[list[int]]:
        """The free columns with these names, best first, those with one title together."""
        spellings = [self.keys, self.unwrapped, *([self._custom] if custom else [])]
        present = {key for keys in spellings for key in keys}
        found: dict[str, dict[int, None]] = {}
        for name in filter(present.__contains__, names):
            for keys in spellings:
                for at, key in enumerate(keys):
                    if key == name and at not in self.taken:
                        found.setdefault(self.keys[at], {})[at] = None
        return [list(group) for group in found.values()]

    def first_filled(self, groups: list[list[int]]) -> int:
        """The best of these columns that holds anything; else the best."""
        places = [at for group in groups for at in group]
        if len(places) < 2:
            return places[0]
        records = self._table.records
        held = (at for at in places if any(not error and filled(cells[at]) for _, cells, error in records()))
        return next(held, places[0])


def find_columns(table: FileTable, mapping: ColumnMapping) -> Columns:
    of = {role: _mapped(table, title) for role, title in mapping.columns.items() if title is not None}
    named = {name: [_mapped(table, title)] for name, title in mapping.fields.items()}
    header = _FreeColumns(table, {*of.values(), *(at for (at,) in named.values())})
    helpdesk = recognise(header.keys + header.unwrapped)
    groups = {
        role: [[at for at, key in enumerate(header.keys) if key == header.keys[of[role]]]]
        for role in _REPEATED
        if role in of
    }
    for role, names in NAMES.items():
        if role in mapping.columns or role in helpdesk.lacks or role == "priority":
            continue
        own = keys_of(helpdesk.columns.get(role, ""))
        if role not in named and (found := header.groups(own + names, role in _MAY_BE_CUSTOM)):
            of[role] = header.first_filled(found[:1])
            if role in _REPEATED:
                groups[role] = [[at for group in found for at in group]] if role == "tags" else found
            if role not in _FIELD_ROLES:
                header.taken.update(found[0] if role in _REPEATED else [of[role]])
    if "id" not in of and "id" not in mapping.columns and "#" in table.header:
        of["id"] = table.header.index("#")
    doubt = _find_priority(table, header, helpdesk, mapping, of)
    fields: dict[str, list[int]] = {}
    for at, title in enumerate(table.header):
        if (at not in header.taken or _CUSTOM.fullmatch(title)) and (name := field_name(title)):
            fields.setdefault(name, []).append(at)
    return Columns(helpdesk, table.header, of, groups, fields | named, doubt)


def _find_priority(
    table: FileTable, header: _FreeColumns, helpdesk: Helpdesk, mapping: ColumnMapping, of: dict[Role, int]
) -> str | None:
    """Add the columns of the call and of the ruling to `of`. Gives a note if another might be the one."""
    plain = header.groups(keys_of(helpdesk.columns.get("priority", "")) + NAMES["priority"])
    severities = [] if "severity" in helpdesk.lacks else header.groups(_SEVERITY)
    alike = [
        at
        for at, title in enumerate(table.header)
        if at not in header.taken and not set(NAMES["priority"]).isdisjoint(keys_of(_words(title)))
    ]
    doubt = None
    if "priority" not in mapping.columns:
        first = header.groups(_FIRST_PRIORITY, custom=True)
        # `Case priority` is one, but `Priority reason` is not.
        last_word = [
            [at] for at in alike if column_key(_words(table.header[at]).split()[-1]) in NAMES["priority"]
        ]
        likely = last_word if len(last_word) == 1 else []
        named = first + plain + severities
        if named or likely:
            of["priority"] = at = header.first_filled(named or likely)
            header.taken.add(at)
            if (alike and not first + plain) or at not in named[0]:
                doubt = (
                    f"{shown(table.header[at])} was taken as the priority; if not, name it with --mapping."
                )
    if "priority" not in of:
        if mapping.default_priority is not None:
            return None
        unread = header.groups(_SEVERITY)[:1] if "severity" in helpdesk.lacks else []
        why = "".join(f" (in {helpdesk.name}, {shown(table.header[at])} is not it)" for at, *_ in unread)
        raise UserError(
            f"{table.name}: no column holds the priority{why}; the header has {list_titles(table.header)}. "
            "Name one `priority`, or say which it is in a file given with --mapping"
        )
    # Beside `ai_priority` or `original_priority`, a bare `priority` is where the ticket ended up.
    if "final_priority" not in of.keys() | mapping.columns.keys() and "ruling" not in helpdesk.lacks:
        call = column_key(field_name(table.header[of["priority"]]))
        if call in _FIRST_PRIORITY or "priority" in mapping.columns:
            of_kind = severities if call.endswith("severity") else plain
            free = [at for group in of_kind for at in group if at not in header.taken]
            if free and (call in _FIRST_PRIORITY or call.endswith(header.keys[free[0]])):
                of["final_priority"] = free[0]
                header.taken.add(free[0])
    return doubt


def unwrapped_key(title: str) -> str:
    """`dv_priority` and `fields.priority.name` are the priority."""
    return column_key(_inner(_WRAPPED, title))


def field_name(title: str) -> str:
    """`Custom field (Order Value)` and `cf_order_value` are both `order_value`."""
    return "_".join(_words(_UNIT.sub("", _inner(_CUSTOM, title))).split())


def list_titles(header: list[str]) -> str:
    return ", ".join(map(shown, header[:20])) + (", …" if len(header) > 20 else "")


def _words(title: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", title).casefold()


def _inner(pattern: re.Pattern[str], title: str) -> str:
    found = pattern.fullmatch(unicodedata.normalize("NFKC", title))
    return found[found.lastindex or 0] if found else title


def _values(cells: list[str], places: list[int]) -> list[str]:
    return list(dict.fromkeys(filter(None, (filled(cells[at]) for at in places))))


def _mapped(table: FileTable, title: str) -> int:
    position = table.header.index(title) if title in table.header else table.column(title)
    if position is None:
        raise UserError(
            f"{table.name}: the mapping names the column {title!r}; "
            f"the header has {list_titles(table.header)}"
        )
    return position
