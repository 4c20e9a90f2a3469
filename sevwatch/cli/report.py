"""`sevwatch report`."""

import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from sevwatch.cli.deployment_options import on_deployment
from sevwatch.cli.history_options import HistorySource, reads_history
from sevwatch.cli.refinement_options import as_json, write_file
from sevwatch.model.escaping import one_line
from sevwatch.refinement.exports import fix_queue_csv, regression_set
from sevwatch.refinement.fix_queue import Order, Pattern
from sevwatch.refinement.override_index import gather_overrides
from sevwatch.refinement.report import Gathered, OverrideReport, gather, override_report
from sevwatch.refinement.taxonomy import FAMILIES, METHODS
from sevwatch.runtime.deployment import Deployment

command = typer.Typer(no_args_is_help=True, help="Report on the week, and on what reviewers keep overriding.")

Out = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Write here, not to standard output.")
]


@command.command("overrides")
@reads_history
def overrides(
    source: HistorySource,
    output: Annotated[Literal["text", "json", "csv", "html"], typer.Option("--format")] = "text",
    order: Annotated[
        Order, typer.Option(help="Severity and burden are multiplied by the count.")
    ] = "combined",
    top: Annotated[int, typer.Option(min=1, help="How many patterns to print as text.")] = 10,
    out: Out = None,
) -> None:
    """Group overrides into patterns, and rank what to fix first."""
    report = override_report(_gathered(source), order)
    if output == "html":
        from sevwatch.web.console.rendering import standalone

        text = standalone("refinement/standalone.html", report=report, families=FAMILIES, methods=METHODS)
    elif output == "csv":
        text = fix_queue_csv(report)
    else:
        text = (as_json(report) if output == "json" else "\n".join(_lines(report, top))) + "\n"
    _emit(text, out, source.files)


@command.command("weekly")
@on_deployment
def weekly(
    deployment: Deployment,
    last_day: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="DATE", help="The last of the seven UTC days. By default, today."
        ),
    ] = None,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Add words that may quote customers: patterns and reasons.")
    ] = False,
    out: Out = None,
) -> None:
    """Write the week on one HTML page, to print or forward."""
    from sevwatch.web.console.weekly import weekly_file

    _emit(weekly_file(deployment, last_day.date() if last_day else None, with_text), out, None)


@command.command("regressions")
@reads_history
def regressions(source: HistorySource, out: Out = None) -> None:
    """Export confirmed misses as JSON Lines, for the agent's own tests. They hold customer text."""
    _emit(b"".join(regression_set(_gathered(source))).decode(), out, source.files)


def _gathered(source: HistorySource) -> Gathered:
    if source.files:
        with source.history() as history:
            return gather(history, source.since)
    with source.deployment() as deployment:
        return gather_overrides(deployment, source.since)


def _emit(text: str, out: Path | None, files: list[str] | None) -> None:
    if out:
        write_file(out, text, files)
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))


def _lines(report: OverrideReport, top: int) -> Iterator[str]:
    totals = report.overrides
    if not totals.tickets:
        yield "No ruling differs from the agent's call. Overrides come from ticket.reviewed events."
    else:
        yield (
            f"{totals.tickets:,} tickets overridden: {totals.raised:,} raised"
            f" ({totals.missed_p1:,} missed P1s), {totals.lowered:,} lowered, {totals.reverted:,} put back."
        )
        yield f"\nFix queue, by {report.order}. ~ marks scores that are proposed, not a reviewer's."
        yield f"{'':>4} {'Count':>6} {'Severity':>9} {'Burden':>7} {'Combined':>9}  Pattern"
    for rank, pattern in enumerate(report.fix_queue[:top], 1):
        yield from _pattern(rank, pattern)
    if hidden := len(report.fix_queue[top:]):
        yield f"     and {hidden:,} more; raise --top, or use --format csv"
    if report.rules:
        yield f"\n{'Findings':>11} {'Confirmed':>9} {'Dismissed':>9}  Rule"
        for rule in report.rules[:top]:
            yield f"{rule.findings:>11,} {rule.confirmed:>9,} {rule.dismissed:>9,}  {one_line(rule.rule)}"
    if (agreed := report.agreement).tickets:
        yield (
            f"\nOf {agreed.tickets:,} tickets scored twice, reviewers agree on the whole row"
            f" for {agreed.whole_rows:,}, on severity for {agreed.severity:,}"
            f" and on burden for {agreed.burden:,}."
        )
    for dispute in report.to_adjudicate[:top]:
        yield f"To adjudicate: {one_line(dispute.ticket_id, 60)} ({', '.join(dispute.scores)})"


def _pattern(rank: int, pattern: Pattern) -> Iterator[str]:
    mark = "~" if pattern.proposed else ""
    severity, burden = f"{mark}{pattern.severity_score:g}", f"{mark}{pattern.recovery_burden:g}"
    veto = f"  VETO: {', '.join(pattern.veto_reasons).replace('_', ' ')}" if pattern.veto else ""
    yield (
        f"{rank:>3}. {pattern.occurrences:>6,} {severity:>9} {burden:>7} {pattern.combined:>9,.0f}"
        f"  {one_line(pattern.pattern, 70)}{veto}"
    )
    about = [", ".join(list(names)[:3]) for names in (pattern.changes, pattern.agents, pattern.models)]
    about.append(f"{pattern.missed_p1:,} missed P1s" if pattern.missed_p1 else "")
    yield f"{'':>7}{one_line('; '.join(filter(None, about)))}"
    for reason, n in list(pattern.reasons.items())[:3]:
        yield f"{'':>7}Reason given on {n:,}: {one_line(reason, 100)}"
    for family in pattern.tags.families:
        yield f"{'':>7}{'~' * pattern.tags.proposed}Fault: {FAMILIES[family].what_failed} ({family})"
    if methods := [f"{METHODS[code].in_words} ({code})" for code in pattern.tags.methods]:
        yield f"{'':>7}Test with: {'; '.join(methods)}"
    for example in pattern.examples[:2]:
        if example.text:
            yield f"{'':>7}{one_line(f'{example.ticket_id}: {example.text}', 100)}"
