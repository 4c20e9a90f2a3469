"""A file's bytes and text, whatever packs or encodes them. A source can be read more than once."""

import codecs
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from sevwatch.model.errors import UserError

DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
"""What reading a cut or corrupt archive raises."""

_HEAD_BYTES = 1 << 18
_SAMPLE_BYTES = 200
_WIDE = ("utf_16", "utf_16_be", "utf_16_le", "utf_32")
_ESCAPING = ("unicode-escape", "raw-unicode-escape", "utf-7", "idna", "punycode")
"""Codecs that are not files' encodings, and can give text that is not Unicode."""
_UNDECODED = re.compile("[\udc80-\udcff]+")
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class Source:
    def __init__(self, name: str, file: IO[bytes], size: int, encoding: str | None) -> None:
        self.name = name
        self.file = file
        self.notes: list[str] = []
        self.damaged = False
        self.wrapper: bytes | None = None
        """The JSON object around the list of items that was last read to its end, with that list emptied."""
        self._size = size
        self._noted_windows = False
        file.seek(0)
        self.gzipped = file.read(2) == b"\x1f\x8b"
        self.head = self.binary().read(_HEAD_BYTES)
        self.encoding = _known_encoding(encoding) if encoding else _detect_encoding(self.head)

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def progress(self) -> float | None:
        return min(1.0, self.file.tell() / self._size) if self._size else None

    def replace(self, copy: IO[bytes]) -> None:
        """Go on from a converted copy, so that progress is measured in it."""
        self.file, self._size = copy, copy.seek(0, io.SEEK_END)

    def binary(self) -> IO[bytes]:
        """The unpacked bytes, from the start."""
        self.file.seek(0)
        stream = gzip.GzipFile(fileobj=self.file, mode="rb") if self.gzipped else self.file
        return io.BufferedReader(_UpToDamage(stream, self), 1 << 16)

    def text(self) -> IO[str]:
        """The text, from the start, with every kind of line end as `\\n`. Pass what is read to `mend`."""
        if self.encoding == "utf-8":
            return io.TextIOWrapper(self.binary(), "utf-8-sig", "surrogateescape")
        return io.TextIOWrapper(self.binary(), self.encoding, "replace")

    def sample(self) -> str:
        """The start of the text."""
        try:
            return self.mend(self.text().read(_HEAD_BYTES)).lstrip("\ufeff")
        except UnicodeError:
            raise UserError(f"{self.name}: not {self.encoding} text; correct --encoding") from None

    def mend(self, text: str) -> str:
        """Read the bytes that were not UTF-8 as Windows-1252, as long as that can be what they are."""
        if text.isascii() or not (runs := _UNDECODED.findall(text)):
            return text
        if not self._noted_windows:
            # Western text has accents here and there; other alphabets have whole words of high bytes.
            if sum(len(run) for run in runs if len(run) > 3) * 2 > sum(map(len, runs)) > 20:
                raise UserError(
                    f"{self.name}: the text is neither UTF-8 nor Windows-1252; "
                    "set --encoding (such as cp1251 or shift_jis), or save it as UTF-8"
                )
            self._noted_windows = True
            self.note("Text that is not UTF-8 was read as Windows-1252; set --encoding if that is wrong.")
        return text.translate(_WINDOWS_1252)


class _UpToDamage(io.RawIOBase):
    """Ends where the data stops making sense, and leaves the stream below it open."""

    def __init__(self, stream: Any, source: Source) -> None:
        self._stream = stream
        self._source = source
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = b"" if self._ended else self._stream.read1(len(buffer))
        except DAMAGE as error:
            self._ended = self._source.damaged = True
            self._source.note(f"The file is cut short or damaged ({error}); only what came before was read.")
            return 0
        buffer[: len(chunk)] = chunk
        return len(chunk)


@contextmanager
def open_source(path: str | Path, encoding: str | None) -> Iterator[Source]:
    """Open a path, or `-` for standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            if not file.seekable() or file.tell():
                file = spooled(file, stack)
            source = Source(name, file, file.seek(0, io.SEEK_END), encoding)
        except OSError as error:
            raise UserError(f"{name}: {error.strerror or error}") from None
        yield source


def spooled(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """A copy, in a nameless temporary file, of a stream that cannot be read twice."""
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    return copy


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
        if codecs.lookup(name).name in _ESCAPING:
            raise LookupError(name)
    except (LookupError, ValueError):
        raise UserError(f"--encoding: {name!r} is not an encoding; use a name such as cp1252") from None
    return codecs.lookup(name).name.removesuffix("-sig")


def _detect_encoding(head: bytes) -> str:
    """Windows-1252 is left to `mend`, since its first accent may come anywhere, even amid UTF-8."""
    found = from_bytes(head[:_SAMPLE_BYTES], cp_isolation=["utf_8", "cp1252", *_WIDE]).best()
    return found.encoding if found and found.encoding in _WIDE else "utf-8"
