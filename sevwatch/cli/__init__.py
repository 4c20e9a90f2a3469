"""The command line. It reads options, calls the packages below it and prints; it decides nothing.

Each command lives in the module of its name, is listed in `COMMANDS`, and is imported only when asked for.
"""

import importlib
import io
import os
import sys

import typer

from sevwatch.failures.repairs import Failure, GaveUp
from sevwatch.model.errors import UserError

COMMANDS = (
    "check",
    "connect",
    "serve",
    "worker",
    "kafka",
    "demo",
    "calibration",
    "alerts",
    "surges",
    "dead-letters",
    "token",
    "audit",
    "erase",
    "backup",
    "restore",
    "explain",
    "rubric",
    "report",
    "verify",
    "agent",
    "schema",
    "train",
    "encoder",
)


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """A module offers `command`: a function, or a `typer.Typer` of sub-commands."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in names:
        command = importlib.import_module(f"sevwatch.cli.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def use_one_thread_for_matrices() -> None:
    """Before numpy is imported. The matrices are small, so its other threads would only spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    use_one_thread_for_matrices()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        build(asked or COMMANDS)(prog_name="sevwatch")
    except (UserError, Failure, GaveUp) as error:
        print(f"sevwatch: {error}", file=sys.stderr)
        sys.exit(2)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("sevwatch"))
        raise typer.Exit


def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Print the version."),
) -> None:
    """Catch support tickets that an AI agent filed at the wrong severity."""
