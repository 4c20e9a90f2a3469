# promtool test rules observability/prometheus/rules_test.yaml
# `_xN` is N minutes without a sample.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: MisclassificationHigh stays while its metric is not measured
    interval: 1m
    input_series:
      - series: 'sevwatch_metric_state{job="sevwatch", instance="a", metric="misclassification", state="alert"}'
        values: 0x2 1x4 0x24
      - series: 'severity_misclassification_rate_percent{job="sevwatch", instance="a"}'
        values: 1x2 8x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &MisclassificationHigh 'count(ALERTS{alertname="SevwatchMisclassificationHigh", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *MisclassificationHigh, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *MisclassificationHigh, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *MisclassificationHigh, exp_samples: []}

  - name: P1MisclassificationHigh stays while its metric is not measured
    interval: 1m
    input_series:
      - series: 'sevwatch_metric_state{job="sevwatch", instance="a", metric="p1_misclassification", state="alert"}'
        values: 0x2 1x4 0x24
      - series: 'sevwatch_confirmed_p1_misses{job="sevwatch", instance="a"}'
        values: 0x2 3x4 stale _x19 0x4
    promql_expr_test:
      - {eval_time: 2m, expr: &P1MisclassificationHigh 'count(ALERTS{alertname="SevwatchP1MisclassificationHigh", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *P1MisclassificationHigh, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *P1MisclassificationHigh, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *P1MisclassificationHigh, exp_samples: []}

  - name: ReviewerAgreementLow stays while its metric is not measured
    interval: 1m
    input_series:
      - series: 'sevwatch_metric_state{job="sevwatch", instance="a", metric="agreement", state="alert"}'
        values: 0x2 1x4 0x24
      - series: 'reviewer_agreement_rate_percent{job="sevwatch", instance="a"}'
        values: 95x2 80x4 stale _x19 95x4
    promql_expr_test:
      - {eval_time: 2m, expr: &ReviewerAgreementLow 'count(ALERTS{alertname="SevwatchReviewerAgreementLow", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *ReviewerAgreementLow, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *ReviewerAgreementLow, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *ReviewerAgreementLow, exp_samples: []}

  - name: ConfidenceLow stays while its metric is not measured
    interval: 1m
    input_series:
      - series: 'sevwatch_metric_state{job="sevwatch", instance="a", metric="confidence", state="alert"}'
        values: 0x2 1x4 0x24
      - series: 'severity_classification_confidence_avg{job="sevwatch", instance="a"}'
        values: 0.9x2 0.6x4 stale _x19 0.9x4
    promql_expr_test:
      - {eval_time: 2m, expr: &ConfidenceLow 'count(ALERTS{alertname="SevwatchConfidenceLow", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *ConfidenceLow, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *ConfidenceLow, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *ConfidenceLow, exp_samples: []}

  - name: one agent's open finding alerts although the whole is under the level
    interval: 1m
    input_series:
      - series: 'sevwatch_metric_state{job="sevwatch", instance="a", metric="misclassification", state="alert"}'
        values: 0x20
      - series: 'sevwatch_open_trends{job="sevwatch", instance="a", kind="misclassification_rate"}'
        values: 0x9 1x9
    promql_expr_test:
      - {eval_time: 9m, expr: *MisclassificationHigh, exp_samples: []}
      - {eval_time: 10m, expr: *MisclassificationHigh, exp_samples: [{value: 1}]}

  - name: TrendOpen fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_open_trends{job="sevwatch", instance="a", kind="behaviour_shift"}'
        values: 0x2 1x4 stale _x19 0x4
      - series: 'sevwatch_open_trends{job="sevwatch", instance="b", kind="behaviour_shift"}'
        values: 0x2 1x4 stale _x19 0x4
    promql_expr_test:
      - {eval_time: 2m, expr: &TrendOpen 'count(ALERTS{alertname="SevwatchTrendOpen", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *TrendOpen, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *TrendOpen, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *TrendOpen, exp_samples: []}

  - name: FeedSilent fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_open_trends{job="sevwatch", instance="a", kind="feed_silent"}'
        values: 0x2 1x4 stale _x19 0x4
      - series: 'sevwatch_open_trends{job="sevwatch", instance="b", kind="feed_silent"}'
        values: 0x2 1x4 stale _x19 0x4
    promql_expr_test:
      - {eval_time: 2m, expr: &FeedSilent 'count(ALERTS{alertname="SevwatchFeedSilent", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *FeedSilent, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *FeedSilent, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *FeedSilent, exp_samples: []}

  - name: StoreDown fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_store_up{job="sevwatch", instance="a"}'
        values: 1x2 0x4 stale _x19 1x4
      - series: 'sevwatch_store_up{job="sevwatch", instance="b"}'
        values: 1x2 0x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &StoreDown 'count(ALERTS{alertname="SevwatchStoreDown", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *StoreDown, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *StoreDown, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *StoreDown, exp_samples: []}

  - name: Lagging fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_kafka_lag_seconds{job="sevwatch", instance="a"}'
        values: 120x2 121x4 stale _x19 1x4
      - series: 'sevwatch_kafka_lag_seconds{job="sevwatch", instance="b"}'
        values: 120x2 121x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &Lagging 'count(ALERTS{alertname="SevwatchLagging", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *Lagging, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *Lagging, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *Lagging, exp_samples: []}

  - name: ChecksStalled fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_trends_age_seconds{job="sevwatch", instance="a"}'
        values: 300x2 301x4 stale _x19 1x4
      - series: 'sevwatch_trends_age_seconds{job="sevwatch", instance="b"}'
        values: 300x2 301x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &ChecksStalled 'count(ALERTS{alertname="SevwatchChecksStalled", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *ChecksStalled, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *ChecksStalled, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *ChecksStalled, exp_samples: []}

  - name: OutboxStuck fires once for two replicas, and stays while they are gone
    interval: 1m
    input_series:
      - series: 'sevwatch_outbox_age_seconds{job="sevwatch", instance="a", destination="slack"}'
        values: 300x2 301x4 stale _x19 0x4
      - series: 'sevwatch_outbox_age_seconds{job="sevwatch", instance="b", destination="slack"}'
        values: 300x2 301x4 stale _x19 0x4
    promql_expr_test:
      - {eval_time: 2m, expr: &OutboxStuck 'count(ALERTS{alertname="SevwatchOutboxStuck", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *OutboxStuck, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *OutboxStuck, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *OutboxStuck, exp_samples: []}

  - name: an overdue timer stalls the checks too
    interval: 1m
    input_series:
      - series: 'sevwatch_trends_age_seconds{job="sevwatch", instance="a"}'
        values: 1x20
      - series: 'sevwatch_timer_delay_seconds{job="sevwatch", instance="a"}'
        values: 0+60x20
    promql_expr_test:
      - {eval_time: 7m, expr: *ChecksStalled, exp_samples: []}
      - {eval_time: 8m, expr: *ChecksStalled, exp_samples: [{value: 1}]}

  - name: CriticalMiss fires for the first one, and stays while the counter is gone
    interval: 1m
    input_series:
      - series: 'sevwatch_findings_total{job="sevwatch", instance="a", kind="critical_underclassified", lane="page"}'
        values: 0x2 1x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &CriticalMiss 'count(ALERTS{alertname="SevwatchCriticalMiss", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *CriticalMiss, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *CriticalMiss, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *CriticalMiss, exp_samples: []}

  - name: SlaMissed fires for the first one, and stays while the counter is gone
    interval: 1m
    input_series:
      - series: 'sevwatch_findings_total{job="sevwatch", instance="a", kind="sla_missed", lane="page"}'
        values: 0x2 1x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &SlaMissed 'count(ALERTS{alertname="SevwatchSlaMissed", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *SlaMissed, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *SlaMissed, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *SlaMissed, exp_samples: []}

  - name: DeadLetters fires for the first one, and stays while the counter is gone
    interval: 1m
    input_series:
      - series: 'sevwatch_dead_letters_total{job="sevwatch", instance="a"}'
        values: 0x2 1x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &DeadLetters 'count(ALERTS{alertname="SevwatchDeadLetters", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *DeadLetters, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *DeadLetters, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *DeadLetters, exp_samples: []}

  - name: GaveUp fires for the first one, and stays while the counter is gone
    interval: 1m
    input_series:
      - series: 'sevwatch_failures_total{job="sevwatch", instance="a", kind="timeout"}'
        values: 0x2 1x4 stale _x19 1x4
    promql_expr_test:
      - {eval_time: 2m, expr: &GaveUp 'count(ALERTS{alertname="SevwatchGaveUp", alertstate="firing"})', exp_samples: []}
      - {eval_time: 7m, expr: *GaveUp, exp_samples: [{value: 1}]}
      - {eval_time: 27m, expr: *GaveUp, exp_samples: [{value: 1}]}
      - {eval_time: 31m, expr: *GaveUp, exp_samples: []}

  - name: a new replica that reports old findings raises nothing
    interval: 1m
    input_series:
      - series: 'sevwatch_findings_total{job="sevwatch", instance="a", kind="critical_underclassified", lane="page"}'
        values: 7x9 stale
      - series: 'sevwatch_findings_total{job="sevwatch", instance="b", kind="critical_underclassified", lane="page"}'
        values: _x10 7x9
    promql_expr_test:
      - {eval_time: 11m, expr: *CriticalMiss, exp_samples: []}
      - {eval_time: 15m, expr: *CriticalMiss, exp_samples: []}

  - name: a short rebuild is no alert, and a long one is
    interval: 1m
    input_series:
      - series: 'sevwatch_rebuilding{job="sevwatch", instance="a"}'
        values: 1x19 stale _x59 0x9
    promql_expr_test:
      - {eval_time: 14m, expr: &AlertsHeld 'count(ALERTS{alertname="SevwatchAlertsHeld", alertstate="firing"})', exp_samples: []}
      - {eval_time: 15m, expr: *AlertsHeld, exp_samples: [{value: 1}]}
      - {eval_time: 75m, expr: *AlertsHeld, exp_samples: [{value: 1}]}
      - {eval_time: 85m, expr: *AlertsHeld, exp_samples: []}

  - name: a metric that vanishes alerts for as long as it is gone, the store's outage too
    interval: 1m
    input_series:
      - series: 'severity_misclassification_rate_percent{job="sevwatch", instance="a"}'
        values: 1x9 stale _x1589 1x9
      - series: 'sevwatch_store_up{job="sevwatch", instance="a"}'
        values: 1x29 0x29 1x1550
    promql_expr_test:
      - {eval_time: 19m, expr: &MetricVanished 'count(ALERTS{alertname="SevwatchMetricVanished", alertstate="firing"})', exp_samples: []}
      - {eval_time: 20m, expr: *MetricVanished, exp_samples: [{value: 1}]}
      - {eval_time: 45m, expr: *MetricVanished, exp_samples: [{value: 1}]}
      - {eval_time: 1590m, expr: *MetricVanished, exp_samples: [{value: 1}]}
      - {eval_time: 1605m, expr: *MetricVanished, exp_samples: []}

  - name: a metric that was never measured, or that a dead store hides, has not vanished
    interval: 1m
    input_series:
      - series: 'reviewer_agreement_rate_percent{job="sevwatch", instance="a"}'
        values: 95x9 stale
      - series: 'sevwatch_store_up{job="sevwatch", instance="a"}'
        values: 1x9 0x39
    promql_expr_test:
      - {eval_time: 9m, expr: *MetricVanished, exp_samples: []}
      - {eval_time: 45m, expr: *MetricVanished, exp_samples: []}

  - name: no target at all is down
    interval: 1m
    input_series:
      - series: 'other{job="sevwatch", instance="a"}'
        values: 1x9
    promql_expr_test:
      - {eval_time: 1m, expr: &Down 'count(ALERTS{alertname="SevwatchDown", alertstate="firing"})', exp_samples: []}
      - {eval_time: 2m, expr: *Down, exp_samples: [{value: 1}]}

  - name: it is down only when every replica is
    interval: 1m
    input_series:
      - series: 'up{job="sevwatch", instance="a"}'
        values: 1x4 0x24
      - series: 'up{job="sevwatch", instance="b"}'
        values: 1x14 0x9 1x4
    promql_expr_test:
      - {eval_time: 14m, expr: *Down, exp_samples: []}
      - {eval_time: 17m, expr: *Down, exp_samples: [{value: 1}]}
      - {eval_time: 25m, expr: *Down, exp_samples: []}

  - name: a replica that answers without the metrics is as good as down
    interval: 1m
    input_series:
      - series: 'up{job="sevwatch", instance="a"}'
        values: 1x19
      - series: 'sevwatch_store_up{job="sevwatch", instance="a"}'
        values: 1x19
      - series: 'up{job="sevwatch", instance="b"}'
        values: 1x19
      - series: 'sevwatch_store_up{job="sevwatch", instance="b"}'
        values: 1x4 stale
      - series: 'up{job="sevwatch", instance="c"}'
        values: 0x19
    promql_expr_test:
      - {eval_time: 4m, expr: &ReplicaDown 'count(ALERTS{alertname="SevwatchReplicaDown", alertstate="firing"})', exp_samples: []}
      - {eval_time: 5m, expr: *ReplicaDown, exp_samples: [{value: 1}]}
      - {eval_time: 10m, expr: *ReplicaDown, exp_samples: [{value: 2}]}
