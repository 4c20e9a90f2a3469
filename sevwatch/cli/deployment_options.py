"""The flags shared by every command that runs or reads a deployment."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sevwatch.cli.flags import filled_from
from sevwatch.model.errors import UserError

if TYPE_CHECKING:
    from sevwatch.runtime.deployment import Deployment
    from sevwatch.runtime.settings import Settings

Data = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="The SQLite store's folder (sevwatch-data).")
]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="A YAML file of settings.")]
RubricSource = Annotated[
    str | None, typer.Option("--rubric", metavar="FILE", help="A rubric file, or a shipped one by name.")
]
Model = Annotated[
    Path | None, typer.Option("--model", metavar="FILE", help="A second opinion from `sevwatch train`.")
]
Output = Annotated[Literal["text", "json"], typer.Option("--format")]
Limit = Annotated[int, typer.Option(min=1, help="The most to print.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Host = Annotated[str | None, typer.Option("--host", help="The address to listen on (127.0.0.1).")]
Port = Annotated[int | None, typer.Option("--port", help="The port to listen on (8080).")]


def existing_deployment(data: Path | None, config: Path | None) -> "AbstractContextManager[Deployment]":
    """The deployment that the flags and settings name. It may be running."""
    from sevwatch.runtime.deployment import open_deployment
    from sevwatch.runtime.settings import load_settings

    return open_deployment(load_settings(config, data_dir=data), create=False)


on_deployment = filled_from("deployment", {"data": Data, "config": Config}, existing_deployment)
"""Fills a command's `deployment: Deployment`, which is open while the command runs."""


def sqlite_file(data: Path | None, config: Path | None) -> Path:
    """Where the flags and settings put the SQLite store. It is not opened, since it may be damaged."""
    from sevwatch.runtime.deployment import DATABASE
    from sevwatch.runtime.settings import load_settings

    settings = load_settings(config, data_dir=data)
    if settings.redis_url:
        raise UserError(
            "this deployment keeps its state in Redis; back it up and restore it with Redis's tools"
        )
    return settings.data_dir / DATABASE


def service_settings(config: Path | None, **flags: object) -> "Settings":
    """Load the settings of a process that keeps running, and start its log."""
    import structlog

    from sevwatch.runtime.logs import configure_logs
    from sevwatch.runtime.settings import load_settings, misspelt_variables

    settings = load_settings(config, **flags)
    configure_logs(settings.log_level)
    for name, meant in misspelt_variables().items():
        structlog.get_logger().warning("no such setting", variable=name, did_you_mean=meant)
    return settings
