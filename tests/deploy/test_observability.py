import re

import pytest

from observability.source.alerts import rule_groups
from observability.source.files import generated_files
from tests.deploy.containers import Containers, answers, findings_of, image_environment
from tests.deploy.programs import ROOT, run
from tests.deploy.watching import DASHBOARDS, PANELS, Prometheus
from tests.support.processes import COMMAND
from tests.support.services import eventually, free_port

RULES = [rule for group in rule_groups() for rule in group["rules"]]
RULE_TESTS = ROOT / "observability/prometheus/rules_test.yaml"
EXPRESSIONS = [target["expr"] for panel in PANELS.values() for target in panel["targets"]]
ONLY_WITH_KAFKA = {"sevwatch_kafka_lag_seconds", "sevwatch_kafka_lag_records", "sevwatch_rebuilding"}
ONLY_WITH_A_DESTINATION = {
    "sevwatch_deliveries_total",
    "sevwatch_page_delay_seconds_sum",
    "sevwatch_page_delay_seconds_count",
}


def metric_names(text):
    return set(re.findall(r"\b(?:sevwatch|severity|p1|reviewer|escalation)_\w+(?={)|sevwatch_\w+", text))


def test_the_generated_files_are_current():
    stale = [path for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]

    assert stale == [], "run python -m observability.source"


def test_the_rules_pass_their_unit_tests_and_each_has_one(tmp_path):
    run("promtool", "test", "rules", RULE_TESTS, home=tmp_path)

    assert set(re.findall(r'alertname="(\w+)"', RULE_TESTS.read_text())) == {rule["alert"] for rule in RULES}


def test_every_rate_has_its_n_and_no_figure_outlives_its_series():
    for title, panel in PANELS.items():
        legends = [target["legendFormat"].split() for target in panel["targets"]]
        if panel["fieldConfig"]["defaults"]["unit"] == "percent":
            assert any("n" in words for words in legends), title
        assert panel["type"] == "timeseries" or all(target["instant"] for target in panel["targets"]), title
    assert not any("vector(" in expression for expression in EXPRESSIONS)


def test_panels_have_their_own_titles_and_places():
    assert len(PANELS) == sum("targets" in panel for board in DASHBOARDS for panel in board["panels"])
    for board in DASHBOARDS:
        cells = [
            (x, y)
            for place in (panel["gridPos"] for panel in board["panels"])
            for x in range(place["x"], place["x"] + place["w"])
            for y in range(place["y"], place["y"] + place["h"])
        ]
        assert len(cells) == len(set(cells))
        assert max(x for x, _ in cells) == 23


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Twelve days hold the demo's model switch and its rollback."""
    with Containers(tmp_path_factory.mktemp("demo")) as containers:
        port = free_port()
        encoder = {"SEVWATCH_ENCODER_DIR": image_environment()["SEVWATCH_ENCODER_DIR"]}
        container, client = containers.create("demo", encoder), containers.client(port)
        container.start([*COMMAND, "demo", "--days", "12", "--port", str(port), "--data", "/data/store"])
        container.wait_until(lambda: answers(client, "/readyz"))
        arguments = ["--config.file=/etc/prometheus/prometheus.yaml", "--storage.tsdb.path=/prometheus"]
        prometheus = Prometheus(containers, [port], [*arguments, "--web.listen-address=:9090"])
        prometheus.freeze()
        yield client, prometheus


def test_the_demos_metrics_pass_prometheuss_lint(demo, tmp_path):
    client, _ = demo

    assert run("promtool", "check", "metrics", stdin=client.get("/metrics").text, home=tmp_path).stderr == ""


def test_every_series_that_a_panel_or_a_rule_names_exists_in_the_demo(demo):
    _, prometheus = demo
    named = metric_names(" ".join([*EXPRESSIONS, *(rule["expr"] for rule in RULES)]))

    assert {name for name in named if not prometheus.query(name)} == ONLY_WITH_KAFKA | ONLY_WITH_A_DESTINATION


def test_the_dashboards_tell_the_demos_story(demo):
    client, prometheus = demo
    shown = {title: prometheus.panel(title) for title in PANELS}
    models, [marker] = shown["By model"], DASHBOARDS[0]["annotations"]["list"]
    marks = {
        series["metric"]["action"]: float(series["value"][1]) for series in prometheus.query(marker["expr"])
    }
    raised = 'sevwatch_findings_total{kind="critical_underclassified"}'

    assert {title for title in shown if not shown[title]} - {"Time to escalate"} <= {
        "Kafka lag",
        "Delivery attempts",
        "From incident to page",
        "Override rate since midnight UTC",
        "Rule-mismatch rate since midnight UTC",
    }
    assert (
        models["triage-bot triage-2: Audited error low"] > models["triage-bot triage-1: Audited error high"]
    )
    assert (marks["rollback"] - marks["model_switch"]) / 86_400_000 == pytest.approx(4)
    prometheus.frozen_at = None
    # Whether the overall alarm still stands a week after the rollback depends on the audits drawn.
    assert eventually(lambda: "P1MisclassificationHigh" in prometheus.alerts())
    assert eventually(
        lambda: (
            prometheus.value(f"sum({raised})") == len(findings_of(client, kind="critical_underclassified"))
        ),
        timeout=20,
    )


def test_the_manual_names_every_metric(demo):
    client, _ = demo
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    families = {*re.findall(r"^# TYPE (\w+)", client.get("/metrics").text, re.MULTILINE), *ONLY_WITH_KAFKA}
    stems = {re.sub(r"^sevwatch_(agent_|model_)?|_(low|high|n)$", "", name) for name in families}

    assert {stem for stem in stems if stem not in page} == set()
