{{- /* Mistakes that the schema could refuse but not explain. */}}
{{- $redis := or .Values.redis.url .Values.redis.urlSecret }}
{{- if and .Values.kafka.brokers (not $redis) }}
{{- fail "a cluster keeps its state in Redis; set redis.url or redis.urlSecret" }}
{{- end }}
{{- if and $redis (not .Values.kafka.brokers) }}
{{- fail "Redis is for a cluster; set kafka.brokers too" }}
{{- end }}
{{- if and .Values.redis.url .Values.redis.urlSecret }}
{{- fail "set redis.url or redis.urlSecret, not both" }}
{{- end }}
{{- if and .Values.redis.sentinels (not $redis) }}
{{- fail "name the Sentinels' primary too, as in redis.url: redis://mymaster/0" }}
{{- end }}
{{- if and .Values.redis.sentinelSecret (not .Values.redis.sentinels) }}
{{- fail "redis.sentinelSecret needs redis.sentinels" }}
{{- end }}
{{- if regexMatch "@|password=" .Values.redis.url }}
{{- fail "redis.url would show its password to all who can read pods; use redis.urlSecret" }}
{{- end }}
{{- if and .Values.ingress.enabled .Values.ingress.host (not .Values.ingress.tlsSecret) (not .Values.settings.public_url) }}
{{- fail "without ingress.tlsSecret, tokens would travel in the clear; if TLS ends earlier, set settings.public_url" }}
{{- end }}
{{- if and .Values.kafka.clientCertificate (not .Values.kafka.tlsSecret) }}
{{- fail "kafka.clientCertificate needs kafka.tlsSecret" }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "an Ingress needs ingress.host" }}
{{- end }}
{{- if and .Values.worker.autoscaling.enabled (not (and .Values.kafka.brokers .Values.worker.autoscaling.prometheusUrl)) }}
{{- fail "scaling on lag needs kafka.brokers and worker.autoscaling.prometheusUrl" }}
{{- end }}
{{- range $name, $value := .Values.settings }}
{{- if has $name (list "host" "port" "worker_port" "data_dir" "rubric" "config" "kafka_brokers" "redis_url") }}
{{- fail (printf "the chart sets settings.%s itself; see values.yaml" $name) }}
{{- end }}
{{- if regexMatch "(token|secret|password|_key|(webhook|heartbeat|alertmanager|judge)_url|client_id|_email)$" $name }}
{{- fail (printf "settings.%s is secret; put SEVWATCH_%s in one of existingSecrets" $name (upper $name)) }}
{{- end }}
{{- if and (eq $name "alert_destinations") (regexMatch "\"(url|routing_key|secret)\":" (toJson $value)) }}
{{- fail "settings.alert_destinations holds a secret; put SEVWATCH_ALERT_DESTINATIONS in one of existingSecrets" }}
{{- end }}
{{- end }}
