{{- if not .Values.rubric.existingConfigMap }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sevwatch.name" . }}-rubric
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" . | nindent 4 }}
data:
  rubric.yaml: {{ toJson .Values.rubric.text }}
{{- end }}
