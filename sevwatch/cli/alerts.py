"""`sevwatch alerts`."""

import json
import time
from contextlib import ExitStack, closing
from typing import Annotated

import typer
from pydantic import ValidationError

from sevwatch.alerts import actions, lookup
from sevwatch.alerts.destinations import open_destination
from sevwatch.alerts.silences import SilenceRequest
from sevwatch.alerts.tables import INCIDENTS, active_silences
from sevwatch.alerts.trial import Trial
from sevwatch.cli.deployment_options import AsJson, Config, Data, Limit, existing_deployment, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.failures.repairs import GaveUp
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.model.time import rfc3339
from sevwatch.runtime.deployment import Deployment
from sevwatch.runtime.settings import load_settings

command = typer.Typer(no_args_is_help=True, help="Try destinations; list, acknowledge and silence incidents.")

Names = list[str] | None

_LONGEST_WAIT = 5.0


@command.command("test")
def try_destinations(
    names: Annotated[Names, typer.Argument(help="The destinations to try. Default: all.")] = None,
    hold: Annotated[int, typer.Option(min=0, max=600, help="Seconds before the test page is resolved.")] = 0,
    config: Config = None,
) -> None:
    """Send a real test page to each destination, and resolve it. Exit 1 if one did not take it."""
    settings = load_settings(config)
    targets = settings.targets()
    if not targets:
        raise UserError(
            "no destination is set; set SEVWATCH_SLACK_WEBHOOK_URL or SEVWATCH_PAGERDUTY_ROUTING_KEY"
        )
    if unknown := [name for name in names or () if name not in targets]:
        raise UserError(f"{unknown[0]} is no destination; there are {', '.join(targets)}")
    if settings.alert_dry_run:
        raise UserError(
            "SEVWATCH_ALERT_DRY_RUN is on, and a test page is real; switch it off for this command"
        )
    with ExitStack() as stack:
        trials = []
        for name in dict.fromkeys(names or targets):
            destination = stack.enter_context(closing(open_destination(targets[name], settings)))
            trials.append(
                Trial(name, destination, with_text=settings.sends_text(chat=destination.traits.chat))
            )
        triggered = [trial for trial in trials if _tried(trial, resolve=False)]
        time.sleep(hold if triggered else 0)
        resolved = [trial for trial in triggered if _tried(trial, resolve=True)]
    raise typer.Exit(0 if resolved == trials else 1)


def _tried(trial: Trial, *, resolve: bool) -> bool:
    try:
        (trial.resolve if resolve else trial.trigger)(lambda wait: time.sleep(min(wait, _LONGEST_WAIT)))
    except GaveUp as gave_up:
        print(f"{trial.name}: FAILED: {gave_up.escalation.cause}", flush=True)
        return False
    print(f"{trial.name}: {'resolved' if resolve else 'took the test page'}", flush=True)
    return True


@command.command("list")
@on_deployment
def list_incidents(
    deployment: Deployment,
    resolved: Annotated[bool, typer.Option("--resolved", help="Those that have ended.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Print the open incidents, newest first."""
    found = (lookup.resolved_incidents if resolved else lookup.open_incidents)(deployment.store, limit)
    for each in found:
        state = "silenced" if each.silenced_until and each.status == "open" else each.status
        head = f"{rfc3339(int(each.opened_at))}  {each.lane:6}  {state:12}  {each.key}"
        print(json.dumps(lookup.incident_json(each)) if as_json else f"{head}  {one_line(each.summary)}")
    if not (found or as_json):
        print(f"No {'resolved' if resolved else 'open'} incident.")


@command.command("deliveries")
@on_deployment
def list_deliveries(
    deployment: Deployment,
    failing: Annotated[bool, typer.Option("--failing", help="Only those whose last try failed.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Print what was sent, or in a dry run what would have been, for the latest incidents."""
    found = lookup.deliveries(deployment.store, limit, failing=failing)
    incidents = INCIDENTS.get_many(deployment.store, [each.incident for each in found])
    if as_json:
        for each in found:
            print(json.dumps(lookup.delivery_json(each)))
        return
    attempts = [(attempt, each) for each in found for attempt in each.attempts[-1 if failing else 0 :]]
    for attempt, each in sorted(attempts, key=lambda pair: -pair[0].at):
        about = attempt.error or (incidents[each.incident].summary if each.incident in incidents else "")
        head = f"{rfc3339(int(attempt.at))}  {each.destination:18}  {attempt.action:11}  {attempt.result:8}"
        print(f"{head}  {each.incident}  {one_line(about, 120)}")
    if not found:
        print("No delivery is failing." if failing else "Nothing has been sent.")


@command.command("retry")
@on_deployment
def retry(deployment: Deployment) -> None:
    """Try every failed delivery again now, as after mending a credential."""
    count = deployment.act("cli", lambda tx, now: actions.retry_failing(tx, operator(), now))
    print(f"{count:,} to be tried again")


@command.command("acknowledge")
@on_deployment
def acknowledge(deployment: Deployment, key: str) -> None:
    """Stop notifications about the tickets that an incident's alerts have shown."""
    found = deployment.act("cli", lambda tx, now: actions.acknowledge(tx, key, operator(), now))
    if found is None:
        raise UserError(f"{one_line(key)} is no incident; sevwatch alerts list shows their keys")
    if found.status == "open":
        raise UserError(f"{key} was not acknowledged: {actions.RANG_SINCE}")
    by = f" by {one_line(found.acknowledged_by or '')}" if found.status == "acknowledged" else " already"
    print(f"{key}: {found.status}{by}")


@command.command("silence")
def silence(
    duration: Annotated[str, typer.Option("--for", help="How long, such as 2h. At most 30d.")],
    reason: Annotated[str, typer.Option(help="Why.")],
    ticket: Annotated[Names, typer.Option(help="A ticket's id.")] = None,
    kind: Annotated[Names, typer.Option(help="A kind of finding.")] = None,
    rule: Annotated[Names, typer.Option(help="A rule's id.")] = None,
    category: Annotated[Names, typer.Option(help="A rule category.")] = None,
    agent: Annotated[Names, typer.Option(help="An agent's id.")] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Hold back alerts that match every option given. What is still open at the end is sent then."""
    matchers = {"tickets": ticket, "kinds": kind, "rules": rule, "categories": category, "agents": agent}
    try:
        given = {name: values for name, values in matchers.items() if values}
        asked = SilenceRequest.model_validate({"duration": duration, "reason": reason, **given})
    except ValidationError as error:
        problem = error.errors()[0]
        where = f"{problem['loc'][0]}: " if problem["loc"] else ""
        raise UserError(where + problem["msg"].removeprefix("Value error, ")) from None
    with existing_deployment(data, config) as deployment:
        if unknown := [name for name in asked.rules if name not in deployment.loop.rubric().rules]:
            raise UserError(f"the rubric in force has no rule {one_line(unknown[0])}")
        made = deployment.act("cli", lambda tx, now: actions.create_silence(tx, asked, operator(), now))
    print(f"{made.id}: silenced until {rfc3339(int(made.ends_at))}")


@command.command("silences")
@on_deployment
def list_silences(deployment: Deployment) -> None:
    """Print the silences in force, as JSON Lines."""
    for each in active_silences(deployment.store, deployment.loop.wall()):
        print(json.dumps(lookup.silence_json(each)))


@command.command("unsilence")
@on_deployment
def unsilence(deployment: Deployment, silence_id: str) -> None:
    """End a silence now."""
    ended = deployment.act("cli", lambda tx, now: actions.end_silence(tx, silence_id, operator(), now))
    if ended is None:
        raise UserError(f"{one_line(silence_id)} is no silence; sevwatch alerts silences shows their ids")
    print(f"{silence_id}: ended")
