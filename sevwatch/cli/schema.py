"""`sevwatch schema`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from sevwatch.model.decoding import EVENT
from sevwatch.rules.schema import rubric_file_schema

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


class Subject(StrEnum):
    EVENTS = "events"
    RUBRIC = "rubric"


def command(
    subject: Annotated[
        Subject | None, typer.Argument(help="Print this schema alone, ready for a validator or an editor.")
    ] = None,
) -> None:
    """Print the JSON Schemas of events and of a rubric file."""
    events = EVENT.json_schema()
    # The models fill in `type` for Python callers, but an event on the wire must carry it.
    for reference in events["discriminator"]["mapping"].values():
        events["$defs"][reference.rpartition("/")[2]]["required"].append("type")
    schemas = {
        Subject.EVENTS: _DIALECT | {"title": "Event"} | events,
        Subject.RUBRIC: _DIALECT | rubric_file_schema(),
    }
    print(json.dumps(schemas[subject] if subject else schemas, indent=2))
