"""The flags shared by every command that reads files."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from sevwatch.check.files import DateOrder, PriorityScale, ReadOptions
from sevwatch.cli.flags import filled_from
from sevwatch.model.errors import UserError


def _flag(kind: object, text: str, metavar: str | None = None) -> object:
    return Annotated[kind, typer.Option(help=text, metavar=metavar, rich_help_panel="Reading files")]


FILE_FLAGS = {
    "date_order": _flag(DateOrder | None, "How to read 03/04/2026, where the file does not show it."),
    "priority_scale": _flag(
        PriorityScale | None, f"The most severe priority: {', '.join(PriorityScale)}.", "SCALE"
    ),
    "timezone": _flag(str | None, "The zone of times without one, such as Europe/Berlin.", "ZONE"),
    "mapping": _flag(Path | None, "A YAML file that says what your columns and values mean.", "FILE"),
    "encoding": _flag(str | None, "The text encoding, if not UTF-8, UTF-16 or Windows-1252.", "NAME"),
    "sheet": _flag(str | None, "The sheet of a workbook to read.", "NAME"),
    "agent_id": _flag(str | None, "The agent that set the priorities, where a table names none.", "ID"),
}


reads_files = filled_from("options", FILE_FLAGS, lambda **flags: nullcontext(ReadOptions(**flags)))
"""Fills a command's `options: ReadOptions`."""


def refuse_input(out: Path, inputs: Sequence[str | Path] | None) -> None:
    """For a file that is about to be written."""
    if out.exists() and any(Path(name).exists() and out.samefile(name) for name in inputs or ()):
        raise UserError(f"{out} is an input; write to another file")
