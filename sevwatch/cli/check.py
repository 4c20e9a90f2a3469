"""`sevwatch check`."""

import gc
import json
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Literal, TextIO, get_args

import typer

from sevwatch.check.accounts import Accounts, Unused
from sevwatch.check.files import ReadOptions
from sevwatch.check.gathering import FileHistory, gathered
from sevwatch.check.ordering import OrderedFindings
from sevwatch.check.outcome import conclude
from sevwatch.check.shares import usable_cores
from sevwatch.check.summary import summary
from sevwatch.check.tally import MOST_LISTED
from sevwatch.cli.check_judge import judge_for
from sevwatch.cli.check_text import text_lines
from sevwatch.cli.deployment_options import Model, RubricSource
from sevwatch.cli.file_options import reads_files, refuse_input
from sevwatch.cli.history_options import refuse_empty, warn_of_rejected
from sevwatch.cli.progress import progress_bar
from sevwatch.detectors.estimates.audit_plan import draw_key
from sevwatch.model.errors import UserError
from sevwatch.model.escaping import FOR_EXCEL, csv_row
from sevwatch.model.findings import KINDS, Lane
from sevwatch.model.time import Instant, parse_instant
from sevwatch.monitor.arrival import Reader
from sevwatch.rules import load_rubric
from sevwatch.rules.opinion import SecondOpinion

_LANES: tuple[Lane, ...] = get_args(Lane)


@reads_files
def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Events or exports; - is standard input.")
    ],
    options: ReadOptions,
    rubric: RubricSource = None,
    model: Model = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Stop the clock here (or `now`), not at the last event."),
    ] = None,
    output: Annotated[
        Literal["text", "jsonl", "json"],
        typer.Option("--format", help="jsonl: a finding a line. json: the summary."),
    ] = "text",
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write one HTML page.")] = None,
    rejects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List each rejected and duplicate row in this CSV.")
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT", help="Exit 1 on a finding of this kind, of this lane or above, or `any`."
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=0, max=MOST_LISTED, help="How many missed P1s to print.")] = 10,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=64, help="Processes for a large input (up to 4).")
    ] = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Send suspects, masked, to the judge that the settings name.")
    ] = False,
    verdicts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --judge: keep its verdicts here, as events.")
    ] = None,
    audit_key: Annotated[str, typer.Option(envvar="SEVWATCH_AUDIT_KEY", hidden=True)] = "",
) -> None:
    """Run the monitor over files. It keeps nothing, and sends nothing unless you give --judge."""
    failing = _failing(fail_on or [])
    judging = judge_for(judge, verdicts)
    opinion = SecondOpinion.load(model) if model else None
    reader = Reader(load_rubric(rubric), opinion)
    # Before any work is done or shared out, so that a download shows and a lack costs no waiting.
    if reader.rubric.scanner.uses_encoder or (opinion and opinion.uses_encoder):
        reader.rubric.encoder()
    # A run makes millions of objects that stay, and the collector would look through them again and again.
    gc.set_threshold(100_000, 50, 100)
    with ExitStack() as stack:
        page = stack.enter_context(_create(report, files)) if report else None
        kept = stack.enter_context(_create(verdicts, files)) if verdicts else None
        accounts = Accounts(_lister(stack.enter_context(_create(rejects, files))) if rejects else None)
        history = FileHistory(
            reader,
            until=_instant(until),
            whole_text=judge,
            accounts=accounts,
            processes=jobs or usable_cores(),
        )
        ordered = stack.enter_context(closing(OrderedFindings()))
        with progress_bar() as bar, gathered(history, files, options, bar.show):
            refuse_empty(history)
            heard = judging(history, bar.show, kept) if judging else None
            sink = ordered.add if output == "jsonl" else None
            outcome = conclude(history, draw_key(audit_key), sink, bar.show)
        if page:
            from sevwatch.web.report import render_report

            page.write(render_report(outcome))
        if output == "jsonl":
            sys.stdout.buffer.writelines(line + b"\n" for line in ordered.lines())
        elif output == "json":
            judged = {"judge": heard.counts()} if heard else {}
            print(json.dumps(summary(outcome) | judged, indent=2, allow_nan=False))
        else:
            typer.echo("\n".join(text_lines(outcome, top)))
    if heard:
        typer.echo("\n".join(["", *heard.lines()]), err=output != "text")
    if output != "text" or accounts.unused["rejected"] == accounts.read:
        warn_of_rejected(history)
    if failing & {*outcome.findings, *outcome.lanes}:
        raise typer.Exit(1)


def _failing(given: list[str]) -> set[str]:
    """The kinds and lanes that fail the run."""
    failing: set[str] = set()
    for name in (name.strip() for names in given for name in names.split(",")):
        if name in (*_LANES, "any"):
            failing.update(_LANES[: (*_LANES, "any").index(name) + 1])
        elif name in KINDS:
            failing.add(name)
        else:
            raise UserError(f"--fail-on: {name!r} is none of any, {', '.join((*_LANES, *KINDS))}")
    return failing


def _instant(text: str | None) -> Instant | None:
    if text is None:
        return None
    if (at := time.time() if text == "now" else parse_instant(text)) is None:
        raise UserError(f"--until: {text!r} is not a time such as 2026-03-02T03:07:00Z")
    return at


def _create(path: Path, inputs: list[str]) -> TextIO:
    """Opened before the work starts, so that a wrong path costs no waiting."""
    refuse_input(path, inputs)
    try:
        return path.open("w", encoding=FOR_EXCEL, errors="replace", newline="")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def _lister(file: TextIO) -> Callable[[Unused], object]:
    file.write(csv_row(Unused._fields))
    return lambda row: file.write(csv_row(row))
