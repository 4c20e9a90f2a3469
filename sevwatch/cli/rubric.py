"""`sevwatch rubric`: a rubric's life cycle. Each sub-command has its own module and one line here."""

import typer

from sevwatch.cli import rubric_backtest, rubric_eval, rubric_suggest, rubric_test, rubric_versions

command = typer.Typer(no_args_is_help=True, help="Test, score and refine a rubric.")
command.command("test")(rubric_test.command)
command.command("eval")(rubric_eval.command)
command.command("suggest")(rubric_suggest.command)
command.command("backtest")(rubric_backtest.command)
command.command("shadow")(rubric_versions.shadow)
command.command("promote")(rubric_versions.promote)
command.command("rollback")(rubric_versions.rollback)
command.command("recheck")(rubric_versions.recheck)
command.command("versions")(rubric_versions.versions)
command.command("show")(rubric_versions.show)
