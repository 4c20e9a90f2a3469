"""Labelled tickets, from tables of labels or from the reviews in a history."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sevwatch.check.files import ReadOptions, open_table
from sevwatch.check.files.columns import COLUMN_KEYS
from sevwatch.check.files.event_table import EVENT_KEYS, is_event_table
from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.history.tickets import History, Past
from sevwatch.history.wording import messages_of
from sevwatch.model.errors import UserError
from sevwatch.model.severity import Severity
from sevwatch.monitor.arrival import Reader
from sevwatch.refinement.training.label_table import LABEL_COLUMNS, Labelling, labelled_columns, table_tickets
from sevwatch.rules import Rubric
from sevwatch.rules.labelled import LabelledTicket


@dataclass
class Labels:
    tickets: list[LabelledTicket] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed, and what was left out."""


def labels_in_files(
    paths: Sequence[Path], rubric: Rubric, labelling: Labelling, options: ReadOptions
) -> Labels:
    """Files of events are read as one history, so tickets and their reviews may be in different ones."""
    options = replace(options, severity=rubric.severity)
    labels = Labels()
    event_files = []
    for path in dict.fromkeys(paths):
        if str(path) == "-" or (path.exists() and not (path.is_file() or path.is_dir())):
            raise UserError(f"{path}: labelled tickets are read more than once; save them to a file first")
        if (table := _labels_in_table(path, labelling, options)) is None:
            event_files.append(path)
        else:
            labels.tickets += table.tickets
            labels.notes += [f"{path}: {note}" if len(paths) > 1 else note for note in table.notes]
    if event_files:
        with gathered(FileHistory(Reader(rubric)), event_files, options) as history:
            reviewed = labels_in_history(history)
        labels.tickets += reviewed.tickets
        labels.notes += reviewed.notes
        for row in history.accounts.first_rejected[:1]:
            rejected = history.accounts.unused["rejected"]
            labels.notes.append(f"Rejected: {rejected:,} row(s) ({row.file}, row {row.row}: {row.reason}).")
    return labels


def labels_in_history(history: History) -> Labels:
    """A ticket's label is its last ruling or, while it has none, the one review that nobody disputes."""
    labels = Labels()
    total = audited = wordless = 0
    for past in history.tickets():
        if past.state.synthetic:
            continue
        total += 1
        if (severity := _label(past)) is None:
            continue
        if messages := messages_of(past):
            labels.tickets.append(LabelledTicket(past.ticket.id, severity, messages))
            audited += bool(past.state.panel and past.state.panel.audits)
        else:
            wordless += 1
    labels.tickets.sort(key=lambda ticket: ticket.id)
    labels.notes.append(f"{len(labels.tickets) + wordless:,} of {total:,} tickets have an undisputed review.")
    if wordless:
        labels.notes.append(f"Left out: {wordless:,} of those, whose text is missing, expired or erased.")
    if audited < len(labels.tickets) < total:
        labels.notes.append(
            "Reviews gather on suspicious tickets, so the shares caught and falsely flagged both read high."
        )
    return labels


def _labels_in_table(path: Path, labelling: Labelling, options: ReadOptions) -> Labels | None:
    """None where the file holds events or a log of updates."""
    names = {*COLUMN_KEYS, *EVENT_KEYS, *LABEL_COLUMNS, *filter(None, [labelling.column])}
    with open_table(path, names, options) as table:
        if table.column("specversion") is None and not is_event_table(table):
            labels = Labels()
            if columns := labelled_columns(table, labelling, options):
                labels.tickets += table_tickets(table, columns, labelling, options, labels.notes)
                return labels
    if labelling.column or labelling.p1:
        raise UserError(f"{path}: holds events, which are labelled by their reviews; drop --label and --p1")
    return None


def _label(past: Past) -> Severity | None:
    panel = past.state.panel
    if panel is None:
        return None
    return past.state.upheld or (None if panel.disputed else panel.proposed)
