"""`sevwatch token`."""

import json
import sys
from typing import Annotated, Literal

import typer

from sevwatch.cli.deployment_options import Config, Data, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.governance.access.roles import Role
from sevwatch.governance.access.tokens import create_token, list_tokens, revoke_tokens
from sevwatch.model.errors import UserError
from sevwatch.model.time import NEVER, parse_duration, rfc3339
from sevwatch.runtime.deployment import DATABASE, Deployment, open_deployment
from sevwatch.runtime.settings import load_settings

command = typer.Typer(no_args_is_help=True, help="Make, list and revoke tokens.")


@command.command()
def create(
    name: Annotated[str, typer.Argument(help="The person or program. Reviews are signed with it.")],
    role: Annotated[Role, typer.Option(help="What the token may do.")],
    expires: Annotated[str | None, typer.Option(metavar="DURATION", help="As in 90d. Unset: never.")] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print a new token, once. From the first token on, the service wants one on loopback too."""
    try:
        lifetime = NEVER if expires is None else parse_duration(expires)
    except ValueError as error:
        raise UserError(f"--expires: {error}") from None
    if expires is not None and not 0 < lifetime <= parse_duration("3660d"):
        raise UserError("--expires: give from 1s to 3660d")
    settings = load_settings(config, data_dir=data)
    with open_deployment(settings) as deployment:
        token, secret = create_token(
            deployment.store, name, role, operator(), deployment.loop.wall(), lifetime
        )
    where = "Redis" if settings.redis_url else settings.data_dir / DATABASE
    print(
        f"Token {token.id} for {token.name} ({role}), kept in {where}. It is shown only now:", file=sys.stderr
    )
    print(secret)


@command.command("list")
@on_deployment
def list_all(
    deployment: Deployment, output: Annotated[Literal["text", "jsonl"], typer.Option("--format")] = "text"
) -> None:
    """Every stored token, without its secret."""
    for token in list_tokens(deployment.store):
        row = {
            "id": token.id,
            "role": token.role,
            "state": token.state(deployment.loop.wall()),
            "created_at": rfc3339(int(token.created_at)),
            "expires_at": None if token.expires_at == NEVER else rfc3339(int(token.expires_at)),
            "name": token.name,
        }
        line = "{id}  {role:8}  {state:7}  {created_at}  {name}".format_map(row)
        until = f"  (until {row['expires_at']})" if row["expires_at"] else ""
        print(json.dumps(row) if output == "jsonl" else line + until)


@command.command()
@on_deployment
def revoke(
    deployment: Deployment,
    which: Annotated[str, typer.Argument(metavar="ID_OR_NAME", help="One token, or all of a name's.")],
) -> None:
    """End a token, and the browser sessions begun with it, at once."""
    revoked = revoke_tokens(deployment.store, which, operator(), deployment.loop.wall())
    print("\n".join(f"Revoked {token.id} ({token.name})" for token in revoked) or "Revoked already")
