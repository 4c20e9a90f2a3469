"""`sevwatch agent`."""

import math
from typing import Annotated, get_args

import typer

from sevwatch.cli.deployment_options import on_deployment
from sevwatch.cli.operator import operator
from sevwatch.cli.refinement_options import By, Note, instant
from sevwatch.model.escaping import one_line
from sevwatch.model.events import Action
from sevwatch.model.time import rfc3339
from sevwatch.recovery.actions import mark_action, remove_action
from sevwatch.recovery.closing import close_alert, decide
from sevwatch.recovery.tables import VERDICTS
from sevwatch.recovery.verdicts import open_alerts, verdict_now
from sevwatch.refinement.rubric_changes import signature
from sevwatch.runtime.deployment import Deployment
from sevwatch.store.tables import ACTIONS, ONLY

command = typer.Typer(
    no_args_is_help=True,
    help="Record what was done to an agent, and close alerts about it. It controls no agent.",
)

Agent = Annotated[str, typer.Argument(metavar="AGENT", help="Its agent_id.")]
Kind = Annotated[
    str, typer.Option("--kind", metavar="KIND", help="The kind of finding the verdict is about.")
]


def _marker(action: Action) -> None:
    @on_deployment
    def mark(
        deployment: Deployment,
        agent: Agent,
        by: Annotated[str | None, typer.Option(metavar="NAME", help="Who did it.")] = None,
        reason: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
        model: Annotated[
            str | None, typer.Option(metavar="NAME", help="The model serving from now on.")
        ] = None,
        prompt_version: Annotated[str | None, typer.Option(metavar="NAME")] = None,
        at: Annotated[str | None, typer.Option(metavar="TIME", help="When, or how long ago (10m).")] = None,
    ) -> None:
        when = instant(at, "--at") if at else deployment.loop.wall()
        marked = mark_action(deployment, agent, action, when, by or operator(), reason, model, prompt_version)
        print(f"Recorded: {one_line(agent)} {action} at {rfc3339(int(when))}, with the id {marked}.")

    command.command(action.replace("_", "-"), help=f"Record a {action.replace('_', ' ')}.")(mark)


for _action in get_args(Action):
    _marker(_action)


@command.command("remove")
@on_deployment
def remove(
    deployment: Deployment,
    action: Annotated[str, typer.Argument(metavar="ACTION", help="Its id, from `sevwatch agent status`.")],
    by: By,
    agent: Annotated[str | None, typer.Option(metavar="ID", help="Only if two agents share that id.")] = None,
) -> None:
    """Take back an action that was recorded by mistake. It then counts in no verdict."""
    removed = remove_action(deployment, action, signature(by)[0], agent)
    print(f"Removed: {one_line(removed.agent)} {removed.action} at {rfc3339(int(removed.at))}.")


@command.command("status")
@on_deployment
def status(deployment: Deployment) -> None:
    """List the latest actions, and the open alerts about agents with their verdicts."""
    store = deployment.store
    for action in list(ACTIONS.listed(store, ACTIONS.name, -math.inf))[-20:]:
        said = (
            rfc3339(int(action.at)),
            action.id,
            action.agent,
            action.action,
            None if action.removed_at is None else "(removed)",
            action.by and f"by {action.by}",
            action.reason,
        )
        print(one_line("  ".join(filter(None, said))))
    verdicts, alerts = VERDICTS.get(store, ONLY) or {}, open_alerts(store)
    for alert in alerts:
        print(f"\n{alert.id}  {alert.kind}: {one_line(alert.summary, 400)}")
        for verdict in verdicts.get(alert.id, ()):
            print(f"  {verdict.verdict}: {verdict.summary} {verdict.next_check}")
    if not alerts:
        print("No alert about an agent is open.")


def _decider(name: str, confirmed: bool, text: str) -> None:
    @on_deployment
    def run(
        deployment: Deployment, agent: Agent, by: By, note: Note, kind: Kind = "critical_underclassified"
    ) -> None:
        signed = signature(by, note)
        verdict = verdict_now(deployment.loop, deployment.now(), agent, kind)
        deployment.change(lambda batch: decide(batch, verdict, *signed, confirmed=confirmed), "verdict")
        print(f"{name.capitalize()}ed: {verdict.verdict}. {verdict.summary}")

    command.command(name, help=text)(run)


_decider("confirm", True, "Confirm the current verdict. Confirming a recovery closes its alerts.")
_decider("reject", False, "Reject the current verdict, so that it closes no alert.")


@command.command("close")
@on_deployment
def close(
    deployment: Deployment,
    alert: Annotated[str, typer.Argument(metavar="ALERT", help="Its id, from `sevwatch agent status`.")],
    by: By,
    note: Note,
) -> None:
    """Close an alert about an agent without a verdict."""
    signed = signature(by, note)
    deployment.change(lambda batch: close_alert(batch, alert, *signed), "verdict")
    print("Closed.")
