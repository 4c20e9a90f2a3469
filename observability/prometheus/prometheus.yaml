# For compose.yaml. The API and the workers share one job: each reports the whole deployment.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [rules.yaml]
scrape_configs:
  - job_name: sevwatch
    static_configs:
      - targets: ["api:8080"]
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 8081
