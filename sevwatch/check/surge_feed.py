"""A file's tickets as the surge detector's feed, however many there are."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from sevwatch.detectors.surges.feed import Letter, Receipt, letter_of
from sevwatch.history.tickets import Past

PackedLetter = tuple[int, str, bytes]
_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Letter).decode


def pack_letter(past: Past) -> PackedLetter:
    letter = letter_of(past.ticket, past.findings, past.texts)
    return int(past.state.received), past.ticket.id, _encode(letter)


class FileFeed:
    def __init__(self) -> None:
        # An empty name makes a database that moves to a temporary file once it outgrows its cache.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE letters (at INTEGER, id TEXT, letter BLOB)")

    def add(self, letters: Iterable[PackedLetter]) -> None:
        self._db.executemany("INSERT INTO letters VALUES (?, ?, ?)", letters)

    def finish(self) -> Iterator[Receipt]:
        """Take no more, and give all in order."""
        self._db.execute("CREATE INDEX by_time ON letters (at, id)")
        self._db.execute("CREATE INDEX by_id ON letters (id)")
        return self._db.execute("SELECT at, id FROM letters ORDER BY at, id")

    def received(self, start: int, end: int) -> list[Receipt]:
        query = "SELECT at, id FROM letters WHERE at >= ? AND at < ? ORDER BY at, id"
        return self._db.execute(query, (start, end)).fetchall()

    def letters(self, ticket_ids: Sequence[str]) -> dict[str, Letter]:
        query = "SELECT letter FROM letters WHERE id = ?"
        return {key: _decode(row[0]) for key in ticket_ids for row in self._db.execute(query, (key,))}

    def close(self) -> None:
        self._db.close()
