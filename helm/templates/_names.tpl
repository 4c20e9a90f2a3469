{{/* Short enough for the longest suffix. */}}
{{- define "sevwatch.name" -}}
{{- ternary .Release.Name (printf "%s-sevwatch" .Release.Name) (contains "sevwatch" .Release.Name) | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "sevwatch.selector" -}}
app.kubernetes.io/name: sevwatch
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "sevwatch.labels" -}}
{{ include "sevwatch.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The `job` label of all this release's pods, by which rules and dashboards tell deployments apart. */}}
{{- define "sevwatch.job" -}}
{{ .Release.Namespace }}/{{ include "sevwatch.name" . }}
{{- end }}

{{- define "sevwatch.authSecret" -}}
{{ .Values.auth.existingSecret | default (include "sevwatch.name" .) }}
{{- end }}

{{- define "sevwatch.protectsMetrics" -}}
{{ if or .Values.auth.protectMetrics .Values.ingress.enabled }}true{{ end }}
{{- end }}

{{- define "sevwatch.publicUrl" -}}
{{- if .Values.settings.public_url }}{{ .Values.settings.public_url }}
{{- else if .Values.ingress.enabled }}http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}
{{- end }}
{{- end }}

{{/* The long-running components, as a JSON list. */}}
{{- define "sevwatch.components" -}}
{{ if .Values.kafka.brokers }}["api", "worker"]{{ else }}["api"]{{ end }}
{{- end }}
