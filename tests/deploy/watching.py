"""A real Prometheus with the shipped configuration, and the dashboards' queries put to it."""

import json
import re
import shutil
import time

import yaml

from tests.deploy.containers import answers
from tests.deploy.programs import ROOT, program
from tests.support.services import eventually, free_port

DASHBOARDS = [json.loads(p.read_text()) for p in sorted(ROOT.glob("observability/grafana/dashboards/*.json"))]
PANELS = {panel["title"]: panel for board in DASHBOARDS for panel in board["panels"] if "targets" in panel}
_VARIABLES = {"$job": "sevwatch", "$__rate_interval": "10m", "$__range": "1h"}


def local_configuration(folder, ports):
    """The shipped folder, with its targets replaced by local ports and its intervals shortened."""
    shutil.copytree(ROOT / "observability/prometheus", folder, dirs_exist_ok=True)
    config = yaml.safe_load((folder / "prometheus.yaml").read_text())
    config["global"] = {"scrape_interval": "3s", "evaluation_interval": "3s"}
    [job] = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{port}" for port in ports]}]
    (folder / "prometheus.yaml").write_text(yaml.safe_dump(config))
    return folder


class Prometheus:
    def __init__(self, containers, ports, arguments):
        """`arguments` are those of the Prometheus image."""
        port, folder = free_port(), containers.folder
        mounts = {
            "/etc/prometheus": local_configuration(folder / "prometheus-configuration", ports),
            "/prometheus": folder / "prometheus-data",
        }
        addresses = {"--web.listen-address=:9090": f"--web.listen-address=127.0.0.1:{port}"}
        container = containers.create("prometheus", {}, mounts, addresses)
        container.start([program("prometheus"), *arguments])
        self.http, self.frozen_at = containers.client(port), None
        container.wait_until(lambda: answers(self.http, "/-/ready"))
        eventually(lambda: self.value("count(count_over_time(sevwatch_store_up[5m]) > 1)") == len(ports))

    def freeze(self):
        """From now on, answer as of a scrape that succeeded. On a busy machine the latest may not have."""
        self.frozen_at = None
        self.frozen_at = eventually(lambda: self.value("max(timestamp(sevwatch_store_up))")) + 0.001

    def value(self, expression):
        return next((float(series["value"][1]) for series in self.query(expression)), None)

    def query(self, expression, *, ranged=False):
        for name, value in _VARIABLES.items():
            expression = expression.replace(name, value)
        now = time.time() if self.frozen_at is None else self.frozen_at
        span = {"start": now - 2, "end": now, "step": 1} if ranged else {"time": now}
        path = "/api/v1/query_range" if ranged else "/api/v1/query"
        answer = self.http.get(path, params={"query": expression} | span).json()
        assert answer["status"] == "success", (expression, answer)
        return answer["data"]["result"]

    def panel(self, title):
        """What a panel would show last, by legend. A table's cells are named `row: column`."""
        panel, shown = PANELS[title], {}
        for target in panel["targets"]:
            for series in self.query(target["expr"], ranged=target["range"]):
                labels = series["metric"]
                name = re.sub(r"\{\{(\w+)}}", lambda found, of=labels: of[found[1]], target["legendFormat"])
                if panel["type"] == "table":
                    name = f"{' '.join(labels.values())}: {name}"
                assert name not in shown, f"{title} shows {name} twice"
                shown[name] = float((series.get("value") or series["values"][-1])[1])
        return shown

    def alerts(self):
        """The names of those pending or firing, after every rule has run without an error."""
        groups = self.http.get("/api/v1/rules").json()["data"]["groups"]
        rules = [rule for group in groups for rule in group["rules"]]
        assert {rule["health"] for rule in rules} == {"ok"}, [rule.get("lastError") for rule in rules]
        return {rule["name"].removeprefix("Sevwatch") for rule in rules if rule["alerts"]}
