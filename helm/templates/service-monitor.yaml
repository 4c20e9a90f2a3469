{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "sevwatch.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "sevwatch.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      {{- if include "sevwatch.protectsMetrics" . }}
      authorization:
        credentials: {name: {{ include "sevwatch.authSecret" . | quote }}, key: metrics-token}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "sevwatch.job" . | quote }}}
{{- end }}
