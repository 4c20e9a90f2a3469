"""A ticket as an auditor sees it: what the customer wrote, and nothing that came of it."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from sevwatch.model.facts import Classified, Message, Opened, Text
from sevwatch.model.findings import TextKey
from sevwatch.model.ticket import Ticket
from sevwatch.reading.markup import shown_text

# Helpdesks put the level in the subject, and a customer's reply quotes it.
_LEVEL = re.compile(r"\bP[1-4]\b", re.IGNORECASE)


class BlindTicket(Struct, frozen=True):
    subject: str | None
    messages: list[str]
    fields: dict[str, Any]


def blind_ticket(ticket: Ticket, texts: Mapping[TextKey, Text]) -> BlindTicket | None:
    """None without any of the customer's words.

    Of the fields, only amounts that the rubric reads are shown: the agent may have filled the others.
    """
    subject = None
    messages: dict[str, None] = {}
    fields: dict[str, Any] = {}
    for fact in ticket.facts:
        if not isinstance(fact, Opened | Classified | Message):
            continue
        by_customer = not isinstance(fact, Message) or fact.author == "customer"
        if by_customer and (text := texts.get((ticket.id, fact.id))):
            subject = subject or (text.subject and _masked(text.subject))
            messages[_masked(text.body or "")] = None
            read = fact.reading.fields if fact.reading else ()
            fields |= {name: value for name, value in read if type(value) is float}
    written = [message for message in messages if message.strip()]
    return BlindTicket(subject, written, fields) if subject or written else None


def _masked(text: str) -> str:
    return _LEVEL.sub("P•", shown_text(text))
