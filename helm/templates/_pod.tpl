{{/* What the pods of the workloads and of the topics job have in common. Each takes the root. */}}

{{- define "sevwatch.pod" -}}
automountServiceAccountToken: false
# A Service named sevwatch would otherwise set SEVWATCH_PORT to a URL.
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $.Values $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "sevwatch.container" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- with .Values.existingSecrets }}
envFrom:
  {{- range . }}
  - secretRef: {name: {{ . | quote }}}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes a list: the variable without its prefix, the Secret, its key, and whether it may be missing. */}}
{{- define "sevwatch.fromSecret" -}}
- name: SEVWATCH_{{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 }}, optional: {{ index . 3 }}}
{{- end }}

{{/* It refers to nothing that the chart makes, since the topics job runs before any of that exists. */}}
{{- define "sevwatch.env" -}}
{{- $settings := deepCopy .Values.settings }}
{{- $_ := set $settings "host" "0.0.0.0" }}
{{- with include "sevwatch.publicUrl" . }}{{ $_ = set $settings "public_url" . }}{{ end }}
{{- with .Values.redis.url }}{{ $_ = set $settings "redis_url" . }}{{ end }}
{{- with .Values.redis.sentinels }}{{ $_ = set $settings "redis_sentinels" (join "," .) }}{{ end }}
{{- with .Values.kafka.brokers }}{{ $_ = set $settings "kafka_brokers" (join "," .) }}{{ end }}
{{- if .Values.kafka.tlsSecret }}
{{- $_ = set $settings "kafka_ca_file" "/etc/sevwatch/kafka/ca.crt" }}
{{- if .Values.kafka.clientCertificate }}
{{- $_ = set $settings "kafka_cert_file" "/etc/sevwatch/kafka/tls.crt" }}
{{- $_ = set $settings "kafka_key_file" "/etc/sevwatch/kafka/tls.key" }}
{{- end }}
{{- end }}
{{- range $name, $value := $settings }}
{{- if not (kindIs "invalid" $value) }}
- name: SEVWATCH_{{ upper $name }}
  {{- /* Kubernetes reads $(NAME) as a reference and $$ as one dollar. */}}
  value: {{ ternary (toString $value) (toJson $value) (kindIs "string" $value) | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- with .Values.redis.urlSecret }}
{{ include "sevwatch.fromSecret" (list "REDIS_URL" . "url" false) }}
{{- end }}
{{- with .Values.redis.sentinelSecret }}
{{ include "sevwatch.fromSecret" (list "REDIS_SENTINEL_USERNAME" . "username" true) }}
{{ include "sevwatch.fromSecret" (list "REDIS_SENTINEL_PASSWORD" . "password" false) }}
{{- end }}
{{- with .Values.kafka.saslSecret }}
{{ include "sevwatch.fromSecret" (list "KAFKA_USERNAME" . "username" false) }}
{{ include "sevwatch.fromSecret" (list "KAFKA_PASSWORD" . "password" false) }}
{{- end }}
{{- end }}

{{- define "sevwatch.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- if .Values.kafka.tlsSecret }}
- {name: kafka-tls, mountPath: /etc/sevwatch/kafka, readOnly: true}
{{- end }}
{{- if .Values.redis.tlsSecret }}
- {name: redis-tls, mountPath: /etc/sevwatch/redis, readOnly: true}
{{- end }}
{{- with .Values.extraVolumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "sevwatch.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- with .Values.kafka.tlsSecret }}
- name: kafka-tls
  secret: {secretName: {{ . | quote }}}
{{- end }}
{{- with .Values.redis.tlsSecret }}
- name: redis-tls
  secret: {secretName: {{ . | quote }}}
{{- end }}
{{- with .Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end }}
