"""The outside programs that these tests run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_TOOLS = Path(os.environ.get("SEVWATCH_TEST_TOOLS") or _CACHE / "sevwatch/tools") / "bin"


def program(name):
    """Where it is missing, CI fails and other runs skip."""
    found = shutil.which(name, path=_TOOLS) or shutil.which(name)
    if found is None:
        end = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        end(f"{name} is missing; .ci/run shows how to install it")
    return found


def bare_environment(home):
    """Nothing of a person's own: no cluster, no proxy and no alert destination."""
    return {"PATH": os.environ["PATH"], "HOME": str(home)}


def run(name, *arguments, home, stdin=None, check=True):
    done = subprocess.run(
        [program(name), *map(str, arguments)],
        input=stdin,
        env=bare_environment(home),
        cwd=home,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done
