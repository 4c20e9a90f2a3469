"""`sevwatch calibration`. Labelling and adjudication are done in the console."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from sevwatch.cli.deployment_options import Output, on_deployment
from sevwatch.cli.operator import operator
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import one_line
from sevwatch.reviews.reviewer import Person, ReviewerView
from sevwatch.reviews.session_tables import newest_calibrations
from sevwatch.reviews.session_view import detail, outline
from sevwatch.reviews.sessions import MOST_TICKETS, close_session, find, open_session
from sevwatch.runtime.deployment import Deployment

command = typer.Typer(no_args_is_help=True, help="Draw, close and report calibration sessions.")


@command.command("open")
@on_deployment
def open_one(
    deployment: Deployment,
    seed: Annotated[str | None, typer.Option(help="Recorded with the session. By default, random.")] = None,
    size: Annotated[int | None, typer.Option(min=1, max=MOST_TICKETS, help="How many tickets (50).")] = None,
) -> None:
    """Draw a session from the recent tickets."""
    view = _view(deployment)
    session = open_session(view, seed and one_line(seed, 64), size).session
    print(f"Session {session.id}: {len(session.tickets)} tickets, seed {session.seed}.")
    print(f"Reviewers label it in the console, at /calibration/{session.id}")


@command.command("list")
@on_deployment
def list_sessions(deployment: Deployment) -> None:
    """Print sessions as JSON Lines, newest first."""
    view = _view(deployment)
    for calibration in newest_calibrations(view.store):
        print(json.dumps(outline(view.loop, calibration)))


@command.command("close")
@on_deployment
def close(deployment: Deployment, output: Output = "text") -> None:
    """Close the open session, and print its report."""
    view = _view(deployment)
    if view.calibration is None:
        raise UserError("no session is open")
    _print(detail(view, close_session(view, view.calibration.session.id)), output)


@command.command("report")
@on_deployment
def report(
    deployment: Deployment,
    session: Annotated[str | None, typer.Argument(help="By default, the latest.")] = None,
    output: Output = "text",
) -> None:
    """Print a closed session's report, or an open one's progress."""
    view = _view(deployment)
    found = [find(view.store, one_line(session))] if session else newest_calibrations(view.store, 1)
    if not found:
        raise UserError("there is no session yet; draw one with `sevwatch calibration open`")
    _print(detail(view, found[0]), output)


def _view(deployment: Deployment) -> ReviewerView:
    return ReviewerView(
        deployment.loop, deployment.intake, deployment.now(), Person(operator(), reviews=False)
    )


def _print(session: dict[str, Any], output: str) -> None:
    print(json.dumps(session, indent=2, allow_nan=False) if output == "json" else "\n".join(_lines(session)))


def _lines(session: dict[str, Any]) -> Iterator[str]:
    yield one_line(f"Session {session['id']}, rubric {session['rubric_version']}, seed {session['seed']}")
    if (result := session["report"]) is None:
        yield "Open: the labels stay hidden until it is closed."
        yield from (
            f"  {one_line(name)}: {n} of {session['size']}" for name, n in session["labelled"].items()
        )
        return
    agreement = result["agreement"]
    yield f"Verdict: {result['verdict'].replace('_', ' ')}"
    if agreement["n"]:
        yield "Agreement: {percent:.1f}% ({low:.1f} to {high:.1f}), n = {n}".format(**agreement)
    kappa, alpha = agreement["kappa"], agreement["alpha"]
    yield "Cohen's kappa: " + (
        "{value:.2f} ({low:.2f} to {high:.2f})".format(**kappa) if kappa else "undefined"
    )
    yield "Krippendorff's alpha: " + ("undefined" if alpha is None else f"{alpha:.2f}")
    yield "    " + "".join(f"{level:>5}" for level in agreement["confusion"])
    for level, row in agreement["confusion"].items():
        yield f"{level:>4}" + "".join(f"{n:>5}" for n in row.values())
    for split in result["disagreements"]:
        labels = ", ".join(f"{label['reviewer']} {label['severity']}" for label in split["labels"])
        settled = (
            "; {by} adjudicated {severity}".format(**split["adjudication"]) if split["adjudication"] else ""
        )
        yield one_line(f"{split['ticket_id']}: {labels}{settled}", 1000)
