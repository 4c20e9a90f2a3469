"""Grouping facts by ticket in bounded memory. What does not fit goes to temporary files."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO
from zlib import crc32

import msgspec

from sevwatch.errors import UserError
from sevwatch.model.facts import Fact, Text

Entry = tuple[Fact, Text | None, int]
"""A fact, its words, and the place in the input that it came from."""
Groups = dict[str, list[Entry]]

IN_MEMORY = 200_000
"""Facts held before they are written out."""
_PARTS = 512
_SPAN = struct.Struct("QQ")
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Groups).decode


class Spill:
    """Tickets are hashed into parts, and one part at a time is read back."""

    def __init__(self, in_memory: int = IN_MEMORY) -> None:
        self._in_memory = self._room = in_memory
        self._held: defaultdict[str, list[Entry]] = defaultdict(list)
        self._file: IO[bytes] | None = None
        self._spans = [bytearray() for _ in range(_PARTS)]
        """For each part, the offsets and lengths of its pieces in the file."""

    def add(self, ticket_id: str, entry: Entry, weight: int = 1) -> None:
        """`weight` is the room the entry takes, in facts without text."""
        self._held[ticket_id].append(entry)
        self._room -= weight
        if self._room <= 0:
            self._write_out()

    def __iter__(self) -> Iterator[tuple[str, list[Entry]]]:
        """Each ticket with its entries, in the order they were added."""
        if self._file is None:
            yield from self._held.items()
            return
        self._write_out()
        for spans in self._spans:
            part: Groups = {}
            for offset, length in _SPAN.iter_unpack(spans):
                self._file.seek(offset)
                for ticket_id, entries in _decode(self._file.read(length)).items():
                    if part.setdefault(ticket_id, entries) is not entries:
                        part[ticket_id] += entries
            yield from part.items()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write_out(self) -> None:
        parts: defaultdict[int, Groups] = defaultdict(dict)
        for ticket_id, entries in self._held.items():
            parts[crc32(ticket_id.encode()) % _PARTS][ticket_id] = entries
        try:
            file = self._file = self._file or TemporaryFile()  # noqa: SIM115
            offset = file.seek(0, 2)
            for index, part in parts.items():
                length = file.write(_encode(part))
                self._spans[index] += _SPAN.pack(offset, length)
                offset += length
            file.flush()
        except OSError as error:
            raise UserError(
                f"cannot write a temporary file: {error}; set TMPDIR to a roomier folder"
            ) from None
        self._held.clear()
        self._room = self._in_memory
