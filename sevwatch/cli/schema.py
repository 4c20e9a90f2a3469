"""`sevwatch schema`."""

import json
from typing import Annotated, Literal

import typer

from sevwatch.model.decoding import EVENT
from sevwatch.rules.schema import rubric_file_schema

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def command(
    subject: Annotated[
        Literal["events", "rubric"] | None,
        typer.Argument(help="Print this schema alone, ready for a validator or an editor."),
    ] = None,
) -> None:
    """Print the JSON Schemas of events and of a rubric file."""
    events = EVENT.json_schema()
    # The models fill in `type` for Python callers, but an event on the wire must carry it.
    for reference in events["discriminator"]["mapping"].values():
        events["$defs"][reference.rpartition("/")[2]]["required"].append("type")
    schemas = {
        "events": _DIALECT | {"title": "Event"} | events,
        "rubric": _DIALECT | rubric_file_schema(),
    }
    print(json.dumps(schemas[subject] if subject else schemas, indent=2))
