"""The flags and output shared by the commands that learn from the past."""

import json
import math
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant, parse_duration
from sevwatch.rules.document import read_document, read_text

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILE]...", help="Events or exports. Without any, the deployment's data."),
]
Since = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="Leave out what came before this time, or this long ago (7d)."),
]
By = Annotated[str, typer.Option("--by", metavar="NAME", help="The person who answers for this.")]
Note = Annotated[str, typer.Option("--note", metavar="TEXT", help="Why.")]


def from_files(files: list[str] | None, rubric: str | None) -> bool:
    if rubric and not files:
        raise UserError("--rubric judges files; a deployment's tickets keep the rubrics they arrived under")
    return bool(files)


def instant(text: str, flag: str) -> Instant:
    """A time, or a duration that means so long ago. Without a zone it is UTC."""
    try:
        return datetime.now(UTC).timestamp() - parse_duration(text)
    except ValueError:
        pass
    try:
        time = datetime.fromisoformat(text.upper())
        if 1971 <= time.year < 9000:
            return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except ValueError:
        pass
    raise UserError(f"{flag}: {text!r} is neither a time such as 2026-03-02T03:07:00Z nor a span such as 7d")


def start_of(since: str | None) -> Instant:
    return instant(since, "--since") if since else -math.inf


def as_json(record: object) -> str:
    return json.dumps(to_builtins(record), indent=2, allow_nan=False)


def read_patch(path: Path) -> str:
    """As it was written, so that a mistake is reported with its line."""
    read_document(path)
    return read_text(path)


def write_file(path: Path, text: str, inputs: list[str] | None) -> None:
    if path.exists() and any(Path(name).exists() and path.samefile(name) for name in inputs or ()):
        raise UserError(f"{path} is an input; write to another file")
    try:
        path.write_text(text, encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
