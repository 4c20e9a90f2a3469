"""The errors that the command line shows without a traceback."""


class UserError(Exception):
    """Input or set-up that the user must change. The message names the place, the cause and the fix."""


class StaleForm(UserError):
    """What was about to be changed has changed since it was read. The message says how.

    `seen` is the version that stands now. A caller who has read the message sends it to go ahead.
    """

    def __init__(self, message: str, seen: str | None = None) -> None:
        super().__init__(message)
        self.seen = seen
