import csv
import gzip
import io
import os
import sys
import tracemalloc
import zipfile
from datetime import datetime

import openpyxl
import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from sevwatch.check.files import ReadOptions, open_events
from sevwatch.cli.file_options import reads_files
from sevwatch.model.errors import UserError

SAMPLES = ["tickets.csv", "events.jsonl"]


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data, "__MACOSX/._a": "x"})])
def test_a_packed_file_reads_like_the_plain_one(read, examples, name, pack):
    assert read(pack((examples / name).read_bytes())).events == read(examples / name).events


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_pipe_reads_like_a_file(read, examples, monkeypatch, name, pack):
    reader, writer = os.pipe()
    os.write(writer, pack((examples / name).read_bytes()))
    os.close(writer)

    with open(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert read("-").events == read(examples / name).events


def test_a_zip_s_files_are_all_read_and_a_rejection_names_its_file(read):
    result = read(zipped({"a.csv": "id,priority\n1,P3\n", "b.csv": "id,priority\n2,P1\n,P2\n"}))

    assert [event.ticket_id for event in result.events] == ["1", "2"]
    assert result.rejected == {3: "in b.csv: 'id' is empty"}


def test_a_download_cut_short_keeps_its_whole_rows_and_says_so(read):
    packed = gzip.compress(
        ("id,priority,body\n" + "".join(f"{n},P3,text {n}.\n" for n in range(3000))).encode()
    )

    result = read(packed[: len(packed) // 2])

    assert 1000 < len(result.events) < 3000
    assert all(event.body == f"text {event.ticket_id}." for event in result.events)
    assert "cut short" in result.notes


def test_a_workbook_reads_like_its_csv(read, examples):
    header, *rows = csv.reader(io.StringIO((examples / "tickets.csv").read_text("utf-8")))
    for row in rows:
        row[1], row[5] = datetime.fromisoformat(row[1]).replace(tzinfo=None), float(row[5])

    result = read(workbook(Cover=[["Tickets of March"]], Data=[["Exported"], [], header, *rows]))

    assert result.events == read(examples / "tickets.csv").events
    assert result.rows[0].number == 4
    assert "--sheet" in result.notes


def test_a_workbook_with_too_much_text_is_refused(read, monkeypatch):
    monkeypatch.setattr("sevwatch.check.files.workbook.MAX_TEXT_BYTES", 1000)

    with pytest.raises(UserError, match="save it as CSV"):
        read(workbook(Data=[["id", "priority"], [1, "P3"]]))


def test_a_sheet_can_be_chosen(read):
    book = workbook(March=[["id", "priority"], [1, "P3"]], April=[["id", "priority"], [2.0, "P1"]])

    assert read(book, sheet="april").events[0].ticket_id == "2"
    with pytest.raises(UserError, match=r"has no sheet 'May'.*March"):
        read(book, sheet="May")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n", "is a PDF"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
        (b"<?xml version='1.0'?><rss/>", "is XML"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + bytes(50), "not a text file"),
        (b"PK\x03\x04broken", "cannot be opened"),
        (zipped({"[Content_Types].xml": "<"}), "workbook is damaged"),
    ],
    ids=["pdf", "xls", "xml", "png", "zip", "xlsx"],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_missing_file_is_named(read, tmp_path):
    with pytest.raises(UserError, match=r"gone\.csv: No such file"):
        read(tmp_path / "gone.csv")


@pytest.mark.parametrize("content", ["", "\n", "[]", "id,created,priority\n"])
def test_a_file_without_rows_gives_none(read, content):
    assert read(content).rows == []


EVENT = '{"type":"ticket.opened","ticket_id":"%d","at":"2026-03-16T09:00:00Z","body":"%s"}'


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        ("id,priority,body\n", "%d,P3,%s\n", ""),
        ("id,priority,updates,body\n", "1,P3,%d,%s\n", ""),
        ("", EVENT + "\n", ""),
        ("[", EVENT + ",", "]"),
    ],
    ids=["table", "log", "lines", "array"],
)
def test_a_file_is_never_held_whole(tmp_path, start, row, end):
    path = tmp_path / "large"
    path.write_text(start + "".join(row % (number, "word " * 4000) for number in range(1000)) + end)

    tracemalloc.start()
    with open_events(path) as file:
        accepted = sum(not row.error for row in file.rows())
        progress = file.progress()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert (accepted, progress) == (1000, 1)
    assert peak < path.stat().st_size / 3


DAMAGE = st.sampled_from(
    [b"", b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"{", b"]", b"\\", b"9" * 30, b"\\ud800"]
)


@settings(max_examples=150)
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 9), DAMAGE), max_size=6)
)
def test_damage_gives_rows_or_a_message_and_never_a_crash(read, examples, name, edits):
    content = bytearray((examples / name).read_bytes())
    for start, length, put in edits:
        content[start : start + length] = put

    try:
        rows = read(bytes(content)).rows
    except UserError:
        return
    assert rows
    assert all(bool(row.events) != bool(row.error) for row in rows)


def test_a_command_gets_the_flags_as_options():
    app, given_options = typer.Typer(), []

    @app.command()
    @reads_files
    def command(file: str, options: ReadOptions):
        given_options.append((file, options.date_order, options.priority_scale, options.sheet))

    CliRunner().invoke(app, ["a.csv", "--date-order", "day-first", "--priority-scale", "4-highest"])

    assert given_options == [("a.csv", "day-first", "4-highest", None)]
