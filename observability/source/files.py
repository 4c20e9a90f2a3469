"""Each generated file, with its text. A chart can only read its own folder, so it gets copies."""

import json
import re
from pathlib import Path

import yaml

from observability.source.alerts import GROUPS, rule_groups
from observability.source.dashboards import dashboards

ROOT = Path(__file__).parents[2]
_RUNBOOK = re.compile(r"(?<=<!-- runbook -->\n).*(?=<!-- /runbook -->)", re.DOTALL)


def generated_files() -> dict[Path, str]:
    rules = "# Written by `python -m observability.source`; edit observability/source/alerts.py.\n"
    rules += yaml.safe_dump({"groups": rule_groups()}, sort_keys=False, width=110)
    page = ROOT / "docs/monitoring.md"
    files = {
        ROOT / "observability/prometheus/rules.yaml": rules,
        ROOT / "helm/files/rules.yaml": rules,
        page: _RUNBOOK.sub(lambda _: _runbook(), page.read_text(encoding="utf-8")),
    }
    for name, board in dashboards().items():
        files[ROOT / f"observability/grafana/dashboards/{name}.json"] = json.dumps(board, indent=1) + "\n"
        files[ROOT / f"helm/files/dashboards/{name}.json"] = json.dumps(board, separators=(",", ":")) + "\n"
    return files


def _runbook() -> str:
    rows = ["| Alert | Severity | Means | Do |", "|---|---|---|---|"]
    for alerts in GROUPS.values():
        for alert in alerts:
            rows.append(f"| `Sevwatch{alert.name}` | {alert.severity} | {alert.means} | {alert.do} |")
    return "\n".join(dict.fromkeys(rows)) + "\n"
