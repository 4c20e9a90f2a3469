"""Files to events: JSON, tables and helpdesk exports, told apart by their content."""

from sevwatch.check.files.opening import open_events, open_table
from sevwatch.check.files.options import DateOrder, PriorityScale, ReadOptions
from sevwatch.check.files.rows import EventFile, FileTable, Row

__all__ = [
    "DateOrder",
    "EventFile",
    "FileTable",
    "PriorityScale",
    "ReadOptions",
    "Row",
    "open_events",
    "open_table",
]
