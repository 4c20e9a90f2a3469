"""One row of a table of tickets, and the events it tells of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, get_args

from sevwatch.check.files.cells import BadRow, Skipped, filled, read_id, read_number
from sevwatch.check.files.columns import Columns
from sevwatch.check.files.comments import Writer, read_comments
from sevwatch.check.files.helpdesks import OUTCOMES, STATUSES, meanings
from sevwatch.check.files.mapping import ColumnMapping, Role
from sevwatch.check.files.priorities import Priorities
from sevwatch.check.files.rows import column_key, shown
from sevwatch.check.files.times import TimeReader
from sevwatch.model.events import (
    Author,
    Event,
    Purpose,
    Status,
    TicketClassified,
    TicketEscalated,
    TicketMessage,
    TicketOpened,
    TicketReviewed,
    TicketStatus,
)
from sevwatch.model.identity import EXPORT
from sevwatch.model.severity import SEVERITIES

HANDLING_ROLES: tuple[Role, ...] = ("comments", "responded", "escalated", "final_priority")
"""The columns that `TicketRow.handling` reads."""

UNDATED = datetime(2000, 1, 1, tzinfo=UTC)
"""The time of every ticket in a table without times."""

_THOUSANDS = re.compile(r"[^\d.]{0,4}[1-9]\d{0,2}\.\d{3}[^\d.]{0,4}")
_NO_TIME = frozenset(("false", "no", "n", "0"))
_MERELY_LAST = ("final", "current", "priori", "severity", "ticketpriori", "hsticket", "dv")
_REVIEW_ROLES: tuple[Role, ...] = ("reviewer", "reviewed", "review_purpose")
_REMARK = re.compile(r"\s\(.*")
_SPACED_ID = re.compile(r"\d{1,3}(?:\s\d{3})+")
_word = lru_cache(1024)(column_key)


@dataclass(frozen=True)
class TableReading:
    """All that was settled about a table before its rows are read."""

    columns: Columns
    mapping: ColumnMapping
    priorities: Priorities
    times: TimeReader
    statuses: dict[str, Status]
    id_prefix: str
    """For a table without ids, whose tickets are named for their rows."""
    confidence_unit: int
    decimal_commas: list[str]
    """Fields whose other values show that the point in `12.000` marks thousands."""
    agent_id: str | None
    skipped: Skipped = field(default_factory=Skipped)

    def status(self, text: str) -> Status | None:
        return self.statuses.get(_word(text[:100])) or self.statuses.get(_word(_REMARK.sub("", text[:100])))


class TicketRow:
    """Raises BadRow without an id or a creation time. Any other bad cell is tallied and left out."""

    def __init__(self, reading: TableReading, number: int, cells: list[str]) -> None:
        self.number = number
        self._reading = reading
        self._of = reading.columns.of
        self._cells = cells
        self.id = read_id(self.required("id")) if "id" in self._of else f"{reading.id_prefix}{number}"
        if reading.columns.helpdesk.spaced_ids and _SPACED_ID.fullmatch(self.id):
            self.id = "".join(self.id.split())
        self.created = self.required_time("created") if "created" in self._of else UNDATED

    def text(self, role: Role) -> str:
        return self._reading.columns.text(role, self._cells) if role in self._of else ""

    def required(self, role: Role) -> str:
        if not (text := self.text(role)):
            raise BadRow(f"{shown(self._reading.columns.title(role))} is empty")
        return text

    def required_time(self, role: Role) -> datetime:
        text = self.required(role)
        try:
            return self._reading.times.read(text)
        except ValueError as error:
            raise BadRow(f"{shown(self._reading.columns.title(role))}: {shown(text)} {error}") from None

    def time(self, role: Role) -> datetime | None:
        if role not in self._of:
            return None
        text = self.text(role)
        return self.time_in(role, text) if text and text.lower() not in _NO_TIME else None

    def name(self, role: Role) -> str | None:
        return self.text(role)[:256] or None

    def severity(self, role: Role = "priority") -> str | None:
        text = self.text(role)
        severity = self._reading.priorities.read(text) if text else None
        return severity or (self._reading.mapping.default_priority if role == "priority" else None)

    def status(self) -> Status | None:
        return self._reading.status(self.text("status"))

    def author(self, writer: Writer) -> Author:
        if self._reading.agent_id in writer.names:
            return "bot"
        is_reporter = self.text("reporter") in writer.names or self.text("customer_id") in writer.names
        return "customer" if is_reporter and writer.kind == "staff" else writer.kind

    def opening(self, severity: str | None, at: datetime | None = None, seq: int = 0) -> Event:
        """The classification, with the ticket's text; without a priority, just its opening."""
        content: dict[str, Any] = {
            "ticket_id": self.id,
            "seq": seq,
            "subject": self.text("subject") or None,
            "body": self.text("body") or None,
            "fields": self._fields() or None,
            "customer_id": self.name("customer_id"),
            "url": url if 0 < len(url := self.text("url")) <= 2048 else None,
        }
        if severity is None:
            return TicketOpened(at=self.created, **content)
        at = self.time("classified") or at or self.created
        return TicketClassified(
            at=max(at, self.created),
            opened_at=self.created if at > self.created else None,
            severity=severity,
            confidence=self._confidence(),
            reasoning=self.text("reasoning") or None,
            agent_id=self.name("agent_id") or self._reading.agent_id,
            model=self.name("model"),
            prompt_version=self.name("prompt_version"),
            **content,
        )

    def handling(self, seq: int, review: bool = True) -> Iterator[Event]:
        """What the row dates between opening and resolution: comments, a reply, an escalation, a review."""
        if "comments" in self._of:
            yield from self._comments(seq)
        if at := self.time("responded"):
            yield TicketMessage(ticket_id=self.id, at=at, seq=seq, body="", author="staff")
        if at := self.time("escalated"):
            yield TicketEscalated(ticket_id=self.id, at=at, seq=seq, to=self.name("escalated_to"))
        if (ruling := self.severity("final_priority") if review else None) in SEVERITIES:
            if ruling != self.severity() or self._was_reviewed():
                yield self._review(ruling, seq)
        elif ruling:
            self.skip("final_priority", f"{shown(ruling)} is not a known priority")

    def ruling(self, severity: str, by: str | None, at: datetime, seq: int) -> Iterator[Event]:
        """A change that was made is a ruling, and not an opinion that waits for a second."""
        if severity in SEVERITIES:
            reviewer = (by or "").strip()[:256] or "unknown"
            yield TicketReviewed(
                ticket_id=self.id,
                at=at,
                seq=seq,
                reviewer=reviewer,
                severity=severity,
                role="expert",
                relayed_by=EXPORT,
            )
        else:
            role: Role = "changelog" if "changelog" in self._of else "priority"
            self.skip(role, f"{shown(severity)} is not a known priority")

    def resolution(self, seq: int) -> Event | None:
        """The ticket's end, unless its status shows that it was opened again."""
        status = self.status()
        if status in ("open", "pending"):
            return None
        at = self.time("resolved") or (self.time("updated") if status else None)
        if at is None and status and not self.text("resolved"):
            self.skip("status", "the ticket is resolved, but no cell says when")
        return None if at is None else self.changed_to("resolved", at, seq)

    def changed_to(self, status: Status, at: datetime, seq: int, author: Author = "staff") -> Event:
        outcome = None
        if status == "resolved" and (text := self.text("resolution")):
            outcome = self._reading.mapping.resolutions.get(text) or OUTCOMES.get(_word(text[:100]))
        at = max(at, self.created)
        return TicketStatus(ticket_id=self.id, at=at, seq=seq, status=status, author=author, outcome=outcome)

    def skip(self, role: Role, problem: str) -> None:
        self._reading.skipped.add(self._reading.columns.title(role), self.number, problem)

    def time_in(self, role: Role, text: str) -> datetime | None:
        try:
            time = self._reading.times.read(text)
        except ValueError as error:
            self.skip(role, f"{shown(text)} {error}")
            return None
        # A date without a clock time falls on midnight, which may be just before the ticket's own time.
        if (self.created - time).days >= 1:
            self.skip(role, f"{shown(text)} is before the ticket was created")
            return None
        return max(time, self.created)

    def _confidence(self) -> float | str | None:
        text = self.text("confidence")
        number = read_number(text) if text else None
        if number is None:
            return text or None
        return number if text.endswith(("%", "％")) else number / self._reading.confidence_unit

    def _fields(self) -> dict[str, Any]:
        fields = self._reading.columns.field_values(self._cells)
        for name in self._reading.decimal_commas:
            if _THOUSANDS.fullmatch(str(fields.get(name))):
                fields[name] = fields[name].replace(".", "")
        return fields

    def _comments(self, seq: int) -> Iterator[Event]:
        description = self.text("body")
        for cell in self._reading.columns.values("comments", self._cells):
            for comment in read_comments(cell):
                if not comment.time:
                    self.skip("comments", "the comment has no date and author")
                elif filled(comment.body) != description and (at := self.time_in("comments", comment.time)):
                    author = self.author(comment.writer)
                    yield TicketMessage(ticket_id=self.id, at=at, seq=seq, body=comment.body, author=author)

    def _was_reviewed(self) -> bool:
        """A priority that merely stayed as it was is no ruling, and must not dismiss a finding."""
        title = _word(self._reading.columns.title("final_priority"))
        return not title.startswith(_MERELY_LAST) or any(map(self.text, _REVIEW_ROLES))

    def _review(self, severity: str, seq: int) -> Event:
        purpose = self.text("review_purpose").lower()
        probability = read_number(self.text("audit_probability"))
        classified = self.time("classified") or self.created
        undated = self.time("resolved") or self.time("updated") or classified
        return TicketReviewed(
            ticket_id=self.id,
            at=max(self.time("reviewed") or undated, classified),
            seq=seq,
            reviewer=self.name("reviewer") or "unknown",
            severity=severity,
            reason=self.text("review_reason") or None,
            purpose=next((known for known in get_args(Purpose) if known == purpose), "override"),
            # A row has room for one review, so it stands as the ruling with no second to wait for.
            role="expert",
            audit_probability=probability if probability and 0 < probability <= 1 else None,
        )


def known_statuses(columns: Columns, mapping: ColumnMapping) -> dict[str, Status]:
    mapped = {column_key(name): status for name, status in mapping.statuses.items()}
    return STATUSES | meanings(columns.helpdesk.statuses) | mapped
