import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.processes import environment
from tests.support.timeline import TAKEOVER

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def run(*command, **more):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment(), **more)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_the_wheel_holds_every_file_and_runs_without_extras_outside_the_checkout(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    sources = (path for path in (ROOT / "sevwatch").rglob("*") if path.is_file() and path.suffix != ".pyc")
    with zipfile.ZipFile(wheel) as packed:
        assert {path.relative_to(ROOT).as_posix() for path in sources} <= set(packed.namelist())

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    scripts = tmp_path / "venv" / "bin"
    install = ("install", "--no-compile", "--only-binary", ":all:", "--constraint", ROOT / "constraints.txt")
    run(sys.executable, "-m", "pip", "--python", scripts / "python", *install, wheel)

    event = {"type": "ticket.classified", "ticket_id": 1, "at": "2026-03-02T03:07:00Z", "severity": "P3"}
    check = (scripts / "sevwatch", "check", "-", "--report", "report.html")
    assert "Likely missed P1s: 1" in run(*check, input=json.dumps(event | {"body": TAKEOVER}), cwd=tmp_path)
    assert "worker" in run(scripts / "sevwatch", "--help", cwd=tmp_path)
    demo = run(scripts / "sevwatch", "demo", "--port", 0, "--days", 0, "--seconds", 4, cwd=tmp_path)
    assert "critical_underclassified" in demo
