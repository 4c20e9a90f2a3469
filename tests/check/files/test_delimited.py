import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevwatch.check.files import delimited, open_table
from sevwatch.model.errors import UserError

HEADER = "id,created,subject,priority\n"
AT = "2026-03-16T09:00:00Z"


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rewritten(text, **dialect):
    return written(csv.reader(io.StringIO(text)), **dialect)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: rewritten(text, delimiter="\t").encode("utf-16"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-le"),
    "semicolons": lambda text: rewritten(text, delimiter=";"),
    "pipes": lambda text: rewritten(text, delimiter="|"),
    "all quoted": lambda text: rewritten(text, quoting=csv.QUOTE_ALL),
    "backslash escapes": lambda text: text.replace('""', '\\"'),
    "sep line": lambda text: "sep=;\n" + rewritten(text, delimiter=";"),
    "title rows": lambda text: "Tickets, March\nExported by support\n\n" + text,
    "empty rows": lambda text: text.replace("\nT-1003", "\n\n,,,,\n   \nT-1003") + "\n\n",
    "units": lambda text: text.replace("\n", "\n,(UTC),,-\n", 1),
    "a total": lambda text: text + "Total,,,,8\n",
    "a fence": lambda text: f"```csv\n{text}```\n",
    "repeated header": lambda text: text.replace("T-1003", text.partition("\n")[0] + "\nT-1003"),
    "header in words": lambda text: text.replace("id,created,", " Ticket ID ,Created At (UTC),"),
    "decimal comma": lambda text: text.replace("0.96", '"0,96"'),
    "percent sign": lambda text: text.replace("0.96", "96%"),
    "full-width digits": lambda text: text.replace("0.96", "０．９６").replace("2026", "２０２６"),
    "padded cells": lambda text: text.replace(",P3,", ", p3\xa0,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, examples, way):
    clean = examples / "tickets.csv"

    result = read(SAVED[way](clean.read_text("utf-8")))

    assert not result.rejected
    assert result.events == read(clean).events


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f",{AT},No id,P3", "'id' is empty"),
        (f"\u2003,{AT},Wide space,P3", "'id' is empty"),
        ("2,yesterday,Bad time,P3", "'created': 'yesterday' is not a time"),
        ("2,2999-01-01,Far ahead,P3", "too far in the future"),
        (f"2,{AT},Hello, world,P3", "5 cells under 4 columns"),
        (f'2,{AT},"Never closed,P3', "a quote opens on this row"),
        (f"1.23457E+11,{AT},Rounded,P3", "rounded by a spreadsheet"),
        ("Total,,Loss,P3", "'created' is empty"),
    ],
)
def test_a_bad_row_is_rejected_with_its_number_and_costs_no_other(read, row, reason):
    result = read(f'{HEADER}1,{AT},First,P3\n{row}\n3,{AT},Third,P3\n4,{AT},"Last, quoted",P3\n')

    assert list(result.rejected) == [3]
    assert reason in result.rejected[3]
    assert [event.ticket_id for event in result.events] == ["1", "3", "4"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    result = read(f'Title\n{HEADER}1,{AT},"Two\nlines",P3\n\n2,never,x,P3\n')

    assert [row.number for row in result.rows] == [3, 5]


@pytest.mark.parametrize(
    "body",
    [
        "Hello, team\nthanks, bye",
        "The list was\n'a', 'b'\nand then empty",
        "See\n{code}\n{code}\n{noformat}\n{noformat}\nabove",
        'See\n{"a": 1}\n{"a": 2}\n{"a": 3}\nabove',
        "Saved in\nC:\\logs\\",
    ],
)
def test_what_a_cell_holds_does_not_change_how_the_file_is_read(read, body):
    result = read(written([["id", "body", "priority"], [1, body, "P3"]]))

    assert [(event.ticket_id, event.body, event.severity) for event in result.events] == [("1", body, "P3")]


def test_a_stray_quote_is_text(read):
    result = read(f'{HEADER}1,{AT},"Help" she said,P3\n2,{AT},A 24" screen,P2\n')

    assert [event.subject for event in result.events] == ["Help she said", 'A 24" screen']


def test_a_row_over_the_limit_is_rejected_alone(read, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROW_CHARS", 1000)

    result = read(f"{HEADER}1,{AT},{'x' * 5000},P3\n2,{AT},Short,P3\n")

    assert result.rejected == {2: "the row is longer than 1,000 characters"}
    assert [event.ticket_id for event in result.events] == ["2"]


def test_another_alphabet_asks_for_its_encoding(read):
    subject = "Здравствуйте, кто-то изменил пароль моего аккаунта"
    saved = f'{HEADER}1,{AT},"{subject}",P3\n'.encode("cp1251")

    with pytest.raises(UserError, match="--encoding"):
        read(saved)
    assert read(saved, encoding="cp1251").events[0].subject == subject


@pytest.mark.parametrize("name", ["latin-99", "base64", "unicode_escape"])
def test_what_is_no_text_encoding_is_refused(read, name):
    with pytest.raises(UserError, match="is not an encoding"):
        read(HEADER, encoding=name)


def test_any_table_can_be_opened_for_its_columns(tmp_path):
    (tmp_path / "labels").write_text("Labelled in March\nText;Label\nI was hacked;P1\n")

    with open_table(tmp_path / "labels", ["text", "label"]) as table:
        assert table.column("severity", "label") == 1
        assert list(table.records()) == list(table.records()) == [(3, ["I was hacked", "P1"], None)]


PIECES = st.sampled_from(["a", "é", " ", ",", ";", "\t", "|", '"', "'", "\\", "\n", "#", "{", "}", "[", "😀"])


@given(st.lists(st.lists(PIECES, max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_comes_back(read, pieces, delimiter):
    subjects = [f"<{''.join(each)}>" for each in pieces]
    rows = [[number, AT, subject, "P3"] for number, subject in enumerate(subjects)]

    result = read(written([HEADER.strip().split(","), *rows], delimiter=delimiter))

    assert [event.subject for event in result.events] == subjects


def test_a_file_cut_anywhere_in_a_quoted_text_invents_no_ticket(read):
    whole = f"{HEADER[:-1]},body\nT-1,{AT},First,P3,Hello\n"
    last = f'T-2,{AT},Import,P3,"These fail:\nB-7,{AT},nuts,low,a box\nB-8,{AT},pins,high,a ""bag\nThanks'

    for end in range(1, len(last) + 1):
        if last[:end].count('"') % 2 or last[:end].count(",") < 4:
            result = read(whole + last[:end])

            assert [event.ticket_id for event in result.events] == ["T-1"]
            assert list(result.rejected) == [3]
            assert "cut off" in result.rejected[3] or last[:end].endswith("\n")


def test_a_quote_that_nothing_closes_costs_no_whole_row_below_it(read):
    result = read(f'{HEADER}T-1,{AT},"Open,P3\nT-2,{AT},Second,P3\nT-3,{AT},Third,P3\n')

    assert [event.ticket_id for event in result.events] == ["T-2", "T-3"]
