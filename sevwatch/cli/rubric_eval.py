"""`sevwatch rubric eval`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
import typer

from sevwatch.check.files import ReadOptions
from sevwatch.cli.deployment_options import Config, Data, Model, Output, RubricSource
from sevwatch.cli.file_options import reads_files
from sevwatch.cli.label_options import Files, LabelColumn, P1Labels, read_labels, share
from sevwatch.cli.progress import progress_bar
from sevwatch.detectors.estimates.intervals import proportion_interval
from sevwatch.model.escaping import one_line
from sevwatch.refinement.training.label_table import Labelling
from sevwatch.rules.evaluation import Evaluation, RuleTally, Wrong, evaluate
from sevwatch.rules.opinion import SecondOpinion

_TEXT_SHOWN = 160


class Daily(msgspec.Struct, frozen=True):
    """A count a day, with its 95% interval."""

    value: float
    low: float
    high: float


@reads_files
def command(
    files: Files = None,
    *,
    rubric: RubricSource = None,
    model: Model = None,
    label: LabelColumn = None,
    p1: P1Labels = None,
    tickets_per_day: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**9, metavar="N", help="Your volume; else the rubric's reviews.first_day_tickets."
        ),
    ] = None,
    show: Annotated[
        int, typer.Option(min=0, metavar="N", help="Tickets to list of each kind of mistake.")
    ] = 10,
    output: Output = "text",
    data: Data = None,
    config: Config = None,
    options: ReadOptions,
) -> None:
    """Score a rubric on labelled tickets: what it catches, misses and falsely pages."""
    opinion = SecondOpinion.load(model) if model else None
    loaded, labels = read_labels(files, rubric, Labelling(label, tuple(p1 or ())), options, data, config)
    with progress_bar() as bar:
        result = evaluate(loaded, bar.through("Reading the tickets", labels.tickets), opinion)
    volume = tickets_per_day or loaded.policy.reviews.first_day_tickets
    if output == "json":
        implied = {
            "tickets_per_day": volume,
            "false_pages_per_day": _daily(result.overall.falsely_paged, result, volume),
            "false_reviews_per_day": _daily(result.overall.falsely_queued, result, volume),
            "notes": labels.notes,
        }
        typer.echo(msgspec.json.encode(msgspec.structs.asdict(result) | implied))
        return
    lines = [
        *_overall(result, volume),
        *_by_rule(result, volume),
        *_listed("Missed", result.misses, show),
        *_listed("Falsely paged", result.false_pages, show),
        *_listed("Falsely queued", result.false_reviews, show),
        "",
        *(f"Note: {note}" for note in labels.notes),
    ]
    print("\n".join(lines).rstrip())


def _daily(count: int, result: Evaluation, volume: int) -> Daily | None:
    """P1s are rare, so a day's volume stands for its other tickets."""
    if not result.other_tickets:
        return None
    shares = (count / result.other_tickets, *proportion_interval(count, result.other_tickets))
    return Daily(*(round(each * volume, 1) for each in shares))


def _overall(result: Evaluation, volume: int) -> Iterator[str]:
    tally, critical, others = result.overall, result.p1_tickets, result.other_tickets
    yield f"Rubric {result.rubric_version} on {critical:,} P1 tickets and {others:,} others,"
    yield "each taken as if it had been filed P3:\n"
    yield f"  caught          {share(tally.caught, critical)}"
    yield f"  paged           {share(tally.paged, critical)}"
    yield f"  falsely paged   {share(tally.falsely_paged, others)}"
    yield f"  falsely queued  {share(tally.falsely_queued, others)}"
    if result.unchecked_tickets:
        yield f"  unchecked       {result.unchecked_tickets:,}, in a language the rubric does not cover"
    for name, count in result.unreadable.items():
        yield f"  unreadable      {name} on {count:,} ticket(s), so its rules could not fire"
    if others:
        yield f"\nAt {volume:,} tickets a day (--tickets-per-day), if your others are like these:"
    for name, count in (("false pages", tally.falsely_paged), ("false reviews", tally.falsely_queued)):
        if daily := _daily(count, result, volume):
            interval = f"95% interval {daily.low:,.1f} to {daily.high:,.1f}"
            yield f"  {name + ' a day':<21}{daily.value:,.1f} ({interval})"


def _by_rule(result: Evaluation, volume: int) -> Iterator[str]:
    def cells(rule: RuleTally) -> list[str]:
        daily = _daily(rule.falsely_paged, result, volume)
        counts = (rule.caught, rule.paged, rule.falsely_paged, rule.falsely_queued)
        return [
            f"{rule.id} ({rule.severity}, {rule.mode})",
            *(f"{n:,}" for n in counts),
            f"{daily.value:,.1f}" if daily else "-",
        ]

    fired = [rule for rule in result.rules if rule.caught or rule.falsely_paged or rule.falsely_queued]
    fired.sort(key=lambda rule: (-rule.falsely_paged, -rule.caught))
    rows = [
        ["Rule", "caught", "paged", "falsely paged", "falsely queued", "false pages/day"],
        *map(cells, fired),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for name, *counts in rows if fired else ():
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:])])
    if silent := [rule.id for rule in result.rules if rule not in fired]:
        yield f"Never fired: {', '.join(silent)}"


def _listed(title: str, tickets: Sequence[Wrong], most: int) -> Iterator[str]:
    if tickets and most:
        more = f", the first {most:,} (--show)" if len(tickets) > most else ""
        yield f"\n{title}: {len(tickets):,}{more}"
    for ticket in tickets[:most]:
        by = f" ({ticket.severity}; {', '.join(ticket.rules)})" if ticket.rules else ""
        yield f"  {one_line(ticket.id)}{by}: {one_line(ticket.text, _TEXT_SHOWN)}"
