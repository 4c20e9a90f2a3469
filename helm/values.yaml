# Without kafka.brokers this is one embedded replica on a volume.
# With it, workers and an API run against your Kafka and Redis.
# The pods meet the `restricted` security standard. Their readiness leaves Kafka out, so that people can
# reach the console and acknowledge pages while it is down.

image:
  # No image is published: build the Dockerfile and push it to your own registry.
  repository: sevwatch
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  # host:port of some brokers.
  brokers: []
  # A Secret with the keys `username` and `password`, for SASL.
  saslSecret: ""
  # A Secret with `ca.crt`, and with `tls.crt` and `tls.key` if clientCertificate is set.
  # For a broker with a public certificate, set settings.kafka_tls instead; saslSecret implies it.
  tlsSecret: ""
  clientCertificate: false
  # A job that creates the missing topics before each install and upgrade.
  topics:
    create: true
    partitions: 12
    # 3 if null, or as many as there are brokers.
    replicas: null

# One primary with appendonly and noeviction, best with appendfsync always. Give url or urlSecret.
redis:
  # Without a password.
  url: ""
  # A Secret whose key `url` holds the whole URL.
  urlSecret: ""
  # host:port of every Sentinel. The URL's host is then their name for the primary: redis://mymaster/0
  sentinels: []
  # A Secret with the Sentinels' own `password`, and optionally `username`.
  sentinelSecret: ""
  # A Secret with `ca.crt`, for a private authority. End a rediss:// URL with
  # ?ssl_ca_certs=/etc/sevwatch/redis/ca.crt
  tlsSecret: ""

auth:
  # A Secret with the key `token`, and optionally `ingest-token`, `metrics-token` and `audit-key`.
  # If empty the chart makes one, which outlasts upgrades and the release. Give your own where the chart
  # is rendered without a cluster (`helm template`, Argo CD), since each rendering would make new tokens.
  existingSecret: ""
  # Whether /metrics wants the metrics token. With an Ingress it always does.
  protectMetrics: false

# Any setting that is not secret, by its name in a settings file: `keep_tickets: 30d`. A secret is refused.
settings: {}
# Secrets whose keys are variables, such as SEVWATCH_SLACK_WEBHOOK_URL.
# Pods read every Secret at their start, so restart them after a change.
existingSecrets: []

# Pods follow a changed rubric without a restart. Check it first with `sevwatch rubric test`:
# running pods keep the last good version, but a new pod will not start on a broken one.
rubric:
  # Such as --set-file rubric.text=rubric.yaml
  text: |
    extends: [default]
    version: chart-1
  # A ConfigMap with the key `rubric.yaml` and any files that it extends, in place of `text`.
  existingConfigMap: ""

# The embedded replica's volume. It stays when the release is removed.
persistence:
  size: 10Gi
  storageClass: ""
  existingClaim: ""

api:
  # Embedded, there is always one.
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 640Mi}
    limits: {memory: 1Gi}

worker:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 640Mi}
    limits: {memory: 1Gi}
  # Needs KEDA, and a Prometheus that scrapes this release through the ServiceMonitor.
  autoscaling:
    enabled: false
    prometheusUrl: ""
    minReplicas: 2
    # More than the topic's partitions would sit idle.
    maxReplicas: 12
    lagPerWorker: 5000

# In a cluster, one worker and one API pod at a time may be evicted.
disruptionBudget:
  enabled: true

service:
  type: ClusterIP
  port: 8080
  annotations: {}

# It also sets settings.public_url.
ingress:
  enabled: false
  className: ""
  host: ""
  # The host's certificate. Where TLS ends before the Ingress, set settings.public_url instead.
  tlsSecret: ""
  annotations: {}

# These two need the Prometheus Operator. `labels` are those that your Prometheus selects by.
# The scrape job is named NAMESPACE/NAME, and the rules select it.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
# ConfigMaps for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"
  annotations: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# For a second-opinion model, say; name its file in settings.model.
extraVolumes: []
extraVolumeMounts: []
