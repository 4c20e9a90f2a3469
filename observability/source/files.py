"""Each generated file, with its text. A chart can only read its own folder, so it gets copies."""

import json
from pathlib import Path

import yaml

from observability.source.alerts import rule_groups
from observability.source.dashboards import dashboards

ROOT = Path(__file__).parents[2]


def generated_files() -> dict[Path, str]:
    rules = "# Written by `python -m observability.source`; edit observability/source/alerts.py.\n"
    rules += yaml.safe_dump({"groups": rule_groups()}, sort_keys=False, width=110)
    files = {
        ROOT / "observability/prometheus/rules.yaml": rules,
        ROOT / "helm/files/rules.yaml": rules,
    }
    for name, board in dashboards().items():
        files[ROOT / f"observability/grafana/dashboards/{name}.json"] = json.dumps(board, indent=1) + "\n"
        files[ROOT / f"helm/files/dashboards/{name}.json"] = json.dumps(board, separators=(",", ":")) + "\n"
    return files
