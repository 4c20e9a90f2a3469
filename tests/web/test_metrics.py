import threading
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.metrics import scrape as scraping
from sevwatch.runtime.metrics.quality import FIVE
from sevwatch.runtime.metrics.slices import MOST_AGENTS, MOST_MODELS
from sevwatch.runtime.settings import Settings
from sevwatch.web.app import create_app
from tests.support.access import client_of
from tests.support.services import Redis, running

TAKEOVER = "There was a login from a country I have never been to, and a password reset I didn't ask for."
MISCLASSIFIED = "severity_misclassification_rate_percent"
SLA_MET = "escalation_speed_by_severity_sla_met_percent"
CONFIDENCE = "severity_classification_confidence_avg"


class Scrape:
    def __init__(self, client):
        self.text = client.get("/metrics").raise_for_status().text
        self.samples = [s for family in text_string_to_metric_families(self.text) for s in family.samples]

    def __call__(self, name, **labels):
        """The value of the one series with exactly these labels, or None."""
        found = [s.value for s in self.samples if (s.name, s.labels) == (name, labels)]
        assert len(found) <= 1
        return found[0] if found else None

    def values_of(self, label):
        return {sample.labels[label] for sample in self.samples if label in sample.labels}


def scrape(timeline):
    return Scrape(client_of(timeline))


def classify_many(timeline, n, **keys):
    """Each key is a function of the ticket's number."""
    timeline.send(
        *(
            timeline.ticket(f"M-{i}").event(
                "ticket.classified", severity="P3", **{name: of(i) for name, of in keys.items()}
            )
            for i in range(n)
        )
    )


def test_what_is_not_measured_is_absent(timeline):
    seen = scrape(timeline)

    assert [name for name in FIVE if name in seen.text] == []
    assert seen("sevwatch_metric_state", metric="misclassification", state="not_measured") == 1
    assert seen("sevwatch_last_event_age_seconds") is None
    assert seen("sevwatch_confirmed_p1_misses") is None
    assert seen("sevwatch_rule_mismatch_percent", span="window") is None
    assert seen("sevwatch_findings_total", kind="critical_underclassified", lane="page") == 0
    assert seen("sevwatch_store_up") == 1


def test_a_missed_takeover_shows_in_everything_but_the_audited_rates(timeline):
    timeline.at("03:00").ticket("T-2").classified("P2", confidence=0.64)
    timeline.at("03:04").escalated()
    timeline.at("03:07").ticket("T-1").classified("P3", body=TAKEOVER, confidence=0.96)
    timeline.at("03:08").reviewed("P1", role="expert")
    timeline.advance_to("03:38")

    seen = scrape(timeline)

    assert seen("sevwatch_events_total", result="accepted") == 4
    assert seen("sevwatch_findings_total", kind="critical_underclassified", lane="page") == 1
    assert seen("sevwatch_overrides_total", direction="raised") == 1
    assert seen("sevwatch_rule_mismatch_percent", span="window") == 50
    assert seen("sevwatch_override_percent_n", span="today") == 1
    assert seen("sevwatch_confirmed_p1_misses") == 1
    assert [seen(SLA_MET, severity=severity) for severity in ("P1", "P2", "P3")] == [0, 100, None]
    assert (seen(CONFIDENCE), seen(f"{CONFIDENCE}_n")) == (0.8, 2)
    assert [seen("sevwatch_confidence_bucket", le=le) for le in ("0.6", "0.7", "1.0")] == [0, 1, 2]
    took = "sevwatch_time_to_escalate_seconds"
    assert [seen(f"{took}_bucket", severity="P2", le=le) for le in ("60.0", "300.0", "+Inf")] == [0, 1, 1]
    assert seen(f"{took}_sum", severity="P2") == 240
    assert seen("sevwatch_last_event_age_seconds") == 31 * 60
    assert seen(MISCLASSIFIED) is None


def test_audits_give_the_error_rate_with_its_interval(timeline):
    timeline.rubric("reviews: {audits_per_day: 1000, first_day_tickets: 20}")
    classify_many(timeline, 20, model=lambda i: "poor" if i < 4 else "good")
    for i in range(20):
        timeline.ticket(f"M-{i}").reviewed("P2" if i < 2 else "P3", purpose="audit", role="expert")

    seen = scrape(timeline)

    assert (seen(MISCLASSIFIED), seen(f"{MISCLASSIFIED}_n")) == (10, 20)
    assert 0 < seen(f"{MISCLASSIFIED}_low") < 10 < seen(f"{MISCLASSIFIED}_high") < 40
    assert (seen("sevwatch_underclassified_percent"), seen("sevwatch_overclassified_percent")) == (10, 0)
    by_model = {
        s.labels["model"]: s.value
        for s in seen.samples
        if s.name == "sevwatch_model_misclassification_percent"
    }
    assert by_model == {"poor": 50, "good": 0}


def test_a_metric_leaves_with_its_window_and_the_counters_stay(timeline):
    timeline.at("09:00").classified("P3", confidence=0.9)
    timeline.advance_to("2026-03-03T09:00")
    assert scrape(timeline)("sevwatch_rule_mismatch_percent_n", span="today") is None
    assert scrape(timeline)(CONFIDENCE) == 0.9

    timeline.advance_to("2026-04-02T09:00")

    assert scrape(timeline)(CONFIDENCE) is None
    assert scrape(timeline)("sevwatch_classifications_total", severity="P3") == 1


def test_targets_are_the_rubrics(timeline):
    timeline.rubric("targets: {misclassification: 0.03}")

    assert scrape(timeline)("sevwatch_target_ratio", metric="misclassification") == 0.03


def test_names_that_clients_choose_are_capped_and_the_busiest_stays(timeline):
    classify_many(timeline, 300, agent_id=lambda i: f"pod-{i}" if i % 2 else "bot", model=lambda i: f"m-{i}")
    for i in range(30):
        timeline.acted("pause", agent_id=f"stranger-{i}")

    seen = scrape(timeline)

    assert len(seen.values_of("agent") - {"other"}) == MOST_AGENTS
    assert len(seen.values_of("model")) == MOST_MODELS
    assert seen("sevwatch_agent_rule_mismatch_percent_n", agent="bot", span="window") == 150
    assert seen("sevwatch_rule_mismatch_percent_n", span="window") == 300
    assert seen("sevwatch_omitted_names", label="agent") == 151 - MOST_AGENTS
    assert seen("sevwatch_action_timestamp_seconds", agent="other", action="pause") == timeline.wall


def test_a_name_stays_text_and_no_ticket_or_customer_text_is_a_label(timeline):
    name = 'bot"} 1\nsevwatch_store_up{é="\\'
    timeline.classified("Sev Ω", agent_id=name, body=TAKEOVER)

    seen = scrape(timeline)

    assert seen.values_of("agent") == {name}
    assert seen("sevwatch_classifications_total", severity="invalid") == 1
    assert not any(word in seen.text for word in ("T-1", "country", "Ω"))


def test_an_action_is_dated_by_its_last_time(timeline):
    timeline.classified("P3")
    timeline.at("01:00").acted("rollback")
    timeline.at("02:00").acted("rollback")

    marked = scrape(timeline)("sevwatch_action_timestamp_seconds", agent="triage-bot", action="rollback")

    assert marked == timeline.time("02:00")


def test_work_that_nobody_does_grows_old(timeline):
    timeline.at("03:07").classified("P3", body=TAKEOVER)
    timeline.look_at_trends()
    timeline.wall = timeline.time("03:30")

    seen = scrape(timeline)

    assert seen("sevwatch_outbox_age_seconds", destination="incidents") == 23 * 60
    assert seen("sevwatch_trends_age_seconds") == 23 * 60
    assert seen("sevwatch_timer_delay_seconds") == pytest.approx(3 * 60, abs=1)


def test_a_restarted_replica_says_the_same(timeline):
    classify_many(timeline, 40, agent_id=lambda i: f"bot-{i % 15}", confidence=lambda i: i / 40)
    before = scrape(timeline).text

    assert scrape(timeline.restart()).text == before


def test_a_scrape_reads_no_more_of_a_larger_store(timeline, monkeypatch):
    def counting(name, counted):
        real = getattr(timeline.deployment.store, name)

        def read(*arguments, **keys):
            counted.extend(found := real(*arguments, **keys))
            return found

        return read

    def records_read():
        counted = []
        with monkeypatch.context() as patch:
            for name in ("read", "scan", "counters"):
                patch.setattr(timeline.deployment.store, name, counting(name, counted))
            scrape(timeline)
        return len(counted)

    classify_many(timeline, 10, body=lambda _: TAKEOVER)
    few = records_read()
    classify_many(timeline, 500, body=lambda _: TAKEOVER)

    assert records_read() == few


def test_costly_figures_are_reused_while_counters_stay_fresh(timeline, monkeypatch):
    monkeypatch.setattr(scraping, "COSTLY", 0.0)
    monkeypatch.setattr(scraping, "_REUSE", 1e9)
    client = client_of(timeline)
    for number, n in enumerate((1, 2, 2), 1):
        timeline.ticket(f"T-{number}").classified("P3", confidence=0.9)

        seen = Scrape(client)

        assert (seen(f"{CONFIDENCE}_n"), seen("sevwatch_confidence_count")) == (n, number)


@pytest.fixture
def own_redis():
    yield from running(Redis())


def test_a_dead_store_is_reported_and_nothing_else(own_redis):
    with open_deployment(Settings(redis_url=own_redis.url)) as deployment:
        client = TestClient(create_app(deployment), "http://127.0.0.1")
        assert Scrape(client)("sevwatch_store_up") == 1

        own_redis.stop()
        seen = Scrape(client)
        own_redis.start()

        assert seen("sevwatch_store_up") == 0
        assert {sample.name for sample in seen.samples} == {"sevwatch_build_info", "sevwatch_store_up"}
        assert Scrape(client)("sevwatch_store_up") == 1


def test_a_hung_store_is_reported_without_waiting_for_it(timeline, monkeypatch):
    client, released = client_of(timeline), threading.Event()
    monkeypatch.setattr(scraping, "PATIENCE", 0.05)
    monkeypatch.setattr(timeline.deployment.store, "scan", lambda *_: released.wait() and [])
    with ExitStack() as stack:
        stack.callback(released.set)

        assert Scrape(client)("sevwatch_store_up") == 0
