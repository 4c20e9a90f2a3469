"""Grouping facts by ticket in bounded memory. Tickets are hashed into parts, read back one by one."""

import os
from collections import defaultdict
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO
from zlib import crc32

import msgspec

from sevwatch.model.errors import UserError
from sevwatch.model.facts import Fact, Text

Entry = tuple[Fact, Text | None, int]
"""A fact, its words, and the place in the input that it came from."""
Groups = dict[str, list[Entry]]
_Piece = bytes | tuple[int, int]
"""Packed groups, or their length and offset in the file."""

PARTS = 512
IN_MEMORY = 64_000_000
"""The bytes that are held before a temporary file takes the rest."""
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Groups).decode


def part_of(ticket_id: str) -> int:
    return crc32(ticket_id.encode()) % PARTS


def pack(groups: Groups) -> dict[int, bytes]:
    parts: defaultdict[int, Groups] = defaultdict(dict)
    for ticket_id, entries in groups.items():
        parts[part_of(ticket_id)][ticket_id] = entries
    return {index: _encode(part) for index, part in parts.items()}


class Spill:
    def __init__(self) -> None:
        self._room = IN_MEMORY
        self._file: IO[bytes] | None = None
        self._pieces: list[list[_Piece]] = [[] for _ in range(PARTS)]

    def add(self, packed: dict[int, bytes]) -> None:
        self._room -= sum(map(len, packed.values()))
        pieces: Iterable[_Piece] = packed.values() if self._room > 0 else self._write(packed.values())
        for index, piece in zip(packed, pieces, strict=True):
            self._pieces[index].append(piece)

    def part(self, index: int) -> Groups:
        """Safe in a fork, where a file's position is shared."""
        part: Groups = {}
        for piece in self._pieces[index]:
            packed = piece if isinstance(piece, bytes) else self._read(*piece)
            for ticket_id, entries in _decode(packed).items():
                if part.setdefault(ticket_id, entries) is not entries:
                    part[ticket_id] += entries
        return part

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self, pieces: Iterable[bytes]) -> list[tuple[int, int]]:
        spans = []
        try:
            file = self._file = self._file or TemporaryFile()  # noqa: SIM115
            offset = file.seek(0, os.SEEK_END)
            for piece in pieces:
                spans.append((file.write(piece), offset))
                offset += len(piece)
            file.flush()
        except OSError as error:
            raise UserError(
                f"cannot write a temporary file: {error}; set TMPDIR to a roomier folder"
            ) from None
        return spans

    def _read(self, length: int, offset: int) -> bytes:
        assert self._file is not None
        if hasattr(os, "pread"):
            return os.pread(self._file.fileno(), length, offset)
        self._file.seek(offset)
        return self._file.read(length)
