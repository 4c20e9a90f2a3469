"""`sevwatch check --judge`. What it needs is imported only then, which keeps a plain check quick to start."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from sevwatch.check.gathering import FileHistory, Progress
from sevwatch.model.decoding import encode_event
from sevwatch.model.errors import UserError

if TYPE_CHECKING:
    from sevwatch.judge.files import Hearings


def judge_for(
    wanted: bool, verdicts: Path | None
) -> "Callable[[FileHistory, Progress, TextIO | None], Hearings] | None":
    """The settings are read here, so that a mistake in them costs no waiting."""
    if not wanted:
        if verdicts:
            raise UserError("--verdicts needs --judge; to use verdicts that you kept, give them as an input")
        return None
    from sevwatch.judge.files import hear_suspects
    from sevwatch.runtime.settings import load_settings

    settings = load_settings()
    if settings.judge_url is None:
        raise UserError("--judge needs a judge; set SEVWATCH_JUDGE_URL and SEVWATCH_JUDGE_MODEL")

    def hear(history: FileHistory, progress: Progress, kept: TextIO | None) -> "Hearings":
        hearings = hear_suspects(history, settings, progress)
        if kept:
            kept.writelines(encode_event(event).decode() + "\n" for event in hearings.verdicts)
        return hearings

    return hear
