"""Who ran a command, for the audit log."""

import getpass
import os


def operator() -> str:
    """The account on this machine. A container's user may have no name."""
    try:
        return f"cli:{getpass.getuser()}"
    except (KeyError, OSError):
        return f"cli:{os.getuid()}"
