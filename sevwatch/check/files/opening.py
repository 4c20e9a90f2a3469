"""Telling what a file is from its content, and handing it to the reader for that."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from sevwatch.check.files.columns import COLUMN_KEYS
from sevwatch.check.files.delimited import read_delimited
from sevwatch.check.files.event_table import EVENT_KEYS, is_event_table, read_events
from sevwatch.check.files.json_events import event_rows
from sevwatch.check.files.json_items import json_layout, json_lines
from sevwatch.check.files.json_records import holds_events, read_records
from sevwatch.check.files.mapping import ColumnMapping, load_mapping
from sevwatch.check.files.options import ReadOptions
from sevwatch.check.files.rows import EventFile, FileTable, Row, column_key
from sevwatch.check.files.source import DAMAGE, Source, open_source, spooled
from sevwatch.check.files.ticket_table import read_tickets
from sevwatch.check.files.times import zone_named
from sevwatch.check.files.workbook import read_workbook
from sevwatch.model.errors import UserError

MAX_MEMBERS = 200
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook; save it as xlsx or CSV",
    b"%PDF-": "a PDF; export the tickets as CSV",
    b"PAR1": "Parquet; convert it to CSV or JSON Lines",
    b"SQLite format": "an SQLite database; export the tickets as CSV",
    b"BZh": "packed with bzip2; unpack it first",
    b"\xfd7zXZ": "packed with xz; unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it first",
    b"<?xml": "XML; export the tickets as CSV",
    b"<!DOCTYPE": "a web page; export the tickets as CSV",
    b"<html": "a web page; export the tickets as CSV",
}


@contextmanager
def open_events(path: str | Path, options: ReadOptions | None = None) -> Iterator[EventFile]:
    """The events of a file, or of standard input for `-`. Raises UserError where none can be read."""
    options = options or ReadOptions()
    mapping = load_mapping(options.mapping)
    zone_named(options.timezone or "UTC")
    with open_source(path, options.encoding) as source, ExitStack() as stack:
        files = [_events(each, mapping, options, stack) for each in _unzipped(source, options, stack)]
        yield files[0] if len(files) == 1 else _joined(source, files)


@contextmanager
def open_table(
    path: str | Path, names: Collection[str] = (), options: ReadOptions | None = None
) -> Iterator[FileTable]:
    """The table in a file of any readable kind. `names` are columns to expect: they mark the header row."""
    options = options or ReadOptions()
    with open_source(path, options.encoding) as source, ExitStack() as stack:
        first, *others = _unzipped(source, options, stack)
        if others:
            raise UserError(f"{source.name}: holds {len(others) + 1} files; unzip it and give one")
        yield _table(first, {column_key(name) for name in names}, options, stack)


def _events(source: Source, mapping: ColumnMapping, options: ReadOptions, stack: ExitStack) -> EventFile:
    if not _is_zip(source):
        _refuse_other_formats(source)
        sample = source.sample()
        if not sample.strip() and not source.damaged and len(sample) < 1000:
            return EventFile(source.name, "empty file", source.notes, None, source.progress, lambda: iter(()))
        split = json_layout(sample)
        if split and not mapping.columns and holds_events(source, split(source)):
            kind = "JSON Lines" if split is json_lines else "JSON"
            if options.priority_scale or options.mapping or options.agent_id:
                source.note(
                    "Events are read as written: --priority-scale, --mapping and --agent-id apply to tables. "
                    "Give other names for severities as aliases in the rubric."
                )
            rows = partial(event_rows, source, split(source), options)
            return EventFile(source.name, kind, source.notes, None, source.progress, rows, divisible=True)
    mapped = {column_key(title) for title in mapping.columns.values() if title}
    table = _table(source, COLUMN_KEYS | EVENT_KEYS.keys() | mapped, options, stack)
    return (read_events if is_event_table(table) else read_tickets)(source, table, mapping, options)


def _table(source: Source, names: Collection[str], options: ReadOptions, stack: ExitStack) -> FileTable:
    if _is_zip(source):
        return read_workbook(source, names, options.sheet, stack)
    _refuse_other_formats(source)
    if split := json_layout(source.sample()):
        return read_records(source, partial(split, source))
    return read_delimited(source, names)


def _refuse_other_formats(source: Source) -> None:
    for mark, kind in _UNREAD.items():
        if source.head.startswith(mark):
            raise UserError(f"{source.name}: is {kind}")
    start = source.head[:1000].rstrip(b"\0")
    if source.encoding == "utf-8" and len(_CONTROL.findall(start)) > max(8, len(start) / 20):
        raise UserError(f"{source.name}: not a text file; give JSON, CSV, TSV, xlsx, gzip or zip")


def _is_zip(source: Source) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _unzipped(source: Source, options: ReadOptions, stack: ExitStack) -> list[Source]:
    """The files in a zip; any other source, a workbook included, is its own one file."""
    if not _is_zip(source):
        return [source]
    if source.gzipped:
        copy = spooled(source.binary(), stack)
        source = Source(source.name, copy, copy.seek(0, io.SEEK_END), options.encoding)
    try:
        archive = stack.enter_context(zipfile.ZipFile(source.file))
        if "[Content_Types].xml" in archive.namelist():
            return [source]
        if "content.xml" in archive.namelist():
            raise UserError(f"{source.name}: is an OpenDocument file; save it as xlsx or CSV")
        members = [member for member in archive.infolist() if _is_data(member)]
        if not 0 < len(members) <= MAX_MEMBERS:
            raise UserError(f"{source.name}: holds {len(members):,} files; a zip may hold 1 to {MAX_MEMBERS}")
        return [
            Source(
                f"{source.name}:{ascii(member.filename)[1:-1]}",
                stack.enter_context(archive.open(member)),
                member.file_size,
                options.encoding,
            )
            for member in sorted(members, key=lambda member: member.filename)
        ]
    except (*DAMAGE, RuntimeError, ValueError) as error:
        cause = "it needs a password" if "password" in str(error) else error
        raise UserError(f"{source.name}: the zip or workbook cannot be opened ({cause})") from None


def _is_data(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    clutter = any(part.startswith((".", "__MACOSX")) for part in path.parts) or path.stem.lower() == "readme"
    return bool(member.file_size) and not clutter


def _joined(source: Source, files: list[EventFile]) -> EventFile:
    def rows() -> Iterator[Row]:
        for file in files:
            member = file.name.removeprefix(f"{source.name}:")
            for row in file.rows():
                yield row._replace(error=f"in {member}: {row.error}") if row.error else row
            for note in file.notes:
                source.note(note)

    return replace(
        files[0],
        name=source.name,
        format=f"zip of {len(files)} files ({', '.join(sorted({file.format for file in files}))})",
        notes=source.notes,
        divisible=False,
        times_escalations=min(
            (f.times_escalations for f in files if f.times_escalations is not None), default=None
        ),
        progress=lambda: None,
        rows=rows,
    )
