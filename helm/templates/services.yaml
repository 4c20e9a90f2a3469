apiVersion: v1
kind: Service
metadata:
  name: {{ include "sevwatch.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "sevwatch.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "sevwatch.selector" . | nindent 4 }}
    app.kubernetes.io/component: api
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
{{- if .Values.kafka.brokers }}
---
# Only for Prometheus to find the workers by.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sevwatch.name" . }}-worker
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "sevwatch.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "sevwatch.selector" . | nindent 4 }}
    app.kubernetes.io/component: worker
  ports:
    - {name: http, port: 8081, targetPort: http}
{{- end }}
