apiVersion: 1
providers:
  - name: sevwatch
    type: file
    folder: sevwatch
    updateIntervalSeconds: 30
    options:
      path: /etc/grafana/dashboards
