"""The source of the Prometheus rules and Grafana dashboards. It needs the `dev` extra.

After a change, `python -m observability.source` writes the files and the chart's copies, and `make reference`
the table of alerts. Then run `promtool test rules observability/prometheus/rules_test.yaml`.
"""
