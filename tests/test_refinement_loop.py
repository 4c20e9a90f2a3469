"""The walk-through in docs/refinement.md, command for command, against a running service."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.processes import COMMAND, environment
from tests.support.services import eventually

ROOT = Path(__file__).parents[1]


def walk_through():
    """Each command, with the lines that the page shows under it."""
    blocks = re.findall(
        r"```console\n(.*?)```", (ROOT / "docs" / "refinement.md").read_text("utf-8"), re.DOTALL
    )
    for step in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        yield command, shown


def test_a_new_fraud_goes_from_overrides_to_a_rule_that_pages_and_a_verified_recovery(
    serve, stand_ins, tmp_path
):
    served = serve(**stand_ins.settings())
    variables = environment(data_dir=served.data, port=served.url.rpartition(":")[2])
    steps = list(walk_through())

    for command, shown in steps:
        program, *arguments = shlex.split(command)
        start = COMMAND if program == "sevwatch" else [sys.executable, ROOT / arguments.pop(0)]
        done = subprocess.run(
            [*start, *arguments], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        for line in shown:
            assert line.removesuffix("…") in done.stdout, command
        if "promote" in arguments:
            assert served.findings(kind="critical_underclassified", status="open") == []

    [page] = served.findings(kind="critical_underclassified", status="open")
    assert (page["lane"], page["rules"], page["rubric_version"]) == (
        "page",
        ["locker-code-0030"],
        "lockers-1",
    )
    assert steps[-1][1][0].startswith("recovered")
    eventually(lambda: any(page["ticket_id"] in str(event) for event in stand_ins.pagerduty.events))
