"""`sevwatch train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from sevwatch.check.files import ReadOptions
from sevwatch.cli.deployment_options import Config, Data, Output, RubricSource
from sevwatch.cli.file_options import reads_files, refuse_input
from sevwatch.cli.label_options import Files, LabelColumn, P1Labels, read_labels, share
from sevwatch.cli.progress import progress_bar
from sevwatch.model.errors import UserError
from sevwatch.reading.encoder.supply import load_encoder
from sevwatch.refinement.training.label_table import Labelling


@reads_files
def command(
    files: Files = None,
    *,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    false_flag_rate: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of other tickets that it may flag.")
    ] = 0.01,
    label: LabelColumn = None,
    p1: P1Labels = None,
    rubric: RubricSource = None,
    output: Output = "text",
    data: Data = None,
    config: Config = None,
    options: ReadOptions,
) -> None:
    """Learn a second opinion from reviewed tickets. It asks for reviews and never pages."""
    if find_spec("sklearn") is None:
        raise UserError('training needs scikit-learn; install the extra: pip install ".[learn]"')
    from sevwatch.refinement.training.fitting import train

    refuse_input(out, files)
    if out.is_dir() or not out.parent.is_dir():
        raise UserError(f"{out}: --out must name a file in a folder that exists")
    _, labels = read_labels(files, rubric, Labelling(label, tuple(p1 or ())), options, data, config)
    # Before the bar, so that a download shows.
    load_encoder()
    with progress_bar() as bar:
        model, report = train(labels.tickets, false_flag_rate, bar.show)
    model.save(out)
    if output == "json":
        typer.echo(msgspec.json.encode(msgspec.structs.asdict(report) | {"notes": labels.notes}))
        return
    copies = f" ({report.left_out:,} more had no words of their own)" if report.left_out else ""
    print(f"Learned from {report.p1_tickets:,} P1 tickets and {report.other_tickets:,} others{copies}.")
    print(f"On held-out tickets, flagging above a probability of {report.threshold:.1%}:")
    print(f"  caught           {share(report.caught, report.p1_tickets)}")
    print(f"  falsely flagged  {share(report.falsely_flagged, report.other_tickets)}")
    for note in labels.notes:
        print(f"Note: {note}")
    print(f"Wrote {out}. Pass it as --model to check, serve and worker.")
