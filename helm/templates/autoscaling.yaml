{{- $scaling := .Values.worker.autoscaling }}
{{- if $scaling.enabled }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "sevwatch.name" . }}-worker
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "sevwatch.name" . }}-worker
  minReplicaCount: {{ $scaling.minReplicas }}
  maxReplicaCount: {{ $scaling.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ $scaling.prometheusUrl | quote }}
        query: sum(max by (topic, partition) (sevwatch_kafka_lag_records{job="{{ include "sevwatch.job" . }}"}))
        threshold: {{ $scaling.lagPerWorker | int64 | quote }}
        # Lag that is not known is no reason to scale down.
        ignoreNullValues: "false"
{{- end }}
