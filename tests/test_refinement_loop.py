"""The walk-through in docs/improve.md, command for command, against a running service."""

import os
import re
import runpy
import shlex
import sys
from pathlib import Path

from sevwatch.cli import build
from tests.support.processes import environment
from tests.support.services import eventually

ROOT = Path(__file__).parents[1]


def walk_through():
    """Each command, with the lines that the page shows under it."""
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / "improve.md").read_text("utf-8"), re.DOTALL)
    for step in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        yield command, shown


def test_a_new_fraud_goes_from_overrides_to_a_rule_that_pages_and_a_verified_recovery(
    serve, stand_ins, tmp_path, monkeypatch, capsys
):
    served = serve(**stand_ins.settings())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", environment(data_dir=served.data, port=served.url.rpartition(":")[2]))
    steps, app = list(walk_through()), build(("report", "rubric", "agent", "verify"))

    for command, shown in steps:
        program, *arguments = shlex.split(command)
        if program == "sevwatch":
            assert not app(arguments, standalone_mode=False), command
        else:
            monkeypatch.setattr(sys, "argv", arguments)
            runpy.run_path(str(ROOT / arguments[0]), run_name="__main__")
        printed = capsys.readouterr().out
        assert [line for line in shown if line.removesuffix("…") not in printed] == [], printed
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
