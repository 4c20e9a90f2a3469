"""`sevwatch verify`."""

import math
from collections.abc import Iterator
from typing import Annotated

import typer

from sevwatch.cli.deployment_options import Output
from sevwatch.cli.history_options import HistorySource, reads_history
from sevwatch.cli.refinement_options import as_json
from sevwatch.detectors.recovery import Count
from sevwatch.model.escaping import one_line
from sevwatch.recovery.record import Verification
from sevwatch.recovery.verdicts import verdict_now, verify_deployment
from sevwatch.recovery.verification import verify


@reads_history
def command(
    source: HistorySource,
    agent: Annotated[str, typer.Option("--agent", metavar="ID", help="The agent that failed.")],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help="The kind of finding it failed with.")
    ] = "critical_underclassified",
    output: Output = "text",
) -> None:
    """Say whether an agent has recovered since it was paused or fixed."""
    if source.files:
        with source.history() as history:
            record = verify(history, agent, kind, since=source.since)
    else:
        with source.deployment() as deployment:
            asked = deployment.loop, deployment.now(), agent, kind
            whole = source.since == -math.inf
            record = verdict_now(*asked) if whole else verify_deployment(*asked, source.since)
    if output == "json":
        print(as_json(record))
    else:
        typer.secho(one_line(f"{record.verdict}: {record.agent_id}, {record.kind}"), bold=True)
        typer.echo(f"{record.summary}\nNext: {record.next_check}\n")
        for label, text in _rows(record):
            typer.echo(f"  {label:<15}{one_line(text, 400)}")


def _counted(count: Count) -> str:
    return f"{count.failed:,} of {count.total:,} failed"


def _rows(record: Verification) -> Iterator[tuple[str, str]]:
    window = record.window
    yield "Before", _counted(record.before) + (f", from {at}" if (at := window["first_failure"]) else "")
    yield "Just before", _counted(record.just_before)
    yield "After", _counted(record.after) + (f", from {at}" if (at := window["counted_from"]) else "")
    yield "Needed", f"{record.needed:,}" if record.needed else "unknown"
    if record.pause:
        yield "Pause", record.pause.replace("_", " ")
    if record.in_flight or record.synthetic:
        yield "Counted apart", f"{record.in_flight:,} in flight at the pause, {record.synthetic:,} synthetic"
    for action in record.actions:
        said = (
            action.at,
            action.action,
            action.by and f"by {action.by}",
            action.reason and f"({action.reason})",
        )
        yield "Action", " ".join(filter(None, said))
    for title, figures in (("Serving", record.versions), ("Mix", record.mix)):
        for when, counts in figures.items():
            if counts:
                yield f"{title} {when}", "; ".join(f"{name}: {n:,}" for name, n in counts.items())
    for other in record.other_slices:
        yield "Other slice", f"{other.slice}: {other.verdict}, {_counted(other.after)}"
    yield from (("Other change", change) for change in record.other_changes)
    if record.recurrences:
        yield "Recurred on", ", ".join(record.recurrences)
    if record.after.total:
        ends = record.outcomes
        said_again = f"{ends.contacted_again:,} contacted again within 7 days"
        yield "Outcomes", f"{ends.reopened:,} reopened, {said_again}, {ends.too_recent:,} too recent to tell"
    yield from (("Not checked", gap) for gap in record.not_checked)
