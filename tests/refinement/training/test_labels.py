import pytest

from sevwatch.check.files import ReadOptions
from sevwatch.model.errors import UserError
from sevwatch.refinement.training.label_table import Labelling
from sevwatch.refinement.training.labels import labels_in_files
from sevwatch.rules import parse_rubric
from sevwatch.rules.labelled import LabelledMessage
from tests.support.labels import RUBRIC, event, write_lines

SMALL = parse_rubric(RUBRIC)


def read(*paths, **labelling):
    return labels_in_files(paths, SMALL, Labelling(**labelling), ReadOptions())


@pytest.fixture
def table(tmp_path):
    def table(text, **labelling):
        path = tmp_path / "tickets"
        path.write_text(text)
        return read(path, **labelling)

    return table


def pairs(labels):
    return [(ticket.text, ticket.severity) for ticket in labels.tickets]


@pytest.mark.parametrize(
    ("text", "labelling"),
    [
        ("text,label\nhacked,P1\nhello,P3", {}),
        ("Our labels\n\nBody;Expected Severity\nhacked;urgent\nhello;normal", {}),
        ("subject,severity\nhacked,Showstopper\nhello,p3", {}),
        ("text,priority,label\nhacked,P4,P1\nhello,P1,P3", {}),
        ("text,priority,final_priority\nhacked,P4,P1\nhello,P1,P3\nunreviewed,P1,", {}),
        ('{"body": "hacked", "expected": "P1"}\n{"body": "hello", "expected": "P3"}', {}),
        ("text,label,verdict\nhacked,P4,P1\nhello,P4,P3", {"column": "Verdict"}),
        ("text,intent\nhacked,Fraud\nhello,greeting", {"column": "intent", "p1": ("fraud",)}),
        ("text,label\nhacked,1\nhello,0", {"p1": ("1",)}),
        ("id,text,label\n1,hacked,P1\n1,hacked,P1\n2,hello,P3", {}),
    ],
)
def test_labels_are_found_however_the_table_names_them(table, text, labelling):
    assert pairs(table(text, **labelling)) == [("hacked", "P1"), ("hello", "P3")]


def test_other_columns_and_nested_fields_are_fields(table):
    (ticket,) = table('{"id": "a", "body": "hi", "label": "P2", "fields": {"Order Value": 1500}}').tickets

    assert (ticket.id, ticket.messages) == ("a", (LabelledMessage(None, "hi", {"order_value": "1500"}),))


def test_rows_that_are_left_out_are_counted(table):
    notes = table("text,label\na,P1\nb,P3\nc,P9\nd,\ne,P1,x,y").notes

    assert "Left out: 2 row(s) that have a blank or unknown label (row 4)." in notes
    assert any("1 row(s) that cannot be read (row 6" in note for note in notes)


@pytest.mark.parametrize(
    ("text", "labelling", "problem"),
    [
        ("text,intent\na,fraud", {}, "--label"),
        ("text,intent\na,fraud", {"column": "nope"}, "the header has 'text', 'intent'"),
        ("text,label\na,fraud", {}, "--p1"),
        ("text,label\na,1\nb,0", {}, "--p1"),
        ("text,label\na,1\nb,4", {}, "--priority-scale"),
        ("text,label\na,fraud", {"p1": ("frud",)}, "did you mean 'fraud'"),
        ('{"type": "ticket.opened"}', {"p1": ("fraud",)}, "holds events"),
    ],
)
def test_labels_are_never_guessed(table, text, labelling, problem):
    with pytest.raises(UserError, match=problem):
        table(text, **labelling)


def test_in_a_log_of_updates_a_changed_priority_is_the_label(table):
    labels = table(
        "id,created,updated,text,priority\n"
        "1,2026-03-02 09:00,2026-03-02 09:00,gone,P3\n"
        "1,2026-03-02 09:00,2026-03-02 10:00,gone,P1\n"
        "2,2026-03-02 09:00,2026-03-02 09:00,hello,P3\n"
    )

    assert pairs(labels) == [("gone", "P1")]


def test_events_are_labelled_by_reviews_from_any_of_the_files(tmp_path):
    names = ["overruled", "pending", "disputed", "calibration", "unreviewed"]
    tickets = [event("classified", name, severity="P3", body="We were hacked") for name in names]
    tickets.append(event("classified", "synthetic", severity="P3", body="A test", synthetic=True))
    reviews = [
        event("reviewed", "overruled", 1, reviewer="a", severity="P1"),
        event("reviewed", "overruled", 2, reviewer="b", severity="P4", role="expert"),
        event("reviewed", "pending", 1, reviewer="a", severity="P1"),
        event("reviewed", "disputed", 1, reviewer="a", severity="P1"),
        event("reviewed", "disputed", 2, reviewer="b", severity="P3"),
        event("reviewed", "calibration", 1, reviewer="a", severity="P1", purpose="calibration"),
        event("reviewed", "synthetic", 1, reviewer="a", severity="P1"),
        event("reviewed", "wordless", 1, reviewer="a", severity="P1"),
        event("reviewed", "nobody", 1, severity="P1"),
    ]
    labels = read(write_lines(tmp_path / "a", reviews), write_lines(tmp_path / "b", tickets))

    assert [(ticket.id, ticket.severity) for ticket in labels.tickets] == [
        ("overruled", "P4"),
        ("pending", "P1"),
    ]
    assert [note.split(",")[0][:18] for note in labels.notes if note.startswith(("Left", "Rej"))] == [
        "Left out: 1 of tho",
        "Rejected: 1 row(s)",
    ]


def test_only_the_customers_words_are_learned_from(tmp_path):
    events = [
        event("classified", "T", severity="P3", body="Hello", reasoning="routine"),
        event("message", "T", 1, body="Were you hacked?", author="staff"),
        event("message", "T", 2, body="Yes"),
        event("reviewed", "T", 3, reviewer="a", severity="P1", reason="takeover"),
    ]

    assert pairs(read(write_lines(tmp_path / "a", events))) == [("Hello\nYes", "P1")]
