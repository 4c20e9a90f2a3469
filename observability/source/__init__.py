"""The source of the Prometheus rules and Grafana dashboards. `python -m observability.source` writes them."""
