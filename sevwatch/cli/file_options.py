"""The flags shared by every command that reads files."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from sevwatch.check.files import DateOrder, PriorityScale, ReadOptions

Result = TypeVar("Result")


def _flag(kind: object, text: str, metavar: str | None = None) -> object:
    return Annotated[kind, typer.Option(help=text, metavar=metavar, rich_help_panel="Reading files")]


_FLAGS = {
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


def reads_files(command: Callable[..., Result]) -> Callable[..., Result]:
    """Put the flags in place of a command's `options: ReadOptions` parameter, and fill it from them."""
    signature = inspect.signature(command, eval_str=True)
    parameters = [parameter for name, parameter in signature.parameters.items() if name != "options"]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in _FLAGS.items()
    ]

    @functools.wraps(command)
    def with_options(**arguments: Any) -> Result:
        options = ReadOptions(**{name: arguments.pop(name) for name in _FLAGS})
        return command(**arguments, options=options)

    with_options.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options
