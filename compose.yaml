# A whole cluster on one machine. Ports are on loopback, and the tokens are made at the first start.
#
#   docker compose up --detach                      # add --profile demo before `up` for made-up traffic
#   docker compose exec api cat /secrets/token      # signs you in at http://localhost:8080
#   docker compose exec api cat /secrets/ingest_token    # for whatever sends events
#   docker compose exec api sevwatch kafka lag      # or any other command
#   docker compose up --detach --scale worker=4
#   docker compose up --detach --build              # upgrades
#   docker compose --profile demo down --volumes    # deletes all data
#
# The demo's tickets alert and count like real ones, so it does not start if .env names a destination.
# It sends no reviews, so the audited rates show no data until you answer audits in the console.
# Further SEVWATCH_* settings go in a file named .env beside this one; run `up` again after a change.
name: sevwatch

x-image: &image
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-kept-running: &kept-running
  restart: unless-stopped
  logging:
    driver: local

x-member: &member
  <<: [*image, *kept-running]
  env_file:
    - path: .env
      required: false
  environment:
    SEVWATCH_CONFIG: /secrets/settings.yaml
    SEVWATCH_KAFKA_BROKERS: kafka:19092
    SEVWATCH_REDIS_URL: redis://redis:6379/0
    SEVWATCH_RUBRIC: /etc/sevwatch/rubric/rubric.yaml
    SEVWATCH_PUBLIC_URL: ${SEVWATCH_PUBLIC_URL:-http://localhost:8080}
  volumes:
    - secrets:/secrets:ro
    # The folder, since an editor replaces the file and a mount of the file would keep the old one.
    - ./examples/rubric:/etc/sevwatch/rubric:ro
  stop_grace_period: 45s

x-patience: &patience
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 90s

services:
  secrets:
    <<: *image
    network_mode: none
    entrypoint: [sh, -ec]
    command:
      - |
        umask 077
        cd /secrets
        for name in token ingest_token audit_key; do
          [ -s $$name ] || python -c 'import secrets; print(secrets.token_hex(24))' >$$name
          echo "$$name: '$$(cat $$name)'"
        done >settings.new
        mv settings.new settings.yaml
    volumes:
      - secrets:/secrets

  kafka:
    <<: *kept-running
    image: apache/kafka:4.1.2
    ports: ["127.0.0.1:9092:9092"]
    # Setting one property discards the image's whole default configuration.
    environment:
      CLUSTER_ID: c2V2d2F0Y2gtY29tcG9zZQ
      KAFKA_HEAP_OPTS: -Xmx512m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *patience
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 20s
      timeout: 20s

  redis:
    <<: *kept-running
    image: redis:7.4.6-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      <<: *patience
      # While it loads its file, Redis answers with an error and redis-cli still exits 0.
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]

  worker:
    <<: *member
    command: [worker, --port, "8081"]
    deploy:
      replicas: 2
    depends_on:
      secrets: {condition: service_completed_successfully}
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - &ready |
          import http.client, sys
          connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=8)
          connection.request("GET", "/readyz")
          sys.exit(connection.getresponse().status != 200)
        - "8081"

  api:
    <<: *member
    command: [serve, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      # The workers create the topics.
      worker: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, *ready, "8080"]

  prometheus:
    <<: *kept-running
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --web.listen-address=:9090
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./observability/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *kept-running
    image: grafana/grafana:12.3.1
    ports: ["127.0.0.1:3000:3000"]
    # Anyone on this machine may look. There is no account, and so no default password.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/misclassification.json
    volumes:
      - ./observability/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./observability/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./observability/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

  demo:
    <<: *image
    profiles: [demo]
    entrypoint: [sh, -ec]
    command:
      - |
        if [ -n "$$ALERTS_LEAVE" ]; then
          echo "The demo's tickets would alert real people. Take the destinations out of .env first." >&2
          exit 2
        fi
        export SEVWATCH_TOKEN="$${SEVWATCH_TOKEN:-$$(cat /secrets/token)}"
        exec sevwatch demo --to http://api:8080 --rate 1
    environment:
      ALERTS_LEAVE: "\
        ${SEVWATCH_SLACK_WEBHOOK_URL:+y}${SEVWATCH_SLACK_BOT_TOKEN:+y}${SEVWATCH_PAGERDUTY_ROUTING_KEY:+y}\
        ${SEVWATCH_ALERTMANAGER_URL:+y}${SEVWATCH_WEBHOOK_URL:+y}${SEVWATCH_ALERT_DESTINATIONS:+y}"
      SEVWATCH_TOKEN: ${SEVWATCH_TOKEN:-}
    volumes:
      - secrets:/secrets:ro
    depends_on:
      api: {condition: service_healthy}

volumes:
  secrets:
  kafka:
  redis:
  prometheus:
  grafana:
