import json

import pytest
import yaml

from sevwatch.runtime.settings import Settings
from tests.deploy.kubernetes import CHART
from tests.deploy.programs import run

CLUSTER = {"kafka": {"brokers": ["kafka:9092"]}, "redis": {"url": "redis://redis:6379/0"}}
SECRET_SETTINGS = [name for name, field in Settings.model_fields.items() if "Secret" in str(field.annotation)]


@pytest.fixture
def helm(tmp_path):
    def call(command, values, check=True):
        arguments = [*command, CHART, "--values", "-"]
        return run("helm", *arguments, stdin=json.dumps(values), home=tmp_path, check=check)

    return call


def rendered(helm, values):
    documents = filter(None, yaml.safe_load_all(helm(["template", "x"], values).stdout))
    return {f"{each['kind']}/{each['metadata']['name'].removeprefix('x-')}": each for each in documents}


@pytest.mark.parametrize("values", [{}, CLUSTER], ids=["embedded", "cluster"])
def test_the_chart_passes_lint(helm, values):
    assert "0 chart(s) failed" in helm(["lint", "--strict"], values).stdout


def test_the_defaults_are_one_replica_on_a_volume(helm):
    found = rendered(helm, {"api": {"replicas": 3}})
    spec = found["Deployment/sevwatch-api"]["spec"]

    assert {name.partition("/")[0] for name in found} == {
        "Secret",
        "ConfigMap",
        "PersistentVolumeClaim",
        "Service",
        "Deployment",
    }
    assert (spec["replicas"], spec["strategy"]["type"]) == (1, "Recreate")
    assert spec["template"]["spec"]["enableServiceLinks"] is False


def test_what_exists_already_is_not_made(helm):
    own = {
        "auth": {"existingSecret": "a"},
        "rubric": {"existingConfigMap": "b"},
        "persistence": {"existingClaim": "c"},
    }

    found = rendered(helm, own)

    volumes = found["Deployment/sevwatch-api"]["spec"]["template"]["spec"]["volumes"]
    assert set(found) == {"Service/sevwatch", "Deployment/sevwatch-api"}
    assert [volumes[1]["configMap"]["name"], volumes[2]["persistentVolumeClaim"]["claimName"]] == ["b", "c"]


def test_every_pod_is_told_of_the_sentinels_with_their_login_and_authority(helm):
    redis = {"urlSecret": "url", "sentinels": ["a:26379", "b"], "sentinelSecret": "login", "tlsSecret": "ca"}

    found = rendered(helm, CLUSTER | {"redis": redis})

    for name in ("Deployment/sevwatch-api", "Deployment/sevwatch-worker", "Job/sevwatch-topics"):
        pod = found[name]["spec"]["template"]["spec"]
        variables = {variable["name"]: variable for variable in pod["containers"][0]["env"]}
        mounts = {mount["name"]: mount["mountPath"] for mount in pod["containers"][0]["volumeMounts"]}
        assert variables["SEVWATCH_REDIS_SENTINELS"]["value"] == "a:26379,b"
        assert variables["SEVWATCH_REDIS_SENTINEL_PASSWORD"]["valueFrom"]["secretKeyRef"]["name"] == "login"
        assert {"name": "redis-tls", "secret": {"secretName": "ca"}} in pod["volumes"]
        assert mounts["redis-tls"] == "/etc/sevwatch/redis"


def test_the_longest_release_name_gives_names_that_fit_and_differ(helm):
    documents = filter(None, yaml.safe_load_all(helm(["template", "x" * 53], CLUSTER).stdout))
    names = [(each["kind"], each["metadata"]["name"]) for each in documents]

    assert len(set(names)) == len(names)
    assert max(len(name) for _, name in names) <= 63


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"kafka": CLUSTER["kafka"]}, "set redis.url or redis.urlSecret"),
        ({"redis": CLUSTER["redis"]}, "set kafka.brokers too"),
        (CLUSTER | {"redis": {"url": "redis://:hunter2@redis"}}, "use redis.urlSecret"),
        ({"redis": {"sentinels": ["a:26379"]}}, "redis://mymaster/0"),
        (CLUSTER | {"redis": {"urlSecret": "a", "sentinelSecret": "b"}}, "needs redis.sentinels"),
        ({"ingress": {"enabled": True}}, "needs ingress.host"),
        ({"ingress": {"enabled": True, "host": "watch.example.com"}}, "without ingress.tlsSecret"),
        (CLUSTER | {"worker": {"autoscaling": {"enabled": True}}}, "prometheusUrl"),
        ({"kafka": {"clientCertificate": True}}, "needs kafka.tlsSecret"),
        ({"settings": {"port": 1}}, "the chart sets settings.port"),
        ({"settings": {"alert_destinations": {"a": {"url": "u"}}}}, "holds a secret"),
        ({"worker": {"replica": 3}}, "'replica' not allowed"),
        ({"kafka": {"brokers": "kafka:9092"}}, "/kafka/brokers"),
    ],
)
def test_a_mistake_is_refused_by_name(helm, values, message):
    assert message in helm(["template", "x"], values, check=False).stderr


def test_no_secret_setting_can_be_given_in_the_clear(helm):
    taken = [
        name
        for name in SECRET_SETTINGS
        if f"settings.{name}" not in helm(["template", "x"], {"settings": {name: "x"}}, check=False).stderr
    ]

    assert "slack_webhook_url" in SECRET_SETTINGS
    assert taken == []


def test_every_other_setting_can(helm):
    charts_own = {"host", "port", "worker_port", "data_dir", "rubric", "kafka_brokers"}
    names = Settings.model_fields.keys() - charts_own - set(SECRET_SETTINGS)

    deployment = rendered(helm, {"settings": dict.fromkeys(names, "x")})["Deployment/sevwatch-api"]

    variables = [
        variable["name"] for variable in deployment["spec"]["template"]["spec"]["containers"][0]["env"]
    ]
    assert len(set(variables)) == len(variables)
    assert {f"SEVWATCH_{name.upper()}" for name in names} <= set(variables)
