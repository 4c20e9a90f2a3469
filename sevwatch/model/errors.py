"""The error that the command line shows without a traceback."""


class UserError(Exception):
    """Input or set-up that the user must change. The message names the place, the cause and the fix."""
