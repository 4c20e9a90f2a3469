"""Listing dead letters, and sending them in again."""

import json
from typing import Any

from sevwatch.model.errors import UserError
from sevwatch.model.masking import data_without_secrets, without_secrets
from sevwatch.model.time import rfc3339
from sevwatch.store.audit_log import record
from sevwatch.store.base import Place, Store
from sevwatch.store.tables import DEAD_LETTERS, DeadLetter
from sevwatch.store.transaction import Page, Transaction, transact
from sevwatch.streams.intake import Intake, admit, unless_set_aside
from sevwatch.streams.loop import Loop

_IDS = ("id", "ticket_id", "customer_id", "into", "at", "seq")


def newest_dead_letters(store: Store, limit: int, after: Place | None = None) -> Page[DeadLetter]:
    return DEAD_LETTERS.page(store, DEAD_LETTERS.name, limit, after)


def describe(letter: DeadLetter) -> dict[str, Any]:
    return {
        "id": letter.id,
        "at": rfc3339(letter.at),
        "origin": letter.origin,
        "reason": letter.reason,
        "ticket_id": letter.ticket_id,
        "raw": _shown(letter.raw.decode(errors="replace")),
        "truncated": letter.truncated,
    }


def _shown(raw: str) -> str:
    """JSON stays JSON and keeps its ids, so that what is shown can be mended and sent again."""
    raw = raw.replace("\0", "")  # UTF-16 would otherwise hide every secret from the patterns
    try:
        data = json.loads(raw)
        masked = data_without_secrets(data, keep=_IDS)
    except (ValueError, RecursionError):
        return without_secrets(raw)
    shown = raw if masked == data else json.dumps(masked, ensure_ascii=False)
    return shown.encode(errors="replace").decode()


def replay(loop: Loop, intake: Intake, letter: DeadLetter, by: str, mended: bytes | None = None) -> None:
    """Send the letter's event, or `mended` in its place, and forget the letter once that is stored."""
    if letter.truncated and mended is None:
        raise UserError("only the start of this event was kept; send a mended one in its place")
    event = admit(letter.raw if mended is None else mended, letter.origin, loop.reader(), loop.wall())
    if isinstance(event, DeadLetter):
        raise UserError(f"still unusable: {event.reason}")
    if unless_set_aside(intake.submit([event])) == ["rejected"]:
        raise UserError(f"still unusable: {letter.reason}")
    changed = mended is not None and mended.split() != letter.raw.split()
    about = {"type": event.type, "ticket_id": getattr(event, "ticket_id", None), "mended": changed}

    def forget(tx: Transaction) -> None:
        tx.delete_listed(DEAD_LETTERS, letter.id)
        record(tx, loop.wall(), by, "dead_letter.resent", letter.id, **about)

    transact(loop.store, "dead letters", forget)
