"""`sevwatch rubric`: a rubric's life cycle. Each sub-command has its own module and one line here."""

import typer

from sevwatch.cli import rubric_eval, rubric_test

command = typer.Typer(no_args_is_help=True, help="Test, score and refine a rubric.")
command.command("test")(rubric_test.command)
command.command("eval")(rubric_eval.command)
