"""The flags and output shared by the commands that learn from the past."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from sevwatch.cli.file_options import refuse_input
from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant, parse_duration, parse_instant
from sevwatch.rules.document import read_document, read_text

By = Annotated[str, typer.Option("--by", metavar="NAME", help="The person who answers for this.")]
Note = Annotated[str, typer.Option("--note", metavar="TEXT", help="Why.")]


def instant(text: str, flag: str) -> Instant:
    """A time, or a duration that means so long ago. Without a zone it is UTC."""
    with suppress(ValueError):
        return time.time() - parse_duration(text)
    if (at := parse_instant(text)) is not None:
        return at
    raise UserError(f"{flag}: {text!r} is neither a time such as 2026-03-02T03:07:00Z nor a span such as 7d")


def as_json(record: object) -> str:
    return json.dumps(to_builtins(record), indent=2, allow_nan=False)


def read_patch(path: Path) -> str:
    """As it was written, so that a mistake is reported with its line."""
    read_document(path)
    return read_text(path)


def write_file(path: Path, text: str, inputs: list[str] | None) -> None:
    refuse_input(path, inputs)
    try:
        path.write_text(text, encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
