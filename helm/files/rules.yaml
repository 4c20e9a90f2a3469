# Written by `python -m observability.source`; edit observability/source/alerts.py.
groups:
- name: sevwatch-triage
  rules:
  - alert: SevwatchCriticalMiss
    expr: (max by (job) (increase(sevwatch_findings_total{job="sevwatch", kind="critical_underclassified"}[15m]))
      > 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchCriticalMiss", alertstate="firing"}) unless
      on (job) sevwatch_findings_total{job="sevwatch"})
    labels:
      severity: critical
    annotations:
      summary: A critical ticket was filed as routine in the last 15 minutes.
      description: Open the console's findings, and escalate the ticket.
  - alert: SevwatchSlaMissed
    expr: (max by (job, lane) (increase(sevwatch_findings_total{job="sevwatch", kind="sla_missed"}[15m])) > 0) or
      (max by (job, lane) (ALERTS{job="sevwatch", alertname="SevwatchSlaMissed", alertstate="firing"}) unless on
      (job) sevwatch_findings_total{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: An escalation deadline passed in the last 15 minutes. By default the `page` lane is P1.
      description: Escalate the ticket, and see on the escalation dashboard whether its severity is slipping.
  - alert: SevwatchMisclassificationHigh
    expr: (max by (job) (sevwatch_metric_state{job="sevwatch", metric="misclassification", state="alert"} or sevwatch_open_trends{job="sevwatch",
      kind="misclassification_rate"}) > 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMisclassificationHigh",
      alertstate="firing"}) unless on (job) severity_misclassification_rate_percent{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: Audits put the error rate over its alert level (5% by default).
      description: Find the agent or model on the dashboard, work the fix queue, then run `sevwatch verify`.
  - alert: SevwatchP1MisclassificationHigh
    expr: (max by (job) (sevwatch_metric_state{job="sevwatch", metric="p1_misclassification", state="alert"} or
      sevwatch_open_trends{job="sevwatch", kind="p1_misclassification_rate"}) > 0) or (max by (job) (ALERTS{job="sevwatch",
      alertname="SevwatchP1MisclassificationHigh", alertstate="firing"}) unless on (job) sevwatch_confirmed_p1_misses{job="sevwatch"})
    labels:
      severity: critical
    annotations:
      summary: Too many true P1s are filed lower (1% by default).
      description: Read the confirmed misses, add a rule for them or roll the agent back, then run `sevwatch verify`.
  - alert: SevwatchReviewerAgreementLow
    expr: (max by (job) (sevwatch_metric_state{job="sevwatch", metric="agreement", state="alert"} or sevwatch_open_trends{job="sevwatch",
      kind="low_reviewer_agreement"}) > 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchReviewerAgreementLow",
      alertstate="firing"}) unless on (job) reviewer_agreement_rate_percent{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: Blind reviews agree too seldom (under 90% by default).
      description: Go through the disagreements, clarify the rubric and hold a calibration session.
  - alert: SevwatchConfidenceLow
    expr: (max by (job) (sevwatch_metric_state{job="sevwatch", metric="confidence", state="alert"} or sevwatch_open_trends{job="sevwatch",
      kind="low_mean_confidence"}) > 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchConfidenceLow",
      alertstate="firing"}) unless on (job) severity_classification_confidence_avg{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: Mean confidence is low (under 0.70 by default), over the window or in one agent's last hour.
      description: Look for a changed model or prompt, or a new kind of ticket.
  - alert: SevwatchTrendOpen
    expr: (max by (job, kind) (sevwatch_open_trends{job="sevwatch", kind=~"p4_escalation_rate|p1_no_action_rate|behaviour_shift|calibration_overdue"})
      > 0) or (max by (job, kind) (ALERTS{job="sevwatch", alertname="SevwatchTrendOpen", alertstate="firing"}) unless
      on (job) max by (job, kind) (sevwatch_open_trends{job="sevwatch", kind=~"p4_escalation_rate|p1_no_action_rate|behaviour_shift|calibration_overdue"}))
    labels:
      severity: warning
    annotations:
      summary: Another finding about many tickets is open.
      description: Read it in the console; `kind` names it.
  - alert: SevwatchMetricVanished
    expr: (max by (job) (present_over_time(severity_misclassification_rate_percent{job="sevwatch"}[1d])) unless
      on (job) severity_misclassification_rate_percent{job="sevwatch"} and on (job) max by (job) (sevwatch_store_up{job="sevwatch"})
      == 1) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMetricVanished", alertstate="firing", metric="misclassification"})
      unless on (job) severity_misclassification_rate_percent{job="sevwatch"})
    for: 10m
    labels:
      severity: warning
      metric: misclassification
    annotations:
      summary: One of the five metrics was measured and no longer is.
      description: See why audits, second reviews or confidences stopped. If that is intended, silence it.
  - alert: SevwatchMetricVanished
    expr: (max by (job) (present_over_time(p1_misclassification_rate_percent{job="sevwatch"}[1d])) unless on (job)
      p1_misclassification_rate_percent{job="sevwatch"} and on (job) max by (job) (sevwatch_store_up{job="sevwatch"})
      == 1) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMetricVanished", alertstate="firing", metric="p1_misclassification"})
      unless on (job) p1_misclassification_rate_percent{job="sevwatch"})
    for: 10m
    labels:
      severity: warning
      metric: p1_misclassification
    annotations:
      summary: One of the five metrics was measured and no longer is.
      description: See why audits, second reviews or confidences stopped. If that is intended, silence it.
  - alert: SevwatchMetricVanished
    expr: (max by (job) (present_over_time(reviewer_agreement_rate_percent{job="sevwatch"}[1d])) unless on (job)
      reviewer_agreement_rate_percent{job="sevwatch"} and on (job) max by (job) (sevwatch_store_up{job="sevwatch"})
      == 1) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMetricVanished", alertstate="firing", metric="agreement"})
      unless on (job) reviewer_agreement_rate_percent{job="sevwatch"})
    for: 10m
    labels:
      severity: warning
      metric: agreement
    annotations:
      summary: One of the five metrics was measured and no longer is.
      description: See why audits, second reviews or confidences stopped. If that is intended, silence it.
  - alert: SevwatchMetricVanished
    expr: (max by (job) (present_over_time(escalation_speed_by_severity_sla_met_percent{job="sevwatch"}[1d])) unless
      on (job) escalation_speed_by_severity_sla_met_percent{job="sevwatch"} and on (job) max by (job) (sevwatch_store_up{job="sevwatch"})
      == 1) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMetricVanished", alertstate="firing", metric="sla_met"})
      unless on (job) escalation_speed_by_severity_sla_met_percent{job="sevwatch"})
    for: 10m
    labels:
      severity: warning
      metric: sla_met
    annotations:
      summary: One of the five metrics was measured and no longer is.
      description: See why audits, second reviews or confidences stopped. If that is intended, silence it.
  - alert: SevwatchMetricVanished
    expr: (max by (job) (present_over_time(severity_classification_confidence_avg{job="sevwatch"}[1d])) unless on
      (job) severity_classification_confidence_avg{job="sevwatch"} and on (job) max by (job) (sevwatch_store_up{job="sevwatch"})
      == 1) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchMetricVanished", alertstate="firing", metric="confidence"})
      unless on (job) severity_classification_confidence_avg{job="sevwatch"})
    for: 10m
    labels:
      severity: warning
      metric: confidence
    annotations:
      summary: One of the five metrics was measured and no longer is.
      description: See why audits, second reviews or confidences stopped. If that is intended, silence it.
- name: sevwatch-health
  rules:
  - alert: SevwatchDown
    expr: absent(up{job="sevwatch"}) or max by (job) (up{job="sevwatch"}) == 0
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: No replica answers, or Prometheus has no target for it. No ticket is known to be watched.
      description: Check the processes and their logs, then the scrape job's name and token.
  - alert: SevwatchReplicaDown
    expr: up{job="sevwatch"} unless on (job, instance) sevwatch_store_up{job="sevwatch"}
    for: 5m
    labels:
      severity: warning
    annotations:
      summary: A replica does not answer, or answers without sevwatch's metrics.
      description: Read its log, and check the scrape job's relabelling.
  - alert: SevwatchStoreDown
    expr: (min by (job) (sevwatch_store_up{job="sevwatch"}) == 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchStoreDown",
      alertstate="firing"}) unless on (job) min by (job) (sevwatch_store_up{job="sevwatch"}))
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: A replica cannot read or write Redis or SQLite.
      description: Check Redis and the disk. Input waits in Kafka or is refused with 503, and is not lost.
  - alert: SevwatchFeedSilent
    expr: (max by (job) (sevwatch_open_trends{job="sevwatch", kind="feed_silent"}) > 0) or (max by (job) (ALERTS{job="sevwatch",
      alertname="SevwatchFeedSilent", alertstate="firing"}) unless on (job) max by (job) (sevwatch_open_trends{job="sevwatch",
      kind="feed_silent"}))
    labels:
      severity: critical
    annotations:
      summary: No triage event has arrived for too long (30 minutes by default).
      description: Check the agent, its webhook or producer, and the dead letters.
  - alert: SevwatchLagging
    expr: (max by (job) (sevwatch_kafka_lag_seconds{job="sevwatch"}) > 120) or (max by (job) (ALERTS{job="sevwatch",
      alertname="SevwatchLagging", alertstate="firing"}) unless on (job) max by (job) (sevwatch_kafka_lag_seconds{job="sevwatch"}))
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: The cluster is over two minutes behind Kafka, or no worker is running.
      description: Run `sevwatch kafka lag`. Restart stalled workers, or add some, up to one a partition.
  - alert: SevwatchAlertsHeld
    expr: (max by (job) (sevwatch_rebuilding{job="sevwatch"}) > 0) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchAlertsHeld",
      alertstate="firing"}) unless on (job) max by (job) (sevwatch_rebuilding{job="sevwatch"}))
    for: 15m
    labels:
      severity: critical
    annotations:
      summary: For 15 minutes the workers have not caught up with a new or emptied Redis. Nothing is sent.
      description: Check that workers run and that lag is falling. If Redis lost its data, turn on `appendonly`.
  - alert: SevwatchChecksStalled
    expr: (max by (job) ({job="sevwatch", __name__=~"sevwatch_timer_delay_seconds|sevwatch_trends_age_seconds"})
      > 300) or (max by (job) (ALERTS{job="sevwatch", alertname="SevwatchChecksStalled", alertstate="firing"}) unless
      on (job) max by (job) ({job="sevwatch", __name__=~"sevwatch_timer_delay_seconds|sevwatch_trends_age_seconds"}))
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: Deadlines or trends have gone unchecked for over five minutes.
      description: If there is no lag, look for a dead job in `/healthz` and restart that replica.
  - alert: SevwatchOutboxStuck
    expr: (max by (job, destination) (sevwatch_outbox_age_seconds{job="sevwatch"}) > 300) or (max by (job, destination)
      (ALERTS{job="sevwatch", alertname="SevwatchOutboxStuck", alertstate="firing"}) unless on (job) max by (job,
      destination) (sevwatch_outbox_age_seconds{job="sevwatch"}))
    labels:
      severity: critical
    annotations:
      summary: A message has waited over five minutes to be sent.
      description: Check that destination's credentials and status, and the console's failures. The message is kept.
  - alert: SevwatchDeadLetters
    expr: (max by (job) (increase(sevwatch_dead_letters_total{job="sevwatch"}[15m])) > 0) or (max by (job) (ALERTS{job="sevwatch",
      alertname="SevwatchDeadLetters", alertstate="firing"}) unless on (job) sevwatch_dead_letters_total{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: Events were rejected in the last 15 minutes.
      description: Run `sevwatch dead-letters list`, mend the producer and replay them.
  - alert: SevwatchGaveUp
    expr: (max by (job, kind) (increase(sevwatch_failures_total{job="sevwatch"}[15m])) > 0) or (max by (job, kind)
      (ALERTS{job="sevwatch", alertname="SevwatchGaveUp", alertstate="firing"}) unless on (job) sevwatch_failures_total{job="sevwatch"})
    labels:
      severity: warning
    annotations:
      summary: The monitor gave up on some work in the last 15 minutes, such as a delivery or a broken rubric.
      description: The console's failures give the cause, the repairs tried and the owner.
