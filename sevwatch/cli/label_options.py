"""The arguments shared by the commands that read labelled tickets, and the reading itself."""

from pathlib import Path
from typing import Annotated

import typer

from sevwatch.check.files import ReadOptions
from sevwatch.cli.deployment_options import existing_deployment
from sevwatch.detectors.estimates.intervals import proportion_interval
from sevwatch.model.errors import UserError
from sevwatch.refinement.training.label_table import Labelling
from sevwatch.refinement.training.labels import Labels, labels_in_files, labels_in_history
from sevwatch.rules import Rubric, load_rubric

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Tables of labelled tickets, or events with reviews. Without one, the deployment's reviews.",
    ),
]
LabelColumn = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="The column that holds the right severity.")
]
P1Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--p1", metavar="VALUE", help="A label that means P1, if labels are not severities. Repeat it."
    ),
]


def read_labels(
    files: list[Path] | None,
    rubric: str | None,
    labelling: Labelling,
    options: ReadOptions,
    data: Path | None,
    config: Path | None,
) -> tuple[Rubric, Labels]:
    """The rubric is the one named; else the default for files, and the one in force for a deployment."""
    named = load_rubric(rubric)
    if files:
        if data:
            raise UserError("give files or --data, not both")
        labels = labels_in_files(files, named, labelling, options)
    else:
        with existing_deployment(data, config) as deployment:
            history = deployment.history(None)
            labels = labels_in_history(history)
        named = named if rubric else history.rubric
    if not labels.tickets:
        raise UserError(" ".join(["too few labels: no ticket has both a text and a label.", *labels.notes]))
    return named, labels


def share(count: int, total: int) -> str:
    if not total:
        return "not measured"
    low, high = proportion_interval(count, total)
    return f"{count:,} of {total:,} = {count / total:.1%} (95% interval {low:.1%} to {high:.1%})"
