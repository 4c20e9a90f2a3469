"""`sevwatch audit`."""

import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from sevwatch.cli.deployment_options import Config, Data, existing_deployment, on_deployment
from sevwatch.governance.audit_export import as_csv, as_jsonl
from sevwatch.governance.audit_verification import heads, verify_export, verify_store
from sevwatch.model.audit import Head
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.settings import load_settings

command = typer.Typer(no_args_is_help=True, help="Verify and export the audit log.")


@command.command()
def verify(
    file: Annotated[
        Path | None, typer.Argument(exists=True, dir_okay=False, help="An export, in place of the store.")
    ] = None,
    heads_file: Annotated[
        Path | None,
        typer.Option("--heads", exists=True, dir_okay=False, help="What `audit heads` printed earlier."),
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Check every chain. The exit status is 1 if one is broken."""
    exported = _read_heads(heads_file) if heads_file else {}
    expired_before = time.time() - load_settings(config).keep_audit_log
    if file:
        with file.open("rb") as lines:
            result = verify_export(lines, exported, expired_before)
    else:
        with existing_deployment(data, config) as deployment:
            result = verify_store(deployment.store, exported, expired_before)
    for problem in result.problems:
        print(one_line(problem, 500))
    counts = f"chains {len(result.walks):,}, links {result.links:,}, entries {result.entries:,}"
    print(f"{'BROKEN' if result.problems else 'Intact'}: {counts}")
    if heads_file:
        print(
            f"Exported heads: {result.heads_matched} of {len(exported)} match, {result.heads_expired} expired"
        )
    else:
        print("Not checked: a cut tail or a rewritten chain. Give --heads for that.")
    raise typer.Exit(1 if result.problems else 0)


@command.command()
def export(
    output: Annotated[
        Literal["jsonl", "csv"], typer.Option("--format", help="jsonl: links, verifiable. csv: entries.")
    ] = "jsonl",
    subject: Annotated[
        str | None, typer.Option(metavar="ID", help="Only the entries about this ticket or other thing.")
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print the whole log."""
    if subject is not None and output != "csv":
        raise UserError("part of a chain cannot be verified, so --subject goes with --format csv")
    with existing_deployment(data, config) as deployment:
        parts = as_csv(deployment.store, subject) if output == "csv" else as_jsonl(deployment.store)
        sys.stdout.buffer.writelines(part.encode() for part in parts)


@command.command("heads")
@on_deployment
def print_heads(deployment: Deployment) -> None:
    """Print the last link of each chain, to keep where the store's operators cannot change it."""
    print(msgspec.json.encode(heads(deployment.store)).decode())


def _read_heads(file: Path) -> dict[str, Head]:
    raw = file.read_bytes()
    try:
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        exported = msgspec.json.decode(text, type=dict[str, Head])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        exported = {}
    if not exported or any(head.number < 1 for head in exported.values()):
        raise UserError(f"{file} holds no heads; give what sevwatch audit heads printed")
    return exported
