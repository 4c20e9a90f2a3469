"""`sevwatch connect`."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from shlex import join, quote
from typing import Annotated, Any

import typer
from pydantic import SecretStr

from sevwatch.check.files import EventFile, Row
from sevwatch.check.gathering import FileHistory
from sevwatch.check.outcome import Outcome, conclude
from sevwatch.cli.check_text import text_lines
from sevwatch.cli.deployment_options import Config, RubricSource
from sevwatch.cli.progress import progress_bar
from sevwatch.failures.repairs import GaveUp
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.model.setting_types import is_among
from sevwatch.model.time import DAY, spell_duration
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from sevwatch.rules.opinion import SecondOpinion
from sevwatch.runtime.settings import Settings, load_settings
from sevwatch.streams.helpdesks.base import Connector, Login
from sevwatch.streams.helpdesks.recent import RecentTickets
from sevwatch.streams.helpdesks.settings import HELPDESKS, variable

_SETTERS_SHOWN = 5


def command(
    helpdesk: Annotated[str, typer.Argument(metavar="|".join(HELPDESKS))],
    days: Annotated[int, typer.Option(min=1, max=366, help="How far back to read.")] = 30,
    top: Annotated[int, typer.Option(min=0, max=50, help="How many missed P1s to print.")] = 10,
    rubric: RubricSource = None,
    config: Config = None,
) -> None:
    """Check a helpdesk's credentials, and show what its recent tickets would have paged. It only reads."""
    if helpdesk.lower() not in HELPDESKS:
        raise UserError(f"{helpdesk!r} is none of {', '.join(HELPDESKS)}; for an export, use sevwatch check")
    settings = load_settings(config, rubric=rubric)
    title = helpdesk.title()
    with closing(HELPDESKS[helpdesk.lower()](settings)) as connector:
        if missing := connector.missing_credentials():
            wanted = "".join(f"\n  {variable(name)}: {connector.credentials[name]}" for name in missing)
            raise UserError(f"to connect to {title}, set{wanted}")
        reader = Reader(
            load_rubric(settings.rubric), SecondOpinion.load(settings.model) if settings.model else None
        )
        recent = RecentTickets(connector, time.time() - days * DAY, partial(_tell_of_wait, title))
        try:
            login = recent.sign_in()
            typer.echo(f"Signed in to {title} as {one_line(login.name)} ({one_line(login.id)}).")
            outcome = _judged(recent, reader, days)
        except GaveUp as gave_up:
            raise UserError(f"cannot read {title}: {gave_up.escalation.cause}") from None
    if outcome.tickets:
        typer.echo("\n".join(["", *_setters(connector, recent.setters), "", *text_lines(outcome, top)]))
    else:
        typer.echo(f"\nThis account sees no ticket that was opened in the last {days} days.")
    typer.echo("\n".join(["", *_going_live(connector, settings, login, rubric, config)]))


def _tell_of_wait(title: str, wait: float) -> None:
    spelled = spell_duration(round(wait))
    typer.echo(f"{title} asks for a wait of {spelled}. Other programs may be using its rate limit.", err=True)


def _judged(recent: RecentTickets, reader: Reader, days: int) -> Outcome:
    with closing(FileHistory(reader, until=time.time(), whole_text=False)) as history, progress_bar() as bar:
        changed = recent.list_tickets()
        typer.echo(f"Tickets changed in the last {days} days: {changed:,}.")
        if recent.least_time:
            least = spell_duration(recent.least_time)
            typer.echo(f"Within the rate limit that takes at least {least}. Ctrl-C reports on the latest.")

        def rows() -> Iterator[Row]:
            for row in recent.rows(reader):
                bar.show("Reading the tickets", recent.progress())
                yield row

        history.read_rows(EventFile(recent.name, "its API", recent.notes, True, recent.progress, rows))
        outcome = conclude(history, progress=bar.show)
    # A quiet hour in the helpdesk says nothing about a feed that does not exist yet.
    outcome.trends = [trend for trend in outcome.trends if trend.kind != "feed_silent"]
    del outcome.findings["feed_silent"]
    return outcome


def _setters(connector: Connector[Any], setters: Counter[tuple[str, bool]]) -> Iterator[str]:
    yield typer.style("Who set each ticket's priority first", bold=True)
    for (name, is_agent), n in setters.most_common(_SETTERS_SHOWN):
        yield f"  {one_line(name, 60):<30}{n:>9,}  read as {'the agent' if is_agent else 'a person'}"
    if not setters:
        yield "  Nobody changed one."
    elif not all(is_agent for _, is_agent in setters):
        setting = variable(f"{connector.name}_agent_accounts")
        yield "  If one of these people is your AI agent, the figures below are wrong."
        yield f"  Put its id in {setting}, and run this again."


def _going_live(
    connector: Connector[Any], settings: Settings, login: Login, rubric: str | None, config: Path | None
) -> Iterator[str]:
    name = connector.name
    yield typer.style("To go live", bold=True)
    for setting in sorted(settings.model_fields_set, key=list(Settings.model_fields).index):
        if setting.startswith(f"{name}_"):
            yield f"  {_exported(setting, getattr(settings, setting))}"
    yield "  # Say where pages go, in SEVWATCH_SLACK_WEBHOOK_URL or SEVWATCH_PAGERDUTY_ROUTING_KEY"
    flags = (("--rubric", rubric), ("--config", config))
    yield "  " + join(["sevwatch", "serve", *(str(part) for flag in flags if flag[1] for part in flag)])
    every = spell_duration(settings.poll_every)
    yield f"It polls every {every} from then on. Nothing older pages anyone, and nothing was sent just now."
    hook = f"{(settings.public_url or 'PUBLIC_URL').rstrip('/')}/v1/hooks/{name}"
    yield f"\nFor pages within seconds, set up {connector.subscription}."
    yield f"Give it the URL {hook}, and put its secret in {variable(f'{name}_webhook_secret')}."
    yield "\nTo have priorities raised there, with credentials that are sevwatch's alone:"
    yield f"  export SEVWATCH_WRITE_BACK={name} {variable(f'{name}_own_account')}={quote(one_line(login.id))}"
    if (own := connector.setting("own_account")) and not is_among(own, login.id):
        yield f"The own account is set to {own} now, which is not the one that these credentials act as."
    if is_among(connector.setting("agent_accounts"), login.id):
        yield "These credentials are the agent's, so write-back needs others."


def _exported(setting: str, value: object) -> str:
    """The lines can be pasted as they are, without harm to a secret."""
    if isinstance(value, SecretStr):
        return f"# {variable(setting)} stays as it is now"
    return f"export {variable(setting)}={quote(value if isinstance(value, str) else json.dumps(value))}"
