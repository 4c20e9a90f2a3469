import json
import time

import pytest
import yaml

from sevwatch.model.time import rfc3339
from tests.deploy.containers import TAKEOVER, findings_of
from tests.deploy.kubernetes import Kubernetes, Namespace
from tests.deploy.programs import run
from tests.deploy.watching import DASHBOARDS
from tests.support.replicated import WatchedRedis
from tests.support.services import PASSWORD, USER, eventually, unique
from tests.support.standins import StandIns

pytestmark = pytest.mark.timeout(600)

RUBRIC = "extends: [default]\nversion: from-values\n"


@pytest.fixture(scope="module")
def kubernetes(tmp_path_factory):
    with Kubernetes(tmp_path_factory.mktemp("kubernetes")) as kubernetes:
        kubernetes.start()
        yield kubernetes


@pytest.fixture
def namespace(kubernetes):
    with Namespace(kubernetes, unique("test")) as namespace:
        yield namespace


def send_takeover(client):
    event = {"type": "ticket.classified", "ticket_id": "T-1", "severity": "P3", "body": TAKEOVER}
    client.post("/v1/events", json=event | {"at": rfc3339(time.time())}).raise_for_status()


def critical(client):
    return [
        (f["ticket_id"], f["rubric_version"]) for f in findings_of(client, kind="critical_underclassified")
    ]


def test_embedded_finds_a_miss_and_keeps_it_through_upgrade_and_reinstall(namespace):
    namespace.install({})
    tokens = namespace.secret("sevwatch")
    api, client = namespace.run_deployment("api", tokens["token"])
    send_takeover(client)
    assert client.get("/v1/findings", headers={"Authorization": ""}).status_code == 401
    assert api.stop() == 0

    namespace.install({"rubric": {"text": RUBRIC}})
    namespace.call("helm", "uninstall", "sevwatch")
    namespace.install({"rubric": {"text": RUBRIC}})
    _, client = namespace.run_deployment("api", tokens["token"])

    assert namespace.secret("sevwatch") == tokens
    assert critical(client) == [("T-1", "chart-1")]
    assert 'sevwatch_rubric_info{version="from-values"}' in client.get("/metrics").text


def test_a_cluster_with_every_option_pages_for_a_miss(namespace, kafka, tmp_path):
    redis = namespace.enter_context(WatchedRedis(sentinels=1))
    pagerduty = namespace.enter_context(StandIns()).pagerduty
    namespace.add_secret("alerts", **{f"SEVWATCH_{k.upper()}": v for k, v in pagerduty.settings().items()})
    namespace.add_secret("sasl", username=USER, password=PASSWORD)
    certificate = kafka.certificate.read_text()
    namespace.add_secret(
        "tls", **{"ca.crt": certificate, "tls.crt": certificate, "tls.key": kafka.key.read_text()}
    )
    namespace.add_secret("redis", url=redis.url)
    names = ("kafka_topics", "kafka_findings_topic", "kafka_refinement_topic", "kafka_dead_letter_topic")
    topics = {name: unique("topic") for name in names}
    settings = topics | {"kafka_group": unique("group"), "redis_prefix": unique("prefix")}
    settings |= {"storm_after": 100, "alert_text": False, "reviewer_names": {"U$1": "$(HOME)"}}
    values = {
        "kafka": {
            "brokers": [kafka.with_sasl],
            "saslSecret": "sasl",
            "tlsSecret": "tls",
            "clientCertificate": True,
            "topics": {"partitions": 2, "replicas": 1},
        },
        "redis": {"urlSecret": "redis", "sentinels": [redis.settings["redis_sentinels"]], "tlsSecret": "tls"},
        "settings": settings,
        "existingSecrets": ["alerts"],
        "rubric": {"text": RUBRIC},
        "worker": {"autoscaling": {"enabled": True, "prometheusUrl": "http://prometheus:9090"}},
        "ingress": {
            "enabled": True,
            "host": "sevwatch.example.com",
            "tlsSecret": "site",
            "className": "nginx",
        },
        "image": {"pullSecrets": ["registry"]},
        "nodeSelector": {"pool": "apps"},
        "podLabels": {"team": "support"},
        **{
            name: {"enabled": True, "labels": {"release": "k"}}
            for name in ("serviceMonitor", "prometheusRule", "dashboards")
        },
    }

    printed = namespace.install(values)
    tokens = namespace.secret("sevwatch")
    _, worker = namespace.run_deployment("worker", tokens["metrics-token"])
    _, client = namespace.run_deployment("api", tokens["token"])
    send_takeover(client)

    assert sorted(printed) == sorted(f"created {topic}" for topic in topics.values())
    assert eventually(lambda: critical(client)) == [("T-1", "from-values")]
    assert len(eventually(pagerduty.open_pages, "the page")) == 1
    assert worker.get("/metrics").text.count("\nsevwatch_kafka_lag_records{") == 2
    assert client.get("/metrics", headers={"Authorization": ""}).status_code == 401
    browser = {"Authorization": "", "Host": "sevwatch.example.com"}
    assert client.get("/sign-in", headers=browser).status_code == 200
    check_wiring(namespace, tmp_path)


def check_wiring(namespace, tmp_path):
    kinds = (
        "deployments,services,poddisruptionbudgets,servicemonitors,prometheusrules,scaledobjects,configmaps"
    )
    found = {f"{each['kind']}/{each['metadata']['name']}": each for each in namespace.get(kinds)["items"]}
    pods = {
        c: found[f"Deployment/sevwatch-{c}"]["spec"]["template"]["metadata"]["labels"]
        for c in ("api", "worker")
    }

    def selected(selector):
        return [name for name, labels in pods.items() if selector.items() <= labels.items()]

    monitor = found["ServiceMonitor/sevwatch"]["spec"]
    [endpoint] = monitor["endpoints"]
    for component, service in (("api", "sevwatch"), ("worker", "sevwatch-worker")):
        service, budget = found[f"Service/{service}"], found[f"PodDisruptionBudget/sevwatch-{component}"]
        assert selected(service["spec"]["selector"]) == [component]
        assert selected(budget["spec"]["selector"]["matchLabels"]) == [component]
        assert monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
        assert service["spec"]["ports"][0]["name"] == endpoint["port"]
    assert endpoint["authorization"]["credentials"] == {"name": "sevwatch", "key": "metrics-token"}

    job, rules = endpoint["relabelings"][0]["replacement"], found["PrometheusRule/sevwatch"]["spec"]
    scaler = found["ScaledObject/sevwatch-worker"]["spec"]
    rules["groups"][0]["rules"].append({"record": "lag", "expr": scaler["triggers"][0]["metadata"]["query"]})
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    run("promtool", "check", "rules", "rules.yaml", home=tmp_path)
    expressions = " ".join(rule["expr"] for group in rules["groups"] for rule in group["rules"])
    assert expressions.count(f'job="{job}"') == expressions.count("job=") > 20
    assert f"Deployment/{scaler['scaleTargetRef']['name']}" in found

    labelled = (each for each in found.values() if each["metadata"]["labels"].get("grafana_dashboard") == "1")
    assert [json.loads(text) for each in labelled for text in each["data"].values()] == DASHBOARDS
