"""The arguments shared by the commands that read labelled tickets."""

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Tables of labelled tickets, or events with reviews. Without one, the deployment's reviews.",
    ),
]
RubricName = Annotated[
    str | None, typer.Option("--rubric", metavar="FILE", help="A rubric file, or a shipped rubric's name.")
]
LabelColumn = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="The column that holds the right severity.")
]
P1Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--p1", metavar="VALUE", help="A label that means P1, where labels are not severities. Repeat it."
    ),
]
