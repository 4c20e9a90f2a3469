"""Files to events: JSON, tables and helpdesk exports, told apart by their content."""

from sevwatch.check.files.json_events import ABSENCES
from sevwatch.check.files.opening import open_events, open_table
from sevwatch.check.files.options import DateOrder, PriorityScale, ReadOptions
from sevwatch.check.files.rows import EventFile, Record, Row, Table

__all__ = [
    "ABSENCES",
    "DateOrder",
    "EventFile",
    "PriorityScale",
    "ReadOptions",
    "Record",
    "Row",
    "Table",
    "open_events",
    "open_table",
]
