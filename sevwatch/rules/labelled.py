"""Tickets whose right severity is known: what a rubric is scored on, and a second opinion learns from."""

from typing import Any

from msgspec import Struct

from sevwatch.model.masking import without_secrets
from sevwatch.model.severity import Severity


class LabelledMessage(Struct, frozen=True):
    """What came with one event. Staff and bots contribute fields, but no words."""

    subject: str | None = None
    body: str | None = None
    fields: dict[str, Any] | None = None


class LabelledTicket(Struct, frozen=True):
    id: str
    severity: Severity
    messages: tuple[LabelledMessage, ...]

    @property
    def text(self) -> str:
        """For showing."""
        parts = (part for message in self.messages for part in (message.subject, message.body) if part)
        return without_secrets("\n".join(dict.fromkeys(parts)))
