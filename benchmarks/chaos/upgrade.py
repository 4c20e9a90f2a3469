"""The release that the chaos run upgrades from."""

import io
import re
import subprocess
import tarfile
from pathlib import Path

from tests.support.services import Unavailable

OLD_COMMIT = "248460a"
OLD_TICKETS = "U"
"""The start of the id of each ticket that it may have judged."""


def old_source(folder):
    """Unpack it from this repository's history."""
    command = ["git", "-C", Path(__file__).parents[2], "archive", OLD_COMMIT, "sevwatch"]
    done = subprocess.run(command, capture_output=True)
    if done.returncode:
        raise Unavailable(
            f"the upgrade needs commit {OLD_COMMIT}, which this clone lacks; run git fetch --unshallow,"
            " or name the other faults with --faults"
        )
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def stop_old(worker):
    """Its exit status. It either stops when asked, or has stopped by itself and said why."""
    status = worker.stop()
    if status and not (status == 2 and re.search(r"^sevwatch: .*; upgrade", worker.log(), re.MULTILINE)):
        raise RuntimeError(f"a worker of {OLD_COMMIT} exited with {status}:\n{worker.log()[-3000:]}")
    return status
