import re
import subprocess
import tomllib

import pytest
import yaml

from tests.deploy.composing import render
from tests.deploy.containers import image_says
from tests.deploy.programs import ROOT, run
from tests.support.services import KAFKA_VERSION


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return render(tmp_path_factory.mktemp("compose"))


def mounted(service, path):
    """The local file behind a path in a container."""
    [mount] = [m for m in service["volumes"] if m["type"] == "bind" and path.startswith(m["target"])]
    return ROOT / (mount["source"] + path.removeprefix(mount["target"]))


def test_every_port_is_on_loopback_and_redis_has_none(services):
    published = {name: {p["host_ip"] for p in s["ports"]} for name, s in services.items() if "ports" in s}

    assert published == {name: {"127.0.0.1"} for name in ("api", "kafka", "prometheus", "grafana")}


def test_every_image_is_pinned_and_kafka_is_the_tested_version(services):
    images = [service["image"] for service in services.values() if "build" not in service]
    images += re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)

    assert [image for image in images if not re.search(r":v?\d+\.\d+\.\d+", image)] == []
    assert f"apache/kafka:{KAFKA_VERSION}" in images


def test_what_keeps_running_is_checked_and_what_holds_data_has_a_volume(services):
    kept = {name for name, service in services.items() if "restart" in service}
    stored = {
        n for n, s in services.items() for v in s["volumes"] if (v["type"], v["source"]) == ("volume", n)
    }

    assert kept == {name for name, service in services.items() if "healthcheck" in service}
    assert set(services) - kept == {"secrets", "demo"}
    assert stored == {"secrets", "kafka", "redis", "prometheus", "grafana"}
    assert {name: s["profiles"] for name, s in services.items() if "profiles" in s} == {"demo": ["demo"]}


def test_the_demo_does_not_start_where_it_would_page_someone(services, tmp_path):
    demo = render(tmp_path, {"SEVWATCH_PAGERDUTY_ROUTING_KEY": "key"})["demo"]

    command = [*demo["entrypoint"], *demo["command"]]
    done = subprocess.run(
        command, env=demo["environment"] | {"PATH": ""}, executable="/bin/sh", capture_output=True
    )

    assert (done.returncode, b"would alert real people" in done.stderr) == (2, True)
    assert services["demo"]["environment"]["ALERTS_LEAVE"] == ""


def test_prometheus_scrapes_the_ports_that_the_services_listen_on(services, tmp_path):
    file = mounted(services["prometheus"], services["prometheus"]["command"][0].partition("=")[2])
    [job] = yaml.safe_load(file.read_text())["scrape_configs"]
    [workers] = job["dns_sd_configs"]
    targets = [*job["static_configs"][0]["targets"], f"{workers['names'][0]}:{workers['port']}"]

    run("promtool", "check", "config", file, home=tmp_path)
    assert targets == [f"{name}:{services[name]['command'][-1]}" for name in ("api", "worker")]


def test_grafana_is_given_prometheus_and_the_dashboards(services):
    grafana = services["grafana"]

    def provisioned(kind):
        [file] = mounted(grafana, f"/etc/grafana/provisioning/{kind}").iterdir()
        return yaml.safe_load(file.read_text())

    [source], [provider] = provisioned("datasources")["datasources"], provisioned("dashboards")["providers"]
    boards = list(mounted(grafana, provider["options"]["path"]).iterdir())

    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
    assert len(boards) == 3
    assert mounted(grafana, grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]) in boards


def test_the_build_context_is_what_the_image_copies_and_the_package_needs():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    copies = re.findall(r"^COPY (?!--from)(.*) \S+$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    copied = {name for line in copies for name in line.split()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    assert "*" in lines
    assert copied == {line[1:] for line in lines if line.startswith("!")}
    assert copied >= {project["readme"], *project["license-files"], "constraints.txt", "sevwatch"}


def test_the_chart_matches_the_image():
    chart, values = (
        yaml.safe_load((ROOT / "helm" / name).read_text()) for name in ("Chart.yaml", "values.yaml")
    )
    user = values["podSecurityContext"]

    assert chart["appVersion"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert image_says("USER") == [f"{user['runAsUser']}:{user['runAsGroup']}"]
