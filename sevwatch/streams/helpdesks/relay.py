"""Handing in what a helpdesk said, whether by webhook or by polling."""

import json
from collections.abc import Sequence

from sevwatch.model.time import Instant
from sevwatch.monitor.arrival import Reader
from sevwatch.streams.helpdesks.changes import UNUSABLE, Raw
from sevwatch.streams.intake import Incoming, admit, dead_letter, relayed_by


def admitted(events: Sequence[Raw], helpdesk: str, reader: Reader, wall: Instant) -> list[Incoming]:
    """A helpdesk has the rights of an ingest token, and may also erase what was erased there."""
    incoming: list[Incoming] = []
    for event in events:
        payload = event.get("payload")
        raw = (
            payload
            if type(payload) is bytes
            else json.dumps(event, ensure_ascii=False).encode(errors="replace")
        )
        if event["type"] == UNUSABLE:
            incoming.append(dead_letter(raw, relayed_by(helpdesk), event["reason"], wall))
        else:
            origin = helpdesk if event["type"] == "ticket.erased" else relayed_by(helpdesk)
            incoming.append(admit(raw, origin, reader, wall))
    return incoming
